"""Live cells off the grid are refused, unless --crop asks to drop them."""

import re
from pathlib import Path

import numpy as np
import pytest
from helpers import gridstep, run, sweep
from reading import CONVERT, cells_of, refusal_of, write

OFF_TORUS = "#CXRLE Pos=8,0\nx = 5, y = 1, rule = B3/S23:T20,20\n5o!\n"
CELLS = np.pad(np.random.default_rng(6).random((30, 90)) < 0.3, ((5, 2), (11, 3))).astype("u1")


def test_the_refusal_names_the_cells_and_the_cure():
    assert refusal_of(write("in.rle", OFF_TORUS)) == (
        "gridstep: in.rle: 3 live cells of 5 are off the grid, at x from 10 to 12 and y from 0 to "
        "0, while the grid has x from -10 to 9 and y from -10 to 9; give --size 25x20 to keep all, "
        "or --crop to drop those\n"
    )
    assert "any y; give a larger grid" in refusal_of("in.rle", "--rule", "B3/S23:T20,0")


@pytest.mark.parametrize("ending", ["npy", "txt", "png", "snap", "rle", "mc", "cells"])
def test_what_is_refused_is_what_crop_drops(ending):
    np.save("in.npy", CELLS)
    np.savetxt("in.txt", CELLS)
    gridstep(f"{CONVERT} in.npy -o in.png -o in.snap -o in.rle -o in.mc -o in.cells")
    # An array starts at the corner of a smaller grid, and the others keep their coordinates.
    left, top = (0, 0) if ending in ("npy", "txt", "png") else (104 // 2 - 35, 37 // 2 - 20)
    kept = np.pad(CELLS, 9)[9 + top : 9 + top + 40, 9 + left : 9 + left + 70]
    message = refusal_of(f"in.{ending}", "--size", "70x40")
    assert f"{CELLS.sum() - kept.sum()} live cells of {CELLS.sum()} are off the grid" in message
    ys, xs = np.nonzero(CELLS)
    xs, ys = xs - left - 35, ys - top - 20
    off = (xs < -35) | (xs > 34)
    xs, ys = xs[off], ys[off]
    assert f"x from {xs.min()} to {xs.max()} and y from {ys.min()} to {ys.max()}," in message

    gridstep(f"{CONVERT} in.{ending} --size 70x40 --crop -o out.npy")
    assert np.array_equal(np.load("out.npy"), kept)
    cure = re.search(r"--size \S+", message)[0]
    assert cells_of(f"in.{ending}", *cure.split()).sum() == CELLS.sum()


@pytest.mark.parametrize(
    "text", ["x = 1, y = 1\n30o!", "30o!", "!\n" + "O" * 30, "#r B3/S23:S9\n#P -40 3\n30o!"]
)
def test_the_size_that_is_offered_holds_the_pattern(text):
    cure = re.search(r"--size \S+", refusal_of(write("in", text), "--size", 9))[0]
    assert cells_of("in", *cure.split()).sum() == 30


def test_dead_cells_may_lie_off_the_grid():
    write("in", "#CXRLE Pos=-30,-30\nx = 99, y = 99, rule = B3/S23:T9,9\n30$30b3o!")
    assert np.argwhere(cells_of("in")).tolist() == [[4, 4], [4, 5], [4, 6]]


def test_sweeps_and_recordings_crop_only_when_asked():
    line = f"{write('in.rle', OFF_TORUS)} --steps 1 --device reference"
    for command in (f"sweep {line} --vary size=30,20", f"record {line} -o gold.snap"):
        assert "3 live cells of 5 are off the grid" in gridstep(command, status=2).stderr
    assert not Path("gold.snap").exists()
    members = sweep(f"{line} --vary size=30,20 --crop")["members"]
    assert [member["population"] for member in members] == [9, 0]
    gridstep(f"record {line} -o gold.snap --crop")
    gridstep("check gold.snap --device reference")
    assert run("gold.snap --steps 0 --device reference")["population"] == 0
