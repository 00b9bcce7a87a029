"""Text to cases and back: case files, links, dumps, logs and pasted views."""
