"""A model's arrays in and out: .npy against NumPy, .png against Pillow, .vti against its layout."""

import io
import signal
import subprocess
import time
from pathlib import Path
from xml.etree import ElementTree

import numpy as np
import pytest
from helpers import GRIDSTEP, gridstep, run
from PIL import Image

SHAPE = (4, 5, 7)
VALUES = np.random.default_rng(5).integers(0, 100, SHAPE)
RAMP = np.arange(4 * 5 * 7, dtype=np.float32).reshape(SHAPE)
BLOCK = """\
size: [7, 5, 4]
type: {}
fields:
  u: {{init: "x + 7*y + 35*z"}}
  v: {{init: "gain"}}
constants:
  gain: {{axis: y, init: "y"}}
update: |
  u' = u[1,0,0];
"""
# A single 1 that moves right a cell a step.
PULSE = """\
size: [256]
fields:
  u: {init: "x == 0 ? 1 : 0"}
  ramp: {init: "x"}
update: |
  u' = u[-1];
"""


@pytest.fixture(autouse=True)
def _models(_own_folder):
    for dtype in ("float32", "float64", "int32", "uint8"):
        Path(f"{dtype}.yaml").write_text(BLOCK.format(dtype))
    Path("pulse.yaml").write_text(PULSE)


def convert(line, status=0, model="float32", **options):
    """Files are the same on any device, and the reference has no kernels to build."""
    return gridstep(
        f"run {model}.yaml --steps 0 --device reference {line}", status=status, **options
    )


@pytest.fixture
def colours():
    convert("--field ramp -o colours.png", model="pulse")
    return pixels("colours.png")[0]


def pixels(path):
    return np.asarray(Image.open(path))


def levels(values, low=None, high=None):
    values = values.astype(np.float64)
    low, high = (values.min(), values.max()) if low is None else (low, high)
    return np.clip(256 * ((values - low) / (high - low)), 0, 255).astype(int)


@pytest.mark.parametrize("order", "CF")
@pytest.mark.parametrize(
    "dtype", ["u1", "i1", ">i2", "<i4", ">u8", "<f2", "<f4", ">f4", "<f8", ">f8", "g", ">c8"]
)
def test_any_numeric_array_becomes_the_models_type(dtype, order):
    np.save("in.npy", VALUES.astype(dtype, order=order))
    for model in ("float32", "float64", "int32", "uint8"):
        convert("--init u=in.npy -o out.npy", model=model)
        result = np.load("out.npy")
        assert result.dtype == model
        assert np.array_equal(result, VALUES)


def test_doubles_are_rounded_as_numpy_rounds_them_and_then_stepped():
    values = np.random.default_rng(1).normal(size=SHAPE)
    data = io.BytesIO()
    np.save(data, values)
    run("float32.yaml --steps 2 --init u=- -o u.npy --verify", input=data.getvalue(), text=False)
    assert np.array_equal(np.load("u.npy"), np.roll(values.astype(np.float32), -2, axis=2))


@pytest.mark.parametrize("order", "CF")
@pytest.mark.parametrize(
    ("model", "value", "shown"),
    [
        ("uint8", 256, "256"),
        ("uint8", -1, "-1"),
        ("int32", 2**31, "2147483648"),
        ("int32", 0.5, "0.5"),
        ("int32", np.nan, "nan"),
        ("float32", 1j, "complex"),
    ],
)
def test_a_value_that_does_not_fit_is_refused_by_its_index(model, value, shown, order):
    values = np.zeros(SHAPE, type(value), order)
    values[1, 2, 3] = value
    np.save("in.npy", values)
    message = convert("--init u=in.npy", 2, model).stderr
    assert f"in.npy: the value at [1, 2, 3] is {shown}, which the model's {model}" in message


@pytest.mark.parametrize("shape", [(5,), (5, 1), (1, 5, 1)])
def test_a_constant_along_one_axis_takes_its_broadcast_shapes(shape):
    gain = np.array([3, 1, 4, 1, 5])
    np.save("gain.npy", gain.reshape(shape))
    convert("--init gain=gain.npy --field v -o v.npy")
    assert np.array_equal(np.load("v.npy"), np.broadcast_to(gain[:, None], SHAPE))


@pytest.mark.parametrize(
    ("name", "shape", "needed"),
    [
        ("u", (7, 5, 4), "field 'u' needs (4, 5, 7)"),
        ("u", (140,), "field 'u' needs (4, 5, 7)"),
        ("u", (), "field 'u' needs (4, 5, 7)"),
        ("gain", (1, 5), "constant 'gain' needs (5,)"),
        ("gain", SHAPE, "constant 'gain' needs (5,)"),
    ],
)
def test_a_wrong_shape_is_named_before_a_device_is_opened(name, shape, needed):
    np.save("in.npy", np.zeros(shape))
    message = convert(f"--init {name}=in.npy --device nonesuch", 2).stderr
    assert f"in.npy: the array has the shape {shape}, but {needed}" in message


