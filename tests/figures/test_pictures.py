import subprocess
import sys

import pytest

from explorer import analyze, figures_of
from explorer.core.errors import CaseError
from explorer.core.kinds import TOPICS
from explorer.course.catalogue import course
from explorer.figures.kinds import gallery_of, named_figure, pictures_of
from explorer.formats.reference import code_entries, example_case
from explorer.formats.samples import load_sample, sample_paths
from tests.drawn import checked

IDS = {picture_id for topic in TOPICS for picture_id in gallery_of(topic.kinds[0]).pictures}
ROWS = analyze(load_sample("sliced_rows"))


def test_every_picture_is_drawn_for_some_sample_or_example():
    cases = [*map(load_sample, sample_paths()), *(example_case(entry.case) for entry in code_entries().values())]
    found = {picture.id: (picture, report) for report in map(analyze, cases[::-1]) for picture in pictures_of(report)}
    # Those of a graph's later layouts are the first layout's pictures again.
    assert {each for each in IDS if not each[-1].isdigit()} <= found.keys()
    for picture, report in found.values():
        figure = checked(picture.drawn(report)[1])
        assert figure.data or figure.layout.annotations, picture.id


def test_an_export_lists_its_titles_in_order_and_leaves_animations_out():
    titles = [title.partition(". ")[0] for title in figures_of(ROWS)]
    assert titles == ["Elements and memory", "The classifier's walk", "Mask and density", "Chain"]


def test_one_note_stands_for_the_pictures_that_need_example_values():
    sizes = {"sizes": ["s0 - 5", 8]}
    report = analyze({"version": 1, "kind": "gather", "axis": 1, "input": sizes, "index": sizes, "values": {"s0": 2}})
    assert list(figures_of(report))[:4] == [
        "Index, input and output",
        "The SIMT address policy",
        "The candidates",
        "Stride masks",
    ]
    assert "The largest offsets" not in figures_of(report)
    assert "a size below 1" in named_figure(report, "gather.width").layout["annotations"][0]["text"]


@pytest.mark.parametrize(
    ("words", "picture_id"),
    [
        ("elements", "view.elements"),
        ("walk", "view.walk"),
        ("CLASSIFIER'S WALK", "view.walk"),
        ("walk animation", "view.walk_animation"),
    ],
)
def test_a_lesson_may_name_a_picture_by_words_of_its_title(words, picture_id):
    assert named_figure(ROWS, words).to_json() == named_figure(ROWS, picture_id).to_json()


def test_the_id_of_a_picture_that_does_not_apply_is_answered_with_those_that_do():
    with pytest.raises(CaseError, match=r"no figure 'roll.cores'; it has 'view.elements' \(Elements and memory\), "):
        named_figure(ROWS, "roll.cores")


def test_the_shipped_lessons_name_pictures_by_id():
    names = {name for slug in course() for each in course()[slug].exhibits.values() for name in each.figures}
    assert names
    assert names <= IDS


def test_a_gather_is_drawn_without_the_graph_libraries():
    check = (
        "import sys, explorer; from explorer.formats.samples import load_sample;"
        "explorer.figures_of(explorer.analyze(load_sample('pick_three_per_row')));"
        "print('explorer.figures.network.layers' in sys.modules)"
    )
    assert subprocess.check_output([sys.executable, "-c", check], text=True).strip() == "False"
