import json
import re

from hypothesis import given
from hypothesis import strategies as st
from typer.testing import CliRunner

from explorer import analyze
from explorer.cli import app


def notes(**fields):
    return [each.message for each in analyze({"version": 1, **fields}).findings if each.code == "view.past_32_bits"]


@given(st.integers(2, 300), st.integers(1, 1000), st.integers(2**22, 2**26), st.booleans())
def test_the_first_row_past_each_limit_is_named(rows, columns, pitch, is_transposed):
    order = -1 if is_transposed else 1
    said = "".join(notes(kind="view", sizes=[rows, columns][::order], strides=[pitch, 1][::order]))
    past = ([row for row in range(rows) if row * pitch + columns - 1 >= limit] for limit in (2**31, 2**32))
    assert [int(row) for row in re.findall(r"row (\d+)", said)] == [each[0] for each in past if each]


def test_a_view_of_2_31_elements_just_fits():
    assert [len(notes(kind="view", sizes=[size], strides=[1])) for size in (2**31, 2**31 + 1)] == [0, 1]


def test_a_gather_names_the_operand_in_the_terminal(tmp_path):
    operands = {"input": {"sizes": [600_000, 4096]}, "index": {"sizes": [8, 4096]}}
    (tmp_path / "case.json").write_text(json.dumps({"version": 1, "kind": "gather", "axis": 0, **operands}))
    printed = " ".join(CliRunner().invoke(app, ["analyze", str(tmp_path / "case.json")]).stdout.split())
    assert f"The input's largest offset is 2,457,599,999 elements. Along dim 0, row {2**31 // 4096} is" in printed
