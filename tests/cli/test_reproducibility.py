"""Hashes and random numbers must never change. The code and the vectors in the manual pin them."""

import re
from pathlib import Path

import numpy as np
import pytest
from helpers import ROOT, run

PAGE = (ROOT / "docs/reference/reproducibility.md").read_text()
VECTORS = re.findall(r"^\| `(.+)` \| (\d+) \| `([0-9a-f]{16})` \|$", PAGE, re.MULTILINE)
MODEL_VECTORS = re.findall(r"^\| `(\w+)` \| `(.+)` \| `([0-9a-f]{16})` \|$", PAGE, re.MULTILINE)
DEFINED = {}
exec("\n".join(re.findall(r"```python\n(.*?)```", PAGE, re.DOTALL)), DEFINED)


@pytest.mark.parametrize("device", ["auto", "reference"])
def test_the_vectors_hold(device):
    assert len(VECTORS) >= 5
    for options, population, expected in VECTORS:
        result = run(f"{options} --device {device} -o out.npy")
        assert (result["population"], result["hash"]) == (int(population), expected)
        left, top = result["origin"]
        cells = {(left + x, top + y): int(n) for (y, x), n in np.ndenumerate(np.load("out.npy"))}
        assert DEFINED["states_hash"](cells) == int(expected, 16)


@pytest.mark.parametrize(("density", "seed"), [(0.5, 0), (0.3, 2**64 - 2), (1, 1), (0, 1)])
def test_soups_follow_their_definition(density, seed):
    run(f"--soup {density} --seed {seed} --soup-size 140x3 --size 200x5 --steps 0 -o out.npy")
    soup = [[DEFINED["soup_cell"](i, j, density, seed) for i in range(140)] for j in range(3)]
    assert np.array_equal(np.load("out.npy"), np.pad(soup, ((1, 1), (30, 30))))


@pytest.mark.parametrize("device", ["auto", "reference"])
@pytest.mark.parametrize("states", [3, 256])
def test_soups_of_many_states_follow_their_definition(states, device):
    soup = "--soup 0.7 --seed 5 --soup-size 140x3 --size 202x5"
    run(f"{soup} --rule /2/{states} --device {device} --steps 0 -o out.npy")
    cells = [[DEFINED["soup_state"](i, j, 0.7, 5, states) for i in range(140)] for j in range(3)]
    assert np.array_equal(np.load("out.npy"), np.pad(cells, ((1, 1), (31, 31))))


@pytest.mark.parametrize("density", [0.001, 0.37, 0.5, 0.99])
def test_soups_have_their_density(density):
    population = run(f"--soup {density} --size 2000 --steps 0")["population"]
    assert abs(population - 4e6 * density) < 5 * (4e6 * density * (1 - density)) ** 0.5


def test_a_soup_on_the_plane_is_16_by_16():
    result = run("--soup 1 --steps 0")
    assert (result["size"], result["origin"], result["population"]) == ([16, 16], [0, 0], 256)


@pytest.mark.parametrize("device", ["auto", "reference"])
def test_the_model_vectors_hold(device):
    assert len(MODEL_VECTORS) >= 6
    model = re.search(r"```yaml\n(.*?)```", PAGE, re.DOTALL)[1]
    for dtype, update, expected in MODEL_VECTORS:
        Path("model.yaml").write_text(model.replace("TYPE", dtype).replace("NEXT", update))
        result = run(f"model.yaml --seed 42 --steps 10 --device {device} -o out.npy")
        assert result["hash"] == expected
        assert DEFINED["model_hash"]([np.load("out.npy")]) == int(expected, 16)


RANDOM_MODEL = """
size: [5, 3, 2]
type: {dtype}
fields:
  kept: {{init: "x < 2 ? -(0*random()) : x < 3 ? 0 : random()"}}
  from_constants: {{init: "x < 2 ? whole : per_row"}}
  stepped: {{init: "0"}}
constants:
  whole: {{init: "random()"}}
  per_row: {{axis: y, init: "random()"}}
update: |
  stepped' = x < 2 ? random() : random();
"""


@pytest.mark.parametrize("device", ["auto", "reference"])
@pytest.mark.parametrize(("dtype", "digits"), [("float32", 24), ("float64", 53)])
def test_random_and_the_hash_of_fields_follow_their_definitions(device, dtype, digits):
    seed = 2**64 - 2

    def random(*call):
        return DEFINED["model_random"](seed, *call, digits)

    expected = np.zeros((3, 2, 3, 5), dtype)
    for z, y, x in np.ndindex(2, 3, 5):
        expected[:, z, y, x] = (
            -0.0 if x < 2 else 0 if x < 3 else random(1, 1, x, y, z, 0),
            random(129, 0, x, y, z, 0) if x < 2 else random(130, 0, 0, y, 0, 0),
            random(0, int(x >= 2), x, y, z, 3),
        )
    Path("model.yaml").write_text(RANDOM_MODEL.format(dtype=dtype))
    result = run(f"model.yaml --seed {seed} --steps 4 --device {device} -o {{field}}.npy")
    for name, values in zip(("kept", "from_constants", "stepped"), expected, strict=True):
        assert np.load(f"{name}.npy").tobytes() == values.tobytes(), name
    assert int(result["hash"], 16) == DEFINED["model_hash"](expected)
