#!/usr/bin/env python3
"""Time gridstep and Golly's QuickLife, turn and turn about, on the same 4096x4096 soup.

Golly gets the soup on its unbounded plane, where it is much faster than on a torus, and the
time that it takes to load the file is subtracted.
"""

import argparse
import json
import statistics
import subprocess
import tempfile
import time
from pathlib import Path

SIDE, STEPS = 4096, 1000


def time_bgolly(soup, steps):
    start = time.perf_counter()
    command = f"bgolly -a QuickLife -q -q -i {STEPS} -m {steps}".split()
    subprocess.run([*command, soup], check=True, stdout=subprocess.DEVNULL)
    return time.perf_counter() - start


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--gridstep", default=Path(__file__).parents[1] / "build" / "gridstep")
    parser.add_argument("--device", default="cpu")
    parser.add_argument("--repeats", type=int, default=5)
    options = parser.parse_args()

    def gridstep(line, *more):
        command = [options.gridstep, *line.split(), *more, "--device", options.device, "--json"]
        return json.loads(subprocess.check_output(command))

    ratios = []
    with tempfile.TemporaryDirectory() as folder:
        soup = Path(folder) / "soup.rle"
        gridstep(f"run --soup 0.5 --soup-size {SIDE} --steps 0 -o", soup)
        for _ in range(options.repeats):
            theirs = SIDE * SIDE * STEPS / (time_bgolly(soup, STEPS) - time_bgolly(soup, 0))
            report = gridstep(f"bench life-{SIDE} --steps {STEPS} --repeats 3")
            ours = report["cases"][0]["median"]
            ratios.append(ours / theirs)
            print(f"gridstep {ours / 1e9:.1f} G/s, bgolly {theirs / 1e9:.2f} G/s: {ratios[-1]:.1f}")
    print(
        f"{report['device']}: {statistics.median(ratios):.1f} times QuickLife"
        f" (median; {min(ratios):.1f} to {max(ratios):.1f})"
    )


if __name__ == "__main__":
    main()
