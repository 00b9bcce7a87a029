"""Views that a program printed or generated."""
