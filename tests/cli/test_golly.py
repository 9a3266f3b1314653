"""Cell for cell, and in the same place, as Golly's bgolly."""

import csv
import random
import re
import subprocess
from pathlib import Path

import pytest
from helpers import ROOT, gridstep

CASES = ROOT.parent / "shared" / "cases"


def bgolly(*arguments, script=""):
    command = ["bgolly", *map(str, arguments)]
    return subprocess.run(command, input=script, capture_output=True, text=True, check=True).stdout


def check_against_golly(path, steps):
    extension, ours = gridstep(f"run --steps {steps} -o -", path).stdout.split("\n", 1)
    x, y, step = map(int, re.findall(r"-?\d+", extension))
    bgolly("-q", "-q", "-m", step, "-o", "golly.rle", path)
    assert ours == Path("golly.rle").read_text()
    if not ours.startswith("x = 0,"):  # bgolly's RLE has no position, but its console tells it
        console = bgolly("--exec", "-", path, script="step 1\n" * steps + "edges\n")
        corner = re.search(r"Bounding box (\S+) (\S+)", console.replace(",", ""))
        assert (x, y) == (int(corner[1]), int(corner[2]))


RULES = ["B3/S23", "B36/S23", "B2/S", "B1357/S1357", "B3678/S34678", "B345/S0456"]
GRIDS = ["", ":T{0},{1}", ":P{0},{1}", ":T{0},0", ":P0,{1}"]


@pytest.mark.parametrize("grid", GRIDS)
@pytest.mark.parametrize("rule", RULES)
def test_soups(rule, grid):
    dice = random.Random(rule + grid)
    for has_position in (False, True):
        width, height = dice.randint(3, 40), dice.randint(3, 40)
        rows = ("".join(dice.choices("bo", k=width)) for _ in range(height))
        suffix = grid.format(width + dice.randint(4, 300), height + dice.randint(4, 30))
        position = f"#CXRLE Pos={1 - width // 2},{-1 - height // 2} Gen=7\n" * has_position
        header = f"x = {width}, y = {height}, rule = {rule}{suffix}\n"
        Path("in.rle").write_text(position + header + "$\n".join(rows) + "!\n")
        check_against_golly("in.rle", dice.randint(100, 300))


@pytest.mark.parametrize(
    "grid", ["T1,1", "T1,7", "T2,2", "T7,2", "P1,1", "P3,2", "T20,5", "P30,30"]
)
def test_a_pattern_that_is_too_large_is_cut_as_golly_cuts_it(grid):
    pattern = "x = 36, y = 4, rule = B36/S0123:{}\nob2o20b12o$3o$o2bo4b3o$5b2o!\n"
    Path("in.rle").write_text(pattern.format(grid))
    check_against_golly("in.rle", 9)


def test_golly_opens_our_output_in_the_same_place():
    for grid in ("", "--size 61x40", "--size 60x41 --boundary fixed"):
        gridstep(f"run acorn {grid} --steps 150 -o ours.rle")
        check_against_golly("ours.rle", 50)


def test_patterns_that_come_with_golly():
    listing = subprocess.check_output(["dpkg", "-L", "golly"], text=True).splitlines()
    header = re.compile(
        r"^x ?= ?(\d+), ?y ?= ?(\d+), rule = B3/S23(:[TP]\d+,\d+)?\s*$", re.M | re.I
    )
    count = 0
    for path in sorted(Path(name) for name in listing if name.endswith(".rle")):
        found = header.search(path.read_text(errors="replace"))
        if found and int(found[1]) * int(found[2]) < 2**26:
            check_against_golly(path, 100)
            count += 1
    assert count >= 50


@pytest.mark.skipif(not CASES.is_dir(), reason="the shared cases are not beside this checkout")
@pytest.mark.parametrize("name", ["row-skip", "tight-header", "split-count", "torus-70x9"])
def test_files_that_other_programs_misread(name):
    with (CASES / "index.tsv").open() as index:
        case = {row["file"]: row for row in csv.DictReader(index, delimiter="\t")}[f"{name}.rle"]
    done = gridstep(f"run --steps {case['steps']} -o -", CASES / case["file"])
    assert done.stdout == (CASES / case["expected"]).read_text()
