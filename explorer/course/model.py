"""What a lesson is made of."""

from collections.abc import Mapping
from dataclasses import dataclass
from pathlib import Path
from typing import Annotated, Any, Self

from pydantic import BeforeValidator, Field, JsonValue, StrictBool, StrictInt, StrictStr, model_validator

from explorer.core.case import Model
from explorer.core.errors import CaseError
from explorer.core.words import nearest_hint
from explorer.course.paths import value_at, with_value

# By a control's label: the option chosen, or the value typed.
Settings = Mapping[str, Any]
Texts = Annotated[tuple[StrictStr, ...], BeforeValidator(lambda value: [value] if isinstance(value, str) else value)]


class Control(Model):
    """Either a value to type, which goes to each path in `field`, or `choices`, each a set of values by path."""

    label: StrictStr
    field: Texts = ()
    choices: dict[str, dict[str, JsonValue]] = Field(default_factory=dict)

    @model_validator(mode="after")
    def _check_kind(self) -> Self:
        if bool(self.field) == bool(self.choices):
            raise CaseError("", "a control needs either `field` or `choices`")
        return self

    def changes(self, setting: Any) -> Mapping[str, object]:
        return self.choices[setting] if self.choices else dict.fromkeys(self.field, setting)


class Exhibit(Model):
    """A case and its figures. `name` is how placeholders refer to it."""

    name: StrictStr = Field(pattern=r"^\w+$")
    case: dict[str, JsonValue]
    figures: Texts = ()
    verdict: StrictBool = True
    controls: tuple[Control, ...] = ()

    @model_validator(mode="after")
    def _check_controls(self) -> Self:
        if len(self.start) < len(self.controls):
            raise CaseError("controls", "two controls have the same label")
        for control in self.controls:
            for choice in control.choices:
                self.case_at({control.label: choice})
        return self

    @property
    def start(self) -> dict[str, Any]:
        return {
            control.label: next(iter(control.choices)) if control.choices else value_at(self.case, control.field[0])
            for control in self.controls
        }

    def case_at(self, settings: Settings) -> dict[str, Any]:
        """Return the case with the controls set. Nothing else in it can be changed."""
        case, settings = self.case, self.start | dict(settings)
        for control in self.controls:
            for path, value in control.changes(settings[control.label]).items():
                case = with_value(case, path, value)
        return case


class Question(Exhibit):
    """A prediction. `answer` is the path of the fact that settles it."""

    ask: StrictStr
    options: tuple[JsonValue, ...] = Field(min_length=2)
    answer: StrictStr
    explain: StrictStr

    @model_validator(mode="after")
    def _refuse_controls(self) -> Self:
        if self.controls:
            raise CaseError("controls", "a question has one right answer, so it takes no controls")
        return self


class Goal(Model):
    """A condition on the fact at the path `fact`, and how it is put to the learner."""

    say: StrictStr
    fact: StrictStr
    equals: JsonValue = None
    differs_from: JsonValue = None
    at_least: StrictInt | None = None
    at_most: StrictInt | None = None

    @model_validator(mode="after")
    def _require_condition(self) -> Self:
        if self.model_fields_set == {"say", "fact"}:
            raise CaseError("", "a goal needs `equals`, `differs_from`, `at_least` or `at_most`")
        return self

    def accepts(self, value: object) -> bool:
        return (
            (self.equals is None or value == self.equals)
            and (self.differs_from is None or value != self.differs_from)
            and (self.at_least is None or (isinstance(value, int) and value >= self.at_least))
            and (self.at_most is None or (isinstance(value, int) and value <= self.at_most))
        )


class Challenge(Exhibit):
    """A task that is passed when every goal holds."""

    task: StrictStr
    goals: tuple[Goal, ...] = Field(min_length=1)
    hint: StrictStr
    solution: dict[str, JsonValue]
    explain: StrictStr = ""

    @model_validator(mode="after")
    def _check_solution(self) -> Self:
        controls = {control.label: control for control in self.controls}
        for label, setting in self.solution.items():
            if label not in controls:
                raise CaseError("solution", f"no control is labelled {label!r}; {nearest_hint(label, controls)}")
            if (choices := controls[label].choices) and setting not in list(choices):
                raise CaseError("solution", f"{setting!r} is not a choice; {nearest_hint(str(setting), choices)}")
        return self


class Header(Model):
    """`findings` lists the codes that the lesson explains. One that ends in `*` is a prefix."""

    title: StrictStr
    summary: StrictStr
    minutes: StrictInt = Field(gt=0)
    findings: Texts = ()


@dataclass(frozen=True, slots=True)
class Block:
    """Markdown or an exhibit, and the line of the lesson's file on which it starts."""

    line: int
    content: str | Exhibit


@dataclass(frozen=True, slots=True)
class Lesson:
    slug: str
    path: Path
    header: Header
    blocks: tuple[Block, ...]

    @property
    def file(self) -> str:
        return self.path.name

    @property
    def title(self) -> str:
        return self.header.title

    @property
    def exhibits(self) -> dict[str, Exhibit]:
        return {block.content.name: block.content for block in self.blocks if isinstance(block.content, Exhibit)}


def lesson_error(file: str, line: int, cause: object) -> CaseError:
    return CaseError(f"{file}, line {line}", str(cause))
