"""Python text and FX prints, to views and calls."""
