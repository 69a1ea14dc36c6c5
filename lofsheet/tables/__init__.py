"""A file or a data frame in, a `Table` out, with an account of every row and column."""
