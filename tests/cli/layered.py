"""A model with a constant along each axis, and what NumPy says that it holds."""

from pathlib import Path

import numpy as np

MODEL = """
size: [7, 5, 4]
type: {type}
constants:
  c: {{init: "x + 7*y + 35*z"}}
  cx: {{axis: x, init: "3*x"}}
  cy: {{axis: y, init: "y*y"}}
  cz: {{axis: z, init: "9 - z"}}
fields:
  u: {{init: "c"}}
  v: {{init: "255"}}
update: |
  u' = u + cy;
  v' = v - cx;
"""
Z, Y, X = np.indices((4, 5, 7))
SPREAD = {"c": X + 7 * Y + 35 * Z, "cx": 3 * X, "cy": Y * Y, "cz": 9 - Z}
REGION = "--region 2,1,4,3"
WHOLE, PART = np.s_[:, :, :], np.s_[:, 1:4, 2:6]


def write_model(type_name="float32"):
    Path("m.yaml").write_text(MODEL.format(type=type_name))


def spread_at(step, part=WHOLE):
    """Every array by name, with a value for each cell."""
    fields = {"u": SPREAD["c"] + step * Y * Y, "v": 255 - step * 3 * X}
    return {name: values[part] for name, values in (fields | SPREAD).items()}


def arrays_at(step, part=WHOLE):
    """Every array by name, with its own shape."""
    own = {"cx": np.s_[0, 0, :], "cy": np.s_[0, :, 0], "cz": np.s_[:, 0, 0]}
    return {name: values[own.get(name, ...)] for name, values in spread_at(step, part).items()}


def assert_same(got, expected):
    assert list(got) == list(expected)
    for name, values in expected.items():
        assert np.array_equal(got[name], values), name
