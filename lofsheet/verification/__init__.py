"""Recalculating a workbook with a real engine, and comparing every step with NumPy."""
