#!/usr/bin/env python3
"""Time the benchmark's cases on several drivers for one CPU.

Each figure is a driver's best sample over that of the best driver. The machine's speed may drift,
so a case in which one falls short is timed anew, with the drivers taking turns.
"""

import argparse
import json
import os
import subprocess
from pathlib import Path

WANTED = 0.8


def speeds(options, icd, cases):
    """Return the best sample of each timed case, as a speed."""
    line = f"bench --json --device cpu --repeats 3 --milliseconds {options.milliseconds}"
    output = subprocess.check_output(
        [options.gridstep, *line.split(), *cases], env={**os.environ, "OCL_ICD_VENDORS": icd}
    )
    return {
        case["name"]: case["max"] if case["unit"].endswith("/s") else 1 / case["min"]
        for case in json.loads(output)["cases"]
        if case.get("unit", "bytes") != "bytes"
    }


def shares_of(rounds):
    bests = [max(samples) for samples in zip(*rounds, strict=True)]
    return [best / max(bests) for best in bests]


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("icd", nargs="+", help="a driver's ICD file")
    parser.add_argument("--gridstep", default=Path(__file__).parents[2] / "build/gridstep")
    parser.add_argument("--cases", nargs="+", help="all, unless given")
    parser.add_argument("--rounds", type=int, default=3)
    parser.add_argument("--milliseconds", type=int, default=50)
    options = parser.parse_args()
    icds = [str(Path(icd).resolve()) for icd in options.icd]
    for number, icd in enumerate(icds, 1):
        print(f"{number}: {icd}")
    firsts = [speeds(options, icd, options.cases or []) for icd in icds]
    for case in firsts[0]:
        shares = shares_of([[first.get(case, 0) for first in firsts]])
        rounds = []
        while min(shares) < WANTED and len(rounds) < options.rounds:
            rounds.append([speeds(options, icd, [case])[case] for icd in icds])
            shares = shares_of(rounds)
        remark = f"  below {WANTED}" if min(shares) < WANTED else ""
        print(f"{case:<25}{''.join(f'{share:6.2f}' for share in shares)}{remark}", flush=True)


if __name__ == "__main__":
    main()
