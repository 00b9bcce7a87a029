"""Files and links that people saved must open in every later release. Never write these fixtures again."""

from pathlib import Path

import pytest

from explorer import analyze, load
from explorer.core.kinds import KINDS

FIXTURES = Path(__file__).parent / "fixtures" / "version_1"
# Each verdict's status and first identifier, and a figure of its result that follows from the case's sizes.
EXPECTED = {
    "view": ("ok", "strided", {"max_offset": 3 * 12 + 7}),
    "gather": ("ok", "kStaticPowerOfTwo", {"axis": 1}),
    "graph": ("ok", "kEmbedding", {"indirect_load": "gather"}),
    "roll": ("ok", "tiling key 40000", {"shape": [128, 3 * 224 * 224]}),
    "split": ("ok", "mode even", {"slice_elements": 17 // 2}),
    "copy": ("ok", "DataCopyPadExtend", {"src_stride": 256 - 100}),
    "reduce": ("ok", "ReduceMax", {"shape": [8, 104]}),
    "transpose": ("ok", "TransposeExtend<3, 3>", {"output_dims": [4, 4, 3]}),
    "broadcast": ("ok", "BroadcastExtend", {"dst_shape": [6, 16]}),
    "memory": ("rejected", "E19999", {}),
}


@pytest.mark.parametrize("kind", KINDS)
def test_a_saved_file_and_link_open_with_their_verdict(kind):
    from_file, from_link = load(FIXTURES / f"{kind}.json", FIXTURES / f"{kind}.link")
    status, identifier, figures = EXPECTED[kind]
    report = analyze(from_link)
    assert from_file == from_link
    assert (report.kind, report.status, report.verdict.identifiers[0]) == (kind, status, identifier)
    assert {name: report.result[name] for name in figures} == figures
