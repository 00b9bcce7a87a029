"""Pictures of a fused graph."""
