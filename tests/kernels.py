"""Short ways to write kernels without a gather, as cases and as the tracebacks of their compiles."""

from explorer.core.analysis import analyze

AXES = [{"name": "row", "size": 4}, {"name": "column", "size": 8}]
FULL, PER_ROW = ((4, 8), (8, 1)), ((4, 1), (1, 0))


def tensor(dtype="float32", view=FULL, axes=("row", "column")):
    shape = {"axes": list(axes), "sizes": list(view[0]), "strides": list(view[1])} if view else {}
    return ({"dtype": dtype} if dtype else {}) | shape


def node(name, op, inputs, *outputs, **attrs):
    return {"name": name, "op": op, "inputs": list(inputs), "outputs": list(outputs), "attrs": attrs}


def loaded(name, given):
    return [node(name, "Data", [], tensor(given.get("dtype"), None)), node(f"{name}_load", "Load", [name], given)]


def stored(source, given):
    return [node("store", "Store", [source], given), node("y", "Output", ["store"], tensor(given.get("dtype"), None))]


def kernel(*nodes, **fields):
    return analyze({"version": 1, "kind": "graph", "axes": AXES, "nodes": list(nodes), **fields})


def around(op, inputs, output, **fields):
    """Analyse a kernel whose one computing node is `n`. Its inputs come from `x0_load`, `x1_load` and so on."""
    loads = [each for number, given in enumerate(inputs) for each in loaded(f"x{number}", given)]
    computed = node("n", op, [each["name"] for each in loads[1::2]], output)
    return kernel(*loads, computed, *stored("n", output), **fields)


def faults(report):
    """Return the code and the subject of each error and warning."""
    return [(each.code.removeprefix("graph."), each.subject) for each in report.findings if each.severity != "info"]


def traceback_of(op, input_dtypes, output_dtype, exception):
    """As Inductor writes a script, only `Data` and `Output` nodes have a dtype."""
    lines = [
        "Traceback (most recent call last):",
        "RuntimeError: Failed to execute graph code:",
        "graph = ascir.HintGraph('kernel')",
        "row = graph.create_axis('row', 4)",
        "column = graph.create_axis('column', 8)",
    ]

    def add(name, op, *inputs, dtype=None):
        lines.append(f"{name} = ascir.ops.{op}('{name}', graph)")
        lines.extend(f"{name}.x{number + 1} = {source}.y" for number, source in enumerate(inputs))
        view = ["axis = [row, column]", "size = [4, 8]", "strides = [8, 1]"]
        lines.extend(f"{name}.y.{each}" for each in ([f"dtype = ascir.dtypes.{dtype}"] if dtype else view))

    for number, dtype in enumerate(input_dtypes):
        add(f"data{number}", "Data", dtype=dtype)
        add(f"load{number}", "Load", f"data{number}")
    add("compute", op, *(f"load{number}" for number in range(len(input_dtypes))))
    add("store", "Store", "compute")
    add("output", "Output", "store", dtype=output_dtype)
    return "\n".join([*lines, "graph.infer_dtypes()", f" {exception}"])
