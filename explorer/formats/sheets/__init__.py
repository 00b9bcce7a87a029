"""CSV sheets with a case a row."""
