"""What a browser session remembers, and how the address and the browser keep it."""
