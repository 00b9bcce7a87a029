"""What a Roll leaves behind: debug logs, test sheets and tiling strings."""
