import json
import subprocess
import sys

import pytest
from hypothesis import given

from explorer.core.report import Status
from tests.conformance import failing_vectors
from tests.core.roll.rolls import odd_rolls, roll


def test_every_vector_holds():
    assert failing_vectors("roll") == {}


@given(odd_rolls())
def test_any_well_formed_case_gets_a_verdict(report):
    assert report.status is not Status.INVALID
    assert (report.status is Status.REJECTED) == (
        json.loads(json.dumps(report.document()))["result"]["refusal"] is not None
    )


@pytest.mark.parametrize(
    ("fields", "field", "words"),
    [
        ({"shape": [4, -1]}, "shape[1]", "-1"),
        ({"shape": [2**21, 2**20]}, "shape", "2^40"),
        ({"dtype": "int4"}, "dtype", "Roll does not take int4"),
        ({"platform": "ascend95"}, "platform", "did you mean 'ascend950'"),
        ({"platform": {"cores": 2000}}, "platform.cores", "1024"),
        ({"platform": {"core": 2}}, "platform.core", "did you mean 'cores'"),
        ({"probes": [0, 12]}, "probes[1]", "12 elements"),
        ({"observed": {}}, "observed", "tiling_key"),
        ({"observed": {"tiling_data": "0 1 x"}}, "observed.tiling_data", "word 2"),
    ],
)
def test_bad_input_names_its_field(fields, field, words):
    [finding] = roll(**{"shape": [4, 3], "shifts": [1]} | fields).findings
    assert finding.field == field
    assert words in finding.message


@pytest.mark.parametrize(("shifts", "dims", "field"), [([1], [0, 1], "shifts"), ([1], [2], "dims"), ([], [], "shifts")])
def test_a_refusal_blames_the_field_to_correct(shifts, dims, field):
    report = roll([4, 3], shifts, dims)
    assert (report.status, report.findings[0].field) == (Status.REJECTED, field)


def test_a_custom_platform_survives_the_document():
    case = roll([4], [1], platform={"cores": 3}).case
    assert case.document()["platform"] == {"cores": 3}
    assert case.changed(shape=[9]).hardware.cores == 3


def test_observed_differences_are_named_as_in_the_log():
    words = roll([64, 64], [1], [0]).result["tiling_data"].split()
    words[7], words[57] = "99", "5"
    report = roll([64, 64], [1], [0], observed={"tiling_key": 30001, "tiling_data": " ".join(words)})
    assert report.findings[0].message.startswith(
        "The observed tiling differs in 3 fields: tilingKey is 30001, computed 30000; "
        "mainCoreubparam.UbFactor is 99, computed 1; shifts[1] is 5, computed 0."
    )


def test_normalising_keeps_which_axes_fused_and_which_were_dropped():
    normalisation = roll([2, 3, 7, 1, 1, 5], [8, -1, 3], [2, -1, 3]).decision.normalisation
    assert normalisation.written_shifts == (0, 0, 1, 0, 0, 4)
    assert normalisation.runs == (range(2), range(2, 3), range(3, 5), range(5, 6))
    assert normalisation.dropped == (range(3, 5),)
    assert normalisation.axes.sizes == (6, 7, 5)


def test_an_analysis_loads_no_heavy_library():
    script = (
        "import sys; from tests.core.roll.rolls import roll; assert roll([9, 99], [1], [1], probes=[5]).result['plan'];"
        "print(*{'numpy', 'sympy', 'pandas', 'plotly'} & set(sys.modules))"
    )
    assert subprocess.run([sys.executable, "-c", script], capture_output=True, text=True, check=True).stdout == "\n"


def test_an_error_is_the_verdicts_reason():
    assert "overflow int64 when they are added" in roll([3], [1, 2**63 - 1], [0, 0]).verdict.reason
