"""Every step of a workbook, defined once. `lesson` is LOF itself; the rest feed it or present it."""
