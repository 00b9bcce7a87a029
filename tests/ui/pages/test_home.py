from html import unescape

from streamlit.testing.v1 import AppTest

from explorer.core.case import Usage
from explorer.core.errors import CaseError
from explorer.core.validation import parse_case
from explorer.formats.files.opening import opened_cases
from explorer.formats.format import NotModelled
from explorer.ui.state.open_files import EarlierRun, OpenFiles
from explorer.ui.state.packing import Packer, unpack
from explorer.ui.state.session import blank_for
from explorer.ui.state.store import Store
from tests.overviews import FINE, ROLL, TRANSPOSED, opened_with, rows_with, used

SCATTER = NotModelled((CaseError("", "it writes by index"),), None, "scatter", usage=Usage(calls=3, time_us=900))
CALL = used(TRANSPOSED, operator="gather", calls=32, lines=["src/moe.py:41"], modules=["router"], time_us=50)


def home(files):
    """Show the home page as it is after a reload."""
    app, store = AppTest.from_string("from explorer.ui.pages.home import show_home\nshow_home()"), Store(blank_for)
    unpack(store, Packer(Store(blank_for, files=files)).pack())
    app.session_state["store"] = store
    assert not app.run(timeout=60).exception
    return app


def text_of(app):
    return unescape(" ".join(element.proto.body for element in app.get("html")))


def test_the_table_has_each_rows_usage_and_the_calls_that_are_not_modelled():
    app = home(OpenFiles(opened_cases("scan", [parse_case(CALL), SCATTER])))
    assert app.dataframe[0].value[["Status", "Calls", "Time (µs)", "Line", "Best suggestion"]].to_numpy().tolist() == [
        ["✖ rejected", 32, 50, "moe.py:41", "Make x contiguous"],
        ["○ not modelled", 3, 900, "", ""],
    ]
    assert all(text in text_of(app) for text in ("3 calls not modelled", "32 calls · 50.0 µs · src/moe.py:41"))


def test_only_failing_narrows_the_table():
    app = home(OpenFiles(opened_with(ROLL, TRANSPOSED, FINE)))
    app.toggle[0].set_value(True).run()
    assert app.dataframe[0].value["Name"].tolist() == ["transposed"]


def test_two_runs_stand_side_by_side_until_the_comparison_is_stopped():
    fixed = FINE | {"usage": CALL["usage"]}
    app = home(OpenFiles(opened_with(fixed), earlier=EarlierRun("old.jsonl", rows_with(CALL, ROLL))))
    assert app.dataframe[0].value[["Change", "Name"]].to_numpy().tolist() == [["better", "top2"], ["gone", "shift"]]
    next(button for button in app.button if button.label == "Compare before and after").click().run()
    assert [side.case.name for side in app.session_state["store"].pair.sides] == ["transposed", "top2"]
    next(button for button in app.button if button.label == "Stop comparing").click().run()
    assert "Change" not in app.dataframe[0].value
