"""For each kind of job, OpenCL's calls, its commands and the host's allocations fail in turn.

Each failure is a process of its own, so only a few are drawn, by $GRIDSTEP_TEST_SEED, and only
some jobs run on the device. GRIDSTEP_TEST_ALL=1 tries every one.
"""

import os
import random
import re
import shutil
import subprocess
import zipfile
from pathlib import Path

import pytest
from helpers import BUILD, gridstep

MODEL = """
size: [12, 10]
params: {k: 0.25}
tables: {gain: {file: gain.csv}}
points: {line: {from: [0, 1], to: [nx - 1, 5], count: 3}}
weights: {ring: {radius: 1, init: r, normalize: true}}
constants: {c: "gain[x % 3]"}
fields: {u: {init: x + y, boundary: "fixed:x"}, h: {init: x, type: float16}}
scalars: {total: 0}
probes: {p: {value: u, at: line}}
update:
  - u' = k*convolve(u, ring) + c; h' = h + 1
  - total' = grid_sum(u)
"""
RULE = "@RULE Own\n@TABLE\nn_states:2\nneighborhood:vonNeumann\nsymmetries:rotate4\n0,1,0,0,0,1\n"
VOLUME = "--pixels 16x12 --steps 1"

JOBS = {
    "run": "run acorn --steps 40 -o out/a.rle -o out/a.snap",
    "passes": "run m.yaml --steps 3 --trace p=out/p.npy --stats out/s.csv -o out/a.npz",
    "resume": "run m.snap --steps 1 --set k=0.25 -o out/a.snap",
    "repeat": "run poisson --size 12 --steps 1 -o out/a.npy",
    "series": "run heat --size 24x20 --steps 2 --every 2 -o out/a.pvd -o out/a.nc",
    "stop": "run diehard --size 40 --stop population>8 --steps 6 --stats out/s.csv",
    "stable": "run xq4_153 --until-stable -o out/a.rle",
    "waves": "sweep --soup 0.1 --size 8 --vary seed=1..3 --until-stable -o out/{index}.rle",
    "identify": "identify xp2_7",
    "census": "census --soups 3 --checkpoint out/c.txt --table out/t.csv --sheet out/s.png",
    "hashlife": "run gosper-gun --strategy hashlife --steps 1e4 -o out/a.mc -o out/a.snap "
    "-o out/a.png",
    "tree": "check tree.snap --json",
    "bundle": "run b.zip --steps 2 -o out/a.rle",
    "states": "run glider --rule LifeSuper --size 40 --steps 2 -o out/a.rle",
    "life-3d": f"run life-3d --size 8 -o out/a.rle3 --view surface -o out/a.png {VOLUME}",
    "volume": f"run heat-3d --size 8 --view volume -o out/a.gif {VOLUME}",
}
TRIES_ALL = bool(os.environ.get("GRIDSTEP_TEST_ALL"))
ON_DEVICE = list(JOBS) if TRIES_ALL else ["passes", "stable", "census"]
tried = set()  # with TRIES_ALL, the allocations that an earlier job has had fail


@pytest.fixture(autouse=True)
def _inputs(_own_folder):
    Path("m.yaml").write_text(MODEL)
    Path("gain.csv").write_text("1,2,3\n")
    with zipfile.ZipFile("b.zip", "w") as bundle:
        bundle.writestr("p.rle", "x = 3, y = 1, rule = Own:T9,9\n3o!\n")
        bundle.writestr("Own.rule", RULE)
    gridstep("run m.yaml --steps 1 --device reference -o m.snap")
    shutil.copy(Path(__file__).parents[1] / "samples" / "recording-tree-v2.snap", "tree.snap")


def attempt(line, **variables):
    """Returns the finished process, and its files and what it printed of the result."""
    shutil.rmtree("out", ignore_errors=True)
    Path("out").mkdir()
    done = subprocess.run(
        [BUILD / "tests" / "gridstep_faulty", *line.split()],
        env={**os.environ, **variables},
        capture_output=True,
        text=True,
        timeout=120,
    )
    results = {path.name: path.read_bytes() for path in Path("out").iterdir()}
    results["printed"] = re.sub(r"(?m)^(device|time|soups|members) .*\n", "", done.stdout)
    return done, results


