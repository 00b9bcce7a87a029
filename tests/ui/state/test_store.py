"""A visitor types, switches, applies, undoes and reloads at random. A plain model says what each field must hold."""

from dataclasses import dataclass, field

from hypothesis import settings
from hypothesis import strategies as st
from hypothesis.stateful import RuleBasedStateMachine, initialize, invariant, rule

from explorer.core.case import InvalidCase
from explorer.core.errors import CaseError
from explorer.core.suggestions import suggest
from explorer.formats.files.opened import Entry, Opened
from explorer.formats.samples import load_sample
from explorer.ui.state import packing
from explorer.ui.state.compared_pair import ComparedCase
from explorer.ui.state.open_files import OpenFiles
from explorer.ui.state.packing import Packer, unpack
from explorer.ui.state.session import blank_for
from explorer.ui.state.store import Store
from explorer.ui.widgets.parsers import expression, expressions, integer, integers

LISTS = st.sampled_from(["", "4", "4, ", "4,8", "4, 8", "8, 1", "0, 1", "2, 4, 8", "s0, 12.8", "4, 8*", "１６"])  # noqa: RUF001
NUMBERS = st.sampled_from(["", "0", "1 ", "35", "-1", "3.5"])
CHAINS = st.sampled_from(["", "torch.empty(8, 16)[2:, 3:]", "torch.empty(4, 8, dtype=torch.int8)", "torch.emp("])
SIZES = (expressions, LISTS)
FIELDS = {
    "view": {"chain": (str, CHAINS), "sizes": SIZES, "strides": SIZES, "offset": (expression, NUMBERS)},
    "gather": {
        "axis": (integer, NUMBERS),
        "input.chain": (str, CHAINS),
        "input.sizes": SIZES,
        "input.strides": SIZES,
        "index.sizes": SIZES,
        "index_values": (integers, LISTS),
    },
    "copy": {"sizes": SIZES, "gm_strides": SIZES, "ub_strides": SIZES},
    "transpose": {"sizes": SIZES, "perm": (integers, LISTS), "dst_strides": SIZES},
    "split": {"sections": (integer, NUMBERS), "indices": (integers, LISTS), "platform.cores": (integer, NUMBERS)},
}
SAMPLES = ["sliced_rows", "reversed_rows", "transposed_table", "padded_row_load", "nchw_to_nhwc", "split_columns"]


def store_with_files():
    """Two of the entries are equal, and one cannot be read."""
    case, bad = load_sample("reversed_rows").changed(name="twin"), InvalidCase((CaseError("line 2", "cut off"),))
    entries = Entry(case, "a.json"), Entry(case, "a.json"), Entry(bad, "b.txt")
    return Store(blank_for, files=OpenFiles(Opened(entries)))


def reloaded(store):
    unpack(new := Store(blank_for), Packer(store).pack())
    return new


@dataclass
class Expected:
    """Each state is the texts and the case. `at` is the present one."""

    states: list
    at: int = 0
    typing: str | None = None
    view: dict = field(default_factory=dict)

    def push(self, state, typing=None):
        self.at += typing is None or typing != self.typing
        self.states[self.at :], self.typing = [state], typing


def state_of(document):
    return {path: document.text(path) for path in FIELDS[document.case.kind]}, document.case


