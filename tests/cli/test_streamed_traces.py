"""--trace writes as the run goes."""

import os
import subprocess
import threading
from pathlib import Path

import numpy as np
import pytest
from helpers import GRIDSTEP, run

POINTS = 4096
MODEL = f"""
size: [2]
type: float64
points: {{at: {{from: [0], to: [0], count: {POINTS}}}}}
fields: {{u: }}
update: u' = u + 1
probes: {{p: {{value: u + i, at: at}}}}
"""


@pytest.fixture(autouse=True)
def _model(_own_folder):
    Path("m.yaml").write_text(MODEL)


def expected(steps):
    return np.add.outer(np.arange(1, steps + 1), np.arange(POINTS))


def peak_bytes(steps):
    words = f"run m.yaml --device reference --steps {steps} --trace p=p.npy".split()
    env = {
        **os.environ,
        "ASAN_OPTIONS": os.environ.get("ASAN_OPTIONS", "") + ":quarantine_size_mb=0",
    }
    with subprocess.Popen([GRIDSTEP, *words], stdout=subprocess.DEVNULL, env=env) as process:
        _, status, usage = os.wait4(process.pid, 0)
    assert status == 0
    return usage.ru_maxrss * 1024


def test_memory_stays_flat():
    short, long = peak_bytes(520), peak_bytes(1300)
    assert long - short < (1300 - 520) * POINTS * 8 / 3
    assert np.array_equal(np.load("p.npy"), expected(1300))


def test_a_pipe_gets_a_whole_array():
    os.mkfifo("pipe.npy")
    copy = lambda: Path("p.npy").write_bytes(Path("pipe.npy").read_bytes())  # noqa: E731
    reader = threading.Thread(target=copy, daemon=True)
    reader.start()
    run("m.yaml --device reference --steps 7 --every 2 --trace p=pipe.npy")
    reader.join()
    assert np.array_equal(np.load("p.npy"), expected(7))


def test_a_killed_run_leaves_the_old_file():
    Path("p.csv").write_text("old")
    line = "run m.yaml --device reference --steps 1e9 --trace p=p.csv --every 3 --stats-every 1"
    words = [*line.split(), "--stats", "-"]
    with subprocess.Popen([GRIDSTEP, *words], stdout=subprocess.PIPE) as process:
        assert process.stdout.readline().startswith(b"step")  # a buffer of rows has been made
        process.kill()
    assert Path("p.csv").read_text() == "old"
