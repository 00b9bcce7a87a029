"""Tiles as the scheduler lays them out, and tiles with any strides at all."""

from hypothesis import strategies as st

DTYPE_BYTES = {"int8": 1, "float16": 2, "float32": 4, "int64": 8}
REDUCE_OPS = ("Max", "Min", "Sum", "Mean", "Prod", "Any", "All")
dtypes = st.sampled_from(list(DTYPE_BYTES))


def case(kind, **fields):
    return {"version": 1, "kind": kind, "dtype": "float32", **fields}


def row_major(sizes, dtype=None):
    """Strides with 0 for a size of 1. With a dtype, rows are padded to 32 bytes."""
    block = 32 // DTYPE_BYTES[dtype] if dtype else 1
    strides, span = [], 1
    for size in reversed(sizes):
        strides.insert(0, 0 if size == 1 else span)
        span *= -(-size // block) * block if len(strides) == 1 else size
    return strides


@st.composite
def tile_sizes(draw, most_axes=6, least_axes=1):
    outer = draw(st.lists(st.integers(1, 3), min_size=least_axes - 1, max_size=most_axes - 1))
    return [*outer, draw(st.integers(2, 20))]


@st.composite
def with_tail(draw, document, size_fields, axis=0):
    """The case, or the same with an axis tiled by the symbol t and cut short."""
    size = document[size_fields[0]][axis]
    if size == 1 or draw(st.booleans()):
        return document
    tiled = {
        field: ["t" if position == axis and each == size else each for position, each in enumerate(document[field])]
        for field in size_fields
    }
    values = {"t": size, f"z{axis}_actual_size": draw(st.integers(1, size))}
    return document | tiled | {"tile_inner": [f"z{axis}"], "values": values}


@st.composite
def scheduled_copies(draw):
    sizes, dtype = draw(tile_sizes(7)), draw(dtypes)
    whole = [size + draw(st.sampled_from([0, 0, 5])) for size in sizes]
    gm_strides = [stride if size > 1 else 0 for size, stride in zip(sizes, row_major(whole), strict=True)]
    op, offset = draw(st.sampled_from(["Load", "Store", "Nddma"])), draw(st.integers(0, 50))
    fields = {"sizes": sizes, "gm_strides": gm_strides, "ub_strides": row_major(sizes, dtype), "offset": offset}
    return draw(with_tail(case("copy", op=op, dtype=dtype, **fields), ["sizes"], draw(st.integers(0, len(sizes) - 1))))


@st.composite
def scheduled_reduces(draw):
    sizes, dtype, by_rows = draw(tile_sizes(5)), draw(dtypes), draw(st.booleans())
    if not by_rows:
        sizes = [draw(st.integers(2, 4)), *sizes]
    turn = draw(st.integers(0 if by_rows else 1, len(sizes) - 1))
    kept = [size if (axis < turn) == by_rows else 1 for axis, size in enumerate(sizes)]
    strides = {"src_strides": row_major(sizes, dtype), "dst_strides": row_major(kept, None if by_rows else dtype)}
    fields = {"op": draw(st.sampled_from(REDUCE_OPS)), "multi_reduce": draw(st.booleans()), "merge_times": 3}
    return draw(with_tail(case("reduce", dtype=dtype, sizes=sizes, **strides, **fields), ["sizes"]))


@st.composite
def scheduled_transposes(draw):
    sizes, dtype = draw(st.lists(st.integers(2, 4), min_size=1, max_size=6)), draw(dtypes)
    perm = draw(st.permutations(range(len(sizes))))
    alignments = [draw(st.sampled_from([dtype, None])) for _ in range(2)]
    src, dst = row_major(sizes, alignments[0]), row_major([sizes[axis] for axis in perm], alignments[1])
    document = case("transpose", dtype=dtype, sizes=sizes, src_strides=src, perm=perm, dst_strides=dst)
    return draw(with_tail(document, ["sizes"], perm[0]))


@st.composite
def scheduled_broadcasts(draw):
    sizes, dtype = [draw(st.integers(2, 4)), *draw(tile_sizes(3))], draw(dtypes)
    source = [draw(st.sampled_from([size, 1])) for size in sizes]
    src_strides = row_major(source, dtype if source[-1] > 1 else None)
    fields = {
        "src_sizes": source,
        "src_strides": src_strides,
        "dst_sizes": sizes,
        "dst_strides": row_major(sizes, dtype),
    }
    document = case("broadcast", dtype=dtype, generation=draw(st.sampled_from([1, 2])), **fields)
    return draw(with_tail(document, ["dst_sizes", "src_sizes"]))


@st.composite
def odd_cases(draw):
    """Well-formed cases that no scheduler would make: huge, overlapping, symbolic, of unequal ranks."""
    rank = draw(st.integers(1, 7))
    size = st.sampled_from([1, 1, 2, 3, 8, 33, 40_000, 2**62, "t", "s0", "s0 - 8", "s0/3"])
    stride = st.sampled_from([0, 0, 1, 1, 2, 3, 8, 24, 2**33, 2**63 - 1, "t", "s0*t", "4 - s0"])

    def each(values, count=rank):
        return draw(st.lists(values, min_size=count, max_size=count))

    other_rank = draw(st.sampled_from([rank, rank, rank, rank + 1]))
    fields = {
        "copy": lambda: {
            "op": draw(st.sampled_from(["Load", "Store", "Nddma"])),
            "sizes": each(size),
            "gm_strides": each(stride),
            "ub_strides": each(stride),
            "offset": draw(st.sampled_from([0, -5, 2**63 - 1, "s0"])),
        },
        "reduce": lambda: {
            "op": draw(st.sampled_from(REDUCE_OPS)),
            "sizes": each(size),
            "src_strides": each(stride),
            "dst_strides": each(stride, other_rank),
            "multi_reduce": draw(st.booleans()),
            "merge_times": draw(size),
        },
        "transpose": lambda: {
            "sizes": each(size),
            "src_strides": each(stride),
            "dst_strides": each(stride),
            "perm": draw(st.permutations(range(rank))),
        },
        "broadcast": lambda: {
            "src_sizes": each(size, other_rank),
            "src_strides": each(stride, other_rank),
            "dst_sizes": each(size),
            "dst_strides": each(stride),
            "generation": draw(st.integers(1, 2)),
        },
    }
    kind = draw(st.sampled_from(list(fields)))
    tile_inner = draw(st.lists(st.sampled_from([f"z{axis}" for axis in range(rank)]), max_size=2))
    values = draw(st.dictionaries(st.sampled_from(["s0", "t", "z0_actual_size"]), st.sampled_from([0, 1, 2, 9, 2**40])))
    dtype = draw(st.sampled_from([*DTYPE_BYTES, "bool", "float32", "float64"]))
    return case(kind, dtype=dtype, tile_inner=tile_inner, values=values, **fields[kind]())
