"""No field changes another's text, and the verdict is on what the fields hold."""

import pytest

from explorer import analyze, replay
from explorer.core.validation import parse_case
from explorer.formats.reading import read_text
from explorer.ui.state.address import link_query
from tests.ui.app_page import AppPage

CHAIN = "PyTorch chain"
GATHER_MORE = "Dtypes, chains and the output"


def test_bad_sizes_stay_while_strides_are_typed():
    page = AppPage("sliced_rows").set("Sizes", "s0, 12.8").set("Strides", "128, 1")
    assert page.texts("Sizes", "Strides", CHAIN) == ["s0, 12.8", "128, 1", "torch.empty(4, 12)[:, :8]"]
    assert "Showing the last valid case. sizes" in page.alerts
    assert page.set("Sizes", "s0, 128").document.report.result["strides"] == [128, 1]


def test_bad_sizes_stay_under_an_operands_chain():
    page = AppPage("pick_three_per_row").unfold(GATHER_MORE).set("Input sizes", "")
    page.set("Input chain", "torch.empty(4, 12)[:, :8]").set("Input sizes", "s0, 12.8").set("Input strides", "128, 1")
    assert page.texts("Input sizes", "Input strides") == ["s0, 12.8", "128, 1"]
    assert "last valid case" in page.alerts


def test_a_chains_offset_stays_under_other_sizes_and_goes_in_the_link():
    page = AppPage("sliced_rows").set(CHAIN, "torch.empty(8, 16)[2:, 3:]").set("Sizes", "5, 13")
    [linked] = read_text(link_query(page.document))
    assert [analyze(linked).result[key] for key in ("sizes", "strides", "offset")] == [[5, 13], [16, 1], 2 * 16 + 3]
    assert "The chain's sizes 6, 13 are not used" in page.text


def test_a_chain_that_disagrees_with_earlier_sizes_is_a_message_and_a_button():
    page = AppPage("reversed_rows")
    before = page.case
    page.set(CHAIN, "torch.empty(3, 5)")
    assert (page.case, page.texts("Sizes")) == (before, ["4, 6"])
    assert "it gives the sizes 3, 5, but that field holds 4, 6" in page.alerts
    assert page.press("Use the chain").case.chain == "torch.empty(3, 5)"


def test_undo_after_a_bad_size_gives_ones_own_chain():
    page = AppPage("sliced_rows").set(CHAIN, "torch.empty(3, 5)").set("Sizes", "3", "3, ", "3, 5.").press("undo")
    assert (page.texts(CHAIN, "Sizes"), page.case.chain, page.alerts) == (
        ["torch.empty(3, 5)", ""],
        "torch.empty(3, 5)",
        "",
    )
    assert page.press("redo").texts("Sizes") == ["3, 5."]


def test_own_sizes_count_again_once_a_bad_chain_is_cleared():
    page = AppPage("reversed_rows").set("Sizes", "6, 7").set(CHAIN, "torch.emp(").set(CHAIN, "")
    assert (page.case.sizes, page.alerts) == ((6, 7), "")


def test_a_chains_dtype_stays_under_other_sizes_and_a_chosen_one_is_announced():
    page = AppPage("pick_three_per_row").unfold(GATHER_MORE)
    page.set("Input chain", "torch.empty(4, 8, dtype=torch.int8)").set("Input sizes", "4, 16")
    assert (page.case.input.element_dtype, page.case.input.view.strides) == ("int8", (16, 1))
    page.set("Input sizes", "").set("Input dtype", "float16").set("Input chain", "torch.empty(4, 9, dtype=torch.int8)")
    assert "The input chain's dtype int8 is not used" in page.text
    assert page.press("Use the input chain").case.input.element_dtype == "int8"


@pytest.mark.parametrize(("sample", "tabs"), [("pick_three_per_row", {}), ("template_embedding", {"tab": "Gather"})])
def test_index_values_are_part_of_the_case(sample, tabs):
    page = AppPage(sample, **tabs).set("Index values", "2, 0, -1")
    [linked] = read_text(link_query(page.document))
    assert linked.index_values == parse_case(page.case.document()).index_values == (2, 0, -1)
    # NumPy counts -1 from the end, and the kernel does not.
    assert replay(analyze(linked)).mismatches


def test_row_major_strides_follow_the_sizes_after_apply():
    page = AppPage("detr_top_boxes", report_tab="What if").press("Apply").set("Input sizes", "8, 2000, 16")
    assert (page.texts("Input strides"), page.case.input.view.strides) == ([""], (32000, 16, 1))


def test_a_samples_description_stands_only_on_the_sample():
    page = AppPage("detr_top_boxes", report_tab="What if").press("Apply").press("undo")
    assert (page.document.sample, page.case.description[:6]) == ("detr_top_boxes", "A DETR")
    assert "description" not in page.set("Input sizes", "8, 901, 6").case.document()


@pytest.mark.parametrize(
    ("sample", "sizes", "typed", "label"),
    [
        ("padded_row_load", "Sizes", ["8", "8, ", "8, 100"], "GM strides"),
        ("nchw_to_nhwc", "Sizes", ["3", "3, 8", "3, 8, 8"], "Permutation"),
        ("bias_gradient_sum", "Sizes", ["1", "16", "16, 1", "16, 16"], "Reduced axes"),
        ("bias_row_broadcast", "Result sizes", ["8", "8, 1", "8, 10"], "Source sizes"),
    ],
)
def test_a_pause_in_sizes_changes_no_other_field(sample, sizes, typed, label):
    page = AppPage(sample)
    before = page.texts(label)
    assert (page.set(sizes, *typed).texts(label), page.alerts) == (before, "")
    assert ", ".join(map(str, page.case.tile_sizes)) == typed[-1]
    assert page.press("undo").document.sample == sample


