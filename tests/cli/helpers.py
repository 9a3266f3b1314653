"""Running the built program, and judges that share no code with it."""

import json
import os
import subprocess
from pathlib import Path

import numpy as np

ROOT = Path(__file__).resolve().parents[2]
BUILD = Path(os.environ.get("GRIDSTEP_BUILD", ROOT / "build"))
GRIDSTEP = BUILD / "gridstep"
SPY = BUILD / "tests" / "libspy.so"
GLIDER = np.array([[0, 1, 0], [0, 0, 1], [1, 1, 1]], dtype=np.uint8)


def gridstep(line, *more, status=0, env=None, **options):
    """Run `gridstep` with the words of `line` and then `more`, and check its exit status."""
    done = subprocess.run(
        [GRIDSTEP, *line.split(), *map(str, more)],
        env={**os.environ, **(env or {})},
        **{"stdout": subprocess.PIPE, "stderr": subprocess.PIPE, "text": True, **options},
        timeout=600,
    )
    assert done.returncode == status, done.stderr
    return done


def shell(command, env=None, cwd=None):
    """Return what bash prints for a command that must succeed, with the built programs at hand."""
    done = subprocess.run(
        ["bash", "-eo", "pipefail", "-c", command],
        env={**os.environ, "PATH": f"{BUILD}:{os.environ['PATH']}", **(env or {})},
        cwd=cwd,
        capture_output=True,
        text=True,
    )
    assert done.returncode == 0, f"{command}\n{done.stdout[-2000:]}{done.stderr}"
    return done.stdout


def run(line, *more, **options):
    """Return the JSON of `gridstep run`."""
    return json.loads(gridstep(f"run --json {line}", *more, **options).stdout)


def sweep(line, *more, **options):
    """Return the JSON of `gridstep sweep`."""
    return json.loads(gridstep(f"sweep --json {line}", *more, **options).stdout)


def spied(line, **env):
    """Return the JSON of a run, and the calls to OpenCL that spy.c saw."""
    log = Path("calls.log")
    log.write_text("")
    return run(line, env={"LD_PRELOAD": str(SPY), "SPY_LOG": str(log), **env}), log.read_text()


def numpy_step(cells, birth=(3,), survival=(2, 3), sides=("periodic", "periodic")):
    """One step; `sides` gives x and y as "periodic" or as the state outside."""
    padded = cells
    for widths, side in zip((((0, 0), (1, 1)), ((1, 1), (0, 0))), sides, strict=True):
        if side == "periodic":
            padded = np.pad(padded, widths, mode="wrap")
        else:
            padded = np.pad(padded, widths, constant_values=side)
    height, width = cells.shape
    count = sum(padded[y : y + height, x : x + width] for y in range(3) for x in range(3)) - cells
    return np.where(cells, np.isin(count, survival), np.isin(count, birth)).astype(np.uint8)
