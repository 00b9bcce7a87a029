"""What the compiler does with the nodes of a fused kernel graph."""
