"""The store as a few texts for the browser to keep, and back. Each text is whole, so that none can be missed."""

import base64
import json
import zlib
from collections.abc import Iterable, Mapping
from dataclasses import dataclass, field, fields, replace
from typing import Any
from weakref import WeakKeyDictionary

from explorer.core.case import Case, InvalidCase, Usage
from explorer.core.errors import CaseError
from explorer.core.validation import parse_case
from explorer.formats.files.contents import OnDemand, stage_reader
from explorer.formats.files.listing import File
from explorer.formats.files.opened import Entry, Opened, PassedOver
from explorer.formats.overview.saved_rows import row_document, saved_rows
from explorer.ui.state.address import set_view, view_of
from explorer.ui.state.compared_pair import ComparedCase
from explorer.ui.state.document import AnyDocument, Origin
from explorer.ui.state.draft import Draft, Problem, Typed
from explorer.ui.state.open_files import EarlierRun, OpenFiles
from explorer.ui.state.store import Store

# In characters. Browsers give a site about 5 million in all.
MAX_DOCUMENT, MAX_FILES, MAX_SHELF = 2_000_000, 1_500_000, 1_500_000
MAX_HISTORY = 40_000  # It is sent with each edit.
MAX_CONTROL = 200_000  # A longer text is a pasted file, which is kept as its cases.
MAX_UNPACKED_FILES = 30_000_000
MAX_STAGE_BYTES = 8_000_000  # Stages that are read on demand are kept as they came, unparsed.
PARTS = ("files", "shelf", "document")
UNREADABLE = (ValueError, LookupError, TypeError, zlib.error)
LOSSES = {
    "files": "These files are too big for the browser to keep, so a reload would close them.",
    "shelf": "The browser cannot keep all your other edited cases, so a reload would lose some. Save them first.",
    "document": "This case is too big for the browser to keep, so a reload would lose it.",
}


@dataclass
class Packer:
    """`losses` names the parts that the last packing had to leave something out of."""

    store: Store
    losses: set[str] = field(default_factory=set)
    _texts: WeakKeyDictionary[Any, str] = field(default_factory=WeakKeyDictionary)

    def pack(self) -> dict[str, str]:
        """Return the opened files, the document last shown, and a shelf with all else."""
        documents, self.losses = list(self.store.documents.values()), set()
        if len(shown := self._document(documents[-1]) if documents else "") > MAX_DOCUMENT:
            self.losses, shown = {"document"}, ""
        return {"files": self._files(), "shelf": self._shelf(documents[:-1]), "document": shown}

    def _files(self) -> str:
        if not (files := self.store.files) or files.is_served:
            return ""
        if files not in self._texts:
            self._texts[files] = _packed_files(files)
        if not self._texts[files]:
            self.losses.add("files")
        return self._texts[files]

    def _shelf(self, documents: list[AnyDocument]) -> str:
        store, pair = self.store, self.store.pair
        sides = [side and self._side(side) for side in (store.pin, *(pair.sides if pair else ()))]
        controls = {name: text for name, text in store.controls.values.items() if len(text) <= MAX_CONTROL}
        rest = json.dumps({"controls": controls, "sides": sides, "follows": pair and pair.follows_pin})
        if len(rest) > MAX_SHELF:
            self.losses.add("shelf")
            rest = "{}"
        room, kept = MAX_SHELF - len(rest), {}
        newest_first = documents[::-1]
        for document in sorted(newest_first, key=lambda each: each.can_be_opened_again):
            if len(text := self._document(document)) < room:
                kept[document.id], room = text, room - len(text) - 1
            elif not document.can_be_opened_again:
                self.losses.add("shelf")
        return "\n".join([rest, *(kept[each.id] for each in documents if each.id in kept)])

    def _side(self, side: ComparedCase) -> list[object]:
        if side not in self._texts:
            self._texts[side] = _packed(_case_data(side.case))
        return [self._texts[side], side.title, side.is_sample, self._position(side.entry), side.document_id]

    def _position(self, entry: Entry | None) -> int | None:
        return self.store.files.positions.get(id(entry)) if self.store.files else None

    def _document(self, document: AnyDocument) -> str:
        origin = document.origin
        data = {
            "id": document.id,
            "origin": origin if isinstance(origin, str) else origin and [self._position(origin), origin.source],
            "view": view_of(document),
            "aside": document.aside.values,
            "draft": self._draft(document.draft),
            "past": self._nearest(document.past),
            "future": self._nearest(document.future),
        }
        return json.dumps(data)

    def _nearest(self, steps: list[Draft]) -> list[str]:
        kept, room = [], MAX_HISTORY
        for text in map(self._draft, reversed(steps)):
            if (room := room - len(text)) < 0:
                break
            kept.append(text)
        return kept[::-1]

    def _draft(self, draft: Draft) -> str:
        if draft not in self._texts:
            pictured = None if draft.pictured is draft.case else draft.pictured.document()
            texts = [draft.texts, draft.notes, draft.errors]
            self._texts[draft] = _packed([draft.case.document(), pictured, draft.fields, *texts, draft.is_original])
        return self._texts[draft]


def unpack(store: Store, parts: Mapping[str, str]) -> None:
    """Fill a new store. Texts that this release cannot read raise one of `UNREADABLE`."""
    if parts.get("files"):
        store.files = _files_of(parts["files"])
    rest, *documents = (parts.get("shelf") or "{}").split("\n")
    for text in filter(None, [*documents, parts.get("document")]):
        _add_document(store, json.loads(text))
    data = json.loads(rest)
    store.controls.values = data.get("controls", {})
    store.pin, *sides = [side and _side_of(store, *side) for side in data.get("sides", [None])]
    if sides:
        store.compare(*sides, follows_pin=data["follows"])


