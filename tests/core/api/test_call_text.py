import pytest

from explorer.core.analysis import analyze
from explorer.core.api.call_text import call_text
from explorer.formats.samples import load_sample

CODE = {
    "padded_row_load": "DataCopyPadExtend<half, AscendC::PaddingMode::Normal>(dst[0], src[64], 4, 100, 156, 12);",
    "concat_store": "DataCopyPadExtend<float, AscendC::PaddingMode::Normal>(dst[32], src[0], 4, 20, 4, 32);",
    "video_crop_store": (
        "for (int outer_for_0 = 0; outer_for_0 < 2; outer_for_0++) {\n"
        "  DataCopyPadExtend<float, AscendC::PaddingMode::Normal>(\n"
        "      dst[16384*outer_for_0], src[192*outer_for_0], 4, 6, 2, 10, {3, 2, 128, 1024, 384, 16384});\n"
        "}"
    ),
    "nddma_repeated_row_load": "DataCopyNddma(dst[0], src[0], {1, 1, 1, 4, 8}, {1, 1, 1, 8, 1}, {1, 1, 1, 0, 1});",
    "bias_gradient_sum": (
        "uint32_t tmp_reduce_shape[] = {6, 16};\n"
        "ReduceSum<float, AscendC::Pattern::Reduce::RA, false>(\n"
        "    dst[0], src[0], tmp_buf, tmp_reduce_shape, true);"
    ),
    "nchw_to_nhwc": "TransposeExtend<3, 3>(dst[0], src[0], tmp_buf, {4, 4, 3}, {4, 1, 16}, {12, 3, 1});",
    "bias_row_broadcast": "BroadcastExtend<float, 2>(dst[0], src[0], {6, 16}, {1, 16});",
    "older_chip_row_broadcast": "Broadcast(dst[0], src[0], 4, 1, 0, 4, 16, 0, tmp_buf, 8);",
    "older_chip_plain_copy": "DataCopy(dst[0], src[0], 24);",
}


@pytest.mark.parametrize("name", CODE)
def test_a_call_is_written_in_the_apis_order(name):
    assert call_text(analyze(load_sample(name))).code == CODE[name]


def test_a_stores_source_gap_is_explained_as_the_one_in_ub():
    arguments = {each.name: each for each in call_text(analyze(load_sample("concat_store"))).arguments}
    assert (arguments["src_stride"].text, arguments["dst_stride"].text) == ("4", "32")
    assert "in UB" in arguments["src_stride"].meaning
    assert "in GM" in arguments["dst_stride"].meaning


def test_a_refused_case_has_no_text():
    assert call_text(analyze(load_sample("five_groups_broadcast"))) is None
