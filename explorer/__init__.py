"""CANN Explorer: what the compiler decides about a view, gather, roll or graph, and why."""
