"""A job loses no file: to a clash, to closed streams, or to Ctrl-C."""

import json
import os
import re
import signal
from pathlib import Path

import pytest
from helpers import ROOT
from ranks import ABSENT, PROGRAM, finish, mpirun, started, wait_until, whole, words_for
from snapshots import manifest_of

pytestmark = pytest.mark.skipif(not PROGRAM.exists(), reason=ABSENT)

SOUP = "--soup 0.4 --size 70x40"


def test_a_clash_is_refused():
    whole(f"{SOUP} --steps 0 -o a.rle")
    pattern = Path("a.rle").read_text()
    _, messages = mpirun(2, "a.rle --steps 1e15 --stats a.rle", status=2)
    assert messages == [
        "gridstep: --stats a.rle would replace the input a.rle; choose another name"
    ]
    assert Path("a.rle").read_text() == pattern


def test_no_text_lands_in_an_output_with_the_standard_streams_closed():
    line = f"{SOUP} --steps 3 -o @.cells --stats @.csv"
    whole(line.replace("@", "whole"))
    script = f'exec "$0" run {line.replace("@", "split")} <&- >&- 2>&-'
    with started(["mpirun", "-n", "2", "sh", "-c", script, PROGRAM]) as job:
        finish(job, 3)
    for ending in ("cells", "csv"):
        assert Path(f"split.{ending}").read_bytes() == Path(f"whole.{ending}").read_bytes()


def test_the_manual_s_function_makes_ctrl_c_end_with_130():
    manual = (ROOT / "docs/how-to/cluster.md").read_text()
    function = re.search(r"^stoppable\(\).*?^}$", manual, re.DOTALL | re.MULTILINE)[0]
    command = words_for(2, f"{SOUP} --steps 1e12 --every 1e9 -o run.snap --json")
    with started(["setsid", "bash", "-c", f'{function}\nstoppable "$@"', "bash", *command]) as job:
        wait_until(Path("run.snap").exists)
        os.killpg(job.pid, signal.SIGINT)  # as a terminal does
        out, messages = finish(job, 130)
    step = json.loads(out)["step"]
    assert messages[0] == f"gridstep: interrupted at step {step}, which the outputs hold"
    assert manifest_of("run.snap")["step"] == step
