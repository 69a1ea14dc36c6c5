"""Personal exercise workbooks for a class, and their marking.

`issuing` is the command `exercises`. It takes a `roster`, makes up each student's points in `datasets`, and writes
an `exercise_workbook` for each and the `key`.

`marking` is the command `mark`. It reads the `submissions`, settles their `authorship`, makes an `assessment` of each,
and gives it a line in the `gradebook`. From those lines come the `gradebook_files` and each `feedback_workbook`.

Both rest on the `assignment` and its `rubric`, the `arithmetic` of each step, and the classic `mistakes`.
"""
