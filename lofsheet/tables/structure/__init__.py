"""Where the table is among the cells: its header, and which rows are data."""
