"""GE's own checks, with the sizes that they use and the log text that they print."""
