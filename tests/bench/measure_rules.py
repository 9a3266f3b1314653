#!/usr/bin/env python3
"""Time random birth and survival rules beside Life. Each of a rule's 18 choices is a fair coin."""

import argparse
import json
import random
import statistics
import subprocess
from pathlib import Path


def random_rule(generator):
    birth, survival = ("".join(n for n in "012345678" if generator.random() < 0.5) for _ in "BS")
    return f"B{birth}/S{survival}"


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--count", type=int, default=20)
    parser.add_argument("--seed", type=int, default=0)
    parser.add_argument("--size", default="16384")
    parser.add_argument("--device", default="auto")
    parser.add_argument(
        "--gridstep", default=Path(__file__).resolve().parents[2] / "build/gridstep"
    )
    options = parser.parse_args()
    generator = random.Random(options.seed)
    rules = ["B3/S23", *(random_rule(generator) for _ in range(options.count))]
    command = [options.gridstep, "bench", "--size", options.size, "--device", options.device]
    command += ["--milliseconds=30", "--repeats=3", "--json", *(f"--rule={rule}" for rule in rules)]
    report = json.loads(subprocess.check_output(command))
    for rule, case in zip(rules, report["cases"], strict=True):
        print(f"{rule:<22}{case['median'] / 1e9:10.1f} G{case.get('relative', 1):6.2f}")
    shares = [case["relative"] for case in report["cases"][1:]]
    print(
        f"on {report['device']}: {statistics.median(shares):.2f} of Life's rate"
        f" (median; {min(shares):.2f} to {max(shares):.2f})"
    )


if __name__ == "__main__":
    main()
