#!/usr/bin/env python3
"""Time gridstep, Devito and a plain OpenMP loop alternately, on 8192x8192 float32 heat.

Run it with a Python that has Devito (pip install devito). The peers use every core, and their
edges stay 0, which saves them the wrapping that gridstep does. Devito runs with the fastest of
its loop blockings, autotuned. Compiling and tuning are not timed.
"""

import argparse
import ctypes
import json
import os
import statistics
import subprocess
import sys
import tempfile
import time
from pathlib import Path

import numpy as np
from devito_peer import DevitoPeer

SIDE, ALPHA = 8192, 0.2
HERE = Path(__file__).resolve().parent


class Plain:
    name = "OpenMP loop"

    def __init__(self, start, folder):
        library = folder / "plain_heat.so"
        if not library.exists():
            flags = ["-O3", "-march=native", "-fopenmp", "-shared", "-fPIC"]
            subprocess.run(["cc", *flags, HERE / "plain_heat.c", "-o", library], check=True)
        self.function = ctypes.CDLL(str(library)).plain_heat
        grid = np.ctypeslib.ndpointer(np.float32, flags="C")
        self.function.argtypes = [grid, grid, ctypes.c_int, ctypes.c_int, ctypes.c_float]
        self.function.restype = None
        self.grids = [np.pad(start, 1), np.pad(start, 1)]

    def advance(self, steps):
        """Return the seconds that the steps took."""
        start = time.perf_counter()
        self.function(*self.grids, len(self.cells()), steps, ALPHA)
        seconds = time.perf_counter() - start
        if steps % 2:
            self.grids.reverse()
        return seconds

    def cells(self):
        return self.grids[0][1:-1, 1:-1]


class Devito(DevitoPeer):
    def __init__(self, start, block_rows):
        import devito

        devito.configuration["log-level"] = "ERROR"
        grid = devito.Grid(shape=start.shape, dtype=np.float32)
        u = devito.TimeFunction(name="u", grid=grid, space_order=1)
        t, (y, x) = grid.stepping_dim, grid.dimensions
        around = u[t, y, x - 1] + u[t, y, x + 1] + u[t, y - 1, x] + u[t, y + 1, x]
        operator = devito.Operator(
            devito.Eq(u.forward, u + ALPHA * (around - 4 * u)),
            language="openmp",
            opt=("advanced", {"blockinner": block_rows, "blockrelax": block_rows}),
        )
        u.data[:] = start
        super().__init__(operator, u)


def make_peers(start, folder):
    return [Plain(start, folder), Devito(start, False), Devito(start, True)]


def check_peers(gridstep, folder):
    """Stop unless every peer computes what gridstep's `heat` does, to within rounding."""
    start = np.random.default_rng(0).random((96, 96), dtype=np.float32)
    np.save(folder / "start.npy", start)
    line = f"run heat --size 96 --boundary fixed --set alpha={ALPHA} --steps 7"
    gridstep(line, "--init", f"u={folder / 'start.npy'}", "-o", folder / "end.npy")
    for peer in make_peers(start, folder):
        peer.advance(3)
        peer.advance(4)
        error = np.abs(peer.cells() - np.load(folder / "end.npy")).max()
        if not error < 1e-5:
            sys.exit(f"{peer.name} differs from gridstep by {error}")


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--gridstep", default=HERE.parents[1] / "build" / "gridstep")
    parser.add_argument("--device", default="cpu")
    parser.add_argument("--repeats", type=int, default=5)
    parser.add_argument("--steps", type=int, default=50, help="in each sample of a peer")
    options = parser.parse_args()

    # The peers' threads are set up here; gridstep keeps the environment as it was.
    environment = dict(os.environ)
    os.environ.setdefault("OMP_NUM_THREADS", str(len(os.sched_getaffinity(0))))

    def gridstep(line, *more):
        command = [options.gridstep, *line.split(), *more, "--device", options.device, "--json"]
        return json.loads(subprocess.check_output(command, env=environment))

    with tempfile.TemporaryDirectory() as folder:
        check_peers(gridstep, Path(folder))
        start = 1 + np.random.default_rng(0).random((SIDE, SIDE), dtype=np.float32)
        peers = make_peers(start, Path(folder))
    for peer in peers:
        peer.advance(2)

    ratios = []
    for _ in range(options.repeats):
        theirs = {}
        for peer in peers:
            rate = SIDE * SIDE * options.steps / peer.advance(options.steps)
            theirs[peer.name] = max(rate, theirs.get(peer.name, 0))
        report = gridstep(f"bench heat-{SIDE} --repeats 3")
        ours = report["cases"][0]["median"]
        ratios.append(ours / max(theirs.values()))
        rates = ", ".join(f"{name} {rate / 1e9:.2f} G/s" for name, rate in theirs.items())
        print(f"gridstep {ours / 1e9:.2f} G/s, {rates}: {ratios[-1]:.2f}")
    print(
        f"{report['device']}: {statistics.median(ratios):.2f} times the faster peer"
        f" (median; {min(ratios):.2f} to {max(ratios):.2f})"
    )


if __name__ == "__main__":
    main()
