"""Many cases at once: a row for each, what changed between two runs, and the gate for CI."""
