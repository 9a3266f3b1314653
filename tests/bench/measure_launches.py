#!/usr/bin/env python3
"""Time a launch, on grids so small that it is all a step costs. Several builds take turns."""

import argparse
import json
import statistics
import subprocess
from pathlib import Path

CASES = {
    "life-64": "--soup 0.4 --size 64",
    "heat-32": "heat --size 32",
    "heat-128": "heat --size 128",
}


def microseconds(gridstep, line, options):
    more = f"--strategy {options.strategy} --steps {options.steps} --device {options.device} --json"
    report = json.loads(subprocess.check_output([gridstep, "run", *f"{line} {more}".split()]))
    return 1e6 * report["seconds"]["stepping"] / report["launches"]


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument(
        "gridstep", nargs="*", default=[Path(__file__).resolve().parents[2] / "build/gridstep"]
    )
    parser.add_argument("--device", default="auto")
    parser.add_argument("--strategy", default="queued")
    parser.add_argument("--steps", type=int, default=50_000)
    parser.add_argument("--repeats", type=int, default=5)
    options = parser.parse_args()
    for case, line in CASES.items():
        turns = [
            [microseconds(gridstep, line, options) for gridstep in options.gridstep]
            for _ in range(options.repeats)
        ]
        for gridstep, times in zip(options.gridstep, zip(*turns, strict=True), strict=True):
            median, fastest = statistics.median(times), min(times)
            print(f"{case:<10}{median:7.2f} us a launch (min {fastest:.2f})  {gridstep}")


if __name__ == "__main__":
    main()
