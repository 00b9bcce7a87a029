"""The verbs of `cann-explorer`."""

import atexit
import gc
import json
import os
import sys
from collections.abc import Iterable
from pathlib import Path
from typing import Annotated

import typer

from explorer import __version__
from explorer.cli.gating import EXIT_FINDING, EXIT_INVALID, gate_of
from explorer.cli.page_file import check_page_path, write_page
from explorer.cli.progress import each_entry, shown_progress
from explorer.cli.streams import GuardedVerbs
from explorer.cli.terminal import origin_lines, print_errors, print_passed_over, print_report
from explorer.core import analysis, suggestions
from explorer.core.case import Case, InvalidCase
from explorer.core.errors import CaseError
from explorer.core.overview.gate import FailOn, Gate
from explorer.core.report import Status, json_data
from explorer.formats.files.opened import Opened
from explorer.formats.files.opening import open_files

STANDARD_INPUT = Path("-")

app = typer.Typer(
    cls=GuardedVerbs,
    help="See what the CANN compiler decides about a view, gather, roll or graph, and why.",
    no_args_is_help=True,
    add_completion=False,
    pretty_exceptions_enable=False,
)
FILE_HELP = "A case file, dump, log, folder or zip, gzipped or not; - for standard input."
Files = Annotated[list[Path], typer.Argument(metavar="FILE...", help=FILE_HELP, readable=False)]
SUMMARY_HELP = "Print one ranked row for each distinct case, and one for each kernel or model."
IGNORE_HELP = "A finding code that does not fail the run. It is still printed. May be repeated."
BASELINE_HELP = "Fail only on what is new or worse than in FILE: the output of --summary --json, or an earlier input."


def _print_version(is_asked: bool) -> None:
    if is_asked:
        typer.echo(f"cann-explorer {__version__}")
        raise typer.Exit


@app.callback()
def _options(
    _: Annotated[bool, typer.Option("--version", callback=_print_version, help="Print the version.")] = False,
) -> None:
    pass


@app.command()
def serve(
    files: Annotated[list[Path] | None, typer.Argument(metavar="[FILE]...", help=FILE_HELP, readable=False)] = None,
    port: Annotated[int | None, typer.Option(min=1, max=65535, help="Default: the first free one from 8501.")] = None,
    host: Annotated[str, typer.Option(help="The address to listen on. The app has no login.")] = "127.0.0.1",
    lessons: Annotated[
        Path | None, typer.Option(exists=True, file_okay=False, help="A folder of your own lessons, to add to Learn.")
    ] = None,
) -> None:
    """Start the app, opened on FILE."""
    opened = _open(files or [])
    if opened.entries and opened.is_unreadable:
        _complain(opened.cases)
        raise typer.Exit(EXIT_INVALID)
    from explorer.course.catalogue import FOLDER_VARIABLE
    from explorer.ui.server import run_server

    if lessons:
        os.environ[FOLDER_VARIABLE] = str(lessons)
    run_server(opened, host, port)


@app.command()
def analyze(
    files: Files,
    as_json: Annotated[bool, typer.Option("--json", help="Print one report per line, as JSON.")] = False,
    replay: Annotated[
        bool, typer.Option("--replay", help="Simulate each plan and compare the result with NumPy.")
    ] = False,
    suggest: Annotated[bool, typer.Option("--suggest", help="List changes that make each case better.")] = False,
    why: Annotated[bool, typer.Option("--why", help="Print each rule tried, with its values.")] = False,
    summary: Annotated[bool, typer.Option("--summary", help=SUMMARY_HELP)] = False,
    fail_on: Annotated[
        FailOn, typer.Option(case_sensitive=False, help="The findings that give exit status 1.")
    ] = FailOn.ERROR,
    ignore: Annotated[list[str] | None, typer.Option(metavar="CODE", help=IGNORE_HELP)] = None,
    baseline: Annotated[Path | None, typer.Option(metavar="FILE", readable=False, help=BASELINE_HELP)] = None,
) -> None:
    """Print each case's verdict and findings. Exits 1 on an error finding, and always 2 on invalid input."""
    _skip_needless_work()
    if summary and (replay or why):
        raise typer.BadParameter("a summary cannot show --replay or --why", param_hint="--summary")
    gate = gate_of(fail_on, ignore or ())
    opened = _open(files, lists_calls=not summary)
    if summary or baseline:
        from explorer.cli.summary import Run  # A single case should not wait for it.

        run = Run.of(opened, baseline)
    if summary:
        run.print_rows(as_json=as_json, searches_all=suggest)
        raise typer.Exit(run.exit_status(gate))
    exit_code = 0
    for position, entry in each_entry(opened):
        report = analysis.analyze(entry.case)
        outcome = analysis.replay(report) if replay else None
        changes = suggestions.suggest(report) if suggest else None
        if as_json:
            document = report.document() | ({"replay": json_data(outcome)} if replay else {})
            if changes is not None:
                document["suggestions"] = [change.document() for change in changes]
            print(json.dumps(document))
        else:
            print_report(report, outcome, changes, origin_lines(opened, position, entry), with_steps=why)
        fails = not baseline and bool(gate.failing_codes(report.findings))
        exit_code = max(exit_code, EXIT_INVALID if report.status is Status.INVALID else EXIT_FINDING * fails)
    raise typer.Exit(max(exit_code, run.exit_status(gate)) if baseline else exit_code)


