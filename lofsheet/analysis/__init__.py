"""What LOF says about a table: groups, reasons, and how other methods compare."""
