"""The edits that the graph builder makes, as pure functions from case to case."""
