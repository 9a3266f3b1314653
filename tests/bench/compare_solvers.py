#!/usr/bin/env python3
"""Time models with passes: compare_solvers.py GRIDSTEP [shot] [poisson]

`shot` needs a Python that has Devito, and also compares the two records. `poisson` is timed
against conjugate gradients in NumPy. Rivals take turns, and each figure is the median of 15.
$GRIDSTEP_DEVICE chooses gridstep's device.
"""

import json
import os
import statistics
import subprocess
import sys
import tempfile
import time
from pathlib import Path

import numpy as np

PROGRAM = Path(sys.argv[1]).resolve()


def run(line):
    return json.loads(subprocess.check_output([PROGRAM, "run", "--json", *line.split()]))


def stepping(line):
    return lambda: run(line)["seconds"]["stepping"]


def compare(rivals):
    """Each rival gives its seconds. A first round warms the caches."""
    rounds = [[rival() for rival in rivals.values()] for _ in range(16)][1:]
    medians = [statistics.median(times) for times in zip(*rounds, strict=True)]
    for name, median in zip(rivals, medians, strict=True):
        print(f"{name:28}{median:9.4f} s {median / medians[0]:6.2f}", flush=True)


def timed(work):
    def rival():
        start = time.perf_counter()
        work()
        return time.perf_counter() - start

    return rival


def devito_shot(arrays, dtype):
    """Return a function that runs the same scheme in Devito, and gives the record."""
    os.environ.setdefault("DEVITO_LANGUAGE", "openmp")
    import devito

    devito.configuration["log-level"] = "ERROR"
    steps, dt = 1500, 1.5
    grid = devito.Grid(shape=(500, 1000), extent=(4990, 9990), dtype=dtype)
    c, keep, gain = (devito.Function(name=name, grid=grid) for name in ("c", "keep", "gain"))
    for function in (c, keep, gain):
        function.data[:] = arrays[function.name]
    u = devito.TimeFunction(name="u", grid=grid, time_order=2, space_order=8)
    source = devito.SparseTimeFunction(name="source", grid=grid, npoint=1, nt=steps)
    source.coordinates.data[:] = [420, 4995]
    a = np.pi * (0.015 * dt * np.arange(steps) - 1)
    source.data[:, 0] = (1 - 2 * a * a) * np.exp(-a * a)
    receivers = devito.SparseTimeFunction(name="receivers", grid=grid, npoint=500, nt=steps)
    receivers.coordinates.data[:] = np.c_[np.full(500, 420), np.linspace(0, 9990, 500)]
    operator = devito.Operator(
        [
            devito.Eq(u.forward, u + keep * (u - u.backward) + gain * u.laplace),
            source.inject(field=u.forward, expr=source * (c * dt / 10) ** 2),
            receivers.interpolate(expr=u.forward),
        ]
    )

    def apply():
        u.data[:] = 0
        operator.apply(time_m=0, time_M=steps - 1)
        return receivers.data

    return apply


def shot():
    line = "shot --steps 1500 --trace record=record.npy"
    print(run(f"{line} -o end.npz")["device"])
    single, double = (devito_shot(np.load("end.npz"), dtype) for dtype in (np.float32, np.float64))
    compare(
        {
            "Devito's operator": timed(single),
            "gridstep's stepping": stepping(line),
            "gridstep's whole process": timed(lambda: run(line)),
        }
    )
    exact = double()
    for name, record in (("gridstep's", np.load("record.npy")), ("Devito's own", single())):
        error = np.abs(record - exact).max() / np.abs(exact).max()
        print(f"{name} float32 record is {error:.2g} of the peak from Devito's in float64")


def poisson():
    result = run("poisson -o end.npz")
    f, n = np.load("end.npz")["f"], 256
    print(result["device"], result["scalars"]["iterations"], "iterations")

    def solve():
        u, r, padded = np.zeros_like(f), f.copy(), np.zeros((n + 2, n + 2))
        p, rr, beta = padded[1:-1, 1:-1], np.vdot(f, f), 0
        goal = 1e-20 * rr
        while rr > goal:
            p *= beta
            p += r
            padded[[0, -1]], padded[:, [0, -1]] = -padded[[1, -2]], -padded[:, [1, -2]]
            q = (
                4 * p - padded[:-2, 1:-1] - padded[2:, 1:-1] - padded[1:-1, :-2] - padded[1:-1, 2:]
            ) * n**2
            alpha = rr / np.vdot(p, q)
            u += alpha * p
            r -= alpha * q
            rr, old = np.vdot(r, r), rr
            beta = rr / old

    compare(
        {
            "NumPy": timed(solve),
            "gridstep's stepping": stepping("poisson"),
            "gridstep's whole process": timed(lambda: run("poisson")),
        }
    )


if __name__ == "__main__":
    with tempfile.TemporaryDirectory() as folder:
        os.chdir(folder)
        for part in (shot, poisson):
            if part.__name__ in sys.argv[2:] or len(sys.argv) == 2:
                part()
