import os
import subprocess
import sys
from contextlib import suppress

import pytest

from tests.overviews import FINE, ROLL, json_lines
from tests.stages import model_stages, stage_name, written

# Every read counts as a long one.
IMPATIENT = "from explorer.formats import progress as p; p.QUIET_SECONDS = p.REFRESH_SECONDS = 0"
COMMAND = [sys.executable, "-c", f"{IMPATIENT}; from explorer.cli import app; app()"]


def shown_on_a_terminal(*arguments):
    """Return what stderr shows there. A pipe gets the same output, and no progress."""
    command = [*COMMAND, *arguments]
    environment = os.environ | {"TERM": "xterm", "COLUMNS": "120"}
    piped = subprocess.run(command, capture_output=True, check=True, env=environment)
    screen, terminal = pytest.importorskip("pty").openpty()
    with subprocess.Popen(command, stdout=subprocess.PIPE, stderr=terminal, env=environment) as process:
        os.close(terminal)
        shown = b""
        with os.fdopen(screen, "rb", buffering=0) as stream, suppress(OSError):
            while piece := stream.read(4096):
                shown += piece
        assert (process.stdout.read(), piped.stderr) == (piped.stdout, b"")
    return shown


def test_a_terminal_sees_each_stage_being_read_and_a_pipe_sees_nothing(tmp_path):
    shown = shown_on_a_terminal("convert", written(tmp_path, model_stages(3)))
    assert all(text in shown.decode() for text in (stage_name(2, "Build"), stage_name(1), " 33%"))
    assert shown.endswith(b"\x1b[2K")  # The line is erased.


@pytest.mark.parametrize("option", ["--summary", "--json"])
def test_a_terminal_sees_many_cases_being_analysed(tmp_path, option):
    (path := tmp_path / "cases.jsonl").write_text(json_lines([ROLL, FINE]))
    assert b"case 2 of 2" in shown_on_a_terminal("analyze", path, option)
