"""Bytes or frames in, cells out."""
