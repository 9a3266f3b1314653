#!/usr/bin/env python3
"""Time gridstep and bgolly alternately, on the same soups for the same steps.

The cases are those of `gridstep bench`, on a torus. Golly gets each soup on its unbounded plane,
where it is much faster, except for Larger than Life, which it steps fastest on a bounded grid.
The time that it takes to load the file is subtracted.

The sparse patterns are timed as whole processes against QuickLife, with their peak memory, and
soup-plane is set beside the same soup on a torus.
"""

import argparse
import json
import os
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
# A built-in example or a file of Golly's, and its steps.
SPARSE = {
    "gun": ("gosper-gun", 10**5),
    "breeder": ("Patterns/Life/Breeders/breeder.lif", 10**4),
    "acorn": ("acorn", 10**6),
}
NAMES = [*CASES, *SPARSE, "soup-plane"]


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


def print_ratios(name, device, ratios, algorithm):
    print(
        f"{name} on {device}: {statistics.median(ratios):.2f} times {algorithm}"
        f" (median; {min(ratios):.2f} to {max(ratios):.2f})"
    )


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
    print_ratios(name, report["device"], ratios, algorithm)


def whole_process(*command):
    """Its seconds, its peak megabytes and its output."""
    start = time.perf_counter()
    with subprocess.Popen([*map(str, command)], stdout=subprocess.PIPE, text=True) as child:
        output = child.stdout.read()
        _, status, usage = os.wait4(child.pid, 0)
    if status:
        raise SystemExit(f"{command[0]} failed: {output}")
    return time.perf_counter() - start, usage.ru_maxrss * 1024 / 1e6, output


def compare_sparse(options, name, folder):
    source, steps = SPARSE[name]
    start = folder / "start.rle"
    source = Path(options.rules).parent / source if "/" in source else source
    gridstep(options, "run", source, "--steps", 0, "-o", start)
    ours = [options.gridstep, "run", start, "--steps", steps, "--device", options.device, "--json"]
    whole_process(*ours)  # builds the kernels
    ratios = []
    for _ in range(options.repeats):
        golly, their_peak, said = whole_process("bgolly", "-i", steps, "-m", steps, start)
        own, peak, output = whole_process(*ours)
        report = json.loads(output)
        if said.split()[-1].replace(",", "") != str(report["population"]):
            raise SystemExit(f"{name}: population {report['population']}, but bgolly says {said}")
        ratios.append(golly / own)
        print(
            f"  gridstep {own:.3g} s in {peak:.0f} MB,"
            f" bgolly {golly:.3g} s in {their_peak:.0f} MB: {ratios[-1]:.2f}"
        )
    print_ratios(f"{name}, {steps} steps,", report["device"], ratios, "QuickLife")


def compare_with_torus(options):
    report = gridstep(options, "bench", "soup-torus", "soup-plane", "--repeats", options.repeats)
    torus, plane = report["cases"]
    print(
        f"soup-plane on {report['device']}: {plane['relative']:.2f} times the torus"
        f" ({1e6 * plane['median']:.0f} and {1e6 * torus['median']:.0f} us a step)"
    )


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("cases", nargs="*", help=f"default: {' '.join(NAMES)}")
    parser.add_argument("--gridstep", default=Path(__file__).parents[2] / "build" / "gridstep")
    parser.add_argument("--rules", default="/usr/share/golly/Rules", help="Golly's own")
    parser.add_argument("--device", default="cpu")
    parser.add_argument("--repeats", type=int, default=5)
    options = parser.parse_args()
    if unknown := set(options.cases) - set(NAMES):
        parser.error(f"unknown case '{min(unknown)}'")
    with tempfile.TemporaryDirectory() as folder:
        for name in options.cases or NAMES:
            if name == "soup-plane":
                compare_with_torus(options)
            else:
                (compare if name in CASES else compare_sparse)(options, name, Path(folder))


if __name__ == "__main__":
    main()