def test_a_new_rank_is_a_message_and_a_button():
    page = AppPage("padded_row_load").set("Sizes", "2, 4, 100")
    assert "3 sizes and 2" in page.alerts
    page.press("Clear what does not fit")
    assert (page.case.gm_strides, page.case.ub_strides) == ((400, 100, 1), (448, 112, 1))


def test_packed_rows_and_reduced_axes_follow_the_sizes():
    assert AppPage("compact_box_load").set("Sizes", "5, 6").case.ub_strides == (6, 1)
    page = AppPage("layer_norm_mean").set("Reduced axes", ["token", "hidden"])
    assert page.case.dst_strides == (1, 0, 0)
    assert "must be 0 on the axes under Reduced axes" in page.set("Output strides", "0, 768, 1").alerts


def test_a_kind_of_call_comes_back_as_it_was_left_after_many_edits():
    page = AppPage("padded_row_load").set("GM offset", "7").set("Sizes", "8, 5*").set("Kind of call", "reduce")
    for size in range(2, 122):
        page.document.fill({"sizes": [size, 100]})
    assert page.run().set("Kind of call", "copy").texts("GM offset", "Sizes") == ["7", "8, 5*"]


def test_a_preset_and_its_figures_keep_each_other():
    page = AppPage("small_image_roll").unfold("Platform parameters").set("Cores", "3").set("Platform", "unit_test")
    assert (page.texts("Cores", "UB, bytes"), page.case.hardware.cores) == (["3", ""], 3)
    assert page.press("Clear these parameters").case.platform == "unit_test"


def test_code_leaves_typed_fields_to_a_button():
    page = AppPage("small_image_roll").set("Shifts", "1, 2").set("PyTorch code", "torch.randn(6, 40).roll(3, -1)")
    assert page.texts("Shifts") == ["1, 2"]
    assert page.press("Fill the fields").texts("Shifts", "Shape") == ["3", "6, 40"]


@pytest.mark.parametrize("code", ["y = x.roll(3, 0)", "torch.ones(4).view(3).roll(1)", "torch.ones(4, 8).t()"])
def test_a_verdict_says_that_it_is_not_on_code_that_gave_no_case(code):
    page = AppPage("small_image_roll").set("PyTorch code", code)
    assert "Showing the last valid case" in page.alerts
    assert "last valid case" not in page.set("Shifts", "1, 2").alerts


def test_code_that_fills_the_fields_leaves_no_warning():
    assert AppPage("small_image_roll").set("PyTorch code", "torch.ones(4).roll(3, 0)").alerts == ""


def test_an_edited_sample_is_kept_in_the_list_and_can_be_restored():
    page = AppPage("sliced_rows").set("Sizes", "4, 9*").set("Sample", "Bias broadcast")
    assert page.set("Sample", "Sliced rows (edited)").texts("Sizes") == ["4, 9*"]
    assert page.press("restore").document.sample == "sliced_rows"
    assert page.press("undo").texts("Sizes") == ["4, 9*"]


def test_an_axis_that_was_empty_gets_its_strides_back():
    page = AppPage("template_elementwise", builder_tab="Axes")
    nodes, size = page.case.nodes, page.widget("Size of axis 1").value
    assert page.set("Size of axis 1", "0").set("Size of axis 1", size).case.nodes == nodes


def test_clearing_a_gathers_input_leaves_the_index_in_its_place():
    page = AppPage("template_embedding", builder_tab="Edit")
    before = page.case
    assert page.set("Input", None).case == before
    assert "would move into this place" in page.alerts


def test_a_second_press_hangs_nothing_behind_an_output():
    page = AppPage("template_elementwise").set("Operator", "Output (Store and Output)").press("Add node")
    count = len(page.case.nodes)
    assert len(page.press("Add node").case.nodes) == count
    assert "no node can follow it" in page.alerts


def test_typed_strides_of_a_node_stay_when_its_sizes_change():
    page = AppPage("template_embedding", builder_tab="Edit").set("Sizes", "8, 32")
    assert (page.widget("Strides").value, page.widget("Strides").placeholder) == ("", "32, 1")
    assert page.set("Strides", "32,1").set("Sizes", "8, 16").texts("Strides") == ["32,1"]


@pytest.mark.parametrize("sample", ["misplaced_gradient", "phony_concat"])
def test_inputs_added_to_a_bare_node_lie_in_line(sample):
    page = AppPage(sample)
    for _ in range(4):
        page.press("Remove input")
    for _ in range(3):
        page.press("Add input")
    assert len({node.outputs[0].offset for node in page.case.nodes[-3:]}) == 3
    assert page.document.report.verdict.headline == "Memory checks pass"


def test_a_tensor_of_the_blank_start_is_named_typed_and_deleted():
    page = AppPage("memory_blank").press("Add input").set("Name", "bias").set("Dtype", "float16")
    assert (page.case.nodes[2].inputs[2], page.case.nodes[3].outputs[0].dtype) == ("bias", "float16")
    assert [node.name for node in page.press("Delete tensor").case.nodes] == ["input_0", "input_1", "fused"]
