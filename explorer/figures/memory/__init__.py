"""The pictures of a memory case."""
