import json

import pytest

from explorer.core.overview.changes import changes_between
from explorer.formats.overview.saved_rows import row_document, saved_rows
from tests.overviews import FINE, ROLL, TRANSPOSED, WARNED, rows_with, used

SLICED = FINE | {"index": {"sizes": [4096, 2], "strides": [8, 1]}}


def call(case, *lines, module="layers.0.router", rows=4096):
    resized = json.loads(json.dumps(case).replace("4096", str(rows)))
    return used(resized | {"name": f"gather {rows}"}, operator="gather", lines=lines, modules=[module])


def trends(before, after):
    """The earlier run is the same whether or not it was saved."""
    rows = rows_with(*before)
    saved = saved_rows(json.loads(json.dumps(row_document(row))) for row in rows)
    fresh, restored = ([each.trend for each in changes_between(old, rows_with(*after))] for old in (rows, saved))
    assert fresh == restored
    return fresh


@pytest.mark.parametrize(
    ("before", "after", "expected"),
    [
        pytest.param([call(TRANSPOSED, "m.py:4")], [call(TRANSPOSED, "m.py:9")], ["same"], id="the line moves"),
        pytest.param([call(TRANSPOSED, "a/m.py:4")], [call(FINE, "b/m.py:5")], ["better"], id="a fix"),
        pytest.param([call(FINE, "m.py:4")], [call(TRANSPOSED, "m.py:5")], ["worse"], id="a slip"),
        pytest.param([call(SLICED, "m.py:4")], [call(FINE, "m.py:5")], ["better"], id="a better policy"),
        pytest.param([call(TRANSPOSED, "m.py:4")], [call(TRANSPOSED, "m.py:4", rows=512)], ["same"], id="other batch"),
        pytest.param([call(TRANSPOSED, "m.py:4")], [call(TRANSPOSED, "m.py:4", "m.py:8")], ["worse"], id="copied"),
        pytest.param(
            [call(TRANSPOSED, "m.py:4")],
            [call(TRANSPOSED, "m.py:4", module="head", rows=512)],
            ["new", "gone"],
            id="the same fault in another module",
        ),
        pytest.param(
            [call(TRANSPOSED, "m.py:4")],
            [call(FINE, "m.py:4", rows=64), call(TRANSPOSED, "m.py:7", rows=512)],
            ["new", "new", "gone"],
            id="in doubt nothing is excused",
        ),
        pytest.param(
            [call(FINE, "m.py:9"), call(TRANSPOSED, "m.py:20")],
            [call(TRANSPOSED, "m.py:11", rows=64), call(FINE, "m.py:22", rows=64)],
            ["worse", "better"],
            id="two lines of one module keep their order",
        ),
        pytest.param([ROLL], [WARNED | {"name": "shift"}], ["worse"], id="a warning comes"),
        pytest.param([ROLL | {"dims": [7]}], [ROLL | {"shifts": [1, 2]}], ["worse"], id="one error for another"),
        pytest.param(
            [ROLL | {"name": "line 2", "dims": [7]}],
            [ROLL | {"name": "line 2", "dims": [8]}],
            ["new", "gone"],
            id="a line is no name",
        ),
    ],
)
def test_rows_are_matched_and_judged(before, after, expected):
    assert trends(before, after) == expected
