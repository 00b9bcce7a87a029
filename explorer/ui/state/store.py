"""The one store of a visitor's documents, opened files and compared cases."""

from collections.abc import Callable, Collection
from dataclasses import dataclass, field, replace

from explorer.core.case import Case, InvalidCase
from explorer.formats.files.opened import Entry
from explorer.formats.samples import load_sample
from explorer.ui.state.compared_pair import ComparedCase, ComparedPair
from explorer.ui.state.document import AnyDocument, Controls, Document, Origin
from explorer.ui.state.draft import Form
from explorer.ui.state.open_files import OpenFiles

WORKED_EXAMPLE = ("mixtral_top2_weights", "deepseek_top6_weights")
# Of the stages that are read on demand, this many stay as they were left. An edited one always does.
KEPT_STAGE_DOCUMENTS = 2


@dataclass
class Store:
    """`documents` stand in the order in which they were shown, so a page shows the last of its kinds.

    `blank_for` gives a kind's form and new marks. `controls` are those of the pages that show no document.
    """

    blank_for: Callable[[str], tuple[Form, object]]
    documents: dict[str, AnyDocument] = field(default_factory=dict)
    files: OpenFiles | None = None
    pair: ComparedPair | None = None
    pin: ComparedCase | None = None
    controls: Controls = field(default_factory=lambda: Controls("app"))

    def latest(self, kinds: Collection[str]) -> AnyDocument | None:
        return next((each for each in reversed(self.documents.values()) if each.case.kind in kinds), None)

    def find(self, origin: str | Entry) -> AnyDocument | None:
        # Two entries may hold equal cases.
        is_name = isinstance(origin, str)
        documents = self.documents.values()
        return next((each for each in documents if (each.origin == origin if is_name else each.origin is origin)), None)

    def case_of(self, origin: str | Entry) -> Case | InvalidCase:
        """Return a sample's or an entry's case, as it has been edited."""
        return document.case if (document := self.find(origin)) else original_of(origin)

    def edited_entries(self) -> dict[int, Case]:
        """Return the edited cases of opened files, by the `id` of their entries."""
        edited = (each for each in self.documents.values() if not each.draft.is_original)
        return {id(each.origin): each.case for each in edited if isinstance(each.origin, Entry)}

    def show(self, document: AnyDocument) -> AnyDocument:
        for other in self.documents.values():
            other.finish_typing()
            if other is not document and other.page == document.page:
                other.rest()
        self.documents.pop(document.id, None)
        self.documents[document.id] = document
        return document

    def add(self, case: Case, origin: Origin = None, key: str = "") -> AnyDocument:
        form, marks = self.blank_for(case.kind)
        return self.show(Document(case, form, marks, origin, key))

    def read(self, entry: Entry) -> Case | InvalidCase:
        """Return an entry's case. What its reading shows, such as damage or kernels inside it, goes to the list."""
        case = entry.case
        if entry.is_on_demand and (files := self.files) and id(entry) in files.positions:
            opened = files.opened if entry.damage else files.opened.with_kernels_of(entry)
            if entry.damage or opened is not files.opened:
                self.files = replace(files, opened=opened)
        return case

    def resume(self, origin: str | Entry) -> AnyDocument:
        """Show a sample or an entry as it was left. A new one opens on the tabs that are open on its page."""
        if document := self.find(origin):
            return self.show(document)
        if isinstance(case := original_of(origin), InvalidCase):
            raise case.errors[0]
        earlier, document = self.latest([case.kind]), self.add(case, origin)
        if earlier:
            document.view.values |= {name: tab for name, tab in earlier.view.values.items() if name.endswith("tab")}
        stages = (
            each for each in self.documents.values() if isinstance(each.origin, Entry) and each.origin.is_on_demand
        )
        for stale in [each for each in stages if each.can_be_opened_again][:-KEPT_STAGE_DOCUMENTS]:
            del self.documents[stale.id]
        return document

    def open(self, case: Case, *, is_sample: bool = False) -> AnyDocument:
        """Show exactly this case. An edited document of the same sample stays, as a typed case."""
        origin = case.name if is_sample else None
        for document in self.documents.values():
            if document.origin == origin and document.draft.is_original and document.case == case:
                return self.show(document)
        if origin and (edited := self.find(origin)):
            edited.origin = None
        return self.add(case, origin)

    def set_files(self, files: OpenFiles | None) -> None:
        """Edited documents of the files that go stay, as typed cases."""
        going = set(map(id, self.files.opened.entries)) if self.files else set()
        going -= set(map(id, files.opened.entries)) if files else set()
        for document in [each for each in self.documents.values() if id(each.origin) in going]:
            document.origin = None
            if not (document.past or document.future or document is self.latest([document.case.kind])):
                del self.documents[document.id]
        self.files = files

    def compared(self) -> ComparedPair:
        """Return the pair, with the latest edits of the documents that its sides follow."""
        pair = self.pair or self.compare(*map(ComparedCase.of_sample, WORKED_EXAMPLE))
        before, after = map(self._as_edited, pair.sides)
        return pair if (before, after) == pair.sides else self.compare(before, after, follows_pin=pair.follows_pin)

    def compare(self, before: ComparedCase, after: ComparedCase, *, follows_pin: bool = False) -> ComparedPair:
        self.pair = ComparedPair((before, after), self.pair.revision + 1 if self.pair else 0, follows_pin)
        return self.pair

    def document_of(self, side: ComparedCase) -> AnyDocument | None:
        return self.find(side.entry) if side.entry else self.documents.get(side.document_id)

    def _as_edited(self, side: ComparedCase) -> ComparedCase:
        document = self.document_of(side)
        return side if not document or document.case is side.case else side.following(document)


def original_of(origin: str | Entry) -> Case | InvalidCase:
    return load_sample(origin) if isinstance(origin, str) else origin.case
