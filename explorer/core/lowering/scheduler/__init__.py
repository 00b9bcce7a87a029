"""How the scheduler prepares a candidate's graph, and when it refuses the candidate."""
