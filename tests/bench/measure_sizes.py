#!/usr/bin/env python3
"""Time Life and heat flow with each strategy, from 32x32 to the largest grid that fits.

It prints a row for each size, with the share that `auto` has of the best strategy's rate, and
writes the rates as JSON for plot_sizes.py. `finish-each` is left out: it is `queued` with waits.
"""

import argparse
import itertools
import json
import math
import subprocess
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

STRATEGIES = ["auto", "queued", "blocked", "global-sync"]
# What to give `gridstep bench`, and the bytes of a cell.
WORK = {"life": (["--rule", "B3/S23"], 1 / 8), "heat": (["heat"], 4)}
AWKWARD = [33, 47, 97, 129, 191, 257, 383, 521, 769, 1031, 1543, 2053, 3079, 4099, 6151, 8209]
AWKWARD += [12289, 24593, 49157]


def gridstep(options, *words):
    command = [options.gridstep, *map(str, words), "--device", options.device, "--json"]
    return json.loads(subprocess.check_output(command))


def describe_device(options):
    name = gridstep(options, "run", "--soup=0", "--size=8", "--steps=0")["device"]
    listed = json.loads(subprocess.check_output([options.gridstep, "devices", "--json"]))
    return next(device for device in listed["devices"] if device["name"] == name)


def sides_for(options, device, cell_bytes):
    room = min(device["largest_buffer"], device["memory"] / 3)
    largest = min(math.isqrt(int(room / cell_bytes)) * 63 // 64 // 256 * 256, options.max_side)
    sides = {2**power for power in range(5, 31)} | set(AWKWARD) | {largest}
    return sorted(side for side in sides if options.min_side <= side <= largest)


def bench(options, work, side, strategies):
    words = [f"--size={side}", *(f"--strategy={name}" for name in strategies)]
    repeats = options.repeats if side <= 16384 else min(options.repeats, 3)
    timing = ["--milliseconds", options.milliseconds, "--repeats", repeats]
    return [
        case.get("median", 0)
        for case in gridstep(options, "bench", *work, *words, *timing)["cases"]
    ]


def build_first(options, work, sides):
    with ThreadPoolExecutor(options.jobs) as pool:
        for side, strategy in itertools.product(sides, STRATEGIES):
            words = [f"--size={side}", f"--strategy={strategy}", "--steps=1", "--repeats=1"]
            pool.submit(gridstep, options, "bench", *work, *words)


def measure(options, device, name):
    """Yield a row for each size. The strategies take turns where all their grids fit at once."""
    work, cell_bytes = WORK[name]
    sides = sides_for(options, device, cell_bytes)
    share = {side: 2 * cell_bytes * side * side / device["memory"] for side in sides}
    if options.jobs > 1:
        build_first(options, work, [side for side in sides if 2 * options.jobs * share[side] < 1])
    for side in sides:
        if 2 * len(STRATEGIES) * share[side] < 1:
            rates = bench(options, work, side, STRATEGIES)
        else:
            rates = [bench(options, work, side, [strategy])[0] for strategy in STRATEGIES]
        yield {"side": side, **dict(zip(STRATEGIES, rates, strict=True))}


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("output", type=Path, help="a JSON file")
    parser.add_argument("--work", choices=WORK, action="append")
    parser.add_argument("--device", default="auto")
    parser.add_argument("--min-side", type=int, default=32)
    parser.add_argument("--max-side", type=int, default=2**30)
    parser.add_argument("--repeats", type=int, default=3, help="at most 3 past 16384")
    parser.add_argument("--milliseconds", type=int, default=15)
    parser.add_argument("--jobs", type=int, default=1, help="processes that build kernels first")
    parser.add_argument(
        "--gridstep", default=Path(__file__).resolve().parents[2] / "build/gridstep"
    )
    options = parser.parse_args()
    device = describe_device(options)
    result = {"device": device["name"], "work": {}}
    for name in options.work or WORK:
        rows = result["work"][name] = []
        print(f"{name:<8}", *(f"{strategy:>11}" for strategy in STRATEGIES), " auto/best")
        for row in measure(options, device, name):
            rows.append(row)
            options.output.write_text(json.dumps(result))
            rates = [row[strategy] for strategy in STRATEGIES]
            share = row["auto"] / max(*rates, 1)
            print(
                f"{row['side']:<8}",
                *(f"{rate / 1e9:9.2f} G" for rate in rates),
                f"{share:10.2f}",
                flush=True,
            )


if __name__ == "__main__":
    main()
