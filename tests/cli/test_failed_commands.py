"""A command that fails while it runs says so only in its own event; faulty.c makes one do that."""

import csv
import itertools
import json
import os
import subprocess
from pathlib import Path

import pytest
from helpers import BUILD, GRIDSTEP

SOUP = "--soup 0.4 --size 40"
COMMANDS = {
    "plane": "run acorn --steps 40 -o out/a.snap",
    "soup": f"run {SOUP} --steps 3 --strategy queued -o out/a.png --stats out/s.csv",
    "model": "run heat --size 24x20 --steps 5 -o out/u.npy",
    "record": "record heat --size 24x20 --steps 2 -o out/gold.snap",
    "sweep": f"sweep {SOUP} --vary seed=1..2 --steps 9 --table out/t.csv",
}
OLD = b"from an earlier run"


def attempt(line, command, old_files=()):
    """Return the finished process, the name of the command that failed, and the files."""
    out = Path("out")
    out.mkdir(exist_ok=True)
    for name in old_files:
        (out / name).write_bytes(OLD)
    layer = {"LD_PRELOAD": str(BUILD / "tests" / "libfaulty.so"), "FAULTY_LOG": "log"}
    done = subprocess.run(
        [GRIDSTEP, *line.split(), "--json"],
        env={**os.environ, **layer, "FAULTY_COMMAND": str(command)},
        capture_output=True,
        text=True,
        timeout=600,
    )
    _, leaked, failed = Path("log").read_text().split()
    assert leaked == "0", failed
    return done, failed, {path.name: path.read_bytes() for path in out.iterdir()}


@pytest.mark.parametrize("name", COMMANDS)
def test_each_failed_command_is_status_3_with_no_report_and_no_wrong_file(name):
    done, _, right = attempt(COMMANDS[name], 0)
    assert (done.returncode, bool(right)) == (0, True), done.stderr
    steps = 0
    for command in itertools.count(1):
        done, failed, files = attempt(COMMANDS[name], command, right)
        if failed == "none":
            break
        assert done.returncode == 3, (command, failed, done.stderr)
        assert "OpenCL error -5" in done.stderr
        assert failed.startswith("clEnqueue") or f"the kernel {failed}," in done.stderr
        if name == "sweep" and done.stdout and not failed.startswith("advance"):
            # Members that took their steps, but cannot be measured, each get a row that says so.
            rows = [
                *json.loads(done.stdout)["members"],
                *csv.DictReader(files["t.csv"].decode().splitlines()),
            ]
            assert {(row["status"], row["hash"] or None) for row in rows} == {("failed", None)}
            continue
        assert done.stdout == "", (command, failed)
        # A file may have been finished before a command that only the report needed.
        assert files.keys() == right.keys()
        assert all(data in (OLD, right[file]) for file, data in files.items()), (command, failed)
        if failed.startswith("advance"):
            steps += 1
            assert set(files.values()) == {OLD}, command
    assert steps > 0


@pytest.mark.parametrize("more", ["", "--profile"])
@pytest.mark.parametrize("command", [100, 261, 517, 2995])
def test_a_launch_anywhere_in_a_long_queue(command, more):
    line = f"run {SOUP} --steps 3000 --strategy queued -o out/a.rle {more}"
    done, failed, files = attempt(line, command, ["a.rle"])
    assert (failed, done.returncode, done.stdout, files) == ("advance", 3, "", {"a.rle": OLD})


def test_the_last_checkpoint_is_from_before_the_failure():
    line = f"run {SOUP} --strategy queued -o out/a.rle"
    *_, expected = attempt(f"{line} --steps 200", 0)
    done, failed, files = attempt(f"{line} --steps 1e9 --every 100", 280)
    assert (failed, done.returncode, files) == ("advance", 3, expected)
