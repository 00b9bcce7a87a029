"""What a graph is: its case, its operators, its structure and the walks over it."""
