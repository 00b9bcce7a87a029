"""Typing with pauses, reloads, Back and a restart of the server."""

import re

import pytest
from playwright.sync_api import expect

from scripts.browser import Visitor, free_port, running_server
from tests.browser.steps import STAGES, drop
from tests.formats.texts import NESTED


def press_key(visitor, key):
    with visitor.rerun():
        visitor.page.locator(f".st-key-{key} button:visible").click()


def test_slow_typing_changes_no_other_field_and_each_finished_edit_is_one_step(visitor):
    visitor.open("/api")
    visitor.type_slowly("Sizes", "8, 100")
    visitor.type_slowly("Sizes", "6, 50")
    expect(visitor.field("GM strides")).to_have_value("256, 1")
    expect(visitor.verdict).to_contain_text("6 bursts of 50 elements")
    for sizes in ("8, 100", "4, 100"):
        press_key(visitor, "undo")
        expect(visitor.field("Sizes")).to_have_value(sizes)
    expect(visitor.page).to_have_url(re.compile(r"\?sample=padded_row_load$"))


def test_unfinished_fields_other_documents_and_undo_outlast_a_reload(visitor):
    visitor.open("/api")
    visitor.type("GM offset", "7")
    visitor.type_slowly("Sizes", "8, 5*")
    visitor.choose("Kind of call", "reduce")
    visitor.reload()
    expect(visitor.verdict).to_contain_text("Max of each row")
    visitor.choose("Kind of call", "copy")
    expect(visitor.field("Sizes")).to_have_value("8, 5*")
    press_key(visitor, "undo")
    expect(visitor.field("Sizes")).to_have_value("4, 100")
    expect(visitor.field("GM offset")).to_have_value("7")


def test_a_chain_that_was_never_sent_outlasts_a_reload(visitor):
    visitor.open("/view")
    visitor.field("PyTorch chain").fill("torch.empty(3, 5)")
    visitor.reload()
    expect(visitor.field("PyTorch chain")).to_have_value("torch.empty(3, 5)")
    expect(visitor.verdict).to_contain_text("Dense")


def test_the_tab_the_element_and_index_values_outlast_a_reload_and_go_in_the_address(visitor):
    visitor.open("/gather")
    visitor.type_slowly("Index values", "0, 6")
    visitor.click_point("gather-elements", "output", 1, 0, hover="output [0, 1]")
    visitor.tab("SIMT policy")
    visitor.reload()
    expect(visitor.page.get_by_role("tab", name="SIMT policy")).to_have_attribute("aria-selected", "true")
    address = visitor.page.url
    visitor.start_afresh()
    visitor.open(address)
    visitor.tab("Elements")
    expect(visitor.main).to_contain_text("for output [0, 1], reads input [0, 6]")


def test_edits_outlast_a_restart_of_the_server_and_so_does_the_first_one_after_it(browser):
    port = free_port()
    with running_server(port=port) as url:
        visitor = Visitor(browser, url)
        visitor.open("/view?sample=reversed_rows")
        visitor.type_slowly("Sizes", "6, 9")
    with running_server(port=port):
        visitor.field("Strides").fill("9, 1")
        visitor.page.keyboard.press("Enter")
        expect(visitor.verdict).to_contain_text("Dense")
        visitor.settle()
    with running_server(port=port):
        expect(visitor.field("Sizes")).to_be_disabled()
        with visitor.rerun():
            expect(visitor.field("Sizes")).to_be_enabled(timeout=90_000)
        visitor.tab("Stride checks")
        expect(visitor.field("Sizes")).to_have_value("6, 9")
        expect(visitor.field("Strides")).to_have_value("9, 1")
        expect(visitor.page).to_have_url(re.compile(r"\?case=.*&tab=Stride\+checks"))
        press_key(visitor, "undo")
        expect(visitor.field("Strides")).to_have_value("-6, 1")
    visitor.context.close()


def test_an_edited_kernel_comes_back_by_every_way(visitor):
    texts = STAGES | {"ascgraph_00020_other_AfterMergeAxis_0.txt": NESTED}
    cases = visitor.page.get_by_role("combobox", name="Case")
    visitor.open("/")
    drop(visitor, texts)
    visitor.press("Show this case")
    visitor.tab("JSON")
    source = visitor.field("Case as JSON").input_value()
    visitor.type(
        "Case as JSON", re.sub(r'"name": "\w+"', '"name": "mine"', source.replace("merged_load", "my_load"), count=1)
    )
    press_key(visitor, "case-on")
    expect(cases).to_have_value("2/2 other")
    press_key(visitor, "case-back")
    expect(visitor.field("Case as JSON")).to_have_value(re.compile("my_load"))

    visitor.press("Back to the list")
    visitor.reload()
    expect(visitor.main).to_contain_text("copy (edited)")
    visitor.press("Compare stages")
    expect(visitor.main.locator(".node-change").first).to_have_text("added Load my_load")
    with visitor.rerun():
        visitor.page.go_back()
    visitor.press("Show this case")
    expect(visitor.field("Case as JSON")).to_have_value(re.compile("my_load"))
    press_key(visitor, "undo")
    expect(visitor.field("Case as JSON")).to_have_value(source)
    expect(cases).to_have_value("1/2 copy")


def test_back_shows_a_document_as_it_is_now(visitor):
    visitor.open("/view?sample=reversed_rows")
    for page in ("Roll", "View"):
        with visitor.rerun():
            visitor.page.get_by_role("link", name=page, exact=True).click()
    visitor.type("Sizes", "5, 7*")
    for _ in range(2):
        with visitor.rerun():
            visitor.page.go_back()
    expect(visitor.field("Sizes")).to_have_value("5, 7*")


def test_roll_follows_the_later_of_a_click_and_a_typed_element_and_keeps_a_typed_tile(visitor):
    visitor.open("/roll")
    visitor.click_point("elements", "source", 12, 8, hover="element 140")
    with visitor.rerun():
        visitor.sidebar.get_by_text("More", exact=True).click()
    visitor.type_slowly("Elements to follow", "17")
    expect(visitor.main).to_contain_text("source [1, 1] (element 17)")
    visitor.tab("Cores and tiles")
    visitor.type_slowly("Tile", "-12")
    expect(visitor.field("Tile")).to_have_value("-12")
    expect(visitor.main.get_by_role("alert")).to_contain_text("no tile -12")


def test_split_follows_no_element_that_was_never_clicked(visitor):
    visitor.open("/split")
    visitor.type("Shape", "4, 500")
    visitor.type("Cut points", "4, 8")
    first = visitor.trace("slices", "input")["text"]
    visitor.click_point("slices", "input", 9, 2)
    visitor.type_slowly("Cut points", "4, 6")
    assert visitor.trace("slices", "input")["text"][0][:4] == first[0][:4] == list("0123")


@pytest.mark.parametrize("reloads", [False, True])
def test_back_from_an_example_finds_its_entry(visitor, reloads):
    visitor.open("/reference?code=roll.idle_cores")
    visitor.press("Open on the Roll page")
    visitor.page.wait_for_url("**/roll?*")
    if reloads:
        visitor.reload()
    visitor.page.go_back()
    expect(visitor.main.locator("h3")).to_have_text("roll.idle_cores")
