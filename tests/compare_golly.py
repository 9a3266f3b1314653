#!/usr/bin/env python3
"""Time gridstep and bgolly, turn and turn about, on the same soups for the same steps.

The cases are those of `gridstep bench`, on a torus. Golly gets each soup on its unbounded plane,
where it is much faster, except for Larger than Life, which it steps fastest on a bounded grid.
The time that it takes to load the file is subtracted.
"""

import argparse
import json
import re
import statistics
import subprocess
import tempfile
import time
from pathlib import Path

# Golly's algorithm, and enough steps for it to take a few seconds.
CASES = {
    "life-4096": ("QuickLife", 1000),
    "hensel-2048": ("QuickLife", 1000),
    "generations-2048": ("Generations", 32),
    "ltl5-2048": ("Larger than Life", 128),
    "wireworld-2048": ("RuleLoader", 32),
}


def time_bgolly(options, algorithm, soup, steps):
    rules = f"{options.rules}/"
    command = ["bgolly", "-a", algorithm, "-s", rules, "-M", "4000", "-q", "-q"]
    start = time.perf_counter()
    done = subprocess.run(
        [*command, "-i", str(max(steps, 1)), "-m", str(steps), soup],
        check=True,
        stdout=subprocess.PIPE,
        stderr=subprocess.STDOUT,
        text=True,
    )
    if "rror" in done.stdout:
        raise SystemExit(done.stdout)
    return time.perf_counter() - start


def gridstep(options, *words):
    command = [options.gridstep, *map(str, words), "--device", options.device, "--json"]
    return json.loads(subprocess.check_output(command))


def compare(options, name, folder):
    algorithm, steps = CASES[name]
    rule = gridstep(options, "bench", name, "--steps", 1, "--repeats", 1)["cases"][0]["work"]
    ours, theirs = folder / "ours.rle", folder / "theirs.rle"
    width, height = gridstep(
        options, "run", "--soup", 0.5, "--rule", rule, "--steps", 0, "-o", ours
    )["size"]
    text = ours.read_text()
    theirs.write_text(text if algorithm == "Larger than Life" else re.sub(r":T\d+,\d+", "", text))
    work, ratios = width * height * steps / 1e9, []
    for _ in range(options.repeats):
        loading = time_bgolly(options, algorithm, theirs, 0)
        golly = time_bgolly(options, algorithm, theirs, steps) - loading
        report = gridstep(options, "run", ours, "--steps", steps)
        own = report["seconds"]["stepping"]
        ratios.append(golly / own)
        print(f"  gridstep {work / own:.3g} G/s, bgolly {work / golly:.3g} G/s: {ratios[-1]:.1f}")
    print(
        f"{name} on {report['device']}: {statistics.median(ratios):.1f} times {algorithm}"
        f" (median; {min(ratios):.1f} to {max(ratios):.1f})"
    )


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("cases", nargs="*", help=f"default: {' '.join(CASES)}")
    parser.add_argument("--gridstep", default=Path(__file__).parents[1] / "build" / "gridstep")
    parser.add_argument("--rules", default="/usr/share/golly/Rules", help="Golly's own")
    parser.add_argument("--device", default="cpu")
    parser.add_argument("--repeats", type=int, default=5)
    options = parser.parse_args()
    if unknown := set(options.cases) - set(CASES):
        parser.error(f"unknown case '{min(unknown)}'")
    with tempfile.TemporaryDirectory() as folder:
        for name in options.cases or CASES:
            compare(options, name, Path(folder))


if __name__ == "__main__":
    main()
