"""Workbooks: the steps as formulas, the sheets they sit on, and the file they are written to."""
