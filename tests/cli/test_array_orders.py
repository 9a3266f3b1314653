"""An array in Fortran's order is turned a band at a time, from a file or from a stream."""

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
