"""Seeded small cases of each kind that has a replay: mostly sound, with a stride or a size that is off."""

from math import prod

DTYPES = ("int8", "float16", "float32", "int64")


def sizes_of(random, most_axes=4):
    return [random.choice([1, 2, 2, 3, 4, 8, 9, 16]) for _ in range(random.randint(1, most_axes))]


def strides_of(random, sizes):
    """Row-major strides, perhaps with padded rows, a permutation or one stray value."""
    order = list(range(len(sizes)))
    if random.random() < 0.1:
        random.shuffle(order)
    strides, span, block = [0] * len(sizes), 1, random.choice([1, 8, 8, 16])
    for axis in reversed(order):
        strides[axis] = 0 if sizes[axis] == 1 else span
        span *= -(-sizes[axis] // block) * block if axis == order[-1] else sizes[axis]
    if random.random() < 0.3:
        strides[random.randrange(len(sizes))] = random.choice([0, 1, 2, 3, 8, 16, 24, 64])
    return strides


def with_symbol(random, case):
    """The case, or the same with one of its numbers written as a symbol wherever it is a size or a stride."""
    if random.random() < 0.75:
        return case
    value = random.choice([2, 3, 4, 8, 16])

    def written(key, part):
        if isinstance(part, dict):
            return {name: written(name, each) for name, each in part.items()}
        if isinstance(part, list):
            return [written(key, each) for each in part]
        return "s0" if key.endswith(("size", "sizes", "strides")) and part == value else part

    return written("", case) | {"values": {"s0": value}}


def tile(random, kind, rank, **fields):
    case = with_symbol(random, {"kind": kind, "dtype": random.choice(DTYPES), **fields})
    if random.random() < 0.2:
        axis = f"z{random.randrange(rank)}"
        case |= {"tile_inner": [axis], "values": case.get("values", {}) | {f"{axis}_actual_size": random.randint(1, 2)}}
    return case


def copy(random):
    sizes = sizes_of(random)
    strides = {"gm_strides": strides_of(random, sizes), "ub_strides": strides_of(random, sizes)}
    return tile(random, "copy", len(sizes), op=random.choice(["Load", "Store", "Nddma"]), sizes=sizes, **strides)


def reduce(random):
    sizes = sizes_of(random)
    kept = [random.choice([1, size]) for size in sizes]
    strides = {"src_strides": strides_of(random, sizes), "dst_strides": strides_of(random, kept)}
    return tile(random, "reduce", len(sizes), op=random.choice(["Sum", "Max", "Prod"]), sizes=sizes, **strides)


def transpose(random):
    sizes = sizes_of(random)
    perm = random.sample(range(len(sizes)), len(sizes))
    strides = {"src_strides": strides_of(random, sizes), "dst_strides": strides_of(random, [sizes[at] for at in perm])}
    return tile(random, "transpose", len(sizes), sizes=sizes, perm=perm, **strides)


def broadcast(random):
    sizes = sizes_of(random)
    source = [random.choice([1, size]) for size in sizes]
    strides = {"src_strides": strides_of(random, source), "dst_strides": strides_of(random, sizes)}
    generation = random.randint(1, 2)
    return tile(random, "broadcast", len(sizes), src_sizes=source, dst_sizes=sizes, generation=generation, **strides)


def roll(random):
    shape = sizes_of(random, 3)
    dims = random.choices(range(len(shape)), k=random.randint(0, 3))
    shifts = [random.choice([1, -3, 8, 5, 2**63 - 1]) for _ in dims or [0]]
    figures = {"cores": random.randint(1, 5), "ub_bytes": random.choice([512, 1024, 2560, 4096])}
    figures |= {name: random.choice([32, 256, 256]) for name in ("cache_line_bytes", "vector_bytes")}
    platform = random.choice(["ascend950", "teaching", figures])
    return {"shape": shape, "shifts": shifts, "dims": dims, "dtype": random.choice(DTYPES), "platform": platform}


def split(random):
    shape = sizes_of(random, 3)
    cuts = {"indices": random.choices(range(-1, 10), k=random.randint(1, 3))}
    cuts = random.choice([cuts, {"indices": sorted(cuts["indices"])}, {"sections": random.randint(1, 4)}])
    fields = {"dtype": random.choice(DTYPES), "platform": random.choice(["ascend910b", "teaching"])}
    return {"shape": shape, "axis": random.randrange(-1, len(shape)), **cuts, **fields}


def gather(random):
    sizes = sizes_of(random, 3)
    axis = random.randrange(len(sizes))
    table = [size + random.choice([0, 0, 0, 2]) + 3 * (at == axis) for at, size in enumerate(sizes)]
    index = strides_of(random, [random.choice([1, size, size]) for size in sizes])
    operands = {
        "input": {"sizes": table, "strides": strides_of(random, table)},
        "index": {"sizes": sizes, "strides": index, "broadcast": 0 in index and random.random() < 0.5},
    }
    return with_symbol(random, {"axis": axis, **operands})


def graph(random):
    """A gather between elementwise operators, whose loads have any strides."""
    sizes = sizes_of(random, 3)
    axes, axis = [f"z{at}" for at in range(len(sizes))], random.randrange(len(sizes))
    table = [size + 3 * (at == axis) for at, size in enumerate(sizes)]
    nodes = []

    def add(op, inputs, dtype, shape=sizes, **fields):
        strides = strides_of(random, shape) if op == "Load" else [prod(shape[at + 1 :]) for at in range(len(shape))]
        view = {} if op in ("Data", "Output") else {"axes": axes, "sizes": shape, "strides": strides}
        name = f"node{len(nodes)}"
        nodes.append({"name": name, "op": op, "inputs": inputs, "outputs": [{"dtype": dtype, **view}], **fields})
        return name

    def load(dtype, shape=sizes):
        return add("Load", [add("Data", [], dtype)], dtype, shape)

    source, ids = load("float32", table), load("int32")
    source = add("Abs", [source], "float32", table) if random.random() < 0.2 else source
    ids = add("Add", [ids, load("int32")], "int32") if random.random() < 0.5 else ids
    result = add("IndirectLoad", [source, ids], "float32", attrs={"axis": axis})
    result = add("Add", [result, load("float32")], "float32") if random.random() < 0.5 else result
    add("Output", [add("Store", [result], "float32")], "float32")
    named = [{"name": name, "size": size} for name, size in zip(axes, sizes, strict=True)]
    return with_symbol(random, {"axes": named, "nodes": nodes})


MAKERS = {maker.__name__: maker for maker in (copy, reduce, transpose, broadcast, roll, split, gather, graph)}


def random_case(kind, random):
    return {"version": 1, "kind": kind, **MAKERS[kind](random)}
