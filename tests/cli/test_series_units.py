"""A model's spacing, scalars and time in the files that carry them."""

from pathlib import Path

import numpy as np
import pytest
from helpers import run
from series_files import image_data, listed, read_netcdf

MODEL = """
size: [4, 3]
spacing: [0.5, 2]
scalars: {time: 0, total: 1}
fields:
  u: {}
update: |
  u' = u + 1;
  time' = time + 0.25;
  total' = total * 2;
"""


@pytest.fixture(autouse=True)
def _a_model_on_the_reference(_own_folder, monkeypatch):
    monkeypatch.setenv("GRIDSTEP_DEVICE", "reference")
    Path("m.yaml").write_text(MODEL)


def field_data(path):
    return {array.get("Name"): float(array.text) for array in image_data(path).find("FieldData")}


def test_a_vti_has_the_spacing_and_the_time():
    run("m.yaml --steps 3 -o a.vti")
    assert image_data("a.vti").get("Spacing") == "0.5 2 1"
    assert field_data("a.vti") == {"TimeValue": 0.75, "time": 0.75, "total": 8}


def test_a_collection_goes_by_the_time():
    run("m.yaml --steps 2 --every 2 -o a.pvd -o a.snap")
    run("a.snap --until 5 --every 2 -o a.pvd")
    assert listed("a.pvd") == [(step / 4, Path(f"a_{step:06}.vti")) for step in (0, 2, 4, 5)]
    for time, path in listed("a.pvd"):
        assert image_data(path).get("Spacing") == "0.5 2 1"
        assert field_data(path) == {"TimeValue": time, "time": time, "total": 16**time}


def test_netcdf_has_coordinates_and_scalars():
    run("m.yaml --steps 2 --every 2 --region 1,1,3,2 -o a.nc -o a.snap")
    run("a.snap --until 5 --every 2 --region 1,1,3,2 -o a.nc")
    dimensions, values = read_netcdf("a.nc")
    assert (dimensions["u"], dimensions["total"]) == ("time y x", "time")
    assert {name: array.tolist() for name, array in values.items() if name != "u"} == {
        "x": [0.5, 1, 1.5],
        "y": [2, 4],
        "time": [0, 0.5, 1, 1.25],
        "step": [0, 2, 4, 5],
        "total": [1, 4, 16, 32],
    }


def test_an_npz_has_scalars_without_axes():
    run("m.yaml --steps 3 --every 2 -o {step}.npz")
    for step in (0, 2, 3):
        arrays = np.load(f"{step}.npz")
        assert arrays.files == ["u", "time", "total"]
        assert arrays["time"].shape == arrays["total"].shape == ()
        assert (arrays["time"], arrays["total"]) == (step / 4, 2**step)
