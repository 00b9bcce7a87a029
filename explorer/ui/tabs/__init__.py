"""The report tabs that every kind of case has."""
