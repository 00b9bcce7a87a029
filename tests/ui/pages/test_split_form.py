import pytest

from tests.ui.app_page import AppPage


def after_typing_sections(text):
    return AppPage("split_batch_rows").set("Sections", text).document


@pytest.mark.parametrize(("text", "sections"), [("Max(2, 4)", 4), ("1,024 - 1,018", 6)])
def test_a_comma_does_not_make_one_number_a_list(text, sections):
    assert after_typing_sections(text).case.sections == sections


def test_a_list_of_sizes_is_pointed_to_the_cut_points():
    [problem] = after_typing_sections("3, 7").problems
    assert "give the cut points" in problem.message
