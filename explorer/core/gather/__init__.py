"""The `gather` case: shorthand for the smallest graph around one `IndirectLoad`."""
