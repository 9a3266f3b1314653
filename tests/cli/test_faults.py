"""Each call that the program makes to OpenCL fails in turn; faulty.c is the layer that does it."""

import os
import subprocess
from pathlib import Path

import pytest
from helpers import BUILD, GRIDSTEP

COMMANDS = {
    "plane": "run acorn --steps 40 -o out/a.rle -o out/a.snap",
    "every": "run --soup 0.4 --size 40 --steps 6 --every 3 -o out/{step}.npy",
    "model": "run heat --size 24x20 --steps 5 -o out/u.npy --stats out/s.csv --stats-every 5",
    "sweep": "sweep --soup 0.4 --size 40 --vary seed=1..2 --steps 9 -o out/{index}.rle",
}
OLD = b"from an earlier run"


def attempt(line, call, old_files):
    """Returns the finished process, what the layer logged, and the files that are left."""
    out = Path("out")
    out.mkdir(exist_ok=True)
    for path in out.iterdir():
        path.unlink()
    for name in old_files:
        (out / name).write_bytes(OLD)
    layer = {"LD_PRELOAD": str(BUILD / "tests" / "libfaulty.so"), "FAULTY_LOG": "log"}
    done = subprocess.run(
        [GRIDSTEP, *line.split()],
        env={**os.environ, **layer, "FAULTY_AT": str(call)},
        capture_output=True,
        text=True,
        timeout=600,
    )
    calls, leaked, failed = Path("log").read_text().split()
    assert leaked == "0", failed
    return done, int(calls), failed, {path.name: path.read_bytes() for path in out.iterdir()}


@pytest.mark.parametrize("name", COMMANDS)
def test_a_failed_call_is_a_message_and_status_3_and_never_a_wrong_file(name):
    line = COMMANDS[name]
    attempt(line, 0, [])  # fills the cache, so that the calls are the same from now on
    done, calls, _, right = attempt(line, 0, [])
    assert (done.returncode, bool(right)) == (0, True), done.stderr
    told = set()
    for call in range(1, calls + 1):
        done, _, failed, files = attempt(line, call, right)
        assert files.keys() == right.keys(), (call, failed)
        if done.returncode == 0:  # a cached program that will not load is built again
            assert failed in ("clCreateProgramWithBinary", "clBuildProgram", "clFinish"), call
            assert files == right, (call, failed)
            continue
        assert done.returncode == 3, (call, failed, done.stderr)
        assert "OpenCL error -5" in done.stderr, (call, failed)
        assert all(data in (OLD, right[file]) for file, data in files.items()), (call, failed)
        told.add(failed)
    assert told >= {"clCreateBuffer", "clEnqueueNDRangeKernel", "clEnqueueReadBuffer", "clFinish"}


def test_a_build_that_fails_is_reported():
    """With an empty cache, the first build is call 4, after the context, queue and program."""
    layer = {"LD_PRELOAD": str(BUILD / "tests" / "libfaulty.so"), "FAULTY_AT": "4"}
    done = subprocess.run(
        [GRIDSTEP, "run", "acorn", "--steps", "1", "-o", "a.rle"],
        env={**os.environ, **layer, "GRIDSTEP_CACHE_DIR": "empty"},
        capture_output=True,
        text=True,
        timeout=600,
    )
    assert done.returncode == 3
    assert "failed to build the kernels" in done.stderr
    assert not Path("a.rle").exists()
