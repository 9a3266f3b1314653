"""-o run.npz, read back with NumPy."""

import io
import os
import zipfile
from pathlib import Path

import numpy as np
import pytest
from helpers import GLIDER, gridstep, run
from layered import PART, REGION, arrays_at, assert_same, write_model


@pytest.fixture(autouse=True)
def _on_the_reference(monkeypatch):
    monkeypatch.setenv("GRIDSTEP_DEVICE", "reference")


@pytest.mark.parametrize("type_name", ["float32", "float64", "int32", "uint8"])
def test_it_holds_every_array_by_name(type_name):
    write_model(type_name)
    run("m.yaml --steps 2 --every 1 -o {step}.npz")
    for step in range(3):
        arrays = np.load(f"{step}.npz")
        assert_same(arrays, arrays_at(step))
        assert {values.dtype.name for values in arrays.values()} == {type_name}
    assert zipfile.ZipFile("2.npz").testzip() is None


def test_a_region_and_a_field_apply():
    write_model()
    run(f"m.yaml --steps 1 --every 1 {REGION} -o {{step}}.npz -o {{field}}.npz")
    assert_same(np.load("0.npz"), arrays_at(0, PART))
    assert_same(np.load("v.npz"), {"v": arrays_at(1, PART)["v"]})


@pytest.mark.parametrize("shape", [(2, 530001), (1031, 521), (3, 401, 701)])
def test_an_array_of_many_chunks_keeps_its_order(shape):
    """The chunks are parts of a row, of a plane, and of the grid."""
    values = np.random.default_rng(1).integers(256, size=shape, dtype=np.uint8)
    np.save("u.npy", values)
    Path("m.yaml").write_text(
        f"size: {list(shape[::-1])}\ntype: uint8\nfields: {{u: {{file: u.npy}}}}\nupdate: u' = u"
    )
    run("m.yaml --steps 0 -o a.npz")
    assert np.array_equal(np.load("a.npz")["u"], values)


def test_a_rule_has_cells():
    run("glider --steps 4 -o a.npz")
    assert_same(np.load("a.npz"), {"cells": GLIDER})
    run("glider --steps 0 --region=-1,-2,5,6 -o a.npz")
    assert_same(np.load("a.npz"), {"cells": np.pad(GLIDER, ((2, 1), (1, 1)))})
    run("glider --rule B/S --steps 1 -o a.npz")
    assert np.load("a.npz")["cells"].shape == (0, 0)


def test_it_can_go_down_a_pipe():
    os.symlink("/dev/stderr", "a.npz")
    written = gridstep("run glider --steps 0 -o a.npz", text=False).stderr
    assert_same(np.load(io.BytesIO(written)), {"cells": GLIDER})
