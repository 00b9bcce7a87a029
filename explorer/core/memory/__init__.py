"""Continuous-memory constraints of a model graph. Every size, stride and offset is in bytes."""
