"""Where an API call really moves each element, worked out with NumPy."""
