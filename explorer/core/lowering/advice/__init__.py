"""Changes that would give a gather a better lowering."""
