"""The language's functions on the device, against the reference's bits and NumPy's values."""

import itertools
import math
from pathlib import Path

import numpy as np
import pytest
from helpers import run

JUDGES = {
    "tan(a)": lambda a, _: np.tan(a),
    "asin(a)": lambda a, _: np.arcsin(a),
    "acos(a)": lambda a, _: np.arccos(a),
    "atan(a)": lambda a, _: np.arctan(a),
    "atan2(a, b)": np.arctan2,
    "sinh(a)": lambda a, _: np.sinh(a),
    "cosh(a)": lambda a, _: np.cosh(a),
    "erf(a)": lambda a, _: np.vectorize(math.erf)(a),
    "hypot(a, b)": np.hypot,
    "round(a)": lambda a, _: np.round(a),
    "ceil(a)": lambda a, _: np.ceil(a),
    "sign(a)": lambda a, _: np.sign(a),
}
EXACT = ["round(a)", "ceil(a)", "sign(a)"]


def results(dtype, expressions, a, b, options):
    """The value of each expression of the arrays a and b."""
    np.save("a.npy", a)
    np.save("b.npy", b)
    fields = ", ".join(f"f{i}: {{}}" for i in range(len(expressions)))
    update = "".join(f"  f{i}' = {text};\n" for i, text in enumerate(expressions))
    Path("model.yaml").write_text(
        f"size: [{len(a)}]\ntype: {dtype}\nfields: {{{fields}}}\n"
        f"constants: {{a: {{file: a.npy}}, b: {{file: b.npy}}}}\nupdate: |\n{update}"
    )
    run(f"model.yaml --steps 1 {options} -o {{field}}.npy")
    return [np.load(f"f{i}.npy") for i in range(len(expressions))]


@pytest.mark.parametrize("dtype", ["float32", "float64"])
def test_functions_of_reals(dtype):
    limits = np.finfo(dtype)
    edge = math.log(limits.max) + math.log(2)  # where sinh and cosh overflow
    sizes = [0, limits.smallest_subnormal, limits.tiny, 0.5, 1, 1.5, 2.5, edge - 0.01, edge + 0.01]
    sizes += [limits.max / 3, limits.max / 2]
    special = np.array(list(itertools.product([*sizes, *np.negative(sizes)], repeat=2))).T
    rng = np.random.default_rng(1)
    usual = rng.normal(size=(2, 1500)) * 2.0 ** rng.integers(-6, 5, 1500)
    a, b = np.hstack([special, usual]).astype(dtype)

    # A field cannot hold a NaN or an infinity, so numbers stand for them.
    top = float(limits.max)
    finite = [f"{call} != {call} ? 777 : clamp({call}, -{top}, {top})" for call in JUDGES]
    *values, _ = results(dtype, [*finite, "normal() + fast_random()"], a, b, "--verify")
    for (call, judge), got in zip(JUDGES.items(), values, strict=True):
        with np.errstate(all="ignore"):
            expected = judge(a.astype(float), b.astype(float)).astype(dtype)
        expected = np.nan_to_num(expected, nan=777)
        in_range = (np.abs(a) < 1e6) | (call != "tan(a)")
        got, expected = got[in_range], expected[in_range]
        assert np.array_equal(np.signbit(got), np.signbit(expected)), call
        bits = f"i{got.itemsize}"
        ulp = np.abs(got.view(bits) - expected.view(bits)).max()
        assert ulp <= (0 if call in EXACT else 4), call


def test_functions_in_an_integer_model():
    a = np.array([-(2**31), -(2**24) - 1, -7, -5, -1, 0, 1, 3, 5, 2**24 + 1, 2**31 - 1], np.int32)
    b = np.arange(-5, 6, dtype=np.int32)
    expected = {
        "round(a)": a,
        "ceil(a)": a,
        "sign(a)": np.sign(a),
        "sign(x - 5) << 2": 4 * np.sign(b),
        "round(0.5*b)": np.round(b / 2),
        "ceil(0.5*b)": np.ceil(b / 2),
        "sign(0.1*b)": np.sign(b),
        "1000*atan2(b, 2)": np.trunc(1000 * np.arctan2(b, 2)),
        "1000*erf(b/2)": [int(1000 * math.erf(int(n / 2))) for n in b],
        "100*hypot(b, 1)": np.trunc(100 * np.hypot(b, 1)),
    }
    values = results("int32", expected, a, b, "--device reference")
    for (text, wanted), got in zip(expected.items(), values, strict=True):
        assert np.array_equal(got, wanted), text
