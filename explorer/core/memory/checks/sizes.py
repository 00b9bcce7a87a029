"""The sizes that GE derives from one tensor. Each raises `CheckError` where GE's own function fails."""

from collections.abc import Sequence
from math import prod

from explorer.core.blocks import rounded_up
from explorer.core.case import INT64_MAX, INT64_MIN
from explorer.core.dtypes import DTYPE_BITS, UNDEFINED
from explorer.core.memory.case import MAX_SHAPE, NO_TILING, Tensor
from explorer.core.memory.findings import CheckError, MemoryFinding
from explorer.core.words import listed, shortened

ALIGNMENT = 512
UNKNOWN = -1
_FRACTALS = "Z Z_C04 Z_3D Z_3D_TRANSPOSE Z_WINO ZZ ZN_LSTM ZN_RNN NZ NZ_C0_2 NZ_C0_4 NZ_C0_8 NZ_C0_16 NZ_C0_32"
_PLAIN_FORMATS = (
    "ND MD NCHW NHWC HWCN CHWN NCL NDHWC NCDHW DHWCN DHWNC C1HWC0 C1HWNCoC0 NC1HWC0 NC1HWC0_C04 NDC1HWC0 FILTER_HWCK "
    "ND_RNN_BIAS NYUV NYUV_A"
)
SIZED_FORMATS = frozenset([*_PLAIN_FORMATS.split(), *(f"FRACTAL_{name}" for name in _FRACTALS.split())])
STRING_DTYPES = ("string", "string_ref")


def data_size(tensor: Tensor, shape: Sequence[int]) -> int:
    """Return the bytes of a shape in the tensor's dtype, or `UNKNOWN`. No format adds padding.

    >>> data_size(Tensor(dtype="int4", shape=()), [3, 5]), data_size(Tensor(dtype="int8", shape=()), [4, -1, 0])
    (8, -1)
    """
    first_odd_dim = next((dim for dim in shape if dim <= 0), None)
    if first_odd_dim is not None:
        return UNKNOWN if first_odd_dim < 0 or tensor.dtype == UNDEFINED else 0
    if tensor.format not in SIZED_FORMATS:
        cause = f"has the format {shortened(tensor.format)}, for which GE computes no size"
        raise CheckError(MemoryFinding.UNSUPPORTED_FORMAT, cause)
    elements = prod(shape)
    if elements > INT64_MAX:
        raise CheckError(MemoryFinding.OVERFLOW, "has more elements than int64 can count")
    if tensor.dtype == UNDEFINED:
        return UNKNOWN
    bits = DTYPE_BITS[tensor.dtype]
    size = -(-elements * bits // 8)
    if size > INT64_MAX and tensor.dtype in STRING_DTYPES:
        raise CheckError(MemoryFinding.OVERFLOW, "has more bytes than int64 can count")
    return UNKNOWN if (elements * bits if bits < 8 else size) > INT64_MAX else size


def known_data_size(tensor: Tensor, shape: Sequence[int]) -> int:
    size = data_size(tensor, shape)
    if size == UNKNOWN:
        cause = f"has no known size, as {tensor.dtype} {shortened(listed(tensor.shape))}"
        raise CheckError(MemoryFinding.UNKNOWN_SIZE, cause)
    return size


def aligned_size(tensor: Tensor) -> int:
    """Return the recorded size, rounded up to 512 (`AlignMemSize`)."""
    if not 0 < tensor.size < INT64_MAX - ALIGNMENT:
        limit = "above 0" if tensor.size <= 0 else f"that leaves room in int64 to round up to {ALIGNMENT}"
        raise CheckError(MemoryFinding.BAD_SIZE, f"records the size {tensor.size:,}, and GE needs one {limit}")
    return rounded_up(tensor.size, ALIGNMENT)


def no_align_size(tensor: Tensor) -> int:
    """Return the size of the data alone, or `UNKNOWN`. A no-tiling tensor counts at its largest shape."""
    shape = tensor.shape
    if not tensor.attrs.get(NO_TILING) or all(dim >= 0 for dim in shape):
        return data_size(tensor, shape)
    bounds = tensor.attrs.get(MAX_SHAPE, tensor.shape_range or ())
    if len(bounds) != len(shape):
        raise CheckError(MemoryFinding.UNKNOWN_SIZE, "has no upper bound for each of its dimensions")
    if MAX_SHAPE in tensor.attrs:
        return data_size(tensor, bounds)
    return data_size(tensor, [high if dim < 0 else dim for dim, (_, high) in zip(shape, bounds, strict=True)])


def slice_size(tensor: Tensor, slice_dim: int) -> int:
    """Return the bytes of one run of a concat's or split's part (`CalcSizeWithDimIndex`).

    >>> slice_size(Tensor(dtype="float16", shape=(8, 3, 16)), 1)
    96
    """
    rank = len(tensor.shape)
    if not 0 <= slice_dim < rank:
        what = f"has rank {rank}" if rank else "is a scalar"
        raise CheckError(MemoryFinding.BAD_DIM_INDEX, f"{what}, so it has no dimension {slice_dim} to be sliced on")
    return known_data_size(tensor, tensor.shape[slice_dim:])


def offset_of(tensor: Tensor) -> int:
    if tensor.offset is None:
        raise CheckError(MemoryFinding.OFFSET_MISSING, "has no offset")
    return tensor.offset


def checked_sum(address: int, distance: int) -> int:
    if not INT64_MIN <= address + distance <= INT64_MAX:
        raise CheckError(MemoryFinding.OVERFLOW, f"leads to the address {address:,} + {distance:,}, outside int64")
    return address + distance
