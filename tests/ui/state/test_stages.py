import gc
import weakref

from explorer.ui.state import packing
from explorer.ui.state.open_files import OpenFiles
from explorer.ui.state.packing import Packer
from explorer.ui.state.session import blank_for
from explorer.ui.state.store import Store
from tests.formats.test_files import opened_from
from tests.formats.texts import graph
from tests.stages import FUSED, model_stages, parsed_texts, stage_name
from tests.ui.state.test_store import reloaded


def store_with(texts):
    return Store(blank_for, files=OpenFiles(opened_from(texts)))


def test_stepping_through_stages_keeps_the_last_two_and_the_edited():
    store, seen = store_with(model_stages(9)), []
    for number, entry in enumerate(store.files.opened.entries[:-1]):
        seen.append(weakref.ref(store.resume(entry).case))
        if number == 1:
            store.find(entry).apply(entry.case.changed(name="edited"))
        Packer(store).pack()
    gc.collect()
    assert [case().name for case in seen if case()] == ["g1", "g6", "g7"]
    assert store.resume(store.files.opened.entries[1]).case.name == "edited"


def test_stages_outlast_a_reload_without_being_parsed_for_it(monkeypatch):
    store = store_with(model_stages(5) | {stage_name(1): graph("模型", FUSED)})
    store.read(store.files.opened.entries[1])
    parsed = parsed_texts(monkeypatch)
    entries = reloaded(store).files.opened.entries
    assert parsed == []
    assert [entry.case.name for entry in entries] == ["g0", "模型", "g2", "g3", "g4", "kernel"]


def test_stages_that_are_too_big_to_keep_are_said_to_be(monkeypatch):
    monkeypatch.setattr(packing, "MAX_STAGE_BYTES", 100)
    packer = Packer(store_with(model_stages(5)))
    assert (packer.pack()["files"], packer.losses) == ("", {"files"})
