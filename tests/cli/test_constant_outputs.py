"""--field names a constant."""

import shutil
from pathlib import Path

import numpy as np
import pytest
from helpers import run
from layered import PART, REGION, SPREAD, arrays_at, write_model
from PIL import Image
from test_model_files import read_vti


@pytest.fixture(autouse=True)
def _on_the_reference(monkeypatch):
    monkeypatch.setenv("GRIDSTEP_DEVICE", "reference")


@pytest.mark.parametrize("name", SPREAD)
def test_an_array_has_its_own_shape_and_a_vti_the_grid_s(name):
    write_model()
    run(f"m.yaml --steps 1 --every 1 --field {name} {REGION} -o {{step}}.npy -o {{step}}.vti")
    for step in (0, 1):  # from a copy in mid-run, and from the simulation at the end
        assert np.array_equal(np.load(f"{step}.npy"), arrays_at(0, PART)[name])
        assert np.array_equal(read_vti(f"{step}.vti")[1][name], SPREAD[name][PART].ravel())


@pytest.mark.parametrize(("name", "plane"), [("c", "z=1"), ("cx", "y=2"), ("cz", "x=3")])
def test_it_is_drawn_as_a_field_with_its_values_is(name, plane):
    write_model()
    np.save("u.npy", SPREAD[name])
    endings = ["png", "gif"] if shutil.which("ffmpeg") and name == "cx" else ["png"]
    for stem, choice in (("constant", f"--field {name}"), ("field", "--init u=u.npy")):
        outputs = [f"-o{stem}.{ending}" for ending in endings]
        run(f"m.yaml --steps 0 {choice} --slice {plane} {REGION} --scale 2", *outputs)
    for ending in endings:
        assert Path(f"constant.{ending}").read_bytes() == Path(f"field.{ending}").read_bytes()


def test_the_device_spreads_it_too():
    """So many cells are shrunk where they lie."""
    Path("m.yaml").write_text(
        "size: [16400, 1030]\ntype: uint8\nconstants: {c: {axis: y, init: y / 70}}\n"
        "fields: {u: {}}\nupdate: u' = u + c\n"
    )
    run("m.yaml --steps 0 --field c --palette grey --device cpu -o c.png")
    picture = np.array(Image.open("c.png"))[..., 0]
    assert (picture == picture[:, :1]).all()
    assert np.array_equal(np.unique(picture[:, 0], return_inverse=True)[1], np.arange(515) // 35)


def test_values_that_are_not_finite_are_magenta():
    Path("m.yaml").write_text("size: [3, 1]\nconstants: {c: {}}\nfields: {u: {}}\nupdate: u' = u")
    np.save("c.npy", [[1, 2, np.nan]])
    run("m.yaml --init c=c.npy --steps 0 --field c --palette grey -o c.png")
    assert np.array(Image.open("c.png")).tolist() == [[[0, 0, 0], [255] * 3, [255, 0, 255]]]
