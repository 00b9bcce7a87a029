"""Pictures of a view."""
