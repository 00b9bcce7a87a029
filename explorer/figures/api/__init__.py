"""Pictures of one vector API call."""
