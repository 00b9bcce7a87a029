"""CANN Explorer: what the compiler decides about a view, gather, roll or graph, and why.

>>> import numpy
>>> analyze(view_of(numpy.zeros((4, 12))[:, :8])).result["layout"]
'strided'
"""

from explorer.core.analysis import replay
from explorer.core.case import Case, InvalidCase
from explorer.core.errors import CaseError
from explorer.core.report import Report
from explorer.core.suggestions import suggest
from explorer.library import analyze, figures_of, load, view_of
from explorer.scanning import Scan, scan
from explorer.sweeping import sweep

__version__ = "0.1.0"
__all__ = [
    "Case",
    "CaseError",
    "InvalidCase",
    "Report",
    "Scan",
    "analyze",
    "figures_of",
    "load",
    "replay",
    "scan",
    "suggest",
    "sweep",
    "view_of",
]
