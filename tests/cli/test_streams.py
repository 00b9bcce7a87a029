import os
import subprocess
import sys
from pathlib import Path

import pytest
from typer.testing import CliRunner

from explorer import __version__
from explorer.cli import app
from explorer.formats.samples import sample_paths
from tests.overviews import ROLL, TRANSPOSED, json_lines, used

COMMAND = [sys.executable, "-m", "explorer"]
SOFTMAX = str(sample_paths("reduce")["softmax_row_max"])


def test_version():
    assert CliRunner().invoke(app, ["--version"]).stdout == f"cann-explorer {__version__}\n"


def test_a_gbk_terminal_gets_chinese_as_it_is_and_our_signs_in_ascii():
    case = json_lines([used(ROLL | {"name": "移位 −1 😀"}, time_us=2)]).encode()
    environment = os.environ | {"PYTHONIOENCODING": "gbk"}
    run = subprocess.run([*COMMAND, "analyze", SOFTMAX, "-", "--why"], input=case, capture_output=True, env=environment)
    assert (run.returncode, run.stderr) == (0, b"")
    assert all(text in run.stdout.decode("gbk") for text in ("移位 -1 \\U0001f600", "2.0 us"))


@pytest.mark.skipif(not Path("/dev/full").exists(), reason="needs a device that is always full")
@pytest.mark.parametrize("arguments", [["analyze", SOFTMAX], ["convert", SOFTMAX], ["--version"]])
def test_a_full_disk_is_one_sentence_and_no_success(arguments):
    with Path("/dev/full").open("w") as full:
        run = subprocess.run([*COMMAND, *arguments], stdout=full, stderr=subprocess.PIPE, text=True)
    assert (run.returncode, run.stderr) == (2, "The output could not be written: No space left on device\n")


def test_a_closed_pipe_ends_the_run_quietly():
    reader, writer = os.pipe()
    os.close(reader)
    run = subprocess.run([*COMMAND, "analyze", SOFTMAX, "--json"], stdout=writer, stderr=subprocess.PIPE)
    os.close(writer)
    assert (run.returncode, run.stderr) == (141, b"")


def test_a_refusal_gives_its_reason_once():
    printed = " ".join(CliRunner().invoke(app, ["analyze", "-"], input=json_lines([TRANSPOSED])).stdout.split())
    assert printed.count("is unsupported") == 1
    assert printed.count("is refused (see above)") == 4
