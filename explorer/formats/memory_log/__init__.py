"""The error logs of GE's continuous-memory checks, from a plog file or the console."""
