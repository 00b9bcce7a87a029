"""Calls from live PyTorch objects. Only `explorer.scan` imports this folder, which needs PyTorch."""
