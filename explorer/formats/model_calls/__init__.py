"""What all sources of a model's calls share: PyTorch's and CANN's operators as calls, and the folding of repeats."""
