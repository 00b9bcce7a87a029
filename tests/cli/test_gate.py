import json

import pytest
from typer.testing import CliRunner

from explorer.cli import app
from tests.formats.texts import NESTED
from tests.overviews import FINE, ROLL, SCATTER_CODE, TRANSPOSED, WARNED, json_lines, used

MALFORMED = FINE | {"name": "malformed", "axis": "last"}
TEST_SHEET = "Our tests\ntestcase_name;op_name;input_dtypes;input_shapes;attributes\n\n"
BAD_CALL = used(TRANSPOSED, operator="gather", lines=["model.py:41"], modules=["layers.0.router"])


def analyze(cases, *options):
    return CliRunner().invoke(app, ["analyze", "-", *map(str, options)], input=json_lines(cases))


@pytest.fixture
def baseline(tmp_path):
    def written(cases, options=("--summary", "--json"), encoding="utf-8"):
        path = tmp_path / "baseline.jsonl"
        path.write_text(analyze(cases, *options).stdout if options else json_lines(cases), encoding=encoding)
        return path

    return written


def test_summary_has_one_line_for_each_distinct_case():
    lines = analyze([used(ROLL, time_us=1500), BAD_CALL, used(ROLL, calls=2, time_us=500)], "--summary").stdout
    header, bad, roll, _, total, *scopes = lines.splitlines()
    assert header.split() == ["STATUS", "CALLS", "MEASURED", "TIME", "CASE"]
    assert all(part in bad for part in ("REJECTED", "model.py:41", "gather.no_candidate", "Try: Make x contiguous"))
    assert roll.split()[:5] == ["OK", "3", "2.00", "ms", "shift"]
    assert total == "2 cases in 4 calls: 1 failing"
    assert scopes[0].startswith("  [1] For Ascend 950, if fused")


def test_summary_says_for_how_many_rows_it_sought_no_suggestion():
    rolls = [ROLL | {"shape": [size]} for size in range(1000, 1023)]
    assert "not searched for 3 rows" in analyze(rolls, "--summary").stdout
    assert "not searched" not in analyze(rolls, "--summary", "--suggest").stdout


def test_summary_as_json_has_the_calls_that_are_not_modelled():
    outcome = CliRunner().invoke(app, ["analyze", "-", "--summary", "--json"], input=SCATTER_CODE)
    gather, scatter = map(json.loads, outcome.stdout.splitlines())
    assert (gather["status"], gather["bytes_moved"]) == ("ok", 16 * (4 + 4 + 8))
    assert (scatter["status"], scatter["calls"], outcome.exit_code) == ("not modelled", 1, 0)
    assert "writes by index" in scatter["verdict"]["reason"]


@pytest.mark.parametrize(
    "sheet",
    [
        "name,sizes,strides\nfine,4x8,8x1\n\nkeys,4x8,1x4\n",
        TEST_SHEET + "a;roll;('int8',);((4, 8),);{'shifts': 1, 'dims': 7}\n",
        TEST_SHEET + "a;gather_elements;('float32', 'int64');((4, 8), (5, 2));{'dim': 1}\n",
    ],
)
def test_a_rejected_row_of_a_sheet_has_its_line(sheet):
    for options in (["--summary"], []):
        assert "standard input:4" in CliRunner().invoke(app, ["analyze", "-", *options], input=sheet).stdout


@pytest.mark.parametrize("mode", [[], ["--summary"]])
@pytest.mark.parametrize(
    ("cases", "options", "status"),
    [
        ([WARNED], "", 0),
        ([TRANSPOSED], "", 1),
        ([WARNED], "--fail-on warning", 1),
        ([FINE], "--fail-on warning", 0),
        ([TRANSPOSED], "--fail-on never", 0),
        ([TRANSPOSED], "--ignore gather.no_candidate", 0),
        ([TRANSPOSED], "--ignore gather.no_candidate --fail-on warning", 1),
        ([TRANSPOSED], "--ignore gather.no_candidate --ignore gather.layout_refused --fail-on warning", 0),
        ([FINE, MALFORMED], "--fail-on never", 2),
    ],
)
def test_the_options_choose_what_fails(mode, cases, options, status):
    assert analyze(cases, *mode, *options.split()).exit_code == status


@pytest.mark.parametrize(("code", "hint"), [("roll.idle_core", "'roll.idle_cores'"), ("case.invalid", "cannot be")])
def test_a_code_that_cannot_be_ignored_is_refused(code, hint, monkeypatch):
    monkeypatch.setenv("COLUMNS", "200")
    outcome = analyze([FINE], "--ignore", code)
    assert (outcome.exit_code, outcome.stdout) == (2, "")
    assert hint in outcome.stderr


@pytest.mark.parametrize("mode", [[], ["--summary"]])
@pytest.mark.parametrize("written_by", [("--summary", "--json"), ("--json",), ()])
def test_a_baseline_fails_only_on_what_is_new(baseline, mode, written_by):
    path = baseline([BAD_CALL, ROLL], written_by)
    moved = used(TRANSPOSED, **BAD_CALL["usage"] | {"lines": ["model.py:57"]})
    assert analyze([ROLL, FINE, moved], "--baseline", path, *mode).exit_code == 0
    outcome = analyze([moved, ROLL | {"name": "other", "dims": [7]}], "--baseline", path, *mode)
    assert outcome.exit_code == 1
    assert "new: other: roll.dim_range" in outcome.stderr


def test_a_baseline_that_powershell_wrote_is_read(baseline):
    assert analyze([BAD_CALL], "--baseline", baseline([BAD_CALL], encoding="utf-16")).exit_code == 0


def test_a_new_warning_fails_a_baseline_only_if_warnings_do(baseline):
    path = baseline([FINE])
    assert [analyze([WARNED], "--baseline", path, "--fail-on", each).exit_code for each in ("error", "warning")] == [
        0,
        1,
    ]


def test_a_baseline_does_not_excuse_invalid_input(baseline):
    assert analyze([FINE, MALFORMED], "--summary", "--baseline", baseline([FINE, MALFORMED])).exit_code == 2


@pytest.mark.parametrize("damage", [lambda text: "", lambda text: text[:-40], lambda text: text.replace("name", "x")])
def test_an_unreadable_baseline_fails_and_says_how_to_write_one(baseline, damage):
    path = baseline([FINE])
    path.write_text(damage(path.read_text()))
    outcome = analyze([FINE], "--baseline", path)
    assert outcome.exit_code == 2
    assert all(text in outcome.stderr for text in (path.name, "--summary --json >"))


def test_a_kernel_whose_lead_stage_is_damaged_fails_any_gate(tmp_path):
    (tmp_path / "ascgraph_00001_k_BeforeOptimize_0.txt").write_text(NESTED)
    (tmp_path / "ascgraph_00002_k_AfterMergeAxis_0.txt").write_text(NESTED.partition("  dst")[0])
    outcome = CliRunner().invoke(app, ["analyze", str(tmp_path), "--summary", "--fail-on", "never"])
    assert outcome.exit_code == 2
    assert "cut off" in outcome.stdout
