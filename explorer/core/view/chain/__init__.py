"""Straight-line PyTorch and NumPy code, such as `torch.empty(4, 8)[:, :6].t()`: its views and its operator calls."""

from explorer.core.view.chain.run import Chain, run_chain
from explorer.core.view.chain.tracing import MAX_CHAIN_STEPS

__all__ = ["MAX_CHAIN_STEPS", "Chain", "run_chain"]
