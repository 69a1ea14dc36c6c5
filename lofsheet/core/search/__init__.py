"""Exact neighbor search. The strategies give the same neighbors and differ only in speed: see `choice`."""
