"""Chains of PyTorch view operations, such as `torch.empty(4, 8)[:, :6].t()`."""

from explorer.core.view.chain.arguments import CONSTRUCTORS
from explorer.core.view.chain.run import MAX_CHAIN_STEPS, Chain, run_chain

__all__ = ["CONSTRUCTORS", "MAX_CHAIN_STEPS", "Chain", "run_chain"]
