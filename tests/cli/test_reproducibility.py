"""The hash and the soup must never change. The code and the vectors in the manual pin them."""

import re

import numpy as np
import pytest
from helpers import ROOT, run

PAGE = (ROOT / "docs" / "reproducibility.md").read_text()
VECTORS = re.findall(r"^\| `(.+)` \| (\d+) \| `([0-9a-f]{16})` \|$", PAGE, re.MULTILINE)
DEFINED = {}
exec("\n".join(re.findall(r"```python\n(.*?)```", PAGE, re.DOTALL)), DEFINED)


@pytest.mark.parametrize("device", ["auto", "reference"])
def test_the_vectors_hold(device):
    assert len(VECTORS) >= 5
    for options, population, expected in VECTORS:
        result = run(f"{options} --device {device} -o out.npy")
        assert (result["population"], result["hash"]) == (int(population), expected)
        left, top = result["origin"]
        live = [(left + int(x), top + int(y)) for y, x in np.argwhere(np.load("out.npy"))]
        assert DEFINED["grid_hash"](live) == int(expected, 16)


@pytest.mark.parametrize(("density", "seed"), [(0.5, 0), (0.3, 2**64 - 2), (1, 1), (0, 1)])
def test_soups_follow_their_definition(density, seed):
    run(f"--soup {density} --seed {seed} --soup-size 140x3 --size 200x5 --steps 0 -o out.npy")
    soup = [[DEFINED["soup_cell"](i, j, density, seed) for i in range(140)] for j in range(3)]
    assert np.array_equal(np.load("out.npy"), np.pad(soup, ((1, 1), (30, 30))))


@pytest.mark.parametrize("density", [0.001, 0.37, 0.5, 0.99])
def test_soups_have_their_density(density):
    population = run(f"--soup {density} --size 2000 --steps 0")["population"]
    assert abs(population - 4e6 * density) < 5 * (4e6 * density * (1 - density)) ** 0.5


def test_a_soup_on_the_plane_is_16_by_16():
    result = run("--soup 1 --steps 0")
    assert (result["size"], result["origin"], result["population"]) == ([16, 16], [0, 0], 256)
