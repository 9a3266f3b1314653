#!/usr/bin/env python3
"""Compare random Larger than Life rules of every neighbourhood with the bgolly on the PATH.

It must be Golly 5's. Each rule must have bgolly's limit on the counts, its name, and its cells and
their position, on a torus, a bounded plane or the unbounded one. What docs/reference/rules.md
lists as different is left out, such as the names of rules with NM, NN or NC.
"""

import argparse
import collections
import random
import re
import subprocess
import sys
import tempfile
from pathlib import Path

sys.path.insert(0, str(Path(__file__).resolve().parents[1] / "cli"))

import bgolly
from helpers import GRIDSTEP

LETTERS = "MNC2BD+X*#HA3LG@W"
BGOLLY = ["bgolly", "-a", "Larger than Life", "-q", "-q"]


def call(*command, script=""):
    return subprocess.run([*map(str, command)], input=script, capture_output=True, text=True)


def random_neighbourhood(dice, letter, radius, states):
    places = (2 * radius + 1) ** 2
    if letter == "@":
        letter += f"{dice.getrandbits(places - 1) | 7:0{places // 4}x}"
    elif letter == "W":
        digits = dice.choice(["0123", "01239a", ["00", "01", "17", "7f", "85"]])
        letter += digits[2] + "".join(dice.choices(digits, k=places - 1))
        if dice.random() < 0.5:
            letter += ",0" + "".join(dice.choices("125f", k=states - 1))
    return letter + dice.choice(["", "H", "L"]) * (letter[0] in "@W")


def highest_count(template, path):
    """gridstep's limit, which bgolly must share."""
    refusal = call(GRIDSTEP, "run", "glider", "--steps=0", "--rule", template.format(10**9)).stderr
    limit = int(re.search(r"only to (\d+)", refusal)[1])
    for count in (limit, limit + 1):
        path.write_text(f"x = 1, y = 1, rule = {template.format(count)}\no!\n")
        if (call(*BGOLLY, "-m", 0, path).returncode == 0) != (count == limit):
            sys.exit(f"bgolly has another limit for {template.format(count)}")
    return limit


def random_list(dice, first, last):
    ends = sorted(dice.sample(range(first, last + 1), min(last + 1 - first, 24) // 2 * 2))
    return [f"{low}-{high - 1}" for low, high in zip(ends[::2], ends[1::2], strict=True)]


def random_rule(dice, letter, path):
    radius = dice.choice([1, 2, 3, 5] if letter in "@W" else [1, 2, 3, 4, 7, 12, 19, 33])
    states = dice.choice([2, 2, 2, 3, 6])
    shape = random_neighbourhood(dice, letter, radius, states)
    start = f"R{radius},C{states}"
    limit = highest_count(f"{start},S{{}},B,N{shape}", path)
    if dice.random() < 0.25:
        s, b = (dice.randint(1, 1 + limit // 6) for _ in "sb")
        spans = f"S{s}..{dice.randint(s, limit)},B{b}..{dice.randint(b, limit)}"
        return radius, states, f"{start},M{dice.randint(0, 1)},{spans},N{shape}"
    survival = random_list(dice, 0, limit) + [str(limit)] * dice.randint(0, 1)
    birth = ["0"] * (states == 2 and dice.random() < 0.3) + random_list(dice, 1, limit)
    return radius, states, f"{start},S{','.join(survival)},B{','.join(birth)},N{shape}"


def write_soup(dice, rule, radius, states, path):
    is_b0 = re.search(r",B0\b.*,N[MNC]$", rule)
    width, height = (dice.randint(4 * radius, 4 * radius + 70) for _ in "xy")
    grid = "" if is_b0 else dice.choice(["", f":T{width},{height}", f":P{width},{height}"])
    x, y = (-(side // 2) if grid else dice.randint(-300, 300) for side in (width, height))
    symbols = "bo" if states == 2 else ".A" * states + "BCDE"[: states - 2]
    cells = "$\n".join("".join(dice.choices(symbols, k=width)) for _ in range(height))
    header = f"x = {width}, y = {height}, rule = {rule}{grid}"
    path.write_text(f"#CXRLE Pos={x},{y} Gen={dice.randint(0, 3)}\n{header}\n{cells}!\n")


def golly_state(path, steps):
    step = int(re.search(r"Gen=(\d+)", path.read_text())[1]) + steps
    result = path.with_name("golly.rle")
    call(*BGOLLY, "-m", step, "-o", result, path).check_returncode()
    reply = call(*BGOLLY, "--exec", "-", path, script="step 1\n" * steps + "edges\n").stdout
    corner = re.search(r"Bounding box (\S+) (\S+)", reply.replace(",", "")).groups()
    return bgolly.state_of(result.read_text(), step, ",".join(corner))


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--rules", type=int, default=170)
    parser.add_argument("--seed", type=int, default=1)
    parser.add_argument("--device", default="reference")
    options = parser.parse_args()
    dice, results = random.Random(options.seed), collections.Counter()
    with tempfile.TemporaryDirectory() as folder:
        path = Path(folder) / "soup.rle"
        for i in range(options.rules):
            radius, states, rule = random_rule(dice, LETTERS[i % len(LETTERS)], path)
            write_soup(dice, rule, radius, states, path)
            steps = dice.randint(1, 2 + 40 // radius)
            line = f"run --device {options.device} --steps {steps} -o -".split()
            done = call(GRIDSTEP, *line, path)
            ours = done.stderr if done.returncode else bgolly.state_of(done.stdout)
            theirs = golly_state(path, steps)
            if rule[-2:] in ("NM", "NN", "NC") and not done.returncode:
                ours, theirs = (state._replace(header="") for state in (ours, theirs))
            result = "different" if ours != theirs else "equal" if ours.corner else "both empty"
            results[result] += 1
            if result == "different":
                print(path.read_text().splitlines()[:2], ours, theirs, sep="\n  ", flush=True)
    print(dict(results))
    return int(results["different"] > 0 or not results["equal"])


if __name__ == "__main__":
    sys.exit(main())
