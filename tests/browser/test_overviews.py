from playwright.sync_api import expect

from scripts.walk import faults_at


def test_a_view_moves_from_its_maps_and_stays_there_after_a_reload(visitor):
    visitor.open("/view?sample=bert_hidden_states")
    visitor.click_point("elements", "whole tensor", 0.98, 0.97, hover="near [0, 127, 767]")
    expect(visitor.main).to_contain_text("[0, 122…127, 752…767]")
    visitor.click_point("elements", "other dims", 0.98, 0.5, hover="near [7, ")
    visitor.reload()
    expect(visitor.field("Start at")).to_have_value("7, 122, 752")
    visitor.click_point("elements", "whole memory", 0.03, 0.5, hover="near address 0")
    expect(visitor.main).to_contain_text("[0, 0…5, 0…15]")


def test_a_gather_moves_to_the_element_that_reads_a_part_of_the_input(visitor):
    visitor.open("/gather?sample=kv_cache_beam_reorder")
    visitor.type("Index values", "0, 0, 3, 1")
    visitor.click_point("gather-elements", "whole output", 0.98, 0.1, hover="near [0, 0, 0, 127]")
    expect(visitor.main).to_contain_text("[0…3, 0, 0, 123…127]")
    visitor.click_point("gather-elements", "whole input", 0.5, 0.9, hover="dim 0: 3")
    expect(visitor.main).to_contain_text("for output [2, 0, 0, 0], reads input [3, 0, 0, 0]")


def test_a_rolls_close_up_moves_and_leaves_the_overview_whole(visitor):
    visitor.open("/roll?sample=swin_window_shift")
    with visitor.rerun():
        visitor.main.get_by_text("Close-up", exact=True).click()
    visitor.click_point("elements", "whole source", 0.98, 0.97, hover="near [0, 55, 55, 0]")
    expect(visitor.main).to_contain_text("[0, 47…55, 46…55, 0]")
    with visitor.rerun():
        visitor.main.get_by_text("Overview", exact=True).click()
    expect(visitor.main).to_contain_text("[0, 0…55, 0…55, 0]")


def test_a_split_moves_from_its_map(visitor):
    visitor.open("/split?sample=split_qkv_prefill")
    visitor.click_point("slices", "whole input", 0.98, 0.97, hover="near [0, 127, 2303]")
    assert visitor.trace("slices", "input")["text"][-1][-1] == str(128 * 2304 - 1)


def test_on_a_phone_no_labels_overprint(visitor):
    visitor.page.set_viewport_size({"width": 390, "height": 844})
    assert list(faults_at(visitor, "/gather?sample=gpt2_token_embedding")) == []
