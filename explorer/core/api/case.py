"""The `copy`, `reduce`, `transpose` and `broadcast` cases."""

from collections.abc import Sequence
from typing import Annotated, Literal, Self

from pydantic import AfterValidator, Field, StrictBool, StrictInt, StrictStr, model_validator

from explorer.core.api.tile import Tile, actual_size_name
from explorer.core.case import MAX_RANK, Case, Dtype, Expression, Implied
from explorer.core.errors import CaseError
from explorer.core.symbolic import Expr, is_less, substitute, symbols_in
from explorer.core.words import counted, listed, nearest_hint, shortened

MAX_AXES = 16

CopyOp = Literal["Load", "Store", "Nddma"]
ReduceOp = Literal["Max", "Min", "Sum", "Mean", "Prod", "Any", "All"]


def _checked_size(size: Expr) -> Expr:
    if is_less(size, 1):
        raise CaseError("", f"a size must be at least 1, not {size}")
    return size


def _checked_stride(stride: Expr) -> Expr:
    if is_less(stride, 0):
        raise CaseError("", f"a stride must not be negative, but this one is {stride}")
    return stride


Size = Annotated[Expression, AfterValidator(_checked_size)]
Sizes = Annotated[tuple[Size, ...], Field(max_length=MAX_AXES)]
OtherSizes = Annotated[tuple[Size, ...], Field(max_length=MAX_RANK)]  # Of a tensor whose rank may be another.
Strides = Annotated[tuple[Annotated[Expression, AfterValidator(_checked_stride)], ...], Field(max_length=MAX_RANK)]
Names = Annotated[tuple[StrictStr, ...], Field(max_length=MAX_AXES)]


def default_axis_names(rank: int) -> tuple[str, ...]:
    return tuple(f"z{axis}" for axis in range(rank))


class TileCase(Case):
    """What the four kinds share: a dtype and the named axes of one tile."""

    dtype: Dtype
    axes: Names | None = None
    tile_inner: Names = ()

    @property
    def tile_sizes(self) -> tuple[Expr, ...]:
        raise NotImplementedError

    @property
    def axis_names(self) -> tuple[str, ...]:
        return default_axis_names(len(self.tile_sizes)) if self.axes is None else self.axes

    @property
    def tile(self) -> Tile:
        return Tile.of(self.axis_names, self.tile_sizes, self.tile_inner)

    @model_validator(mode="after")
    def _check_axes(self) -> Self:
        names = self.axis_names
        _require_one_each("axes", names, "name", self.tile_sizes)
        if twice := [name for name in names if names.count(name) > 1]:
            raise CaseError("axes", f"two axes are named {shortened(twice[0])!r}")
        for name in self.tile_inner:
            if name not in names:
                raise CaseError("tile_inner", f"no axis is named {shortened(name)!r}; {nearest_hint(name, names)}")
        return self

    def implied(self) -> dict[str, Implied]:
        return {"axes": Implied(self.axis_names, default_axis_names(len(self.tile_sizes)))}

    def example(self, expression: Expr) -> int:
        """Return the expression at the example values. A tile-inner axis's actual size defaults to its full size."""
        if isinstance(expression, int):
            return expression
        wanted, lengths = symbols_in([expression]), {}
        for axis, size in zip(self.axis_names, self.tile_sizes, strict=True):
            if axis in self.tile_inner and (name := actual_size_name(axis)) in wanted:
                full = super().example(size)
                lengths[name] = self.values.get(name, full)
                if not 1 <= lengths[name] <= full:
                    raise CaseError("values", f"{name} must be from 1 to the axis's size {full}, not {lengths[name]}")
        return super().example(substitute(expression, lengths))


class _SizedCase(TileCase):
    """A case whose tile is its input."""

    sizes: Sizes

    @property
    def tile_sizes(self) -> tuple[Expr, ...]:
        return self.sizes


