"""Pictures of a split."""
