from pathlib import Path

import nbformat
from nbclient import NotebookClient

NOTEBOOK = Path(__file__).parents[2] / "examples" / "tour.ipynb"


def test_the_example_notebook_runs_and_shows_a_verdict_with_its_diagram():
    notebook = NotebookClient(nbformat.read(NOTEBOOK, as_version=4), timeout=120).execute()
    (verdict, diagram), [advice], _ = (cell.outputs for cell in notebook.cells if cell.cell_type == "code")
    assert "Strided layout" in verdict.data["text/html"]
    assert diagram.data["application/vnd.plotly.v1+json"]["data"][0]["name"] == "elements"
    assert "A copy of 64 B" in advice.text
