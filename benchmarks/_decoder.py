"""A decoder with the sizes of Llama 7B. Run with `bare` or `scan`, it prints the seconds of that pass."""

import sys
from time import process_time
from typing import Any

import torch
from torch import nn
from torch._subclasses.fake_tensor import FakeTensorMode
from torch.fx.experimental.symbolic_shapes import ShapeEnv

import explorer

LAYERS, WIDTH, HEADS, INNER_WIDTH, VOCABULARY, LENGTH = 32, 4096, 32, 11008, 32000, 2048
HEAD_WIDTH = WIDTH // HEADS


class Layer(nn.Module):  # type: ignore[misc]
    def __init__(self) -> None:
        super().__init__()
        self.query, self.key, self.value, self.out = (nn.Linear(WIDTH, WIDTH, bias=False) for _ in range(4))
        self.gate, self.up = (nn.Linear(WIDTH, INNER_WIDTH, bias=False) for _ in range(2))
        self.down = nn.Linear(INNER_WIDTH, WIDTH, bias=False)
        self.first_norm, self.second_norm = nn.RMSNorm(WIDTH), nn.RMSNorm(WIDTH)
        self.register_buffer("angles", torch.empty(4096, HEAD_WIDTH))

    def forward(self, hidden: Any, positions: Any) -> Any:
        normed, angles = self.first_norm(hidden), self.angles[positions]
        query, key, value = (
            each(normed).unflatten(-1, (HEADS, HEAD_WIDTH)).transpose(1, 2)
            for each in (self.query, self.key, self.value)
        )
        query, key = (each * angles.cos() + each.roll(HEAD_WIDTH // 2, -1) * angles.sin() for each in (query, key))
        attended = nn.functional.scaled_dot_product_attention(query, key, value, is_causal=True)
        hidden = hidden + self.out(attended.transpose(1, 2).flatten(2))
        normed = self.second_norm(hidden)
        return hidden + self.down(nn.functional.silu(self.gate(normed)) * self.up(normed))


class Decoder(nn.Module):  # type: ignore[misc]
    def __init__(self) -> None:
        super().__init__()
        self.tokens, self.head = nn.Embedding(VOCABULARY, WIDTH), nn.Linear(WIDTH, VOCABULARY, bias=False)
        self.layers = nn.ModuleList(Layer() for _ in range(LAYERS))

    def forward(self, ids: Any) -> Any:
        hidden, positions = self.tokens(ids), torch.arange(ids.shape[1])
        for layer in self.layers:
            hidden = layer(hidden, positions)
        return self.head(hidden)


def main() -> None:
    is_bare, mode = sys.argv[1] == "bare", FakeTensorMode(shape_env=ShapeEnv())
    with mode:
        torch.ones(2).sum()  # The first fake operator imports much of PyTorch, on either side.
    with mode if is_bare else torch.device("meta"):
        model, ids = Decoder(), torch.zeros(1, LENGTH, dtype=torch.int64)
    started = process_time()
    if is_bare:
        with mode, torch.no_grad():
            model(ids)
    else:
        assert [call.calls for call in explorer.scan(model, ids).calls] == [1, LAYERS, 2 * LAYERS]
    print(process_time() - started)


if __name__ == "__main__":
    main()
