import pytest
from streamlit.testing.v1 import AppTest

from explorer import analyze
from explorer.documents.chinese_terms import CHINESE_NAMES
from explorer.documents.glossary import GLOSSARY
from explorer.formats.reference import matches
from explorer.formats.samples import load_sample, sample_paths
from explorer.ui.pages.reference import SECTIONS


def reference(search="", **asked):
    app = AppTest.from_string("from explorer.ui.pages.reference import show_reference as s\ns()", default_timeout=60)
    app.query_params.update(asked)
    app.run().text_input[0].set_value(search).run()
    assert not app.exception
    return "".join(element.proto.body for element in app.get("html"))


@pytest.mark.parametrize(
    ("search", "shown"),
    [
        ("E19999", "log: E19999"),
        ("30001", "Roll, unaligned rows"),
        ("kStaticInner", "only the inner span is a power of two"),
        ("not support dtypes", "graph.dtype_unsupported"),
        ("空闲核", "roll.idle_cores"),
        ("步长掩码", "Dimension 0 is the lowest bit"),
        ("统一缓冲", "Unified buffer"),
    ],
)
def test_a_name_from_the_compiler_or_in_chinese_finds_its_entry(search, shown):
    assert shown in reference(search)


def test_every_name_beside_a_samples_verdict_can_be_found():
    names = {name for sample in sample_paths() for name in analyze(load_sample(sample)).verdict.identifiers}
    entries = [row.words for section in SECTIONS.values() for row in section.rows().values()]
    sought = {"block_dim" if name.startswith("block_dim") else name for name in names}
    assert {name for name in sought if not any(matches(name, words) for words in entries)} == set()


def test_only_a_term_that_was_asked_for_is_marked():
    assert "<th>▸ tiling key</th>" in reference(term="Tiling Key")
    assert "<th>▸ stride</th>" in reference(term="步长")
    assert "▸" not in reference(term="")


def test_each_term_of_the_glossary_has_a_chinese_name():
    assert CHINESE_NAMES.keys() == GLOSSARY.keys()
