import pytest

from explorer.formats.samples import load_sample
from explorer.ui.state.workspace import Workspace


def hidden_states():
    return Workspace("view", load_sample("bert_hidden_states"), is_sample=True)


def test_a_bad_edit_is_kept_in_the_draft_and_leaves_the_report_alone():
    workspace = hidden_states()
    workspace.edit({"sizes": [4, 6]})
    assert [error.field for error in workspace.errors] == ["strides"]
    assert workspace.report.result["sizes"] == [8, 128, 768]

    workspace.edit({"strides": [8, 1]})
    assert (workspace.errors, workspace.report.result["sizes"]) == ([], [4, 6])


def test_undo_and_redo_walk_through_the_good_cases():
    workspace = hidden_states()
    workspace.edit({"strides": [0, 768, 1]})
    workspace.undo()
    assert workspace.report.result["layout"] == "dense"
    workspace.redo()
    assert workspace.report.result["layout"] == "zero_stride_compact"


def test_an_edited_sample_loses_its_description():
    workspace = hidden_states()
    workspace.edit({"strides": [0, 768, 1]})
    assert (workspace.sample, workspace.case.description) == (None, "")


@pytest.mark.parametrize(
    "change",
    [
        lambda workspace: workspace.edit({"strides": [98304, 0, 1]}),
        lambda workspace: workspace.apply(load_sample("sliced_rows")),
        lambda workspace: workspace.open(load_sample("sliced_rows")),
    ],
    ids=["edit", "apply", "open"],
)
def test_a_change_after_an_undo_leaves_nothing_to_redo(change):
    workspace = hidden_states()
    workspace.edit({"strides": [0, 768, 1]})
    workspace.undo()
    change(workspace)
    changed = workspace.case
    workspace.redo()
    assert workspace.case == changed
