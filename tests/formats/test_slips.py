"""What typing and copying do to a text: it changes nothing, or it is named."""

import re

import pytest

from tests.formats.texts import NESTED, ONE_PORT, VIEW, document_of, error_of
from tests.formats.uploads import read_upload


@pytest.mark.parametrize(
    ("text", "place", "cause"),
    [
        (f"My failing view\n{VIEW}", "line 1", "remove this title"),
        (f"// exported\n{VIEW}", "line 1", "no comments"),
        (VIEW.replace('"version"', "“version”").replace('"kind"', "“kind”"), "line 2", "not curly ones"),
        (VIEW.replace('"', "'"), "line 2", "not single ones"),
        (VIEW.replace(",", "\N{FULLWIDTH COMMA}"), "line 2", "not full-width ones"),
        (VIEW.replace("[4]", "[4,]"), "line 4", "remove the comma"),
        (VIEW.replace("[1]\n}", "[1], }"), "line 5", "remove the comma"),
        (VIEW.replace("  ", "\xa0 "), "line 2", "plain spaces"),
        (VIEW.replace("[4]", "\x1b[1m[4]"), "line 4", "colour codes"),
        (VIEW.replace("[1]", "None"), "line 5", "true, false and null"),
    ],
)
def test_a_slip_in_json_is_named(text, place, cause):
    error = error_of(text)
    assert error.startswith(f"{place}: ")
    assert cause in error


@pytest.mark.parametrize("text", ["torch.Size([4, 8]) (12, 1)", "torch.empty(4, 8).t()", "0" + " 1" * 63, ONE_PORT])
def test_a_terminal_s_colours_and_a_page_s_fixed_spaces_change_nothing(text):
    assert document_of(re.sub(r"\d+", "\x1b[36m\\g<0>\x1b[0m", text).replace(" ", "\xa0")) == document_of(text)


@pytest.mark.parametrize(
    ("text", "error"),
    [
        ('g = ascir.HintGraph("a\\ud800")', "line 1: a string holds half of a surrogate pair"),
        ('g = ascir.HintGraph("a")\n\0', "line 2: the script is cut off or damaged"),
    ],
)
def test_a_script_with_a_broken_character_names_the_line(text, error):
    assert error_of(text).startswith(error)


def test_a_stray_value_among_cases_names_its_line():
    assert str(read_upload(f"{VIEW}\n5".encode())[1].errors[0]).startswith("upload: line 7: a case must be")


@pytest.mark.parametrize("text", [VIEW, NESTED, "name,sizes,strides\nrow,4,1"])
def test_a_code_fence_changes_nothing(text):
    assert document_of(f"```text\n{text}\n```\n") | {"description": ""} == document_of(text) | {"description": ""}
