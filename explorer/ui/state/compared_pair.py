"""The two cases that a browser session compares, and the ways in which other pages hand them over."""

from dataclasses import dataclass, field
from functools import cached_property
from typing import Self

import streamlit as st

from explorer.core.analysis import analyze
from explorer.core.case import Case, InvalidCase
from explorer.core.compare.comparison import Comparison
from explorer.core.report import AnyReport
from explorer.formats.cases.link import pack_case
from explorer.formats.files.opened import Opened
from explorer.formats.samples import load_sample, sample_title
from explorer.ui.state.oversized_case import packed_for_tab
from explorer.ui.state.session import go_to
from explorer.ui.state.workspace import Workspace

COMPARE_PATH = "compare"
WORKED_EXAMPLE = ("mixtral_top2_weights", "deepseek_top6_weights")
_PAIR, _PIN = "compared", "pinned"


@dataclass(frozen=True, eq=False)
class ComparedCase:
    """A case and what it is called. One from opened files knows its `position` among them."""

    case: Case | InvalidCase
    title: str
    is_sample: bool = False
    opened: Opened | None = field(default=None, repr=False)
    position: int = 0

    @classmethod
    def of_sample(cls, name: str) -> Self:
        case = load_sample(name)
        return cls(case, sample_title(name), isinstance(case, Case))

    @classmethod
    def of_case(cls, case: Case | InvalidCase) -> Self:
        return cls(case, case.name or f"{case.kind or 'unreadable'} case")

    @classmethod
    def of_workspace(cls, workspace: Workspace) -> Self:
        return cls.of_sample(workspace.sample) if workspace.sample else cls.of_case(workspace.case)

    @classmethod
    def of_entry(cls, opened: Opened, position: int) -> Self:
        entry = opened.entries[position]
        title = f"{entry.stage_title} of {entry.kernel}" if entry.kernel else entry.title
        return cls(entry.case, title, False, opened, position)

    @cached_property
    def report(self) -> AnyReport:
        return analyze(self.case)

    @cached_property
    def token(self) -> str | None:
        """What stands for the case in an address, or None if it is too big for one, or unreadable."""
        if not isinstance(self.case, Case):
            return None
        return self.case.name if self.is_sample else pack_case(self.case)

    @cached_property
    def packed(self) -> str:
        return packed_for_tab(self.case)


@dataclass(frozen=True, eq=False)
class ComparedPair:
    """`marks` holds what the page remembers and has drawn of these two.

    With `follows_pin`, the second side gives way to each later case that a page shows beside the pinned one.
    """

    sides: tuple[ComparedCase, ComparedCase]
    revision: int = 0
    follows_pin: bool = False
    marks: dict[str, object] = field(default_factory=dict)

    @cached_property
    def comparison(self) -> Comparison:
        return Comparison(self.sides[0].report, self.sides[1].report)


def current_pair() -> ComparedPair:
    if _PAIR not in st.session_state:
        set_pair(*map(ComparedCase.of_sample, WORKED_EXAMPLE))
    pair: ComparedPair = st.session_state[_PAIR]
    return pair


def set_pair(before: ComparedCase, after: ComparedCase, *, follows_pin: bool = False) -> None:
    revision = st.session_state[_PAIR].revision + 1 if _PAIR in st.session_state else 0
    st.session_state[_PAIR] = ComparedPair((before, after), revision, follows_pin)


def open_pair(before: ComparedCase, after: ComparedCase) -> None:
    set_pair(before, after)
    go_to(COMPARE_PATH)


def like_stages(opened: Opened, position: int) -> list[int]:
    """Return the readable stages of a position's kernel, without the ONNX-style twins of those that have two forms."""
    stages = [each for each in opened.stages_beside(position) if isinstance(opened.entries[each].case, Case)]
    fuller = {opened.entries[each].stage for each in stages if not opened.entries[each].is_onnx_style}
    return [
        each for each in stages if not (opened.entries[each].is_onnx_style and opened.entries[each].stage in fuller)
    ]


def stage_pair(opened: Opened, position: int) -> tuple[ComparedCase, ComparedCase] | None:
    """Return a stage with the one before it, or the first with the second."""
    stages = like_stages(opened, position)
    if len(stages) < 2:
        return None
    later = max(stages.index(position) if position in stages else 0, 1)
    return ComparedCase.of_entry(opened, stages[later - 1]), ComparedCase.of_entry(opened, stages[later])


def pinned_case() -> ComparedCase | None:
    side: ComparedCase | None = st.session_state.get(_PIN)
    return side


def show_pin(workspace: Workspace) -> None:
    """Show the button that keeps a page's case as the one to compare others with."""
    is_pinned = (pinned := pinned_case()) is not None and pinned.case == workspace.case
    st.button(
        ":material/keep_off:" if is_pinned else ":material/keep:",
        key="pin",
        help="Unpin" if is_pinned else "Pin this case, to compare it with another",
        type="tertiary",
        width=32,
        on_click=_pin,
        args=(None if is_pinned else workspace,),
    )


def show_compare_with_pinned(workspace: Workspace) -> None:
    if pinned := pinned_case():
        is_same, pair = pinned.case == workspace.case, current_pair()
        if pair.follows_pin and not is_same and pair.sides[1].case != workspace.case:
            set_pair(pinned, ComparedCase.of_workspace(workspace), follows_pin=True)
        st.button(
            "Pinned: now edit, or open another" if is_same else "Compare with the pinned case",
            icon=":material/compare_arrows:",
            width="stretch",
            disabled=is_same,
            on_click=lambda: open_pair(pinned, ComparedCase.of_workspace(workspace)),
        )


def _pin(workspace: Workspace | None) -> None:
    earlier, side = pinned_case(), workspace and ComparedCase.of_workspace(workspace)
    st.session_state[_PIN] = side
    if side:
        set_pair(earlier or side, side, follows_pin=True)
