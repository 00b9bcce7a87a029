"""The layers of `torch.nn` that are worked out, and what every module can do."""

from collections.abc import Callable

from explorer.core.symbolic import Expr
from explorer.core.view.chain.arguments import Operation
from explorer.core.view.chain.steps import computed, constructors, operators
from explorer.core.view.chain.steps.tensor import Tensor, Word
from explorer.core.view.chain.values import BlockedError, Instance, Value


def _embedding_weight(
    num_embeddings: Expr,
    embedding_dim: Expr,
    *arguments: object,
    _weight: Tensor | None = None,
    dtype: Word | None = None,
    device: Word | None = None,
    **options: object,
) -> Tensor:
    weight = _weight or constructors.empty((num_embeddings, embedding_dim), dtype=dtype, device=device)
    return constructors.parameter(weight)


def _pretrained_weight(embeddings: Tensor, *arguments: object, **options: object) -> Tensor:
    return constructors.parameter(embeddings)


def _linear_weight(
    in_features: Expr, out_features: Expr, bias: object = True, device: Word | None = None, dtype: Word | None = None
) -> Tensor:
    return _embedding_weight(out_features, in_features, dtype=dtype, device=device)


# What makes each layer's weight, and what a call does with its input and that weight.
LAYERS: dict[str, tuple[Operation, Operation]] = {
    "torch.nn.Embedding": (_embedding_weight, operators.functional_embedding),
    "torch.nn.Embedding.from_pretrained": (_pretrained_weight, operators.functional_embedding),
    "torch.nn.Linear": (_linear_weight, computed.linear),
}


def move_module(module: Instance, move: Callable[[Tensor], Value]) -> None:
    """Move a module's parameters, and those of the modules in it. Integers keep their dtype."""
    pending, seen = [module], {module}
    while pending:
        members = pending.pop().members
        for name, member in members.items():
            if isinstance(member, Instance) and member not in seen:
                seen.add(member)
                pending.append(member)
            elif isinstance(member, Tensor) and member.is_parameter:
                moved = move(member)
                if isinstance(moved, BlockedError) or "float" in member.dtype or moved.dtype == member.dtype:
                    members[name] = moved
