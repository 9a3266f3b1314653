"""normal() and fast_random(), against NumPy and against the definitions in the manual."""

import math
import re
from pathlib import Path

import numpy as np
import pytest
from generators import fast_random, normal
from helpers import ROOT, run

SEED = 2**64 - 2
W, H, D = 43, 3, 2  # a row has whole vectors, and a last one that is not aligned

MODEL = """
size: [{W}, {H}, {D}]
type: {dtype}
boundary: nearest
fields:
  start: "x < 20 ? fast_random() : normal()"
  fast: "0"
  left: "0"
  gauss: "0"
update: |
  r = fast_random();
  fast' = r;
  left' = r[-1,0,0];
  gauss' = normal();
"""
HASHES = {"float32": "93c1651a1329427d", "float64": "ac7e4139f5f3b902"}


def fields(dtype, options):
    Path("model.yaml").write_text(MODEL.format(W=W, H=H, D=D, dtype=dtype))
    result = run(f"model.yaml --seed {SEED} {options} -o {{field}}.npy")
    return result["hash"], {name: np.load(f"{name}.npy") for name in result["fields"]}


@pytest.mark.parametrize(
    ("dtype", "options"),
    [("float32", "--device reference"), ("float64", "--strategy queued --verify")],
)
def test_they_give_what_numpy_does(dtype, options):
    """To save a build, test_model_functions.py is what verifies float32 on the device."""
    digest, got = fields(dtype, f"--steps 4 {options}")
    z, y, x = np.indices((D, H, W))
    assert np.array_equal(got["fast"], fast_random(SEED, 0, x, y, z, 3, dtype))
    assert np.array_equal(got["left"], fast_random(SEED, 0, x - 1, y, z, 3, dtype))
    close = {"rtol": 4 * np.finfo(dtype).eps, "atol": 0}
    assert np.allclose(got["gauss"], normal(SEED, 1, x, y, z, 3, dtype), **close)
    first, second = (
        fast_random(SEED, 65536, x, y, z, 0, dtype),
        normal(SEED, 65537, x, y, z, 0, dtype),
    )
    assert np.allclose(got["start"], np.where(x < 20, first, second), **close)
    assert digest == HASHES[dtype], "the last bits of normal() must never change"


@pytest.mark.parametrize(("dtype", "digits"), [("float32", 24), ("float64", 53)])
def test_the_manual_defines_them(dtype, digits):
    page, defined = (ROOT / "docs/reference/reproducibility.md").read_text(), {}
    exec("\n".join(re.findall(r"```python\n(.*?)```", page, re.DOTALL)), defined)
    _, got = fields(dtype, "--steps 4 --device reference")
    for z, y, x in np.ndindex(D, H, W):
        assert got["left"][z, y, x] == defined["model_fast_random"](
            SEED, 0, 0, x - 1, y, z, 3, digits
        )
        gauss = defined["model_normal"](SEED, 0, 1, x, y, z, 3, np.dtype(dtype).type)
        assert abs(got["gauss"][z, y, x] - gauss) <= 4 * np.finfo(dtype).eps * abs(gauss)


@pytest.mark.parametrize(
    ("name", "distribution"),
    [("fast", lambda u: u), ("gauss", np.vectorize(lambda g: math.erfc(-g / math.sqrt(2)) / 2))],
)
def test_values_have_their_distribution_and_neighbours_are_unrelated(name, distribution):
    _, got = fields("float32", "--steps 1 --size 512x512x1 --device reference")
    uniform = distribution(got[name][0].astype(float))
    root = math.sqrt(uniform.size)
    evenly = (np.arange(uniform.size) + 0.5) / uniform.size
    assert np.abs(np.sort(uniform, None) - evenly).max() < 2 / root  # Kolmogorov's test
    centred = (uniform - 0.5) * math.sqrt(12)
    for shift in [(1, 0), *((0, dx) for dx in range(1, 9))]:
        assert abs((centred * np.roll(centred, shift, (0, 1))).mean()) < 4 / root


def test_an_integer_model_draws_float32():
    Path("model.yaml").write_text(
        "size: [50]\ntype: int32\nfields: {u: {}, g: {}}\n"
        "update: u' = 16777216*fast_random(); g' = 1000*normal();\n"
    )
    run("model.yaml --seed 3 --steps 1 --device reference -o {field}.npy")
    x = np.arange(50)
    assert np.array_equal(np.load("u.npy"), 2**24 * fast_random(3, 0, x, 0, 0, 0, "float32"))
    assert np.load("g.npy") == pytest.approx(1000 * normal(3, 1, x, 0, 0, 0, "float32"), abs=1.01)
