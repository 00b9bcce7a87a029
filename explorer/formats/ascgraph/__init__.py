"""Fused kernel graphs (AscGraph): text dumps, scripts, and their two protobuf forms."""
