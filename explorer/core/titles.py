"""What a case is called. One without a name goes by its fields, so that two of a kind can be told apart."""

from explorer.core.case import Case
from explorer.core.report import AnyReport
from explorer.core.words import counted, listed, shortened


def input_phrase(case: Case) -> str:
    """Return the fields that the case sets, and its dtype even if that is the default."""
    if (nodes := getattr(case, "nodes", None)) is not None:
        return counted(len(nodes), "node")
    fields = case.document() | ({"dtype": dtype} if (dtype := getattr(case, "dtype", None)) else {})
    return shortened(_phrase({key: value for key, value in fields.items() if key not in Case.model_fields}), 300)


def case_title(case: Case) -> str:
    return case.name or f"{case.kind.capitalize()}: {input_phrase(case)}"


def report_title(report: AnyReport) -> str:
    if report.name or report.case is None:
        return report.name or "Unreadable case"
    return case_title(report.case) + (f" · {' and '.join(report.scope.chips)}" if report.scope else "")


def _phrase(value: object) -> str:
    if isinstance(value, dict):
        return ", ".join(f"{key} {_phrase(item)}" for key, item in value.items())
    return listed(map(_phrase, value)) if isinstance(value, list) else str(value)
