#!/usr/bin/env python3
"""Time first runs, each with our cache and the driver's empty.

For each case it prints the seconds from starting the program until its first stepping launch has
ended, which cli/spy.c sees, and until it has exited. It needs a build with the tests enabled.
"""

import argparse
import base64
import itertools
import os
import random
import subprocess
import tempfile
import time
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

BUILD = Path(os.environ.get("GRIDSTEP_BUILD", Path(__file__).parents[2] / "build")).resolve()
SPY = BUILD / "tests/libspy.so"
MAP = "MAP" + base64.b64encode(b"\0" + random.Random(0).randbytes(63)).decode().rstrip("=")
BOSCO = "R5,C0,M1,S34..58,B34..45,NM"
# What to give `gridstep run`. LARGE is a side that keeps the device busy.
CASES = {
    "life": "--soup 0.5 --size LARGE --steps 2000",
    "life-small": "--soup 0.5 --size 256 --steps 1000",
    "life-walled": "--soup 0.5 --size LARGE --boundary fixed --steps 2000",
    "life-plane": "--soup 0.5 --soup-size 2048 --steps 1000",
    "gosper-gun": "gosper-gun --steps 1000",
    "hensel": "--soup 0.5 --size LARGE --rule B2-a3i/S12-k4q --steps 1000",
    "map": f"--soup 0.5 --size LARGE --rule {MAP} --steps 500",
    "map-brief": f"--soup 0.5 --size 1024 --rule {MAP} --steps 20",
    "generations": "--soup 0.5 --size LARGE --rule 345/2/4 --steps 500",
    "range": f"--soup 0.5 --size LARGE --rule {BOSCO} --steps 100",
    "bug": "bug --steps 100",
    "wireworld": "wireworld-diodes --steps 1000",
    "history-plane": "--soup 0.5 --soup-size 1024 --rule LifeHistory --steps 1000",
    "heat": "heat --size LARGE --steps 200",
    "heat-walled": "heat --size LARGE --boundary reflect --steps 200",
    "heat-3d": "heat-3d --steps 1000",
    "gray-scott": "gray-scott --steps 1000",
    "cahn-hilliard": "cahn-hilliard --steps 1000",
    "lattice-boltzmann": "lattice-boltzmann --steps 1000",
    "life-3d": "life-3d --steps 100",
    "box-81": "box-2d.yaml --size 2048 --steps 100",
    "box-729": "box-3d.yaml --size 64 --steps 2",
}


def box_model(axes):
    """Return a model that weighs every cell within 4 of its own, between walls."""
    offsets = itertools.product(range(-4, 5), repeat=axes)
    terms = (f"{(1 + n % 7) / 4 / 9**axes:.6f} * u{list(at)}" for n, at in enumerate(offsets))
    return (
        f"size: {[64] * axes}\nboundary: nearest\nfields:\n  u: {{init: 'random()'}}\n"
        f"update: |\n  u' = {' + '.join(terms)}\n"
    )


def measure(options, name):
    line = CASES[name].replace("LARGE", "4096" if options.device == "cpu" else "16384")
    with tempfile.TemporaryDirectory() as folder:
        for axes in (2, 3):
            Path(folder, f"box-{axes}d.yaml").write_text(box_model(axes))
        env = {key: value for key, value in os.environ.items() if key != "POCL_CACHE_DIR"}
        env.update(GRIDSTEP_CACHE_DIR=folder, CUDA_CACHE_PATH=f"{folder}/driver")
        env.update(LD_PRELOAD=str(SPY), SPY_START="start")
        command = [BUILD / "gridstep", "run", *line.split(), "--device", options.device]
        began = time.monotonic()
        subprocess.run(command, cwd=folder, env=env, check=True, stdout=subprocess.DEVNULL)
        return float(Path(folder, "start").read_text()) - began, time.monotonic() - began


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("cases", nargs="*", help=f"default: all of {', '.join(CASES)}")
    parser.add_argument("--device", default="cpu")
    parser.add_argument("--jobs", type=int, default=1, help="cases to run at once")
    options = parser.parse_args()
    names = options.cases or list(CASES)
    if unknown := set(names) - set(CASES):
        parser.error(f"no such case: {', '.join(sorted(unknown))}")
    if not SPY.exists():
        parser.error(f"{SPY} is missing; `./dev test` builds it")
    print(f"{'case':<20}{'first step':>11}{'whole run':>11}")
    with ThreadPoolExecutor(options.jobs) as pool:
        times = pool.map(lambda name: measure(options, name), names)
        for name, (first, whole) in zip(names, times, strict=True):
            print(f"{name:<20}{first:11.2f}{whole:11.2f}", flush=True)


if __name__ == "__main__":
    main()
