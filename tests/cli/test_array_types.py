"""Fields and constants with a type of their own, judged by NumPy's conversions."""

import json
from pathlib import Path

import netCDF4
import numpy as np
import pytest
from helpers import gridstep, run, sweep

TYPES = ["float16", "float32", "float64", "int8", "int16", "int32", "uint8", "uint16"]
SHAPE = (6, 19)


def write_model(model_type):
    """Each field is named after its type, and `back` adds up what the new values read as."""
    lines = "".join(f"  {name}' = {name}[1,0] + source[0,-1];\n" for name in TYPES)
    fields = "".join(f"  {name}: {{type: {name}, init: x - 9}}\n" for name in TYPES)
    Path("m.yaml").write_text(
        f"size: [19, 6]\ntype: {model_type}\nfuse: false\nparams: {{k: 1}}\n"
        "constants: {source: {file: source.npy}, mask: {type: uint8, file: mask.npy}}\n"
        f"fields:\n{fields}  back: {{}}\n"
        f"update: |\n{lines}  back' = k*mask*float16' + int8'[0,1];\n"
    )
    random = np.random.default_rng(1)
    source = random.normal(size=SHAPE) * 10.0 ** random.integers(-8, 4, SHAPE)
    source[0, :2] = 1 + 2.0**-11 + 2.0**-40, 2.0**-25  # rounding twice would get the first wrong
    np.save("source.npy", source.astype(model_type))
    np.save("mask.npy", random.integers(0, 3, SHAPE, np.uint8))


def stored(values, name):
    return values.astype(name) if "float" in name else values.astype(np.int64).astype(name)


def numpy_run(model_type, steps):
    source = np.roll(np.load("source.npy"), 1, 0)
    state = {name: stored(np.indices(SHAPE)[1] - 9, name) for name in TYPES}
    for _ in range(steps):
        for name in TYPES:
            state[name] = stored(np.roll(state[name].astype(model_type), -1, 1) + source, name)
    half, byte = (state[name].astype(model_type) for name in ("float16", "int8"))
    return {**state, "back": np.load("mask.npy") * half + np.roll(byte, -1, 0)}


@pytest.mark.parametrize("model_type", ["float32", "float64", "int32"])
def test_every_type_is_converted_as_numpy_does(model_type):
    write_model(model_type)
    result = run("m.yaml --steps 5 --verify -o all.npz")
    arrays = np.load("all.npz")
    assert arrays["mask"].dtype == np.uint8
    for name, wanted in numpy_run(model_type, 5).items():
        assert arrays[name].dtype == wanted.dtype
        assert arrays[name].tobytes() == wanted.tobytes(), name
        field = result["fields"][name]
        assert (field["min"], field["max"]) == (wanted.min(), wanted.max())
        assert isinstance(field["min"], float) == (wanted.dtype.kind == "f")
        assert field["mean"] == pytest.approx(wanted.astype(float).mean(), rel=1e-12)


def test_every_file_keeps_the_values():
    write_model("float32")
    straight = run("m.yaml --steps 5 -o all.npz -o all.vti -o all.nc -o all.snap -o {field}.npy")
    arrays = np.load("all.npz")
    with netCDF4.Dataset("all.nc") as series:
        series.set_auto_mask(False)
        for name in TYPES:
            assert np.load(f"{name}.npy").dtype == name
            assert series[name].dtype == ("float32" if name == "float16" else name)
            assert np.array_equal(series[name][-1], arrays[name])
    gridstep("diff all.snap all.vti")
    gridstep("diff all.snap float16.npy --field float16")
    run("m.yaml --steps 2 -o part.snap")
    assert run("part.snap --steps 3")["hash"] == straight["hash"]
    gridstep("record m.yaml --steps 5 --every 2 -o recording.snap")
    gridstep("check recording.snap --device reference")
    assert sweep("m.yaml --steps 5 --vary k=2,1")["members"][1]["hash"] == straight["hash"]


def test_a_constant_of_its_own_type_keeps_the_fast_kernels():
    Path("m.yaml").write_text(
        "size: [300, 200]\nconstants: {wall: {type: uint8, init: (x + y) % 7 == 0}}\n"
        "fields: {unused: {type: float16}, u: random()}\n"
        'update: "u\' = wall[1,0] ? 0 : (u[1,0] + u[0,-1])/2;"\n'
    )
    assert run("m.yaml --steps 64 --verify --strategy blocked")["steps_per_launch"] > 1


@pytest.mark.parametrize("model_type", ["float32", "int32"])
def test_a_float16_that_overflows_stops_the_run(model_type):
    write_model(model_type)
    np.save("source.npy", np.full(SHAPE, 30000, model_type))
    for device in ("cpu", "reference"):
        done = gridstep(f"run m.yaml --steps 9 --device {device}", status=4)
        assert "step 3: field 'float16' is inf at cell (0, 0)" in done.stderr


@pytest.mark.parametrize(("name", "value"), [("float16", 7e4), ("int8", 128), ("uint16", -1)])
def test_a_file_that_does_not_fit_is_refused(name, value):
    write_model("float32")
    np.save("start.npy", np.full(SHAPE, value))
    done = gridstep(f"run m.yaml --steps 0 --device reference --init {name}=start.npy", status=2)
    assert f"{name} cannot hold" in done.stderr


@pytest.mark.parametrize(
    ("changes", "message"),
    [
        ({"type": "float16"}, "as in fields: {u: {type: float16}}"),
        ({"fields": {"u": {"type": "flaot16"}}}, "did you mean 'float16'"),
        ({"update": {"integrate": "du/dt = 1", "method": "euler", "dt": 1}}, "is an integer"),
    ],
)
def test_a_mistake_is_explained(changes, message):
    model = {"size": [4], "fields": {"u": {"type": "int8"}}, "update": "u' = u;", **changes}
    Path("m.yaml").write_text(json.dumps(model))
    assert message in gridstep("run m.yaml --steps 1", status=2).stderr
