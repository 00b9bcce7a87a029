"""Two cases to compare."""

from dataclasses import dataclass, field, replace
from functools import cached_property
from typing import Self

from explorer.core.analysis import analyze
from explorer.core.case import Case, InvalidCase
from explorer.core.compare.comparison import Comparison
from explorer.core.report import AnyReport
from explorer.core.titles import case_title
from explorer.formats.cases.link import pack_case
from explorer.formats.files.opened import Entry, Opened
from explorer.formats.samples import load_sample, sample_title
from explorer.ui.state.document import AnyDocument

COMPARE_PATH = "compare"
_EDITED = " (edited)"


@dataclass(frozen=True, eq=False)
class ComparedCase:
    """A case and what it is called. It follows the edits of its document, or of its entry among opened files."""

    case: Case | InvalidCase
    title: str
    is_sample: bool = False
    opened: Opened | None = field(default=None, repr=False)
    position: int = 0
    document_id: str = ""

    @classmethod
    def of_sample(cls, name: str) -> Self:
        case = load_sample(name)
        return cls(case, sample_title(name), isinstance(case, Case))

    @classmethod
    def of_case(cls, case: Case | InvalidCase) -> Self:
        return cls(case, case_title(case) if isinstance(case, Case) else case.name or "Unreadable case")

    @classmethod
    def of_document(cls, document: AnyDocument) -> Self:
        return cls(document.case, document.title, bool(document.sample), document_id=document.id)

    @classmethod
    def of_entry(cls, opened: Opened, position: int) -> Self:
        entry = opened.entries[position]
        return cls(entry.case, entry_title(entry), False, opened, position)

    @property
    def entry(self) -> Entry | None:
        return self.opened.entries[self.position] if self.opened else None

    def following(self, document: AnyDocument) -> Self:
        title = entry_title(self.entry) + _EDITED * (not document.draft.is_original) if self.entry else document.title
        return replace(self, case=document.case, title=title, is_sample=bool(document.sample), document_id=document.id)

    @cached_property
    def report(self) -> AnyReport:
        return analyze(self.case)

    @cached_property
    def token(self) -> str | None:
        """What stands for the case in an address, or None if it is too big for one, or unreadable."""
        if not isinstance(self.case, Case):
            return None
        return self.case.name if self.is_sample else pack_case(self.case)


@dataclass(frozen=True, eq=False)
class ComparedPair:
    """`drawn` holds what the page has worked out for these two.

    With `follows_pin`, the second side gives way to each later case that a page shows beside the pinned one.
    """

    sides: tuple[ComparedCase, ComparedCase]
    revision: int = 0
    follows_pin: bool = False
    drawn: dict[str, object] = field(default_factory=dict)

    @cached_property
    def comparison(self) -> Comparison:
        return Comparison(self.sides[0].report, self.sides[1].report)


def entry_title(entry: Entry) -> str:
    return f"{entry.stage_title} of {entry.kernel}" if entry.kernel else entry.title


def like_stages(opened: Opened, position: int) -> list[int]:
    """Return the stages of a position's kernel, less those known to be damaged, and less ONNX-style twins."""
    stages = [each for each in opened.stages_beside(position) if not opened.entries[each].damage]
    fuller = {opened.entries[each].stage for each in stages if not opened.entries[each].is_onnx_style}
    return [
        each for each in stages if not (opened.entries[each].is_onnx_style and opened.entries[each].stage in fuller)
    ]


def stage_pair(opened: Opened, position: int) -> tuple[int, int] | None:
    """Return the positions of a stage and the one before it, or of the first two."""
    stages = like_stages(opened, position)
    if len(stages) < 2:
        return None
    later = max(stages.index(position) if position in stages else 0, 1)
    return stages[later - 1], stages[later]
