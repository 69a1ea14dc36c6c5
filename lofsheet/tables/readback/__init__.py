"""A workbook that lofsheet wrote, read back as a table: all that its user has in it, and none of its results."""
