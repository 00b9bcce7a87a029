"""Our own formats: case files and links."""
