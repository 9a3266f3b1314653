"""A job that cannot go on says so once, ends, and leaves its files whole."""

import json
import os
import resource
import signal
import subprocess
from pathlib import Path

import numpy as np
import pytest
from helpers import BUILD, gridstep
from ranks import ABSENT, PROGRAM, finish, mpirun, process_of, started, wait_until, whole, words_for
from snapshots import manifest_of

pytestmark = pytest.mark.skipif(not PROGRAM.exists(), reason=ABSENT)

SOUP = "--soup 0.4 --size 70x40"


def only_message(ranks, line, status, **options):
    out, messages = mpirun(ranks, line, status=status, **options)
    assert not out
    assert len(messages) == 1, messages
    return messages[0]


@pytest.mark.parametrize(
    ("line", "reason"),
    [
        ("acorn", "cannot split an unbounded grid"),
        ("acorn --rule B3/S23:T0,50", "cannot split an unbounded grid"),
        ("acorn --rule B3/S23:K50*,50", "joined with a twist"),
        ("--soup 0.5 --size 50x2", "cannot split 2 rows between 3 ranks"),
        ("heat-3d --size 9x9x1", "cannot split 1 plane between 3 ranks"),
        (f"{SOUP} --verify", "cannot split --verify"),
        (f"{SOUP} --device reference", "cannot split a grid on the reference"),
        ("line.yaml", "the constant 'b', but its init reads 'a'"),
    ],
)
def test_what_cannot_be_split_is_refused(line, reason):
    Path("line.yaml").write_text(
        "size: [5, 5]\nconstants: {a: y, b: {axis: x, init: a}}\nfields: {u: b}\nupdate: u' = u"
    )
    assert reason in only_message(3, f"{line} --steps 1", 2)


def test_a_bad_depth_is_refused():
    message = only_message(2, f"{SOUP} --steps 1", 2, env={"GRIDSTEP_HALO_STEPS": "0"})
    assert "GRIDSTEP_HALO_STEPS is '0'" in message


def damaged_inputs():
    cells = np.zeros((40, 70))
    for name, value in (("high", 2), ("broken", 0.5)):
        cells[38, 5] = value
        np.save(f"{name}.npy", cells)
    np.save("short.npy", np.zeros((40, 70)))
    os.truncate("short.npy", 20000)
    whole(f"{SOUP} --steps 0 -o flipped.snap")
    data = bytearray(Path("flipped.snap").read_bytes())
    data[500] ^= 1
    Path("flipped.snap").write_bytes(data)


@pytest.mark.parametrize(
    "line",
    ["--frob", "missing.rle", "high.npy", "broken.npy", "short.npy", "flipped.snap"],
)
def test_bad_input_gets_the_message_of_one_process(line):
    damaged_inputs()
    expected = gridstep(f"run {line} --steps 1 --device reference", status=2).stderr
    assert only_message(3, f"{line} --steps 1", 2) == expected.splitlines()[0]


def test_the_first_nan_is_that_of_one_process():
    """Rank 0 meets one a step later than rank 1 does, in the same round."""
    Path("bad.yaml").write_text(
        "size: [4, 32]\nfields: {u: 1}\nupdate: |\n"
        "  u' = u[0,1] + 1/((y == 25 && x > 1 && t == 8) || (y == 3 && t == 9) ? 0 : 9)"
    )
    line = "bad.yaml --steps 1e9 --strategy queued -o never.npy"
    expected = gridstep(f"run {line} --device reference", status=4).stderr
    assert "step 9: field 'u' is inf at cell (2, 25)" in expected
    assert only_message(2, line, 4, env={"GRIDSTEP_HALO_STEPS": "4"}) == expected.strip()
    assert not Path("never.npy").exists()


def test_a_failed_write():
    os.symlink("/dev/full", "full.npy")
    assert "cannot write full.npy" in only_message(3, f"{SOUP} --steps 1 -o full.npy", 3)


@pytest.mark.parametrize("start", ["--soup 0.5", "heat"])
def test_the_slabs_of_one_machine_must_fit_it_together(start):
    message = only_message(3, f"{start} --size 4000000 --steps 1 --device cpu", 3)
    assert "the slabs of this machine's 3 ranks need" in message


def test_one_rank_has_no_device():
    message = only_message([[], [], ["OCL_ICD_VENDORS=missing/"]], f"{SOUP} --steps 1", 3)
    assert message.startswith("gridstep: rank 2: no OpenCL platform")


@pytest.mark.parametrize(("rank", "call"), [(1, 6), (1, 3001), (1, 3011), (0, 3005)])
def test_one_device_fails(rank, call):
    """No call is one that loads a cached kernel, since a failure there is survived."""
    ranks = [[], [], []]
    ranks[rank] = [f"LD_PRELOAD={BUILD}/tests/libfaulty.so", f"FAULTY_AT={call}"]
    message = only_message(ranks, f"{SOUP} --steps 1e9", 3)
    assert "failed to" in message
    assert ("rank 1" in message) == (rank == 1)


# ---- Signals ----


def checkpoint_step():
    return manifest_of("run.snap")["step"] if Path("run.snap").exists() else -1


def check_checkpoint():
    step = checkpoint_step()
    assert whole("run.snap --steps 0")["hash"] == whole(f"{SOUP} --steps {step}")["hash"]


ENDLESS = f"{SOUP} --steps 1e12 --every 50 -o run.snap --json"


@pytest.mark.parametrize(("rank", "number"), [(0, signal.SIGINT), (2, signal.SIGTERM)])
def test_a_signal_to_any_rank_stops_them_all_at_one_step(rank, number):
    with started(words_for(3, ENDLESS)) as job:
        wait_until(lambda: checkpoint_step() > 0)
        os.kill(process_of(job, rank), number)
        out, messages = finish(job, 128 + number)
    step = json.loads(out)["step"]
    assert step == checkpoint_step()
    check_checkpoint()
    assert messages[0] == f"gridstep: interrupted at step {step}, which the outputs hold"
    assert messages[1].startswith(f"gridstep: to go on: mpirun -n 3 {PROGRAM} run run.snap")
    assert len(messages) == 2


@pytest.mark.parametrize("rank", [0, 1])
def test_a_killed_rank_ends_the_job_and_the_checkpoint_is_whole(rank):
    with started(words_for(3, ENDLESS)) as job:
        wait_until(lambda: checkpoint_step() > 0)
        others = [process_of(job, other) for other in range(3)]
        os.kill(others[rank], signal.SIGKILL)
        finish(job, 128 + signal.SIGKILL)
    wait_until(lambda: not any(is_running(other) for other in others))
    check_checkpoint()


def test_a_disk_that_fills_in_mid_checkpoint_ends_the_job_and_leaves_the_last():
    with started(words_for(3, ENDLESS)) as job:
        wait_until(lambda: checkpoint_step() > 0)
        resource.prlimit(process_of(job, 0), resource.RLIMIT_FSIZE, (400, 400))
        _, messages = finish(job, 3)
    assert messages == ["gridstep: cannot write run.snap: File too large"]
    check_checkpoint()


def is_running(process):
    try:
        return bool(Path(f"/proc/{process}/cmdline").read_bytes())
    except OSError:
        return False


def test_help_is_printed_once_and_needs_no_launcher():
    alone = subprocess.run([PROGRAM, "--help"], capture_output=True, text=True, check=True).stdout
    assert alone.startswith("Usage: mpirun")
    assert mpirun(3, "--help")[0] == alone


def test_a_sum_is_limited_by_the_whole_grid():
    assert "at most 2^31 cells" in only_message(3, "poisson --size 50000", 2)
