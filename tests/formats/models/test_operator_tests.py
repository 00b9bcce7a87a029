import json

import pytest

from tests.formats.models.outcomes import briefs

HEADER = "op_name|input_dtypes|input_shapes|output_shapes|attributes|input_data_ranges\n"
DTYPES = "('float32', 'int32', 'int32')"
LOOKUP = "float32 [7, 9] / [9, 1] along 1 by [7, 4] / [0, 1]"
GATHER = "float32 [7, 9] / [9, 1] along 1 by [7, 4] / [4, 1]"
ROLL = "float32 [7, 9] by [2, -3] along [0, 1]"


@pytest.mark.parametrize(
    ("row", "due"),
    [
        (f"gather_v2|{DTYPES}|((7, 9), (4,), (1,))||{{'axis': -1}}|", LOOKUP),
        (f"GatherV2|{DTYPES}|((7, 9), (2, 2), ())|((7, 2, 2),)||", LOOKUP),
        (f"gather_v2|{DTYPES}|((7, 9), (4,), (1,))|||((0, 1), (0, 8), (1, 1))", LOOKUP),
        (f"gather_elements|{DTYPES}|((7, 9), (7, 4))||{{'dim': 1}}|", GATHER),
        (f"gather_v2|{DTYPES}|((7, 9), (7, 4), (1,))||{{'axis': 1, 'batch_dims': 1}}|", "batch_dims is not 0"),
        (f"gather_v2|{DTYPES}|((7, 9), (4,), (1,))|||", "does not give its axis"),
        (f"gather_v2|{DTYPES}|((7, 9), (4,), (1,))||{{'axis': 2}}|", "line 2: dimension 2 is out of range"),
        (f"gather_v2|{DTYPES}|((7, 9),)||{{'axis': 0}}|", "line 2: gather_v2 needs the shapes and dtypes of 2 inputs"),
        ("gather_v2|('float32', 'float32')|((7, 9), (4,))||{'axis': 0}|", "line 2: index.dtype"),
    ],
)
def test_a_row_of_a_test_sheet(row, due):
    assert due in briefs(HEADER + row)[0]


def test_a_sheet_may_mix_rolls_and_gathers():
    roll = "roll|('float32',)|((7, 9),)||{'shifts': [2, -3], 'dims': [0, 1]}|\n"
    assert briefs(f"{HEADER}{roll}gather_elements|{DTYPES}|((7, 9), (7, 4))||{{'dim': 1}}|") == [GATHER, ROLL]


def tensor(name, shape, dtype="fp32"):
    return {"name": name, "type": "tensor", "dtype": dtype, "shape": shape, "range_values": [-5, 5]}


def number(name, value):
    return {"name": name, "type": "attr", "dtype": "int", "shape": None, "range_values": value}


TABLE, IDS = tensor("input", [7, 9]), tensor("index", [4], "int64")
EMBEDDING = "float32 [7, 9] / [9, 1] along 0 by [4, 9] / [1, 0]"


@pytest.mark.parametrize(
    ("name", "inputs", "due"),
    [
        ("torch.index_select", [IDS, number("dim", [1, 1]), TABLE], LOOKUP),
        ("torch.Tensor.gather", [tensor("", [7, 9]), number("", -1), tensor("", [7, 4], "int32")], GATHER),
        ("torch.nn.functional.embedding", [tensor("input", [4], "int64"), tensor("weight", [7, 9])], EMBEDDING),
        ("torch.nn.functional.embedding", [tensor("", [4], "int64"), tensor("", [7, 9])], EMBEDDING),
        ("torch.roll", [TABLE, [number("shifts", n) for n in (2, -3)], [number("dims", n) for n in (0, 1)]], ROLL),
        ("torch.roll", [TABLE, number("shifts", 2)], "float32 [7, 9] by [2] along []"),
        ("torch.index_select", [TABLE, number("dim", [0, 1]), IDS], "drawn from the range [0, 1]"),
        ("torch.index_select", [TABLE, IDS], "entry 1: index_select needs an input named 'dim'"),
        ("torch.scatter", [TABLE], "a scatter"),
        ("torch.add", [TABLE], "no gather, lookup or roll"),
    ],
)
def test_an_atk_case(name, inputs, due):
    assert due in briefs(json.dumps([{"id": 0, "name": name, "version": "v1", "inputs": inputs}], indent=2))[0]


def described(shape, dtype="float", **others):
    return {"format": "ND", "shape": shape, "type": dtype, **others}


AXIS = described([1], "int32", is_const=True, const_value=[1])


@pytest.mark.parametrize(
    ("operator", "inputs", "attributes", "due"),
    [
        ("GatherV2", [described([7, 9]), described([4], "int32"), AXIS], {}, LOOKUP),
        ("GatherV2", [described([7, 9]), described([4], "int32"), described([1], "int32")], {}, LOOKUP),
        ("GatherElements", [described([7, 9]), described([7, 4], "int64")], {"dim": -1}, GATHER),
        ("Roll", [described([7, 9])], {"shifts": [2, -3], "dims": [0, 1]}, ROLL),
        ("GatherV2", [described([-1, 9]), described([4], "int32"), AXIS], {}, "dynamic"),
        ("GatherV2", [described("7,9"), described([4], "int32")], {}, "entry 1: the field 'shape' must be a list"),
    ],
)
def test_a_single_operator_of_atc(operator, inputs, attributes, due):
    listed = [{"name": name, "type": "int", "value": value} for name, value in attributes.items()]
    entry = {"op": operator, "input_desc": inputs, "output_desc": [described([7, 4])], "attr": listed}
    assert due in briefs(json.dumps([entry]))[0]


def test_json_may_stand_in_a_fence_but_not_under_a_comment():
    text = json.dumps([{"name": "torch.index_select", "inputs": [TABLE, number("dim", 1), IDS]}])
    assert briefs(f"My case:\n```json\n{text}\n```\nWhy?") == [LOOKUP]
    assert "JSON has no comments" in briefs(f"// exported today\n{text}")[0]
