from io import BytesIO

from explorer.core.case import Usage
from explorer.core.errors import CaseError
from explorer.core.overview.changes import changes_between
from explorer.core.overview.ranking import BYTES, NOT_SEARCHED, TIME, measure_of, tally
from explorer.core.validation import parse_case
from explorer.figures.ranking import changes_figure, ranking_figure
from explorer.figures.theme import BAD, GOOD
from explorer.formats.files.opening import open_files, opened_cases
from explorer.formats.format import NotModelled
from explorer.formats.overview.rows import rows_of
from explorer.formats.overview.table import rows_csv, rows_frame
from tests.drawn import checked
from tests.formats.texts import NESTED
from tests.overviews import FINE, ROLL, TRANSPOSED, rows_with, used


def test_repeats_fold_into_one_row_whatever_they_are_called():
    again = used(FINE | {"name": "again"}, calls=3, lines=["b.py:2"], time_us=4.0)
    [row] = rows_with(used(FINE, calls=2, lines=["a.py:1"], time_us=1.5), again)
    assert (row.title, row.moved_bytes) == ("top2 (and 1 more)", 5 * 131_072)
    assert row.usage == Usage(calls=5, lines=("a.py:1", "b.py:2"), time_us=5.5)


def test_failing_rows_come_first_and_time_outranks_bytes():
    by_bytes = rows_with(ROLL, FINE, TRANSPOSED)
    assert [(row.name, row.moved_bytes) for row in by_bytes] == [
        ("transposed", 131_072),
        ("top2", 131_072),
        ("shift", 4000),
    ]
    by_time = rows_with(used(FINE, time_us=1), used(ROLL, time_us=2))
    assert [row.name for row in by_time] == ["shift", "top2"]
    assert (measure_of(by_bytes), measure_of(by_time)) == (BYTES, TIME)


def test_a_kernel_is_one_row_from_its_lead_stage():
    names = ["ascgraph_00001_k_BeforeOptimize_0.txt", "ascgraph_00002_k_AfterMergeAxis_0.txt"]
    [row] = rows_of(open_files((name, BytesIO(NESTED.encode())) for name in names))
    assert (row.name, row.source) == ("k", names[1])


def test_a_call_that_is_not_modelled_is_a_row_with_its_reason_count_and_time():
    scatter = NotModelled((CaseError("", "it writes by index"),), None, "scatter", usage=Usage(calls=3, time_us=9))
    rows = rows_of(opened_cases("trace.json", [parse_case(used(FINE, calls=2)), scatter]))
    first = rows_frame(rows).loc[0, ["status", "name", "calls", "time_us", "reason", "tone"]]
    assert first.tolist() == ["not modelled", "scatter", 3, 9, "it writes by index", "unjudged"]
    assert tally(rows) == "1 case in 2 calls: none failing · 3 calls not modelled"


def test_a_long_table_seeks_suggestions_for_its_first_rows_and_says_so_of_the_rest():
    rolls = (ROLL | {"shape": [size]} for size in range(1000, 1110))
    suggestions = rows_frame(rows_with(*rolls, TRANSPOSED))["suggestion"].tolist()
    assert suggestions[0] == "Make x contiguous"
    assert suggestions.index(NOT_SEARCHED) == 100


def test_csv_has_titles_and_keeps_a_name_as_text():
    header, line = rows_csv(rows_frame(rows_with(ROLL | {"name": "=1+1"}))).decode("utf-8-sig").splitlines()
    assert header.startswith("Status,Name,Kind,Calls,Time (µs),Bytes moved,Line,Module,Verdict,Best suggestion")
    assert line.startswith("ok,'=1+1,roll,1,,4000,")


def test_green_bars_do_not_hide_a_failing_row():
    [title] = ranking_figure(rows_with(TRANSPOSED, used(ROLL, time_us=30))).layout["annotations"]
    assert "1 failing row only in the table" in title["text"]


def test_the_chart_of_two_runs_has_a_bar_for_each_side_that_a_row_has():
    changes = changes_between(rows_with(ROLL, FINE), rows_with(used(ROLL, calls=2)))
    before, after, *_ = checked(changes_figure(changes)).data
    assert (before.x, after.x, after.customdata) == ((131_072, 4000), (8000,), ("1",))


def test_the_chart_ranks_by_size_alone_and_says_by_what():
    figure = checked(ranking_figure(rows_with(used(TRANSPOSED, time_us=10), used(ROLL, time_us=30), FINE)))
    bars = figure.data[0]
    assert (bars.x, bars.customdata, bars.marker.color) == ((0.75, 0.25), ("1", "0"), (GOOD, BAD))
    assert "Ranked by measured time · no value for 1 row" in figure.layout.annotations[0].text
