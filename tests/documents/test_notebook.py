from importlib.util import find_spec
from pathlib import Path

import nbformat
import pytest
from nbclient import NotebookClient

NOTEBOOK = Path(__file__).parents[2] / "examples" / "tour.ipynb"


@pytest.fixture(scope="module")
def outputs():
    skipped = {} if find_spec("torch") else {"skip_cells_with_tag": "pytorch"}
    notebook = NotebookClient(nbformat.read(NOTEBOOK, as_version=4), timeout=120, **skipped).execute()
    return [cell.outputs for cell in notebook.cells if cell.cell_type == "code"]


@pytest.mark.skipif(not find_spec("torch"), reason="PyTorch is not installed")
def test_the_notebook_goes_from_a_model_to_a_gate(outputs):
    (*_, table, ranking), [frame], [gate] = outputs[3:]
    assert all(words in table.data["text/html"] for words in ("Cell In[4]:11", "Does not compile", "Make x contiguous"))
    assert ranking.data["application/vnd.plotly.v1+json"]["data"][0]["name"] == "ranking"
    assert "SIMT runs" in frame.data["text/html"]
    assert "Exit status 1" in gate.text


def test_the_example_notebook_runs_and_shows_a_verdict_with_its_diagram(outputs):
    (verdict, diagram), [advice] = outputs[:2]
    assert "Strided layout" in verdict.data["text/html"]
    assert diagram.data["application/vnd.plotly.v1+json"]["data"][0]["name"] == "elements"
    assert "A copy of 64 B" in advice.text
