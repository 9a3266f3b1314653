"""Outputs in mid-run, and what is left of them when a run is stopped."""

import fcntl
import os
import random
import resource
import shlex
import signal
import subprocess
import time
from contextlib import contextmanager
from pathlib import Path

import numpy as np
import pytest
from helpers import GRIDSTEP, gridstep, run
from snapshots import checksum, manifest_of

SOUP = "--soup 0.4 --size 70x40"


@pytest.fixture(autouse=True)
def _on_the_reference(monkeypatch):
    monkeypatch.setenv("GRIDSTEP_DEVICE", "reference")


@contextmanager
def started(line, *more):
    words = [GRIDSTEP, "run", *line.split(), *more]
    with subprocess.Popen(
        words, stdout=subprocess.PIPE, stderr=subprocess.PIPE, text=True
    ) as process:
        try:
            yield process
        finally:
            process.kill()


def wait_until(condition):
    deadline = time.monotonic() + 120
    while not condition():
        assert time.monotonic() < deadline
        time.sleep(0.005)


def step_in(path):
    return manifest_of(path)["step"] if os.path.exists(path) else -1


@pytest.mark.parametrize(
    ("start", "endings"),
    [
        ("--soup 0.5 --rule 23/3/5 --size 131x20", "snap rle mc npy png"),
        ("--soup 0.5 --rule 23/3/5 --size 131x20 --region=-70,-3,100,30", "npy png"),
        ("--soup 0.5 --size 131x20 --region=500,0,3,3", "npy"),
        ("--soup 0.5 --soup-size 90x20", "snap rle mc cells npy png"),
        ("gray-scott --size 30x20 --field v", "snap vti npy png"),
        ("gray-scott --size 30x20 --region 3,2,9,7", "vti png"),
        ("heat-3d --size 9x8x7 --region 1,2,5,4 --slice x=7", "npy png"),
        ("heat-3d --size 9x8x7", "png"),
    ],
)
def test_an_output_in_mid_run_is_that_of_a_run_that_ends_there(start, endings):
    run(f"{start} --steps 5 --every 2", *(f"-o{{step}}.{end}" for end in endings.split()))
    run(f"{start} --steps 2", *(f"-olast.{end}" for end in endings.split()))
    for end in endings.split():
        assert Path(f"2.{end}").read_bytes() == Path(f"last.{end}").read_bytes()


def test_stepping_goes_on_while_one_output_waits_and_no_further():
    os.mkfifo("1000.rle")
    with started(
        f"{SOUP} --steps 9000 --every 1000 -o {{step}}.rle --stats /dev/stdout --stats-every 1"
    ) as process:
        # The rows of steps 1001 to 2000 are more than a buffer holds, so some of them must show.
        steps = (line.split(",")[0] for line in process.stdout)
        assert "1100" in steps
        assert not os.path.exists("2000.rle")
        assert "Gen=1000" in Path("1000.rle").read_text()
        assert "9000" in steps


def test_kill_9_at_any_moment_loses_nothing_but_the_last_steps():
    dice, start, step = random.Random(7), SOUP, 0
    outputs = "--every 7 -o run.snap --stats run.csv --stats-every 1"
    for _ in range(12):
        with started(f"{start} --until 1e9 {outputs}"):
            wait_until(lambda step=step: step_in("run.snap") > step)
            time.sleep(dice.random() / 100)
        start, step = "run.snap", step_in("run.snap")
        assert len(os.listdir()) <= 4
    end = step + 10
    run(f"run.snap --until {end} {outputs}")
    assert sorted(os.listdir()) == ["run.csv", "run.snap"]
    run(f"{SOUP} --until {end} -o whole.snap --stats whole.csv")
    assert Path("run.snap").read_bytes() == Path("whole.snap").read_bytes()
    assert Path("run.csv").read_text() == Path("whole.csv").read_text()


@pytest.mark.parametrize("cut", [0, 1, 2, 4, 5])
def test_rows_past_the_checkpoint_are_taken_again(cut):
    run(f"{SOUP} --steps 12 --every 5 -o {{step}}.snap --stats s.csv --stats-every 1")
    rows = Path("s.csv").read_text()
    Path("s.csv").write_text(rows[: len(rows) - cut])
    run("5.snap --until 9 --rule B36/S23 --stats s.csv")
    later = gridstep("run 5.snap --until 9 --rule B36/S23 --stats -").stdout
    assert Path("s.csv").read_text().split() == rows.split()[:7] + later.split()[2:]


def test_a_draft_that_was_left_behind_goes_and_one_in_use_stays():
    stale, busy = (Path(f".gridstep-{checksum(b'a.snap')}-{n}") for n in (1, 0))
    stale.write_text("half")
    with busy.open("w") as file:
        fcntl.flock(file, fcntl.LOCK_EX)
        run("glider --steps 1 -o a.snap")
    assert sorted(os.listdir()) == [busy.name, "a.snap"]


def test_a_full_disk_stops_the_run_and_leaves_the_last_good_checkpoint():
    def limit_files():
        resource.setrlimit(resource.RLIMIT_FSIZE, (4000, 4000))

    line = "run gosper-gun --steps 1e15 --every 50 -o a.snap"
    done = gridstep(line, preexec_fn=limit_files, status=3)
    assert done.stderr == "gridstep: cannot write a.snap: File too large\n"
    assert os.listdir() == ["a.snap"]
    step = step_in("a.snap")
    assert step > 0
    assert run("a.snap --steps 0")["hash"] == run(f"gosper-gun --steps {step}")["hash"]


def test_a_failed_write_does_not_wait_for_the_next_to_be_noticed():
    Path("a.rle").symlink_to("/dev/full")
    done = gridstep(f"run {SOUP} --steps 1e15 --every 1e14 -o a.rle -o a.snap", status=3)
    assert "cannot write a.rle: No space left on device" in done.stderr
    assert step_in("a.snap") == 0


@pytest.mark.parametrize("number", [signal.SIGINT, signal.SIGTERM])
def test_a_signal_writes_the_outputs_and_says_how_to_go_on(number):
    name = "it's {step}.snap"
    line = "gray-scott --size 20 --set F=0.04 --seed 3 --steps 1e12 --every 1e9 --range=-1:0.5"
    with started(f"{line} -o {{field}}.npy --stats s.csv", "-o", name) as process:
        wait_until(lambda: os.path.exists("it's 0.snap"))
        process.send_signal(number)
        said = process.communicate()[1]
    assert process.returncode == 128 + number
    step = int(said.split("at step ")[1].split(",")[0])
    saved = name.format(step=step)
    assert np.array_equal(np.load(saved)["v"], np.load("v.npy"))
    words = shlex.split(said.split("to go on: ")[1])
    assert words == [
        *[str(GRIDSTEP), "run", saved, "--until", "1000000000000", "--every", "1000000000"],
        *["-o", "{field}.npy", "-o", name, "--range", "-1:0.5", "--stats", "s.csv"],
    ]
    rest = run("", *words[2:], "--until", step + 3)
    assert (
        rest["hash"]
        == run(f"gray-scott --size 20 --set F=0.04 --seed 3 --steps {step + 3}")["hash"]
    )
