"""The exit statuses, and the options that choose between them."""

from collections.abc import Iterable

import typer

from explorer.core.errors import CaseError
from explorer.core.overview.gate import FailOn, Gate

EXIT_FINDING, EXIT_INVALID = 1, 2


def gate_of(fail_on: FailOn, ignored: Iterable[str]) -> Gate:
    try:
        return Gate(fail_on, tuple(code.strip() for codes in ignored for code in codes.split(",")))
    except CaseError as error:
        raise typer.BadParameter(error.message, param_hint="--ignore") from None
