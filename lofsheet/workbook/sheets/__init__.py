"""Composing a sheet, and the sheets that several layouts have."""
