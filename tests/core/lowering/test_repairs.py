from itertools import pairwise, product

import numpy as np
import pytest

from explorer import analyze, suggest
from explorer.core.lowering.advice.casts import holds
from explorer.formats.samples import load_sample, sample_paths
from tests.conformance import read_vectors
from tests.gathers import gather
from tests.kernels import PER_ROW, around, faults, kernel, loaded, node, stored, tensor

NUMPY_DTYPES = ["bool", "float16", "float32", *(f"{sign}int{bits}" for sign in ("", "u") for bits in (8, 16, 32, 64))]


def steps(case):
    """Return the operator and the dtype of each node that computes."""
    ends = ("Data", "Load", "Store", "Output", "Scalar")
    return [f"{each.op} {each.outputs[0].dtype}" for each in case.nodes if each.op not in ends]


@pytest.mark.parametrize("name", [name for name in sample_paths("graph") if name.startswith("fails_")])
def test_every_failing_sample_has_a_fix_that_leaves_no_error(name):
    fixed = analyze(suggest(analyze(load_sample(name)))[0].case)
    assert (fixed.status, fixed.has_errors) == ("ok", False)


def test_a_dtype_holds_another_where_numpy_casts_safely():
    pairs = list(product(NUMPY_DTYPES, repeat=2))
    assert [holds(wide, narrow) for wide, narrow in pairs] == [np.can_cast(narrow, wide) for wide, narrow in pairs]


@pytest.mark.parametrize(
    ("op", "inputs", "output", "expected"),
    [
        ("Add", ["float16", "float32"], "float32", ["Cast float32", "Add float32"]),
        ("Add", ["float16", "float32"], "float16", ["Cast float32", "Add float32", "Cast float16"]),
        ("Add", ["float16", "bfloat16"], "float32", ["Cast float32", "Cast float32", "Add float32"]),
        ("Add", ["int32", "int64"], "int64", ["Cast int64", "Add int64"]),
        ("Square", ["uint8"], "float32", ["Cast float32", "Square float32"]),
        ("Cast", ["bfloat16"], "float16", ["Cast float32", "Cast float16"]),
        ("Maximum", ["int8", "uint64"], "uint64", None),
        ("Cast", ["bool"], "float32", None),
    ],
)
def test_casts_widen_the_inputs_and_keep_the_result(op, inputs, output, expected):
    fixes = suggest(around(op, list(map(tensor, inputs)), tensor(output)))
    assert [steps(each.case) for each in fixes] == ([expected] if expected else [])


def test_a_cast_that_may_round_an_integer_says_so():
    [fix] = suggest(around("Mul", [tensor("int64"), tensor()], tensor()))
    assert "rounded" in fix.cost


def test_a_store_is_only_cast_before_and_a_load_only_after():
    data = node("x", "Data", [], tensor("float16", None))
    [fix] = suggest(kernel(data, node("x_load", "Load", ["x"], tensor()), *stored("x_load", tensor("bfloat16"))))
    assert [(each.op, each.outputs[0].dtype) for each in fix.case.nodes[1:-1]] == [
        ("Load", "float16"),
        ("Cast", "float32"),
        ("Cast", "bfloat16"),
        ("Store", "bfloat16"),
    ]


def test_a_broadcast_of_bfloat16_comes_with_the_casts_that_it_needs():
    [fix] = suggest(around("Exp", [tensor("bfloat16", PER_ROW)], tensor("bfloat16")))
    assert steps(fix.case) == ["Cast float32", "Broadcast float32", "Cast bfloat16", "Exp bfloat16"]
    assert faults(analyze(fix.case)) == []


def test_a_scalar_gets_a_broadcast():
    scalar, mask = node("s", "Scalar", [], tensor(view=None)), tensor("uint8")
    [fix] = suggest(kernel(*loaded("x", tensor()), scalar, node("n", "Lt", ["s", "x_load"], mask), *stored("n", mask)))
    assert (steps(fix.case), faults(analyze(fix.case))) == (["Broadcast float32", "Lt uint8"], [])


def test_a_widened_output_is_stored_whole():
    [fix] = suggest(around("Add", [tensor(view=PER_ROW), tensor()], tensor(view=PER_ROW)))
    assert fix.case.nodes[-2].outputs[0].sizes == (4, 8)


def test_an_index_that_lacks_its_broadcast_gets_one():
    case = gather(0, [100, 8], [4, 1], [8, 1], [1, 0], output={"sizes": [4, 8]}).case.as_graph()
    fix = suggest(analyze(case))[0]
    assert (fix.title[:18], analyze(fix.case).status) == ("Insert a Broadcast", "ok")


def test_many_faults_are_fixed_at_once():
    names = ["x_load", *(f"div{number}" for number in range(40))]
    half = tensor("bfloat16")
    chain = [node(name, "Div", [source, source], half) for source, name in pairwise(names)]
    [fix] = suggest(kernel(*loaded("x", half), *chain, *stored(names[-1], half)))
    assert fix.title.endswith("and 38 more fixes")
    assert faults(analyze(fix.case)) == []


def test_no_fix_changes_what_the_kernel_reads_or_the_dtype_that_it_writes():
    def ends(case):
        return [each.outputs[0].dtype for each in case.nodes if each.op in ("Data", "Store", "Output")]

    reports = [analyze(each["case"]) for each in read_vectors("graph-checks")]
    fixes = [(report.case, fix.case) for report in reports for fix in suggest(report) if "Cast" in fix.title]
    assert len(fixes) > 20
    assert all(ends(before) == ends(after) and analyze(after).status == "ok" for before, after in fixes)
