#!/usr/bin/env python3
"""Time a step that is one convolution, beside scipy.signal.fftconvolve on the same arrays.

SciPy gets all the cores, and pads with zeros. The two take turns, and each figure is the median
of three. $GRIDSTEP_DEVICE chooses gridstep's device.
"""

import argparse
import json
import statistics
import subprocess
import tempfile
import time
from pathlib import Path

import numpy as np


def time_gridstep(options, model):
    command = [options.gridstep, "run", "--json", model, "--steps", str(options.steps)]
    return json.loads(subprocess.check_output(command))["seconds"]["stepping"] / options.steps


def time_scipy(cells, weights):
    from scipy import fft, signal

    start = time.perf_counter()
    with fft.set_workers(-1):
        signal.fftconvolve(cells, weights, "same")
    return time.perf_counter() - start


def compare(options, radius, model):
    size = [int(side) for side in options.size.split("x")]
    keys = {
        "size": size,
        "type": options.type,
        "weights": {"w": {"radius": radius, "init": "exp(-r/99)", "normalize": True}},
        "fields": {"u": "random()"},
        "update": "u' = convolve(u, w);",
    }
    model.write_text(json.dumps(keys))
    cells = np.random.default_rng(0).random(size[::-1], options.type)
    weights = np.ones([2 * radius + 1] * len(size), options.type)
    rivals = {"gridstep": lambda: time_gridstep(options, model)}
    if not options.alone:
        rivals["SciPy"] = lambda: time_scipy(cells, weights)
    rounds = [[rival() for rival in rivals.values()] for _ in range(3)]
    rates = [cells.size / statistics.median(times) / 1e6 for times in zip(*rounds, strict=True)]
    figures = (f"{name} {rate:9.1f} M cells/s" for name, rate in zip(rivals, rates, strict=True))
    print(f"radius {radius:3}", *figures, sep="    ", flush=True)


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("radii", type=int, nargs="*", default=[2, 4, 13, 32, 256])
    parser.add_argument("--size", default="2048x2048")
    parser.add_argument("--type", default="float32")
    parser.add_argument("--steps", type=int, default=10)
    parser.add_argument("--alone", action="store_true", help="without SciPy")
    parser.add_argument(
        "--gridstep", default=Path(__file__).resolve().parents[2] / "build/gridstep"
    )
    options = parser.parse_args()
    with tempfile.TemporaryDirectory() as folder:
        for radius in options.radii:
            compare(options, radius, Path(folder) / "model.yaml")


if __name__ == "__main__":
    main()
