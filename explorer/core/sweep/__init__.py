"""Sweeps: the same case at every value of one or two of its numbers, written once for all kinds."""
