"""The functions of the Python API that reach across layers. Each imports its layer on first use."""

from collections.abc import Mapping
from dataclasses import fields
from os import PathLike
from pathlib import Path
from typing import Any, overload

from explorer.core import analysis
from explorer.core.case import Case, InvalidCase
from explorer.core.report import AnyReport, Report


class _NotebookReport(Report[Any, Any]):
    """A report that Jupyter shows as its verdict, findings and main diagram."""

    def _ipython_display_(self) -> None:
        from explorer.documents.notebook import display_report

        display_report(self)


def load(*paths: str | PathLike[str]) -> list[Case | InvalidCase]:
    """Return the cases in files, folders or zips: case files, dumps, logs or pasted text, gzipped or not.

    One file may hold several cases. What cannot be read is an `InvalidCase`, whose `errors` say why.
    """
    from explorer.formats.files.opening import read_paths

    return read_paths(map(Path, paths))


@overload
def analyze(case: Case | InvalidCase | Mapping[str, object]) -> AnyReport: ...
@overload
def analyze(case: list[Any]) -> list[AnyReport]: ...
def analyze(case: Case | InvalidCase | Mapping[str, object] | list[Any]) -> AnyReport | list[AnyReport]:
    """Return the report on a case, given as an object or as JSON data; for a list of cases, a list of reports.

    Bad input raises nothing: it gives a report whose status is `invalid`, and whose findings name the fields.
    """
    if isinstance(case, list):
        return list(map(analyze, case))
    report = analysis.analyze(case)
    return _NotebookReport(*(getattr(report, each.name) for each in fields(report)))


def view_of(array: Any) -> Case:
    """Return the `view` case of a live NumPy array or PyTorch tensor, with its strides in elements."""
    from explorer.formats import arrays

    return arrays.view_of(array)


def figures_of(report: AnyReport) -> dict[str, Any]:
    """Return a report's plotly figures by title, the main one first."""
    from explorer.figures.kinds import gallery

    return {title: figure.to_plotly() for title, figure in gallery(report)}
