import pytest

import lofsheet
from tests.tables.reading import read

# The names of an id, a person and an amount; a person; and the word for a total.
WORDS = {
    "cp1250": ("Číslo", "Jméno", "Částka", "Dvořák", "Celkem"),
    "cp1251": ("Номер", "Имя", "Сумма", "Иванов", "Итого"),
    "cp1252": ("Nr", "Prénom", "Temp °C", "Müller", "Summe"),
    "cp932": ("番号", "名前", "金額", "佐藤さん", "合計"),
    "gbk": ("编号", "姓名", "金额", "张三", "合计"),
    "cp949": ("번호", "이름", "금액", "김철수", "합계"),
}


def write(path, encoding):
    *header, person, total = WORDS[encoding]
    rows = [f"00{row};{person};{row**2}.5" for row in range(1, 7)]
    path.write_bytes("\n".join([";".join(header), *rows, f"{total};;94"]).encode(encoding))
    return path


@pytest.mark.parametrize("encoding", WORDS)
def test_a_code_page_keeps_its_words(tmp_path, encoding):
    named = None if encoding.startswith("cp125") else encoding
    result = lofsheet.analyze(write(tmp_path / "a.csv", encoding), encoding=named)
    _, who, amount, person, _ = WORDS[encoding]
    assert result.to_frame()[who].tolist() == [person] * 6
    assert result.to_frame()[amount].sum() == 94
    assert any("--encoding" in note for note in result.notes) == (named is None)


def test_an_unknown_encoding_is_refused(tmp_path):
    with pytest.raises(lofsheet.InputError, match="no encoding 'latin-99'"):
        lofsheet.analyze(write(tmp_path / "a.csv", "cp1252"), encoding="latin-99")


@pytest.mark.parametrize("guess", ["cp1250", "cp1251", "cp1252", "cp1253", "cp1254", "cp932"])
def test_numbers_do_not_depend_on_the_code_page(guess):
    content = "who;a;b;c;d\np;£15;1\xa0200,50 €;¥7;12 °C\nq;£2,5;3,00 €;¥90;3 °C\n".encode("cp1252")
    assert read(content, encoding=guess).points.tolist() == [[15, 1200.5, 7, 12], [2.5, 3, 90, 3]]