class Visitor(RuleBasedStateMachine):
    @initialize()
    def arrive(self):
        self.store, self.expected, self.ids = store_with_files(), {}, {}
        self.switch("sliced_rows")

    @property
    def document(self):
        return self.store.documents[self.shown]

    @rule(name=st.sampled_from([*SAMPLES, 0, 1]))
    def switch(self, name):
        document = self.store.resume(name if isinstance(name, str) else self.store.files.opened.entries[name])
        self.shown = self.ids.setdefault(name, document.id)
        assert document.id == self.shown
        assert len(set(self.ids.values())) == len(self.ids)
        self.expected.setdefault(self.shown, Expected([state_of(document)])).typing = None

    @rule(data=st.data())
    def type(self, data):
        fields, expected = FIELDS[self.document.case.kind], self.expected[self.shown]
        path = data.draw(st.sampled_from(list(fields)))
        text, (texts, case) = data.draw(fields[path][1]), expected.states[expected.at]
        self.document.type(path, text, fields[path][0])
        if self.document.draft.unreadable or self.document.draft.errors:
            assert self.document.case == case
        expected.push((texts | {path: text}, self.document.case), path)

    @rule()
    def leave_the_field(self):
        self.document.finish_typing()
        self.expected[self.shown].typing = None

    @rule()
    def apply(self):
        for suggestion in suggest(self.document.report)[:1]:
            self.document.apply(suggestion.case)
            assert self.document.case.changed(name="", description="") == suggestion.case.changed(
                name="", description=""
            )
            self.expected[self.shown].push(state_of(self.document))

    @rule(step=st.sampled_from([-1, 1]))
    def undo_or_redo(self, step):
        (self.document.undo if step < 0 else self.document.redo)()
        expected = self.expected[self.shown]
        if 0 <= expected.at + step < len(expected.states):
            expected.at, expected.typing = expected.at + step, None

    @rule(tab=st.sampled_from(["Stride checks", "Why"]))
    def open_a_tab(self, tab):
        self.document.view.values["start"] = self.expected[self.shown].view["start"] = tab

    @rule()
    def reload(self):
        self.store = reloaded(self.store)
        self.expected[self.shown].typing = None
        assert self.store.latest(FIELDS).id == self.shown

    @invariant()
    def every_document_is_as_it_was_left(self):
        for key, expected in self.expected.items():
            document = self.store.documents[key]
            assert (state_of(document), document.view.values) == (expected.states[expected.at], expected.view)
            assert (len(document.past), len(document.future)) == (expected.at, len(expected.states) - expected.at - 1)


TestVisitor = Visitor.TestCase
TestVisitor.settings = settings(max_examples=60, stateful_step_count=30, derandomize=True, deadline=None, database=None)


def edited_entry(store):
    document = store.resume(store.files.opened.entries[1])
    document.type("sizes", "4, 9", expressions)
    return document


def test_the_list_and_compare_show_the_edited_case_also_after_a_reload():
    store = store_with_files()
    store.compare(*(ComparedCase.of_entry(store.files.opened, position) for position in (0, 1)))
    edited_entry(store)
    for each in (store, reloaded(store)):
        assert [side.case.sizes for side in each.compared().sides] == [(4, 6), (4, 9)]
        each.files.follow_edits(each.edited_entries())
        assert [each.files.is_edited(position) for position in range(3)] == [False, True, False]
        assert str(each.files.opened.cases[2].errors[0]) == "line 2: cut off"


def test_an_edit_outlasts_more_files_and_the_closing_of_its_own():
    store = store_with_files()
    document, entries = edited_entry(store), store.files.opened.entries
    store.set_files(OpenFiles(Opened((Entry(load_sample("sliced_rows")), *entries))))
    assert store.resume(store.files.opened.entries[2]) is document
    store.open(load_sample("sliced_rows"))
    store.set_files(None)
    assert reloaded(store).documents[document.id].text("sizes") == "4, 9"


def test_a_link_to_a_sample_shows_the_sample_and_keeps_its_edits_aside():
    store = Store(blank_for)
    (edited := store.resume("sliced_rows")).type("sizes", "4, 9", expressions)
    assert store.open(load_sample("sliced_rows"), is_sample=True).sample == "sliced_rows"
    assert store.documents[edited.id].case.sizes == (4, 9)


def test_what_is_too_big_to_keep_is_named_and_the_rest_is_kept(monkeypatch):
    monkeypatch.setattr(packing, "MAX_FILES", 50)
    document = edited_entry(store := store_with_files())
    (packer := Packer(store)).pack()
    assert packer.losses == {"files"}
    assert (reloaded(store).files, reloaded(store).documents[document.id].case.sizes) == (None, (4, 9))
