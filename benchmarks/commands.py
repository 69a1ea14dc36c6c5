"""Time every command and public Python call as a whole process, and print Markdown tables.

python benchmarks/commands.py [peers] [groups] [doors]
"""

import sys
import tempfile
from pathlib import Path

import numpy as np
import pandas as pd
from processes import LOFSHEET, PYTHON, clean_table, cost, ledger, print_header, print_row

SCRIPT = """
import sys
import pandas as pd
from sklearn.neighbors import LocalOutlierFactor
table = pd.read_csv(sys.argv[1])
lof = pd.Series(-LocalOutlierFactor(20, n_jobs=-1).fit(table.to_numpy()).negative_outlier_factor_)
scores = pd.DataFrame({"lof": lof, "rank": lof.rank(method="min", ascending=False).astype(int), "outlier": lof > 1.5})
scores.join(table).to_csv(sys.argv[2], index_label="row")
"""
USUAL_ROWS, GROUPS = 5000, 200


def peers(folder):
    print_header("Whole process", "lofsheet", "Peer", "Ratio")

    def race(name, ours, theirs):
        ours, theirs = cost(ours), cost(theirs)
        print_row(name, ours, theirs, f"{theirs.seconds / ours.seconds:.1f}x")

    source, ours, theirs = clean_table(folder, 1_000_000, 3), folder / "ours.csv", folder / "theirs.csv"
    race(
        "`score` on 1,000,000 x 3, CSV to CSV, against pandas and scikit-learn",
        [*LOFSHEET, "score", source, "-o", ours, "--force"],
        [*PYTHON, "-c", SCRIPT, source, theirs],
    )
    # The defaults are not textbook LOF, so compare the scores of a run that is. The two may settle a tie differently.
    textbook = ["-k", "20", "--scale", "none", "--threshold", "1.5"]
    race(
        "the same with `-k 20 --scale none --threshold 1.5`",
        [*LOFSHEET, "score", source, *textbook, "-o", ours, "--force"],
        [*PYTHON, "-c", SCRIPT, source, theirs],
    )
    agreeing = np.isclose(pd.read_csv(ours)["lof"], pd.read_csv(theirs)["lof"], rtol=1e-6).mean()
    if agreeing < 0.999:
        sys.exit(f"Only {agreeing:.2%} of the scores agree.")


def groups(folder):
    print_header("`lofsheet compare`", "No groups", f"{GROUPS} groups", "Times as long")
    for rows in (USUAL_ROWS, 10 * USUAL_ROWS):
        source = clean_table(folder, rows, 5)
        shops = np.random.default_rng(0).integers(GROUPS, size=rows)
        pd.read_csv(source).assign(Shop=[f"Shop {each}" for each in shops]).to_csv(source, index=False)
        whole, split = (cost([*LOFSHEET, "compare", source, *more]) for more in ([], ["--group-by", "Shop"]))
        print_row(f"{rows:,} rows", whole, split, f"{split.seconds / whole.seconds:.1f}")


def door_commands(folder, rows):
    source = ledger(folder, rows)
    book, analyze = folder / "book.xlsx", f"import lofsheet; r = lofsheet.analyze({str(source)!r})"
    points = f"import lofsheet, numpy; X = numpy.random.default_rng(0).standard_t(3, ({rows}, 5))"
    commands = {
        "score": ["score", source],
        "score --format csv": ["score", source, "--format", "csv"],
        "score --format json": ["score", source, "--format", "json"],
        "score --group-by": ["score", source, "--group-by", "Kind"],
        "score -k 5:15": ["score", source, "-k", "5:15"],
        "score --reference": ["score", source, "--reference", source],
        "explain": ["explain", source, "0000003"],
        "compare": ["compare", source],
        "plot": ["plot", source, "-o", folder / "plot.png", "--force"],
        "build": ["build", source, "-o", book, "--force"],
        "verify": ["verify", book],
    }
    calls = {
        "lof()": f"{points}; lofsheet.lof(X).scores",
        "lof().score_new()": f"{points}; lofsheet.lof(X).score_new(X)",
        "LocalOutlierFactor().fit_predict()": f"{points}; lofsheet.LocalOutlierFactor().fit_predict(X)",
        "analyze().to_frame()": f"{analyze}; r.to_frame()",
        "analyze().explain()": f"{analyze}; r.explain(3)",
        "analyze().compare()": f"{analyze}; r.compare()",
        "analyze().plot()": f"{analyze}; r.plot()",
        "analyze().to_excel()": f"{analyze}; r.to_excel({str(book)!r}, force=True)",
        "verify()": f"import lofsheet; assert lofsheet.verify({str(book)!r})",
    }
    return {f"lofsheet {name}": [*LOFSHEET, *command] for name, command in commands.items()} | {
        name: [*PYTHON, "-c", code] for name, code in calls.items()
    }


def doors(folder):
    sizes = (50, USUAL_ROWS, 10 * USUAL_ROWS)
    print_header("Whole process", *(f"{rows:,} rows" for rows in sizes))
    print_row("`lofsheet --help`", cost([*LOFSHEET, "--help"]), "", "")
    columns = [
        {name: cost(command, repeats=1) for name, command in door_commands(folder, rows).items()}
        for rows in sizes
    ]
    for name in columns[0]:
        print_row(f"`{name}`", *(column[name] for column in columns))


if __name__ == "__main__":
    with tempfile.TemporaryDirectory() as scratch:
        for part in (peers, groups, doors):
            if part.__name__ in sys.argv[1:] or not sys.argv[1:]:
                part(Path(scratch))
