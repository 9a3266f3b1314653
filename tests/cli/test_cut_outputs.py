"""Each kind of output meets a full disk and `kill -9`; faulty_host.c is the layer that does it."""

import itertools
import os
import resource
import shutil
import signal
import subprocess
from pathlib import Path

import pytest
from helpers import BUILD, ROOT, gridstep
from series_files import frames_of, listed

RUN = "run --device reference"
SHOT = f"{RUN} shot --size 40x30 --steps 20"
TREE = "run gosper-gun --strategy hashlife --steps 1e4"
VOLUME = f"{RUN} heat-3d --size 8 --steps 1 --view volume --pixels 32x24"
CENSUS = "census --soups 1000 --checkpoint census.txt"
WRITERS = {
    "fields.npz": f"{SHOT} -o {{}}",
    "series.pvd": f"{RUN} heat --size 2 --steps 1 -o {{}}",
    "model.snap": f"{SHOT} -o {{}}",
    "trace.npy": f"{SHOT} --trace record={{}}",
    "trace.csv": f"{SHOT} --trace record={{}}",
    "cubes.rle3": f"{RUN} life-3d --size 8 --steps 0 -o {{}}",
    "volume.png": f"{VOLUME} -o {{}}",
    "volume.gif": f"{VOLUME} -o {{}}",
    "tree.mc": f"{TREE} -o {{}}",
    "tree.snap": f"{TREE} -o {{}}",
    "recording.snap": "record gosper-gun --strategy hashlife --steps 2^30 -o {}",
    "census.txt": CENSUS,
    "objects.csv": f"{CENSUS} --table {{}}",
    "objects.png": f"{CENSUS} --sheet {{}}",
}


def write(line, limit=None, **variables):
    def limit_files():
        resource.setrlimit(resource.RLIMIT_FSIZE, (limit, limit))

    return subprocess.run(
        [BUILD / "tests" / "gridstep_faulty", *line.split()],
        env={**os.environ, **variables},
        preexec_fn=None if limit is None else limit_files,
        capture_output=True,
        text=True,
        timeout=600,
    )


def files():
    return {path.name: path.read_bytes() for path in Path().iterdir()}


def cuts(line, may_recover=False):
    """Runs it with a full disk, and then killed, at each call that syncs or names a file."""
    for call in itertools.count(1):
        full = write(line, FAULTY_DISK=str(call))
        if "faulty: now" not in full.stderr:
            assert (full.returncode, call > 3) == (0, True)
            return
        is_told = full.returncode == 3 and "No space left" in full.stderr
        assert is_told or (may_recover and full.returncode == 0), full.stderr
        yield
        assert write(line, FAULTY_DISK=str(call), FAULTY_KILLS="1").returncode == -signal.SIGKILL
        yield


def written(name):
    line = WRITERS[name].format(name)
    shutil.copy(ROOT / "tests" / "samples" / "census-v1.txt", "census.txt")
    assert write(line).returncode == 0
    return line, files()


@pytest.mark.parametrize("name", WRITERS)
def test_a_file_that_does_not_fit_leaves_the_older_one(name):
    line, whole = written(name)
    for limit in (len(whole[name]) // 2, len(whole[name]) - 1):
        done = write(line, limit)
        assert (done.returncode, "File too large" in done.stderr) == (3, True), done.stderr
        assert files() == whole


@pytest.mark.parametrize("name", ["fields.npz", "trace.npy", "tree.snap", "census.txt"])
def test_a_file_is_whole_at_every_moment_and_the_next_run_tidies_up(name):
    line, whole = written(name)
    for _ in cuts(line):
        assert whole.items() <= files().items()
    assert files() == whole


@pytest.mark.parametrize("name", ["a.pvd", "a.nc"])
def test_a_resumed_series_loses_no_frame(name):
    Path("m.yaml").write_text("size: [2]\nfields: {u: 0}\nupdate: u' = u + 1")
    gridstep(f"{RUN} m.yaml --steps 1 --every 1 -o {name} -o 1.snap")
    for _ in cuts(f"{RUN} 1.snap --steps 2 --every 1 -o {name}"):
        frames = frames_of(name)
        assert len(frames) >= 2
        assert frames == {step: [step, step] for step in range(len(frames))}
    assert len(frames_of(name)) == 4


def test_a_long_collection_is_added_to_and_stays_whole():
    Path("m.yaml").write_text("size: [2]\nfields: {u: 0}\nupdate: u' = u + 1")
    name = "a" * 200 + ".pvd"  # so that few frames make a long list
    gridstep(f"{RUN} m.yaml --steps 150 --every 1 -o {name} -o 150.snap")
    line = f"{RUN} 150.snap --steps 1 --every 1 -o {name}"
    for _ in cuts(line, may_recover=True):  # by replacing the list
        assert [time for time, _ in listed(name)] in (list(range(151)), list(range(152)))
    assert frames_of(name) == {step: [step, step] for step in range(152)}
