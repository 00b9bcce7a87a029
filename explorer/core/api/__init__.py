"""The parameters of a vector API call: copy, reduce, transpose and broadcast of one tile."""
