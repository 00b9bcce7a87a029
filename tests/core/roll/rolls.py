"""Roll cases for tests: one by its fields, or random ones that reach every tiling key."""

from math import prod

from hypothesis import strategies as st

from explorer.core.analysis import analyze


def roll(shape, shifts, dims=(), dtype="float32", **fields):
    case = {"version": 1, "kind": "roll", "shape": shape, "shifts": shifts, "dims": list(dims), "dtype": dtype}
    return analyze(case | fields)


def random_roll(random, most_elements=6000):
    shape = [random.choice([1, 2, 3, 4, 7, 12]) for _ in range(random.randrange(4))]
    shape.append(random.choice([1, 2, 3, 5, 16, 17, 24, 40, 99, 330, 700]))
    while prod(shape) > most_elements:
        shape.pop(0)
    dims = [random.randrange(-len(shape), len(shape)) for _ in range(random.randrange(5))]
    shifts = [random.choice([8, 16, random.randint(-800, 800)]) for _ in dims or [0]]
    platform = {"cores": random.choice([1, 2, 3, 4, 7, 64]), "ub_bytes": random.choice([2304, 2560, 4000, 16384])}
    if random.random() < 0.15:
        platform |= {"cache_line_bytes": random.choice([32, 1024]), "vector_bytes": random.choice([32, 256])}
    return roll(shape, shifts, dims, random.choice(["int8", "float16", "float32", "int64"]), platform=platform)


@st.composite
def odd_rolls(draw):
    """Any well-formed case, however unlikely."""
    shape = draw(st.lists(st.sampled_from([0, 1, 1, 2, 3, 3, 17, 64, 1000, 2**20]), max_size=9))
    while prod(filter(None, shape)) > 2**40:
        shape.pop()
    rank = len(shape) or 1
    dims = draw(st.lists(st.integers(-rank, rank - 1), max_size=4))
    shifts = [draw(st.integers(-9, 9) | st.integers(-(2**63), 2**63 - 1)) for _ in dims or [0]]
    figures = {
        "cores": st.integers(0, 1024),
        "ub_bytes": st.integers(0, 3000) | st.integers(0, 2**24),
        "cache_line_bytes": st.integers(0, 4096),
        "vector_bytes": st.integers(0, 4096),
    }
    dtype = draw(st.sampled_from(["bool", "float16", "float32", "complex64"]))
    return roll(shape, shifts, dims, dtype, platform=draw(st.fixed_dictionaries({}, optional=figures)))
