import pytest

from explorer.core.analysis import analyze
from explorer.formats.reading import read_text
from tests.conformance import read_vectors

VECTORS = {vector["name"]: vector["expect"].get("result") for vector in read_vectors("roll")}
SWIN = VECTORS["swin_t_stage1"]["tiling_data"]
WORDS = SWIN.split()


@pytest.mark.parametrize(
    "text",
    [
        f"{SWIN} ",
        f"\ufeff\r\n{SWIN}\r\n",
        f"[{', '.join(WORDS)}]",
        f'    std::string expectTilingData = "{" ".join(WORDS[:40])} "\n        "{" ".join(WORDS[40:])} ";',
        f'expectTilingData =\n    "{SWIN} ";',
        f"[rank0]: {SWIN}",
        "\n".join(WORDS),
    ],
)
def test_a_string_is_read_however_it_was_copied(text):
    [case] = read_text(text)
    assert (case.shape, case.shifts, case.dims) == ((8, 56, 56, 96), (0, 53, 53, 0), (0, 1, 2, 3))
    assert (case.observed.tiling_data, case.observed.tiling_key) == (SWIN, None)
    assert "Assumed: float16 on ascend950, which give this very string" in case.description


def test_each_of_upstreams_strings_finds_a_dtype_and_preset_that_give_it():
    strings = [result["tiling_data"] for name, result in VECTORS.items() if name.startswith("upstream_tiling_success")]
    cases = read_text("\n".join(strings))
    assert [(case.dtype, case.platform) for case in cases] == [("float32", "unit_test")] * 7
    assert [analyze(case).result["tiling_data"] for case in cases] == strings


def test_a_string_from_an_unknown_platform_says_that_it_is_only_near():
    [case] = read_text(VECTORS["most_cores"]["tiling_data"])
    assert "no preset gives this string" in case.description


@pytest.mark.parametrize(
    ("text", "message"),
    [
        (" ".join(WORDS[:60]), "line 1: a Roll tiling string has 64 words, not 60"),
        (f"{SWIN}\n{SWIN} 0", "line 2: a Roll tiling string has 64 words, not 65"),
        ("0 " * 64, "line 1: this is not Roll's tiling data: its dimNum is 0, not 1 to 8"),
    ],
)
def test_a_damaged_string_gets_its_line_and_cause(text, message):
    assert str(read_text(text)[-1].errors[0]) == message
