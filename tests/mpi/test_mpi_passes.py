"""Models with passes, from the command line. tests/unit/test_slabs.c has every kind of pass.

The tests share one model and size, so that its slabs are built once."""

import json
import os
import signal
from pathlib import Path

import pytest
from helpers import BUILD, gridstep
from ranks import (
    ABSENT,
    PROGRAM,
    finish,
    mpirun,
    process_of,
    results,
    split,
    started,
    wait_until,
    whole,
    words_for,
)

pytestmark = pytest.mark.skipif(not PROGRAM.exists(), reason=ABSENT)

# The slabs are thinner than the radius.
MODEL = """
size: [5, 3]
boundary: {y: [antisymmetric, "fixed:1"]}
params: {tolerance: 1e-3, last: 12}
scalars: {change: 0}
points: {at: [[1.5, 0.25], [3, 2]]}
fields: {u: random()}
update:
  - {inject: 1 + i + t % 3, into: u, at: at}
  - repeat: u' = (u + u[1,-2] + u[0,4])/4; change' = grid_sum(abs(u' - u));
    until: change < tolerance
    limit: 50
probes: {p: {value: u, at: at}}
stop: t >= last
"""
TRACED = "m.yaml --trace p=split-p.npy"


@pytest.fixture(autouse=True)
def model():
    Path("m.yaml").write_text(MODEL)


def test_a_run_to_its_stop_and_from_its_snapshot():
    files = "--stats-every 5 --stats @.csv -o @.snap --trace p=@-p.npy"
    report = split(2, f"m.yaml {files.replace('@', 'split')}")
    assert results(report) == results(whole(f"m.yaml {files.replace('@', 'whole')}"))
    assert report["stopped"]
    for name in (".csv", ".snap", "-p.npy"):
        assert Path(f"split{name}").read_bytes() == Path(f"whole{name}").read_bytes(), name
    more = split(2, "split.snap --set last=20 --trace p=more.npy")
    assert more["hash"] == whole("m.yaml --set last=20")["hash"]


def test_a_recording_is_that_of_one_process_and_is_checked():
    mpirun(2, "m.yaml --steps 9 -o split.snap", verb="record")
    gridstep("record m.yaml --steps 9 -o whole.snap --device reference")
    assert Path("split.snap").read_bytes() == Path("whole.snap").read_bytes()
    assert mpirun(2, "whole.snap", verb="check")[0].startswith("ok")
    line = "whole.snap --set tolerance=0.1"
    expected = gridstep(f"check {line} --device reference", status=1).stdout
    assert mpirun(2, line, verb="check", status=1)[0] == expected


def test_a_loop_that_reaches_its_limit():
    line = f"{TRACED} --set tolerance=-1"
    expected = gridstep(f"run {line} --device reference", status=4).stderr
    assert "reached its limit" in expected
    assert mpirun(2, line, status=4)[1] == expected.splitlines()


def test_a_signal_stops_all_ranks_at_the_end_of_a_step():
    with started(words_for(2, f"{TRACED} --set last=1e9 --every 5 -o run.snap --json")) as job:
        wait_until(Path("run.snap").exists)
        os.kill(process_of(job, 1), signal.SIGINT)
        report = json.loads(finish(job, 130)[0])
    expected = whole(f"m.yaml --set last=1e9 --steps {report['step']} --trace p=whole-p.npy")
    assert results(report) == results(expected)
    assert Path("split-p.npy").read_bytes() == Path("whole-p.npy").read_bytes()


@pytest.mark.parametrize(("rank", "call"), [(1, 3001), (0, 3005)])
def test_one_device_fails(rank, call):
    ranks = [[], []]
    ranks[rank] = [f"LD_PRELOAD={BUILD}/tests/libfaulty.so", f"FAULTY_AT={call}"]
    (message,) = mpirun(ranks, f"{TRACED} --set last=1e9", status=3)[1]
    assert "failed to" in message
    assert ("rank 1" in message) == (rank == 1)