def chosen(numbers, name, count):
    assert numbers
    draw = random.Random(name + os.environ.get("GRIDSTEP_TEST_SEED", "1"))
    return numbers if TRIES_ALL else draw.sample(numbers, count)


def fault_in(done, results, right, words):
    """A failure is either told, with status 3, or has changed nothing."""
    if done.returncode == 0:
        wrong = [name for name in {*results, *right} if results.get(name) != right.get(name)]
        return f"status 0, but {wrong} differ: {done.stderr}" if wrong else None
    if done.returncode != 3 or not re.search(words, done.stdout + done.stderr):
        return f"status {done.returncode}: {done.stdout}{done.stderr}"
    stray = results.keys() - right.keys()
    return f"it left {stray}" if stray else None


def right_results(line, **variables):
    attempt(line)  # fills the cache, so that the calls are the same from now on
    done, right = attempt(line, **variables)
    assert done.returncode == 0, done.stderr
    return right


@pytest.mark.parametrize(
    ("name", "device"),
    [(name, "reference") for name in JOBS if name not in ("census", "hashlife", "tree")]
    + [(name, "auto") for name in dict.fromkeys([*ON_DEVICE, "hashlife", "tree"])],
)
def test_a_failed_allocation(name, device):
    line = f"{JOBS[name]} --device {device}"
    right = right_results(line, FAULTY_ALLOCATION_LOG="log")
    places = Path("log").read_text().split()
    numbers = [at for at, place in enumerate(places, 1) if place not in tried]
    tried.update(places if TRIES_ALL else ())
    faults = {
        at: fault_in(*attempt(line, FAULTY_ALLOCATION=str(at)), right, "memory|thread")
        for at in chosen(numbers, name, 8 if device == "reference" else 2)
    }
    assert not any(faults.values()), "\n".join(f"{at}: {f}" for at, f in faults.items() if f)


FILE_JOBS = {"resume": JOBS["resume"], "picture": "info p.png --json"}
if TRIES_ALL:
    FILE_JOBS |= {name: JOBS[name] for name in JOBS if name not in ("census", "hashlife", "tree")}


@pytest.mark.skipif("ASAN_OPTIONS" in os.environ, reason="the sanitizer has its own malloc")
@pytest.mark.parametrize("name", FILE_JOBS)
def test_a_failed_allocation_in_a_library(name):
    """Above all, a sound file is not called damaged, and none is written with a part missing."""
    gridstep("run glider --size 9 --steps 0 --device reference -o p.png")
    line = FILE_JOBS[name] + " --device reference" * (name != "picture")
    right = right_results(line, FAULTY_LIBRARIES="1", FAULTY_ALLOCATION_LOG="log")
    count = len(Path("log").read_text().split())
    assert count > 20
    faults = {
        at: fault_in(
            *attempt(line, FAULTY_LIBRARIES="1", FAULTY_ALLOCATION=str(at)), right, "memory"
        )
        for at in range(1, count + 1)
    }
    assert not any(faults.values()), "\n".join(f"{at}: {f}" for at, f in faults.items() if f)


@pytest.mark.parametrize("name", [name for name in ON_DEVICE if name not in ("hashlife", "tree")])
def test_a_failed_call_or_command(name):
    layer = {"LD_PRELOAD": str(BUILD / "tests" / "libfaulty.so"), "FAULTY_LOG": "log"}
    right = right_results(JOBS[name], **layer)
    calls = int(Path("log").read_text().split()[0])
    faults = []
    for variable in ("FAULTY_AT", "FAULTY_COMMAND"):
        for at in sorted(chosen(range(1, calls + 1), name, 2)):
            done, results = attempt(JOBS[name], **layer, **{variable: str(at)})
            _, leaked, failed = Path("log").read_text().split()
            fault = fault_in(done, results, right, "OpenCL error")
            if fault or leaked != "0":
                faults.append(f"{variable}={at}, {failed}, {leaked} leaked: {fault}")
            if failed == "none":  # there are fewer commands than calls
                break
    assert not faults, "\n".join(faults)
