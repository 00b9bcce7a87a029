"""The checks that the compiler makes on every graph, with or without a gather. They were only read in its source."""
