"""Fields for what pasted code leaves open, such as the sizes of a tensor that is made elsewhere."""

from collections.abc import Callable
from dataclasses import dataclass, field
from functools import partial

import streamlit as st

from explorer.core.case import Case, InvalidCase
from explorer.core.dtypes import COMMON_DTYPES
from explorer.core.errors import CaseError
from explorer.core.view.chain.values import Need, Wanted
from explorer.formats.code.reader import read_code
from explorer.formats.code.unknowns import MAX_NAMED_NEEDS, Answer, IncompleteCode, read_answer
from explorer.ui.widgets.controls import bound
from explorer.ui.widgets.text import literal, show_caption, show_error

Cases = list[Case | InvalidCase]

_LABELS = {Wanted.TENSOR: "Sizes of {}", Wanted.NUMBERS: "Value of {}"}
_PLACEHOLDERS = {Wanted.TENSOR: "such as 4, 8", Wanted.NUMBERS: "such as 3"}


@dataclass
class Questions:
    """What was asked about some code so far, and what was filled in, by name. Answers may reveal further needs."""

    code: str
    needs: list[Need]
    answers: dict[str, str]
    faults: dict[Need, str] = field(default_factory=dict)

    @staticmethod
    def about(cases: Cases, answers: dict[str, str]) -> "Questions | None":
        waiting = next((case for case in cases if isinstance(case, IncompleteCode)), None)
        return Questions(waiting.code, list(waiting.needs[:MAX_NAMED_NEEDS]), answers) if waiting else None

    def answered(self) -> Cases | None:
        """Return the code's cases, or None while a field is empty or wrong."""
        answers: dict[Need, Answer] = {}
        self.faults = {}
        for need in self.needs:
            try:
                if answer := read_answer(
                    need, self.answers.get(_name(need), ""), self.answers.get(_name(need, "dtype"))
                ):
                    answers[need] = answer
            except CaseError as error:
                self.faults[need] = error.message
        if len(answers) < len(self.needs):
            return None
        try:
            cases = list(read_code(self.code, answers))
        except CaseError as error:
            return [InvalidCase((error,))]
        further = [need for need in (Questions.about(cases, {}) or self).needs if need not in self.needs]
        self.needs += further
        return self.answered() if further else cases


def show_questions(place: str, questions: Questions, take: Callable[[Cases], None]) -> None:
    """Show the fields, and hand the cases over once all are filled. A field counts when it is left, or on Enter."""

    def commit(name: str, text: str | None) -> None:
        questions.answers[name] = text or ""
        if cases := questions.answered():
            take(cases)

    show_caption("The code does not give these. Fill them in and press Enter.")
    for number, need in enumerate(questions.needs):
        name, key, text, dtype = literal(need.name), f"{place}-need-{number}", _name(need), _name(need, "dtype")
        with st.container(horizontal=True, vertical_alignment="bottom", gap="xsmall"):
            # The dtype comes first, since the case opens as soon as the sizes are there.
            if need.wanted is not Wanted.NUMBERS:
                bound(
                    st.selectbox,
                    f"Dtype of {name}" if need.wanted is Wanted.TENSOR else name,
                    f"{key}-dtype",
                    questions.answers.get(dtype) or None,
                    partial(commit, dtype),
                    options=COMMON_DTYPES,
                    index=None,
                    placeholder="not known",
                    width=140,
                )
            if need.wanted is not Wanted.DTYPE:
                label, example = _LABELS[need.wanted].format(name), _PLACEHOLDERS[need.wanted]
                bound(
                    st.text_input,
                    label,
                    key,
                    questions.answers.get(text, ""),
                    partial(commit, text),
                    placeholder=example,
                )
        if need in questions.faults:
            show_error(questions.faults[need])
        elif need.cause and text not in questions.answers:
            show_caption(f"It is needed because {need.cause}.")


def _name(need: Need, what: str = "answer") -> str:
    return f"{what} for {need.name}"
