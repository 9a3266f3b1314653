"""Contact sheets, read back with Pillow."""

from pathlib import Path

import numpy as np
import pytest
from helpers import gridstep
from PIL import Image

PLAIN = "--device reference"
RED = (190, 38, 44)


def picture(path):
    return np.array(Image.open(path).convert("RGB"))


def sheet(line, status=0):
    gridstep(f"sweep {line} --sheet sheet.png --table t.csv {PLAIN}", status=status)
    return picture("sheet.png")


def find(page, part):
    """Where `part` is on the page, as (y, x). It must be there once."""
    height, width = part.shape[:2]
    ys, xs = np.nonzero((page[: 1 - height or None, : 1 - width] == part[0, 0]).all(axis=2))
    for dy, dx in np.ndindex(height, width):
        fits = (page[ys + dy, xs + dx] == part[dy, dx]).all(axis=1)
        ys, xs = ys[fits], xs[fits]
    assert len(ys) == 1
    return ys[0], xs[0]


@pytest.mark.parametrize(
    "line",
    [
        "--size 24x16 --rule BriansBrain --vary soup=0.3,0.6 --vary seed=1..3",
        "gray-scott --size 24 --field v --range 0:0.4 --vary F=0.01,0.09 --vary k=0.03:0.09:3",
        "heat-3d --size 16 --slice y=8 --range 0:100 --vary alpha=0.03,0.1 --vary size=16,17,18",
    ],
)
def test_a_map_holds_each_members_picture_in_its_place(line):
    page = sheet(f"{line} --steps 6 --scale 2 -o {{index}}.png")
    parts = [picture(f"{i}.png") for i in range(6)]
    middles = np.array([np.add(find(page, p), np.array(p.shape[:2]) // 2) for p in parts])
    y, x = middles[:, 0].reshape(2, 3), middles[:, 1].reshape(2, 3)
    assert (y == y[:, :1]).all()
    assert y[0, 0] < y[1, 0]
    assert (x == x[0]).all()
    assert x[0, 0] < x[0, 1] < x[0, 2]


def test_the_labels_follow_the_values():
    line = "--soup 0.5 --size 16 --steps 0 --vary seed=1,2 --vary"
    one, other = sheet(f"{line} rule=B3/S23;B3/S2"), sheet(f"{line} rule=B3/S23;B3/S4")
    ys, xs = np.nonzero((one != other).any(axis=2))
    assert 0 < np.ptp(xs) < 12
    assert ys.max() < one.shape[0] // 4


def test_the_scale_is_shared_and_ignores_members_that_explode():
    Path("flat.yaml").write_text(
        "size: [8, 8]\nparams: {a: 0}\nfields: {u: {init: a}}\nupdate: u' = u*u\n"
    )
    page = sheet("flat.yaml --vary a=0,1,2,1e9,1e30 --steps 1", status=4)
    gridstep(f"run flat.yaml --set a=1 --steps 0 --range 0:4 -o quarter.png {PLAIN}")
    for colour in (picture("quarter.png")[0, 0], RED):
        assert (page == colour).all(axis=2).sum() > 0.8 * 256**2


def test_lines_are_stacked_as_rows():
    page = sheet("heat-1d --vary alpha=0:0.5:700 --steps 30 --range 20:100 --scale 1")
    tops = []
    for alpha in (0, 0.5):
        gridstep(f"run heat-1d --set alpha={alpha} --steps 30 --range 20:100 -o h.png {PLAIN}")
        row = picture("h.png")[-1:]
        tops.append(np.array([y for y in range(len(page)) if row.tobytes() in page[y].tobytes()]))
    assert tops[1].max() - tops[0].min() == 699


@pytest.mark.parametrize(
    "line",
    [
        "glider",
        "diehard glider heat heat-1d heat-3d --size 9",
        "--soup 0.5 --size 100x20 --vary seed=1..2000",
        "--soup 0.5 --size 3 --vary seed=1..2 --vary soup=0:1:5000",
        "--soup 0.5 --vary size=1,9000x3,2x700 --scale 1000",
        "--soup 0 --vary seed=1..3",
        "line.yaml --vary seed=1..8200",
    ],
)
def test_any_sweep_gives_a_sheet_of_a_sane_size(line):
    Path("line.yaml").write_text("size: [4]\nfields: {u: {init: x}}\nupdate: u' = u\n")
    page = sheet(f"{line} --steps 0")
    assert max(page.shape) < 9000
    assert page.size < 3 * 16e6
    for edge in (page[0], page[-1], page[:, 0], page[:, -1]):
        assert (edge == 255).all()
    assert (page != 255).any(axis=2).mean() > 0.05
