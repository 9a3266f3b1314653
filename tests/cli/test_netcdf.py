"""What is particular to -o run.nc. test_series.py has what all series share."""

import resource
from pathlib import Path

import netCDF4
import numpy as np
import pytest
from helpers import GLIDER, gridstep, numpy_step, run
from layered import PART, REGION, arrays_at, write_model
from series_files import frames_of, read_netcdf


@pytest.fixture(autouse=True)
def _on_the_reference(monkeypatch):
    monkeypatch.setenv("GRIDSTEP_DEVICE", "reference")


@pytest.mark.parametrize("type_name", ["float32", "float64", "int32", "uint8"])
def test_it_holds_every_array_along_named_dimensions(type_name):
    write_model(type_name)
    assert gridstep(f"run m.yaml --steps 3 --every 2 {REGION} -o a.nc").stderr == ""
    dimensions, values = read_netcdf("a.nc")
    assert dimensions == {
        **{axis: axis for axis in ("time", "z", "y", "x")},
        **{"u": "time z y x", "v": "time z y x", "step": "time"},
        **{"c": "z y x", "cx": "x", "cy": "y", "cz": "z"},
    }
    assert values["time"].tolist() == values["step"].tolist() == [0, 2, 3]
    assert [values[axis].tolist() for axis in "xyz"] == [[2, 3, 4, 5], [1, 2, 3], [0, 1, 2, 3]]
    for frame, step in enumerate((0, 2, 3)):
        for name, expected in arrays_at(step, PART).items():
            assert values[name].dtype == type_name
            assert np.array_equal(values[name][frame] if name in "uv" else values[name], expected)
    with netCDF4.Dataset("a.nc") as file:
        assert file["u"].coordinates == "step"


def test_frames_of_many_chunks_are_written_and_copied():
    start = np.random.default_rng(1).integers(256, size=(1031, 521), dtype=np.uint8)
    np.save("u.npy", start)
    Path("m.yaml").write_text(
        "size: [521, 1031]\ntype: uint8\nfields: {u: {file: u.npy}}\nupdate: u' = u + 1"
    )
    run("m.yaml --steps 0 -o a.nc")
    run("m.yaml --steps 1 -o a.snap")
    run("a.snap --steps 0 -o a.nc")
    assert np.array_equal(read_netcdf("a.nc")[1]["u"], [start, start + 1])


def test_the_model_keeps_its_names():
    Path("m.yaml").write_text(
        "size: [2]\nfields: {time: {}, time_: {}}\nconstants: {step: {init: '3'}}\n"
        "update: time' = time + step"
    )
    run("m.yaml --steps 2 -o a.nc")
    dimensions, values = read_netcdf("a.nc")
    assert (dimensions["time"], dimensions["step_"]) == ("time__ x", "time__")
    assert (values["time"].tolist(), values["step_"].tolist()) == ([[6, 6]], [2])


def test_a_path_is_taken_as_it_is():
    write_model()
    Path("a\\b").mkdir()
    run("m.yaml --steps 1 -o a\\b/#c.nc -o a.snap")
    run("a.snap --steps 1 -o a\\b/#c.nc")
    assert list(frames_of(str(Path("a\\b/#c.nc").rename("a.nc")))) == [1, 2]


def test_a_rule_needs_a_bounded_grid_or_a_region():
    assert (
        "choose a part with --region" in gridstep("run glider --steps 1 -o a.nc", status=2).stderr
    )
    run("glider --steps 1 --every 1 --region=-1,-2,6,7 -o a.nc")
    values, start = read_netcdf("a.nc")[1], np.pad(GLIDER, ((2, 2), (1, 2)))
    assert np.array_equal(values["cells"], [start, numpy_step(start)])
    assert (values["x"][0], values["y"][0]) == (-1, -2)


def test_a_resumed_run_must_fit_the_file():
    write_model()
    run(f"m.yaml --steps 2 --every 1 {REGION} -o a.nc -o a.snap")
    before = Path("a.nc").read_bytes()
    for change, reason in (
        (f"{REGION} --field u", "other variables"),
        ("--region 2,1,4,2", "or sizes"),
        ("--region 1,1,4,3", "other coordinates"),
    ):
        assert reason in gridstep(f"run a.snap --steps 1 {change} -o a.nc", status=2).stderr
    assert Path("a.nc").read_bytes() == before
    np.save("cx.npy", np.ones(7))
    said = gridstep(f"run a.snap --steps 1 {REGION} --init cx=cx.npy -o a.nc").stderr
    assert "constant 'cx' has changed" in said
    assert list(frames_of("a.nc")) == [0, 1, 2, 3]


def test_a_file_that_can_grow_no_more_stays_whole():
    def limit():
        resource.setrlimit(resource.RLIMIT_FSIZE, (300_000, 300_000))

    Path("m.yaml").write_text("size: [9000]\nfields: {u: {}}\nupdate: u' = u + 1")
    said = gridstep("run m.yaml --steps 99 --every 1 -o a.nc", status=3, preexec_fn=limit).stderr
    assert said == "gridstep: cannot write a.nc: File too large\n"
    frames = frames_of("a.nc")
    assert len(frames) > 2
    assert frames == {step: [step] * 9000 for step in range(len(frames))}


def test_only_a_netcdf_file_needs_the_library():
    for name in ["libnetcdf.so", *(f"libnetcdf.so.{version}" for version in range(40))]:
        Path(name).write_text("not a library")
    env = {"LD_LIBRARY_PATH": str(Path.cwd())}
    run("heat --size 4 --steps 1 -o a.pvd", env=env)
    said = gridstep("run heat --size 4 --steps 1e12 -o a.nc", status=3, env=env).stderr
    assert "NetCDF needs libnetcdf, which did not load" in said
    assert not Path("a.nc").exists()
