"""Stages that are read on demand, and what the server holds meanwhile."""

import json
import sys
import time

from playwright.sync_api import expect

from scripts.browser import Visitor, running_server
from tests.formats.test_files import zipped
from tests.formats.texts import graph
from tests.stages import FUSED, model_stages, stage_name

# It writes down what it holds, whenever its last note is gone. The graph Endless is read until the script is stopped.
WATCHED_SERVER = """
import gc, json, pathlib, sys, threading, time
from explorer.cli import app
from explorer.formats import progress
from explorer.formats.files import contents
from explorer.ui.state import freeing

freeing.RECONNECT_SECONDS, notes, read_as, reading = 1, pathlib.Path(sys.argv.pop(1)), contents.read_as, []

def slow_read(form, text, *rest):
    reading.append(1)
    try:
        while "Endless" in text:
            time.sleep(0.05)
            progress.advance(0.5)
        return read_as(form, text, *rest)
    finally:
        reading.pop()

def write_notes():
    while not time.sleep(0.2):
        if notes.exists():
            continue
        gc.collect()
        names = [type(each).__name__ for each in gc.get_objects()]
        held = {name: names.count(name) for name in ("MemoryCase", "UploadedFileRec", "OnDemand")}
        notes.with_suffix(".new").write_text(json.dumps(held | {"reads": len(reading)}))
        notes.with_suffix(".new").replace(notes)

contents.read_as = slow_read
threading.Thread(target=write_notes, daemon=True).start()
app()
"""


def drop(visitor, texts):
    visitor.open("/")
    file = {"name": "dump.zip", "mimeType": "application/zip", "buffer": zipped(texts)}
    visitor.page.locator("input[type=file]").set_input_files(file)


def expect_stage(visitor, title):
    expect(visitor.page.get_by_role("combobox", name="Stage")).to_have_value(title)
    visitor.settle()


def step_back(visitor):
    with visitor.rerun():
        visitor.sidebar.locator(".st-key-stage-back button").first.click()


def test_a_damaged_stage_says_so_when_opened_and_the_others_outlast_a_reload(visitor):
    drop(visitor, model_stages(4) | {stage_name(1): graph("g1", FUSED), stage_name(2): graph("g2", FUSED)[:-3]})
    expect_stage(visitor, "4/4 Build")
    step_back(visitor)
    expect(visitor.main.get_by_role("alert")).to_contain_text(f"the page is unchanged. dump.zip/{stage_name(2)}: line")
    expect_stage(visitor, "4/4 Build")
    step_back(visitor)
    expect_stage(visitor, "2/4 Pass")
    visitor.reload()
    step_back(visitor)
    expect_stage(visitor, "1/4 Pass")
    visitor.choose("Case", "2/2 kernel")
    expect(visitor.sidebar).to_contain_text("Read from the fused node")


def test_a_damaged_lead_is_shown_and_no_other_stage_in_its_place(visitor):
    drop(visitor, model_stages(3) | {stage_name(2, "Build"): graph("g", FUSED)[:-3]})
    expect(visitor.main).to_contain_text(f"{stage_name(2, 'Build')}: line")
    visitor.settle()
    visitor.press("2 Pass")
    expect_stage(visitor, "2/3 Pass")


def wait_until_held(notes, **expected):
    deadline, held = time.monotonic() + 30, {}
    while held | expected != held and time.monotonic() < deadline:
        notes.unlink()
        while not notes.exists():
            time.sleep(0.1)
        held = json.loads(notes.read_text())
    assert held | expected == held


def test_few_stages_are_held_and_closing_the_tab_stops_a_read_and_frees_all(browser, tmp_path):
    (notes := tmp_path / "held.json").touch()
    with running_server([sys.executable, "-c", WATCHED_SERVER, str(notes), "serve"]) as url:
        visitor = Visitor(browser, url)
        drop(visitor, model_stages(6) | {stage_name(0): graph("Endless", FUSED)})
        expect_stage(visitor, "6/6 Build")
        for number in (5, 4, 3, 2):
            step_back(visitor)
            expect_stage(visitor, f"{number}/6 Pass")
        visitor.tab("Why")
        wait_until_held(notes, MemoryCase=3, UploadedFileRec=0)  # The lead and the last two.
        visitor.sidebar.locator(".st-key-stage-back button").first.click()
        expect(visitor.page.locator(".reading")).to_contain_text(stage_name(0))
        wait_until_held(notes, reads=1)
        visitor.context.close()
        wait_until_held(notes, reads=0, MemoryCase=0, OnDemand=0)
