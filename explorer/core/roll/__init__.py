"""How the Roll operator divides its work over vector cores and unified-buffer tiles."""
