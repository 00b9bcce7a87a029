import base64
import gzip
import json
import zlib

import pytest
from hypothesis import given
from hypothesis import strategies as st

from explorer import Case, analyze
from explorer.formats.cases.json_text import case_text
from explorer.formats.cases.link import pack_case
from explorer.formats.reading import read_text
from explorer.formats.samples import load_sample
from tests.formats.uploads import read_upload

VIEW = {"version": 1, "kind": "view", "name": "转置 é", "sizes": [2, "s0"], "strides": [2**60 + 1, 1]}
LINE = json.dumps(VIEW, ensure_ascii=False)
PRETTY = json.dumps(VIEW, ensure_ascii=False, indent=2)


def first_error(text):
    return str(read_text(text)[0].errors[0])


@pytest.mark.parametrize(
    "data",
    [
        LINE.encode(),
        PRETTY.encode("utf-8-sig"),
        PRETTY.replace("\n", "\r\n").encode(),
        PRETTY.encode("utf-16"),
        PRETTY.encode("gb18030"),
        f"\n\n{LINE}\n\n".encode(),
        f"[\n{LINE}\n]".encode(),
        f"[{LINE}]".encode(),
        gzip.compress(PRETTY.encode()),
        PRETTY.encode("utf-16-le"),
    ],
    ids=range(10),
)
def test_a_case_file_reads_the_same_however_it_was_saved(data):
    assert [case.document() for case in read_upload(data)] == [VIEW]


def test_a_damaged_line_does_not_stop_the_others():
    first, damaged, last = read_text(f"{LINE}\n{LINE[:30]}\n{LINE}\n")
    assert first.document() == last.document() == VIEW
    assert str(damaged.errors[0]).startswith("line 2: the JSON ends too early")


def test_a_node_on_a_line_of_its_own_is_not_taken_for_a_case():
    text = '{"version": 1, "kind": "graph", "axes": [], "nodes": [\n{"name": "x", "op": "Data"}\n]}'
    assert [case.kind for case in read_text(text) if isinstance(case, Case)] == ["graph"]


@pytest.mark.parametrize(
    ("text", "message"),
    [
        (PRETTY.replace('"view",', '"view"'), "line 4: not valid JSON"),
        (LINE.replace('"name"', '"sizes"'), "'sizes' is given twice"),
        (LINE.replace('"kind"', '"Kind"'), "write 'Kind' in lower case"),
        ('{"kind": ' + "[" * 100_000, "nested past the limit"),
        ('{"kind": ' + "9" * 5000 + "}", "too many digits"),
        (LINE.replace("é", "\\ud800"), "surrogate"),
    ],
    ids=range(6),
)
def test_a_damaged_file_names_the_cause(text, message):
    assert message in first_error(text)


def test_a_case_survives_its_file_and_its_link():
    case = analyze(VIEW).case
    for text in (case_text(case), f"http://127.0.0.1:8501/view?case={pack_case(case)}"):
        assert read_text(text)[0].document() == VIEW


def test_a_cut_link_and_an_oversized_one_are_refused():
    assert "cut short" in first_error(f"?case={pack_case(analyze(VIEW).case)[:-9]}")
    bomb = base64.urlsafe_b64encode(zlib.compress(b" " * 5 * 2**20)).decode()
    assert "exceeds the limit of 4 MiB" in first_error(f"?case={bomb}")


@given(st.integers(0, len(PRETTY)), st.text(max_size=3), st.integers(0, 5))
def test_any_damage_gives_a_report_that_can_be_printed(position, inserted, dropped):
    for case in read_text(PRETTY[:position] + inserted + PRETTY[position + dropped :]):
        report = json.loads(json.dumps(analyze(case).document()))
        assert report["status"] != "invalid" or report["findings"][0]["message"]


@pytest.mark.parametrize("sign", ["−", "×", "é", "转", "…", "²"])
def test_one_sign_in_english_text_does_not_make_utf_8_a_code_page(sign):
    case = VIEW | {"name": "x", "description": f"Axis {sign}1 flattens the input, where NumPy counts from the end."}
    assert read_upload(json.dumps(case, ensure_ascii=False).encode())[0].document() == case


def test_a_null_description_is_an_empty_one():
    assert read_text(json.dumps(VIEW | {"description": None}))[0].description == ""


def test_the_addresses_of_a_sample_and_of_a_comparison_can_be_pasted():
    sample, own = load_sample("mixtral_top2_weights"), analyze(VIEW).case
    assert read_text("<http://127.0.0.1:8501/gather?sample=mixtral_top2_weights>") == [sample]
    assert read_text(f"http://127.0.0.1:8501/compare?a={pack_case(own)}&b=mixtral_top2_weights") == [own, sample]
    assert "did you mean 'mixtral_top2_weights'" in first_error("?sample=mixtral_top2")
    assert "too big" in first_error("http://127.0.0.1:8501/graph?case=left-out")
