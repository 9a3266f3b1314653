"""Arrays in either order, from a file or a stream. Fortran's is turned a band at a time."""

import gzip
from pathlib import Path

import numpy as np
import pytest
from helpers import gridstep, run


@pytest.mark.parametrize("name", ["u.npy", "u.npy.gz"])
def test_a_field_of_several_bands(name):
    values = np.random.default_rng(1).random((71, 250, 260))
    with (
        gzip.open(name, "wb", compresslevel=0) if name.endswith("gz") else open(name, "wb") as file
    ):
        np.save(file, np.asfortranarray(values))
    Path("u.yaml").write_text("size: [260, 250, 71]\nfields: {u: {}}\nupdate: u' = u")
    run(f"u.yaml --init u={name} --steps 0 --device reference -o out.npy")
    assert np.array_equal(np.load("out.npy"), values.astype(np.float32))


def test_a_rule_s_grid_of_long_columns():
    cells = np.random.default_rng(2).integers(0, 2, (2100, 2100))
    np.save("cells.npy", np.asfortranarray(cells))
    run("cells.npy --steps 0 --device reference -o out.npy")
    assert np.array_equal(np.load("out.npy"), cells)


@pytest.mark.parametrize("pack", [bytes, gzip.compress])
def test_too_little_and_too_much(pack):
    np.save("whole.npy", np.asfortranarray(np.eye(5, 9)))
    data = Path("whole.npy").read_bytes()
    Path("short.npy").write_bytes(pack(data[:-1]))
    Path("long.npy").write_bytes(pack(data + b"more"))
    line = "--steps 0 --device reference"
    assert "cut short" in gridstep(f"run short.npy {line}", status=2).stderr
    assert "ignored the data after the array" in gridstep(f"run long.npy {line}").stderr
    assert not gridstep(f"run whole.npy {line}").stderr


@pytest.mark.parametrize("order", "CF")
@pytest.mark.parametrize(
    "line",
    [
        "run heat --size 300 --steps 0 --device reference --init u=u.npy.gz",
        "sweep heat --size 300 --steps 0 --init u=u.npy.gz",
        "run u.npy.gz --steps 0 --device reference",
        "diff u.npy.gz u.npy.gz",
    ],
)
def test_gzip_data_is_believed_only_with_its_checksum(line, order):
    with gzip.open("u.npy.gz", "wb", compresslevel=0) as file:
        np.save(file, np.zeros((300, 300), np.uint8, order))
    Path("short").write_text("Standard input is no measure of the array.")
    with open("short") as short:
        gridstep(line, stdin=short)

    data = bytearray(Path("u.npy.gz").read_bytes())
    data[1000] = 1
    Path("u.npy.gz").write_bytes(data)
    assert "u.npy.gz: the gzip data is damaged" in gridstep(line, status=2).stderr