def _add_document(store: Store, data: Mapping[str, Any]) -> None:
    origin: Origin = data["origin"]
    if isinstance(data["origin"], list):
        position, source = data["origin"]
        # The server may have been started with other files since.
        origin = entry if (entry := _entry_at(store, position)) and entry.source == source else None
    draft = _draft_of(data["draft"])
    document = store.add(draft.case, origin, data["id"])
    document.draft, document.aside.values = draft, data["aside"]
    document.past, document.future = ([*map(_draft_of, data[name])] for name in ("past", "future"))
    set_view(document, data["view"])


def _draft_of(text: str) -> Draft:
    case, pictured, values, texts, notes, errors, is_original = _unpacked(text)
    case, pictured = _valid(case), pictured and _valid(pictured)
    texts, notes = ({name: Typed(*typed) for name, typed in each.items()} for each in (texts, notes))
    return Draft(case, pictured or case, values, texts, notes, tuple(Problem(*each) for each in errors), is_original)


def _side_of(store: Store, text: str, title: str, is_sample: bool, position: int | None, key: str) -> ComparedCase:
    side = ComparedCase(_case_of(_unpacked(text)), title, is_sample, document_id=key)
    is_listed = store.files and position is not None and _entry_at(store, position)
    return replace(side, opened=store.files.opened, position=position or 0) if is_listed and store.files else side


def _entry_at(store: Store, position: int | None) -> Entry | None:
    entries = store.files.opened.entries if store.files and position is not None else ()
    return next(iter(entries[position:]), None)


def _packed_files(files: OpenFiles) -> str:
    """Return no text as soon as they prove too big."""
    opened, other = files.opened, files.other_reading
    head = [[[*each[:-1], _usage_data(each.usage)] for each in opened.passed_over], other and other.document()]
    stages = dict.fromkeys(each.content.file for each in opened.entries if isinstance(each.content, OnDemand))
    if sum(file.size_bytes for file in stages) > MAX_STAGE_BYTES:
        return ""
    try:
        kept = [[file.name, file.whole().decode("latin-1"), file.is_member] for file in stages]
    except CaseError:
        return ""
    numbers = {file: number for number, file in enumerate(stages)}

    def content_data(content: Case | InvalidCase | OnDemand) -> object:
        return f"{numbers[content.file]} {content.part}" if isinstance(content, OnDemand) else _case_data(content)

    rows = (
        [content_data(each.content), *(getattr(each, at.name) for at in fields(each)[1:])] for each in opened.entries
    )
    lines, room = [json.dumps([*head, kept, files.earlier and _run_data(files.earlier)])], MAX_UNPACKED_FILES
    for line in map(json.dumps, rows):
        if (room := room - len(line)) < 0:
            return ""
        lines.append(line)
    return text if len(text := _zipped(lines)) <= MAX_FILES else ""


def _files_of(text: str) -> OpenFiles:
    (passed_over, other, kept, earlier), *rows = map(json.loads, _unzipped(text).split("\n"))
    stages = [File.of_bytes(name, data.encode("latin-1"))._replace(is_member=is_in) for name, data, is_in in kept]
    read = stage_reader()

    def content_of(data: Any) -> Case | InvalidCase | OnDemand:
        if not isinstance(data, str):
            return _case_of(data)
        number, part = map(int, data.split())
        return OnDemand(stages[number], read, part)

    entries = tuple(Entry(content_of(content), *rest) for content, *rest in rows)
    left_out = tuple(PassedOver(source, reason, name, _usage_of(usage)) for source, reason, name, usage in passed_over)
    run = earlier and EarlierRun(earlier[0], saved_rows(earlier[1]))
    return OpenFiles(Opened(entries, left_out), other and _valid(other), earlier=run)


def _run_data(run: EarlierRun) -> object:
    return [run.name, [row_document(row) | {"case": row.case and row.case.document()} for row in run.rows]]


def _case_data(case: Case | InvalidCase) -> object:
    if isinstance(case, Case):
        return case.document()
    errors = [(error.field, error.message) for error in case.errors]
    return [errors, case.kind, case.name, case.headline, _usage_data(case.usage)]


def _case_of(data: Any) -> Case | InvalidCase:
    if isinstance(data, dict):
        return parse_case(data)
    return InvalidCase(tuple(CaseError(*error) for error in data[0]), *data[1:4], usage=_usage_of(data[4]))


def _usage_data(usage: Usage | None) -> object:
    return usage and usage.model_dump()


def _usage_of(data: object) -> Usage | None:
    return None if data is None else Usage.model_validate(data)


def _valid(data: object) -> Case:
    if isinstance(case := parse_case(data), InvalidCase):
        raise case.errors[0]
    return case


def _packed(data: object) -> str:
    return _zipped([json.dumps(data, separators=(",", ":"))])


def _unpacked(text: str) -> Any:
    return json.loads(_unzipped(text))


def _zipped(lines: Iterable[str]) -> str:
    return base64.b64encode(zlib.compress("\n".join(lines).encode(), 3)).decode()


def _unzipped(text: str) -> str:
    return zlib.decompress(base64.b64decode(text)).decode()
