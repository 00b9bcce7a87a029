"""Fields, charts and other parts that several pages show."""