class CopyCase(_SizedCase):
    """Which DMA descriptor moves this tile between global memory and the unified buffer?"""

    kind: Literal["copy"] = "copy"
    op: CopyOp
    gm_strides: Strides
    ub_strides: Strides
    offset: Expression = 0

    @model_validator(mode="after")
    def _check_lists(self) -> Self:
        _require_an_axis("sizes", self.sizes)
        _require_one_each("gm_strides", self.gm_strides, "stride", self.sizes)
        _require_one_each("ub_strides", self.ub_strides, "stride", self.sizes)
        return self


class ReduceCase(_SizedCase):
    """How do this tile's axes fold into the two that the reduce API takes?

    The lists may be empty or of unequal length: what the compiler makes of that is part of the answer.
    """

    kind: Literal["reduce"] = "reduce"
    op: ReduceOp
    src_strides: Strides
    dst_strides: Strides
    output_sizes: OtherSizes | None = None
    multi_reduce: StrictBool = False
    merge_times: Size = 1
    reuse_source: StrictBool = False

    @property
    def whole_output_sizes(self) -> tuple[Expr, ...]:
        return self.kept_sizes if self.output_sizes is None else self.output_sizes

    def implied(self) -> dict[str, Implied]:
        return super().implied() | {"output_sizes": Implied(self.whole_output_sizes, self.kept_sizes)}

    @property
    def kept_sizes(self) -> tuple[Expr, ...]:
        return tuple(1 if self.dst_strides[axis : axis + 1] == (0,) else size for axis, size in enumerate(self.sizes))


class TransposeCase(_SizedCase):
    """Which offset table reorders this tile? `dst_strides` is in the output's order, all else in the input's."""

    kind: Literal["transpose"] = "transpose"
    src_strides: Strides
    perm: Annotated[tuple[StrictInt, ...], Field(max_length=MAX_AXES)]
    dst_strides: Strides

    @model_validator(mode="after")
    def _check_lists(self) -> Self:
        _require_an_axis("sizes", self.sizes)
        if sorted(self.perm) != list(range(len(self.sizes))):
            wanted = f"each axis from 0 to {len(self.sizes) - 1} once"
            raise CaseError("perm", f"must name {wanted}, not {shortened(listed(self.perm))}")
        _require_one_each("src_strides", self.src_strides, "stride", self.sizes)
        _require_one_each("dst_strides", self.dst_strides, "stride", self.sizes)
        return self


class BroadcastCase(TileCase):
    """Which call repeats this source over the tile? Without a source, a constant fills it."""

    kind: Literal["broadcast"] = "broadcast"
    src_sizes: OtherSizes | None = None
    src_strides: Strides | None = None
    dst_sizes: Sizes
    dst_strides: Strides
    generation: Annotated[StrictInt, Field(ge=1, le=2)] = 2

    @property
    def tile_sizes(self) -> tuple[Expr, ...]:
        return self.dst_sizes

    @model_validator(mode="after")
    def _check_lists(self) -> Self:
        _require_an_axis("dst_sizes", self.dst_sizes)
        _require_one_each("dst_strides", self.dst_strides, "stride", self.dst_sizes)
        if self.src_sizes is not None and self.src_strides is not None:
            _require_an_axis("src_sizes", self.src_sizes)
            _require_one_each("src_strides", self.src_strides, "stride", self.src_sizes)
        elif self.src_sizes is not None or self.src_strides is not None:
            missing = "src_sizes" if self.src_sizes is None else "src_strides"
            raise CaseError(missing, "a source needs both sizes and strides; leave both out for a constant")
        return self


def _require_an_axis(field: str, sizes: Sequence[Expr]) -> None:
    if not sizes:
        raise CaseError(field, "a tile needs at least one axis")


def _require_one_each(field: str, items: Sequence[object], noun: str, sizes: Sequence[Expr]) -> None:
    if len(items) != len(sizes):
        raise CaseError(field, f"{counted(len(sizes), 'size')} and {counted(len(items), noun)}: each size needs one")
