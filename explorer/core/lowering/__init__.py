"""How the compiler lowers a graph's gather: its checks, its four candidates and their plans."""
