"""The compiler's rules: pure functions on frozen, typed values."""