def _skip_needless_work() -> None:
    """Spare a short process pydantic's search of every installed package, and Python's last sweep for cycles."""
    os.environ.setdefault("PYDANTIC_DISABLE_PLUGINS", "1")
    atexit.register(gc.freeze)


@app.command()
def convert(files: Files) -> None:
    """Print the cases in the files as JSON, one per line."""
    invalid: list[Case | InvalidCase] = []
    for _, entry in each_entry(_open(files)):
        if isinstance(case := entry.case, Case):
            print(json.dumps(case.document(), separators=(",", ":")))
        else:
            invalid.append(case)
    _complain(invalid)
    raise typer.Exit(EXIT_INVALID if invalid else 0)


@app.command("report")
def write_report(
    files: Files,
    output: Annotated[Path, typer.Option("--output", "-o", metavar="PAGE.html", help="The file to write.")],
) -> None:
    """Write one HTML file that works offline: a summary, then the diagrams of what needs attention."""
    from explorer.cli.summary import Run
    from explorer.documents.offline_page import rows_page

    check_page_path(output, files)
    opened = _open(files)
    _complain(opened.damaged)
    if opened.entries and opened.is_unreadable:
        typer.echo("No input could be read, so nothing was written.", err=True)
        raise typer.Exit(EXIT_INVALID)
    run = Run.of(opened)
    with shown_progress():
        page = rows_page(run.rows)
    write_page(output, page)
    raise typer.Exit(run.exit_status(Gate()))


@app.command()
def handout(
    lesson: Annotated[str, typer.Argument(help="A lesson's slug, such as strides, or its Markdown file.")],
    output: Annotated[Path, typer.Option("--output", "-o", metavar="PAGE.html", help="The file to write.")],
    language: Annotated[str, typer.Option(help="en, or zh-CN for Simplified Chinese.")] = "en",
) -> None:
    """Check a lesson, and write it as one HTML file that works offline."""
    from explorer.course.catalogue import lesson_named
    from explorer.course.handout import handout_page
    from explorer.course.translation import LANGUAGES, language_named

    if not (known := language_named(language)):
        raise typer.BadParameter(f"lessons are in {' and '.join(LANGUAGES)}", param_hint="--language")
    check_page_path(output, [Path(lesson)])
    try:
        write_page(output, handout_page(lesson_named(lesson), known))
    except CaseError as error:
        typer.echo(error, err=True)
        raise typer.Exit(EXIT_INVALID) from None


@app.command()
def schema() -> None:
    """Print the JSON Schema of a case file."""
    from explorer.core.schema import case_schema

    print(json.dumps(case_schema(), indent=1))


def _open(files: list[Path], *, lists_calls: bool = True) -> Opened:
    with shown_progress():
        opened = open_files(("standard input", sys.stdin.buffer) if file == STANDARD_INPUT else file for file in files)
    print_passed_over(each for each in opened.passed_over if lists_calls or not each.usage)
    return opened


def _complain(cases: Iterable[Case | InvalidCase]) -> None:
    for case in cases:
        if isinstance(case, InvalidCase):
            print_errors(case)
