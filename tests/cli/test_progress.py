import os
import subprocess
import sys
from contextlib import suppress

import pytest

from tests.stages import model_stages, stage_name, written

# Every read counts as a long one.
IMPATIENT = "from explorer.formats import progress as p; p.QUIET_SECONDS = p.REFRESH_SECONDS = 0"
COMMAND = [sys.executable, "-c", f"{IMPATIENT}; from explorer.cli import app; app()", "convert"]


def test_a_terminal_sees_each_stage_being_read_and_a_pipe_sees_nothing(tmp_path):
    command = [*COMMAND, written(tmp_path, model_stages(3))]
    piped = subprocess.run(command, capture_output=True, check=True)
    screen, terminal = pytest.importorskip("pty").openpty()
    environment = os.environ | {"TERM": "xterm", "COLUMNS": "120"}
    with subprocess.Popen(command, stdout=subprocess.PIPE, stderr=terminal, env=environment) as process:
        os.close(terminal)
        shown = b""
        with os.fdopen(screen, "rb", buffering=0) as stream, suppress(OSError):
            while piece := stream.read(4096):
                shown += piece
        assert (process.stdout.read(), piped.stderr) == (piped.stdout, b"")
    assert all(text in shown.decode() for text in (stage_name(2, "Build"), stage_name(1), " 33%"))
    assert shown.endswith(b"\x1b[2K")  # The line is erased.
