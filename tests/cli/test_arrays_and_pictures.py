""".npy against NumPy, and .png against Pillow."""

import io
import struct
import zlib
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


STATES = np.random.default_rng(3).integers(0, 200, (70, 1131), dtype=np.uint8)
CONVERT = "run --steps 0 --device reference"


@pytest.mark.parametrize(("dtype", "order"), [("u1", "C"), ("u1", "F"), (">f4", "F")])
def test_states_pass_through_arrays_rle_and_pictures(dtype, order):
    np.save("in.npy", STATES.astype(dtype, order=order))
    gridstep(f"{CONVERT} in.npy --rule /2/200 -o a.rle -o a.png")
    assert np.array_equal(np.array(Image.open("a.png")), STATES)
    for name in ("a.rle", "a.png"):
        gridstep(f"{CONVERT} {name} --rule /2/200:T1131,70 -o out.npy")
        assert np.array_equal(np.load("out.npy"), STATES)
    assert "0 to 198" in gridstep(f"{CONVERT} in.npy --rule /2/199", status=2).stderr


def test_pictures_have_the_colours_of_the_rule():
    table = "@TABLE\nn_states:3\nneighborhood:vonNeumann\nsymmetries:none\n100002\n"
    Path("R.rule").write_text(f"@RULE R\n{table}@COLORS\n0 0 0 100\n1 200 0 0\n2 0 200 0\n")

    def colours(rule, cells):
        gridstep(f"{CONVERT} - --rule {rule} -o out.png", input=cells)
        return np.array(Image.open("out.png").convert("RGB"))[0].tolist()

    assert colours("R", "A.B!") == [[200, 0, 0], [0, 0, 100], [0, 200, 0]]
    shrunk = colours("R", "2AAB19994.B!")
    assert shrunk[:3] == [[200, 0, 0], [100, 100, 0], [0, 0, 100]]
    assert shrunk[-1] == [0, 200, 0]
    plain = colours("/2/5", "A.BCD!")
    assert plain[:2] == [[255, 255, 255], [0, 0, 0]]
    assert len(set(map(tuple, plain))) == 5


def chunk(name, data):
    return struct.pack(">I", len(data)) + name + data + struct.pack(">I", zlib.crc32(name + data))


def grey_png(width, height, rows, interlaced=False):
    """Pillow writes neither interlaced pictures nor false headers."""
    header = struct.pack(">IIBBBBB", width, height, 8, 0, 0, 0, interlaced)
    data = zlib.compress(b"".join(b"\0" + row.tobytes() for row in rows if row.size))
    return (
        b"\x89PNG\r\n\x1a\n" + chunk(b"IHDR", header) + chunk(b"IDAT", data) + chunk(b"IEND", b"")
    )


def check_picture_holds(cells):
    height, width = cells.shape
    done = gridstep(f"{CONVERT} in.png --size {width}x{height} -o out.npy")
    assert np.array_equal(np.load("out.npy"), cells)
    return done.stderr


@pytest.mark.parametrize("mode", ["1", "L", "LA", "P", "RGB", "RGBA", "I;16"])
def test_the_lighter_of_two_tones_is_alive(mode):
    tones = CELLS.astype("u2") * 65535 if mode == "I;16" else 20 + 200 * CELLS
    Image.fromarray(tones).convert(mode, dither=Image.Dither.NONE).save("in.png")
    assert check_picture_holds(CELLS) == ""


def test_unusual_pictures():
    Image.fromarray(np.dstack([0 * CELLS, 255 * CELLS])).save("in.png")  # black on transparent
    check_picture_holds(CELLS)
    passes = [(0, 0, 8, 8), (4, 0, 8, 8), (0, 4, 4, 8), (2, 0, 4, 4), (0, 2, 2, 4), (1, 0, 2, 2)]
    for cells in (CELLS, GLIDER):
        rows = [
            255 * row for x, y, dx, dy in [*passes, (0, 1, 1, 2)] for row in cells[y::dy, x::dx]
        ]
        Path("in.png").write_bytes(grey_png(*cells.shape[::-1], rows, interlaced=True))
        check_picture_holds(cells)
    for state in (0, 1):
        Image.new("L", (4, 3), 255 * state).save("in.png")
        assert ("light is alive" in check_picture_holds(np.full((3, 4), state))) == state


def test_other_pictures_are_refused():
    for data, cause in (
        (grey_png(3, 1, np.array([[0, 255, 9]], "u1")), "(2, 0) has a third colour"),
        (grey_png(131, 70, CELLS)[:-99], "cut short"),
        (grey_png(10**6, 10**6, CELLS), "116.4 GiB"),
    ):
        Path("in.png").write_bytes(data)
        assert cause in gridstep(f"{CONVERT} in.png", status=2).stderr
