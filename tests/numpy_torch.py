"""Just enough of PyTorch, on NumPy, to run the lines that suggestions show."""

import runpy
from pathlib import Path
from tempfile import TemporaryDirectory
from types import SimpleNamespace

import numpy as np


class Tensor(np.ndarray):
    def narrow(self, dim, start, length):
        return self.take(range(start, start + length), dim)

    def split(self, length, dim=0):
        return np.split(self, range(length, self.shape[dim], length), dim)

    def unsqueeze(self, dim):
        return np.expand_dims(self, dim)

    def contiguous(self):
        return self.copy()


def run_lines(lines, x):
    """Return the names that the lines leave, and the shape, shifts, dims and dtype of each roll that they make."""
    rolls = []

    def roll(tensor, shifts, dims=()):
        rolls.append((tensor.shape, shifts, dims, tensor.dtype.name))
        for shift, dim in zip(shifts, dims or [None], strict=True):
            tensor = np.roll(tensor, shift % (tensor.size if dim is None else tensor.shape[dim]), dim)
        return tensor

    def pad(tensor, amounts):
        from_last = [*zip(amounts[::2], amounts[1::2], strict=True), *[(0, 0)] * tensor.ndim]
        return np.pad(tensor, from_last[: tensor.ndim][::-1]).view(Tensor)

    dtypes = {name: np.dtype(name) for name in ("float16", "int32", "int64")}
    torch = SimpleNamespace(
        roll=roll, cat=np.concatenate, nn=SimpleNamespace(functional=SimpleNamespace(pad=pad)), **dtypes
    )
    with TemporaryDirectory() as folder:
        (script := Path(folder, "lines.py")).write_text(lines)
        return runpy.run_path(str(script), {"torch": torch, "x": x.view(Tensor)}), rolls
