"""From a table to the matrix that is measured: filling gaps, and the transforms of a `Preparation`."""
