"""Palettes, and the pictures that the device shrinks."""

import shutil
from pathlib import Path

import numpy as np
import pytest
from helpers import SPY, gridstep, run
from PIL import Image

RISING = ["ocean", "ember", "ice", "moss", "grey"]
STILL = "run --steps 0 --device reference"


def colours(path):
    return np.array(Image.open(path).convert("RGB")).astype(int)


def ramp(palette, options="--range 0:256"):
    Path("ramp.yaml").write_text("size: [256, 1]\nfields: {u: x}\nupdate: u' = u;\n")
    gridstep(f"{STILL} ramp.yaml --palette {palette} {options} -o ramp.png")
    return colours("ramp.png")[0]


def lightness(rgb):
    """CIE L*, which is not the space that the palettes are made in."""
    linear = np.where(rgb > 10, ((rgb / 255 + 0.055) / 1.055) ** 2.4, rgb / 255 / 12.92)
    return 116 * np.cbrt(linear @ [0.2126, 0.7152, 0.0722]) - 16


@pytest.mark.parametrize(
    ("palette", "low", "high"),
    [*((name, 1, 1) for name in RISING), ("paper", -1, -1), ("balance", 1, -1), ("split", -1, 1)],
)
def test_lightness_runs_steadily_through_each_half(palette, low, high):
    changes = np.diff(lightness(ramp(palette))[8::16])
    assert (changes[:7] * low > 2).all()
    assert (changes[8:] * high > 2).all()


def test_a_diverging_palette_has_zero_in_the_middle():
    whole = ramp("balance")
    Path("m.yaml").write_text("size: [5, 1]\nfields: {u: x - 1}\nupdate: u' = u;\n")
    gridstep(f"{STILL} m.yaml --palette balance -o m.png")
    assert np.array_equal(colours("m.png")[0], whole[[85, 128, 170, 213, 255]])


def test_a_palette_colours_a_rule_in_pictures_films_and_sheets():
    ends = {tuple(colour) for colour in ramp("ember")[[0, -1]]}
    films = "-o a.gif" if shutil.which("ffmpeg") else ""
    line = "--soup 0.5 --size 9 --steps 0 --scale 2 --palette ember --device reference"
    run(f"{line} -o a.png {films}")
    gridstep(f"sweep {line} --vary seed=0..1 --sheet sheet.png")
    for path in Path().glob("a.*"):
        assert set(map(tuple, colours(path).reshape(-1, 3))) == ends
    assert ends < set(map(tuple, colours("sheet.png").reshape(-1, 3)))


@pytest.mark.parametrize("start", ["glider", "heat"])
def test_an_unknown_palette_is_refused_before_the_run(start):
    done = gridstep(f"run {start} --steps 1e15 --palette jet -o a.png --device reference", status=2)
    assert "no palette 'jet'; there are ocean, ember" in done.stderr


@pytest.mark.parametrize(
    ("start", "kernel"),
    [("--soup 0.002 --size 90001x190", "colour_cells"), ("wide.yaml", "average")],
    ids=["rule", "model"],
)
@pytest.mark.parametrize("name", ["png", "gif"])
def test_the_device_shrinks_a_large_grid_as_the_reference_does(start, kernel, name):
    if name == "gif" and not shutil.which("ffmpeg"):
        pytest.skip("ffmpeg is not installed")
    Path("wide.yaml").write_text("size: [90001, 190]\nfields: {u: x*y % 9999}\nupdate: u' = u;\n")
    spy = {"LD_PRELOAD": str(SPY), "SPY_KERNELS": "kernels"}
    run(f"{start} --steps 0 --every 1 -o device.{name}", env=spy)
    gridstep(f"{STILL} {start} -o host.{name}")
    assert kernel in Path("kernels").read_text().split()
    assert np.array_equal(colours(f"device.{name}"), colours(f"host.{name}"))
    assert len(np.unique(colours(f"host.{name}"))) > 2
