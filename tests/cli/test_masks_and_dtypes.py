"""PNG masks as Pillow saves them, and every spelling of a dtype that NumPy loads."""

import json
import string
import struct
import warnings
import zlib

import numpy as np
import pytest
from helpers import gridstep
from PIL import Image
from reading import cells_of, field_arguments, refusal_of, write

MASK = np.random.default_rng(4).random((9, 21)) < 0.4
STATES = np.random.default_rng(5).integers(0, 4, (9, 21), dtype=np.uint8)


def picture_cells(*options):
    return cells_of("in.png", "--size", "21x9", *options)


def write_png(samples, depth, colour_type):
    """Pillow writes neither 16-bit colour nor grey of 2 or 4 bits."""

    def chunk(name, data):
        checksum = struct.pack(">I", zlib.crc32(name + data))
        return struct.pack(">I", len(data)) + name + data + checksum

    bits = samples.reshape(len(samples), -1, 1).astype(int) >> np.arange(depth)[::-1] & 1
    rows = b"".join(b"\0" + np.packbits(row).tobytes() for row in bits)
    header = struct.pack(">IIBBBBB", *samples.shape[1::-1], depth, colour_type, 0, 0, 0)
    chunks = chunk(b"IHDR", header) + chunk(b"IDAT", zlib.compress(rows)) + chunk(b"IEND", b"")
    write("in.png", b"\x89PNG\r\n\x1a\n" + chunks)


@pytest.mark.parametrize(
    ("colour_type", "channels", "depth"),
    [(0, 1, depth) for depth in (1, 2, 4, 8, 16)]
    + [(*kind, depth) for kind in ((2, 3), (4, 2), (6, 4)) for depth in (8, 16)],
)
def test_a_mask_of_any_depth_and_colour_type(colour_type, channels, depth):
    full = 2**depth - 1
    for dead, alive in ((0, 1), (0, full), (0, min(full, 255)), (full - 1, full)):
        samples = np.dstack([np.where(MASK, alive, dead)] * channels)
        write_png(samples, depth, colour_type)
        assert np.array_equal(picture_cells(), MASK), (dead, alive)


@pytest.mark.parametrize("dtype", [bool, "u1", "u2", "i4"])
def test_arrays_of_0_and_1_as_pillow_saves_them(dtype):
    Image.fromarray(MASK.astype(dtype)).save("in.png")
    assert np.array_equal(picture_cells(), MASK)
    assert np.array_equal(picture_cells("--rule", "WireWorld"), MASK)


@pytest.mark.parametrize("palette", [None, [0] * 6, [0, 0, 80, 255, 200, 0]])
def test_a_palette_mask(palette):
    picture = Image.fromarray(MASK.astype("u1"), "P")
    if palette:
        picture.putpalette(palette)
    picture.save("in.png")
    assert np.array_equal(picture_cells(), MASK)


def test_a_mask_in_the_alpha_channel_and_one_that_is_all_ones():
    for dead, alive in ((0, 1), (1, 255)):
        alpha = np.where(MASK, alive, dead).astype("u1")
        Image.fromarray(np.dstack([0 * alpha] * 3 + [alpha])).save("in.png")
        assert np.array_equal(picture_cells(), MASK)
    for dtype in ("u1", "u2"):
        Image.fromarray(np.ones(MASK.shape, dtype)).save("in.png")
        assert picture_cells().all()


@pytest.mark.parametrize("mode", ["L", "P", "RGB", "I"])
def test_grey_levels_that_are_states_of_the_rule_stay_states(mode):
    for states in (3 * MASK.astype("u1"), STATES):
        Image.fromarray(states).convert(mode).save("in.png")
        assert np.array_equal(picture_cells("--rule", "WireWorld"), states)
    assert "third colour" in refusal_of("in.png")


def npy_of(descr, array):
    header = repr({"descr": descr, "fortran_order": False, "shape": array.shape}).encode() + b"\n"
    return b"\x93NUMPY\1\0" + struct.pack("<H", len(header)) + header + array.tobytes()


def numeric_dtypes():
    """Yield each spelling that NumPy takes for one number, with its dtype."""
    sized = [f"{letter}{size}" for letter in string.ascii_letters for size in (1, 2, 4, 8, 16, 32)]
    names = [name for name in np.sctypeDict if isinstance(name, str)]
    plain = {*names, *string.ascii_letters, "?", *sized}
    odd = ["f08", "f 8", "<f8,", "1>f4", "()i2", ("<u2", ()), ("d", 1)]
    for descr in [order + name for name in sorted(plain) for order in ("", *"<>=|")] + odd:
        with warnings.catch_warnings():
            warnings.simplefilter("ignore")
            try:
                dtype = np.lib.format.descr_to_dtype(descr)
            except TypeError:
                continue
        if dtype.kind in "biufc":
            yield descr, dtype


def test_every_dtype_spelling_has_numpys_type():
    dtypes = list(numeric_dtypes())
    names = [
        write(f"{i}.npy", npy_of(d, np.zeros(1, dtype))) for i, (d, dtype) in enumerate(dtypes)
    ]
    lines = gridstep("info --json", *names).stdout.splitlines()
    assert len(dtypes) > 200
    for (descr, dtype), line in zip(dtypes, lines, strict=True):
        assert json.loads(line)["type"] == dtype.name, descr


@pytest.mark.parametrize("descr", ["<d", ">f", "=h", ">L", "|B", "b", "?", "float16", ">D", "1>f4"])
def test_short_spellings_give_numpys_values(descr):
    with warnings.catch_warnings():
        warnings.simplefilter("ignore")
        write("in.npy", npy_of(descr, STATES.astype(descr)))
        expected = np.load("in.npy").real
    assert np.array_equal(cells_of("in.npy", "--rule", "WireWorld"), expected)
    assert np.array_equal(cells_of(*field_arguments("in.npy", STATES.shape)), expected)


@pytest.mark.parametrize("descr", ["2f8", "11f8", ("<f8", (2,)), "f8,f8", "c", "<M8[s]", "f3", ""])
def test_other_dtypes_are_refused(descr):
    assert "dtype" in refusal_of(write("in.npy", npy_of(descr, np.zeros((2, 2)))))