def test_damaged_files_are_refused():
    np.save("in.npy", RAMP)
    short = Path("in.npy").read_bytes()[:-1]
    Path("short.npy").write_bytes(short)
    assert "cut short" in convert("--init u=short.npy --device nonesuch", 2).stderr
    assert b"cut short" in convert("--init u=-", 2, input=short, text=False).stderr
    assert "not a .npy file" in convert("--init u=pulse.yaml", 2).stderr
    assert "cannot open absent.npy" in convert("--init u=absent.npy", 2).stderr


def test_a_models_files_are_found_beside_it():
    Path("folder").mkdir()
    Path("folder/m.yaml").write_text(PULSE.replace('init: "x"', "file: ramp.npy"))
    np.save("folder/ramp.npy", -np.arange(256))
    convert("--field ramp -o out.npy", model="folder/m")
    assert np.array_equal(np.load("out.npy"), -np.arange(256))


def test_a_region_crops_x_and_y(colours):
    run("float32.yaml --steps 0 --region 2,1,4,3 -o part.npy -o part.png")
    assert np.array_equal(np.load("part.npy"), RAMP[:, 1:4, 2:6])
    assert np.array_equal(pixels("part.png"), colours[levels(RAMP[2, 1:4, 2:6])])


def test_a_field_larger_than_one_read_is_written_whole():
    shape = (3, 700, 1001)
    values = np.random.default_rng(3).integers(0, 256, shape, dtype=np.uint8)
    np.save("in.npy", values)
    for region, part in (("0,0,1001,700", values), ("5,1,990,698", values[:, 1:699, 5:995])):
        convert(f"--size 1001x700x3 --init u=in.npy --region {region} -o out.npy", model="uint8")
        assert np.array_equal(np.load("out.npy"), part)


def test_the_colours_lighten_evenly_from_blue_to_yellow(colours):
    encoded = colours / 255
    linear = np.where(encoded <= 0.04045, encoded / 12.92, ((encoded + 0.055) / 1.055) ** 2.4)
    lightness = 116 * np.cbrt(linear @ [0.2126, 0.7152, 0.0722]) - 16  # CIELAB's
    assert len(np.unique(colours, axis=0)) > 245  # a few neighbours round to the same bytes
    assert np.abs(lightness - np.linspace(lightness[0], lightness[-1], 256)).max() < 3
    assert lightness[-1] - lightness[0] > 70
    assert [colours[0].argmax(), colours[160].argmax(), colours[-1].argmin()] == [2, 1, 2]


@pytest.mark.parametrize(
    ("option", "plane"),
    [
        ("", RAMP[2]),
        ("--slice z=0", RAMP[0]),
        ("--slice y=4", RAMP[:, 4]),
        ("--slice x=3", RAMP[:, :, 3]),
    ],
)
def test_a_picture_shows_a_slice(option, plane, colours):
    convert(f"{option} -o own.png")
    assert np.array_equal(pixels("own.png"), colours[levels(plane)])
    convert(f"{option} --range 20:90.5 --scale 3 -o fixed.png")
    enlarged = np.kron(levels(plane, 20, 90.5), np.ones((3, 3), int))
    assert np.array_equal(pixels("fixed.png"), colours[enlarged])


def test_equal_values_and_the_widest_range_have_colours(colours):
    values = np.zeros(SHAPE)
    values[0, 0, :2] = -1.7e308, 1.7e308
    np.save("in.npy", values)
    convert("--init u=in.npy -o flat.png", model="float64")
    assert (pixels("flat.png") == colours[0]).all()
    convert("--init u=in.npy --slice z=0 -o wide.png", model="float64")
    assert np.array_equal(pixels("wide.png")[0, :3], colours[[0, 255, 128]])


def test_a_long_side_is_shrunk_by_averaging(colours):
    values = np.random.default_rng(4).integers(0, 256, (1, 3, 16385))
    np.save("in.npy", values)
    done = convert("--size 16385x3x1 --init u=in.npy --range 0:256 -o out.png")
    assert "1:2" in done.stderr
    padded = np.pad(values[0], ((0, 1), (0, 1)), mode="edge")
    means = padded.reshape(2, 2, -1, 2).mean(axis=(1, 3))
    assert np.array_equal(pixels("out.png"), colours[levels(means, 0, 256)])


