"""Personal exercise workbooks for a class, and their marking."""
