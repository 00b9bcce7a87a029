import json
from pathlib import Path

import pytest
from jsonschema import Draft202012Validator
from typer.testing import CliRunner

from explorer.cli import app
from explorer.formats.samples import load_sample, sample_paths

PUBLISHED = json.loads((Path(__file__).parents[2] / "docs" / "case.schema.json").read_text(encoding="utf-8"))
VALIDATOR = Draft202012Validator(PUBLISHED)
VIEW = {"version": 1, "kind": "view", "sizes": [4, "s0"], "strides": ["s0", 1]}


def test_the_published_schema_is_current():
    printed = json.loads(CliRunner().invoke(app, ["schema"]).stdout)
    assert printed == PUBLISHED, "run: cann-explorer schema > docs/case.schema.json"
    Draft202012Validator.check_schema(printed)


def test_every_sample_fits_as_written_and_as_saved():
    for name, path in sample_paths().items():
        written, saved = json.loads(path.read_text(encoding="utf-8")), load_sample(name).document()
        for document in [written] if written == saved else [written, saved]:
            assert [error.message for error in VALIDATOR.iter_errors(document)] == [], name


@pytest.mark.parametrize("fault", [{"kind": "tensor"}, {"version": 2}, {"sizes": [1.5]}, {"stride": [1]}, {"axis": 0}])
def test_a_faulty_case_does_not_fit(fault):
    assert VALIDATOR.is_valid(VIEW)
    assert not VALIDATOR.is_valid(VIEW | fault)