def pulses(path):
    return list(pixels(path)[:, :, 1].argmax(axis=1))


def test_one_dimension_makes_a_space_time_picture():
    run("pulse.yaml --steps 20 -o all.png -o last-{step}.png -o u.npy")
    assert pulses("all.png") == list(range(21))
    assert pulses("last-20.png") == [20]
    assert np.load("u.npy").shape == (256,)
    run("pulse.yaml --steps 20 --every 6 -o some.png -o row-{step}.png")
    assert pulses("some.png") == [0, 6, 12, 18]
    assert pulses("row-12.png") == [12]


def test_a_long_history_is_thinned_evenly_and_a_wide_one_averaged(colours):
    done = gridstep("run pulse.yaml --device reference --size 7 --steps 40001 -o long.png")
    assert "4 steps apart" in done.stderr
    assert pulses("long.png") == [step % 7 for step in range(0, 40002, 4)]
    gridstep("run pulse.yaml --device reference --size 20000 --steps 3 --range 0:1 -o wide.png")
    assert pixels("wide.png").shape == (4, 10000, 3)
    corner = np.array([[128, 0], [128, 0], [0, 128], [0, 128]])
    assert np.array_equal(pixels("wide.png")[:, :2], colours[corner])


def test_an_interrupted_run_writes_its_history():
    line = "run pulse.yaml --steps 1e15 --every 3 -o all.png -o sign.npy"
    with subprocess.Popen([GRIDSTEP, *line.split()]) as process:
        while process.poll() is None and not Path("sign.npy").exists():
            time.sleep(0.02)
        time.sleep(0.2)
        process.send_signal(signal.SIGINT)
    assert process.returncode == 130
    rows = pulses("all.png")
    assert rows == [3 * i % 256 for i in range(len(rows))]


def read_vti(path):
    """Return the extent and the arrays by name."""
    text, data = Path(path).read_bytes().split(b'<AppendedData encoding="raw">', 1)
    root = ElementTree.fromstring(text + b"</VTKFile>")
    assert root.get("type") == "ImageData"
    assert (root.get("header_type"), root.get("byte_order")) == ("UInt64", "LittleEndian")
    assert data.endswith(b"</AppendedData>\n</VTKFile>\n")
    data = data.split(b"_", 1)[1]
    arrays = {}
    for array in root.iterfind("ImageData/Piece/PointData/DataArray"):
        start = int(array.get("offset")) + 8
        length = int.from_bytes(data[start - 8 : start], "little")
        arrays[array.get("Name")] = np.frombuffer(
            data[start : start + length], array.get("type").lower()
        )
    return [int(n) for n in root.find("ImageData").get("WholeExtent").split()], arrays


def read_with_vtk(path):
    reader = pytest.importorskip("vtkmodules.vtkIOXML").vtkXMLImageDataReader()
    reader.SetFileName(path)
    reader.Update()
    points = reader.GetOutput().GetPointData()
    arrays = [points.GetArray(i) for i in range(points.GetNumberOfArrays())]
    return list(reader.GetOutput().GetExtent()), {a.GetName(): np.array(a) for a in arrays}


@pytest.mark.parametrize("read", [read_vti, read_with_vtk])
@pytest.mark.parametrize("model", ["float32", "float64", "int32", "uint8"])
def test_vti_holds_the_fields(model, read):
    convert("-o all.vti", model=model)
    extent, arrays = read("all.vti")
    assert (extent, list(arrays)) == ([0, 6, 0, 4, 0, 3], ["u", "v"])
    assert arrays["u"].dtype == model
    assert np.array_equal(arrays["u"], RAMP.ravel())
    assert np.array_equal(arrays["v"], np.indices(SHAPE)[1].ravel())

    convert("--field v --region 1,2,3,2 -o part.vti", model=model)
    extent, arrays = read("part.vti")
    assert (extent, list(arrays)) == ([1, 3, 2, 3, 0, 3], ["v"])
    assert np.array_equal(arrays["v"], np.indices(SHAPE)[1, :, 2:4, 1:4].ravel())


def test_a_wrong_array_is_blamed_on_the_line_that_names_it():
    Path("m.yaml").write_text("size: [3, 2]\nfields:\n  u: {file: u.npy}\nupdate: u' = u\n")
    np.save("u.npy", np.zeros((3, 2)))
    cause, line, caret = gridstep("run m.yaml --steps 0", status=2).stderr.splitlines()
    assert cause.startswith("gridstep: m.yaml:3:13: u.npy")
    assert "(2, 3)" in cause
    assert line[caret.index("^") :] == "u.npy}"
    assert "m.yaml" not in gridstep("run m.yaml --steps 0 --init u=u.npy", status=2).stderr
