""".npy against NumPy, and .png against Pillow."""

import io
from pathlib import Path

import numpy as np
import pytest
from helpers import GLIDER, gridstep, run
from PIL import Image

CELLS = np.random.default_rng(2).integers(0, 2, (70, 131), dtype=np.uint8)


@pytest.mark.parametrize("order", "CF")
@pytest.mark.parametrize(
    "dtype", ["?", "u1", "i1", ">i2", "<u4", ">u8", "<i8", "<f2", ">f4", "<f8", "g", ">c8", "<c16"]
)
def test_any_numeric_array_is_read(dtype, order):
    np.save("in.npy", CELLS.astype(dtype, order=order))
    gridstep("run in.npy --steps 0 --device reference -o out.npy")
    result = np.load("out.npy")
    assert result.dtype == np.uint8
    assert np.array_equal(result, CELLS)


@pytest.mark.parametrize("version", [(1, 0), (2, 0), (3, 0)])
def test_every_version_is_read_from_standard_input(version):
    data = io.BytesIO()
    np.lib.format.write_array(data, CELLS, version)
    result = run("- --steps 0 -o out.npy", input=data.getvalue(), text=False)
    assert (result["rule"], result["population"]) == ("B3/S23:T131,70", CELLS.sum())
    assert np.array_equal(np.load("out.npy"), CELLS)


def test_a_row_is_a_grid_one_cell_high_and_size_centres_an_array():
    np.save("row.npy", np.array([0, 1, 1, -0.0, 1]))
    assert run("row.npy --steps 0")["size"] == [5, 1]
    np.save("glider.npy", GLIDER)
    gridstep("run glider.npy --size 7x5 --steps 0 -o out.npy")
    assert np.array_equal(np.load("out.npy"), np.pad(GLIDER, ((1, 1), (2, 2))))


@pytest.mark.parametrize(
    ("array", "cause"),
    [
        (np.array([[0, 0, 0], [0, 0, 255]], np.uint8), "[1, 2] is 255"),
        (np.array([[0, 0, -1], [0, 0, 0]], ">i2", order="F"), "[0, 2] is -1"),
        (np.array([[0.5]], np.float16), "is 0.5"),
        (np.array([[np.nan]]), "is nan"),
        (np.array([[1j]]), "is nan"),
        (np.zeros((2, 2, 2)), "3 axes"),
        (np.array(1), "0 axes"),
        (np.zeros((0, 4)), "empty"),
        (np.array([["a"]]), "'<U1', is not a number"),
        (np.array([[None]]), "not a number"),
        (np.zeros((2, 2), [("a", "u1")]), "not a number"),
    ],
)
def test_other_arrays_are_refused(array, cause):
    np.save("in.npy", array)
    message = gridstep("run in.npy --steps 0", status=2).stderr
    assert "in.npy" in message
    assert cause in message


@pytest.mark.parametrize("order", "CF")
def test_a_cut_or_boastful_array_is_refused(order):
    np.save("in.npy", np.array(CELLS, order=order))
    whole = Path("in.npy").read_bytes()
    boastful = whole.replace(b"(70, 131), }" + b" " * 18, b"(70000000000, 131000000000), }")
    for data in (whole[:9], whole[:50], whole[:-1], boastful):
        Path("in.npy").write_bytes(data)
        assert "cut short" in gridstep("run in.npy --steps 0", status=2).stderr


def picture(name):
    return np.array(Image.open(name).convert("L"))


def test_pictures_and_arrays_show_the_region():
    np.save("in.npy", CELLS)
    gridstep("run in.npy --steps 0 -o all.png")
    assert np.array_equal(picture("all.png"), 255 * CELLS)
    gridstep("run in.npy --steps 0 --region -70,30,80,9 --scale 3 -o part.png -o part.npy")
    part = np.pad(CELLS, ((0, 4), (5, 0)))[65:, :80]
    assert np.array_equal(np.load("part.npy"), part)
    assert np.array_equal(picture("part.png"), 255 * part.repeat(3, 0).repeat(3, 1))


def test_an_empty_plane_can_be_written():
    gridstep("run diehard --steps 130 -o e.png -o e.npy -o e.rle")
    assert picture("e.png").tolist() == [[0]]
    assert np.load("e.npy").shape == (0, 0)
    assert Path("e.rle").read_text() == "#CXRLE Pos=0,0 Gen=130\nx = 0, y = 0, rule = B3/S23\n!\n"
    assert run("e.rle --steps 1")["size"] == [0, 0]


def test_a_huge_picture_is_shrunk_and_a_lone_cell_still_shows():
    done = gridstep("run - --steps 0 -o wide.png", input="3o39996bo$3o$3o!")
    assert "1:3" in done.stderr
    pixels = picture("wide.png")
    assert pixels.shape == (1, 13334)
    assert (pixels[0, 0], pixels[0, 1:-1].max()) == (255, 0)
    assert 96 <= pixels[0, -1] < 255
