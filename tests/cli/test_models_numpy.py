"""The model language, with NumPy and exact fractions as outside judges."""

import itertools
import json
import re
from fractions import Fraction
from pathlib import Path

import numpy as np
import pytest
from helpers import gridstep, run, spied

KINDS = ["fixed", "nearest", "reflect"]
# Every way to end an axis. The two fixed values differ, so that a swap of sides shows.
ENDS = ["periodic"] + [
    [low.replace("fixed", "fixed:3"), high.replace("fixed", "fixed:7")]
    for low, high in itertools.product(KINDS, repeat=2)
]


def write_model(model, starts):
    """Write model.yaml, with each of `starts` as the file of the field or constant so named."""
    model = {"fields": {}, **model}
    for name, array in starts.items():
        np.save(f"{name}.npy", array)
        group = model["constants" if name in model.get("constants", {}) else "fields"]
        group[name] = {**group.get(name, {}), "file": f"{name}.npy"}
    Path("model.yaml").write_text(json.dumps(model, indent=1))


def results(line):
    names = run(f"model.yaml {line} -o end-{{field}}.npy")["fields"]
    return {name: np.load(f"end-{name}.npy") for name in names}


def assert_same_bits(got, expected):
    for name, array in expected.items():
        assert (got[name].dtype, got[name].shape) == (array.dtype, array.shape), name
        bits = f"u{array.itemsize}"
        np.testing.assert_array_equal(got[name].view(bits), array.view(bits), err_msg=name)


def noise(rng, shape, dtype):
    if np.issubdtype(dtype, np.floating):
        return rng.standard_normal(shape).astype(dtype)
    return rng.integers(np.iinfo(dtype).min, np.iinfo(dtype).max, shape, dtype, endpoint=True)


def pad_side(array, axis, radius, end):
    widths = [(radius, radius) if a == axis else (0, 0) for a in range(array.ndim)]
    if end.startswith("fixed"):
        return np.pad(array, widths, constant_values=int(end.partition(":")[2]))
    return np.pad(array, widths, {"periodic": "wrap", "nearest": "edge", "reflect": "reflect"}[end])


class Padded:
    """An array that is read as a model reads it: `a[dx, dy]`. `ends` has x first."""

    def __init__(self, array, ends, radius):
        self.shape, self.radius = array.shape, radius
        for axis, end in zip(reversed(range(array.ndim)), ends, strict=True):
            sides = [end, end] if isinstance(end, str) else end
            low, high = (pad_side(array, axis, radius, side) for side in sides)
            halves = np.split(low, [radius], axis)[0], np.split(high, [radius], axis)[1]
            array = np.concatenate(halves, axis)
        self.array = array.astype(np.int32) if array.dtype == np.uint8 else array

    def __getitem__(self, offset):
        starts = self.radius + np.atleast_1d(offset)[::-1]
        return self.array[tuple(slice(s, s + n) for s, n in zip(starts, self.shape, strict=True))]


def boundary(ends):
    return dict(zip("xyz", ends, strict=False))


@pytest.mark.parametrize(
    ("dtype", "size", "radius"),
    [
        ("float32", [301], 8),
        ("float64", [3], 8),
        ("float32", [67, 45], 1),
        ("float64", [70, 19], 8),
        ("int32", [3, 2], 8),
        ("uint8", [33, 17], 3),
        ("float32", [19, 9, 7], 1),
        ("int32", [11, 6, 5], 2),
        ("uint8", [2, 1, 3], 4),
    ],
)
def test_every_boundary_is_numpy_pad(dtype, size, radius):
    rng, axes, steps = np.random.default_rng(size), len(size), 11
    names = [f"f{i}" for i in range(len(ENDS))]
    ends = {
        name: [ENDS[(i * (2 * axis * axis + 1) + axis) % len(ENDS)] for axis in range(axes)]
        for i, name in enumerate([*names, "whole"])
    }
    ends["whole"] = [["reflect", "fixed:2"], ["fixed:5", "nearest"], "periodic"][:axes]
    starts = {name: noise(rng, size[::-1], dtype) for name in ends}

    def read(name, offset=None):
        if offset is None:
            offset = rng.integers(-radius, radius + 1, axes)
        return f"{name}[{','.join(map(str, offset))}]"

    # The same text is the model's update and, evaluated by Python, the expected result.
    a, b = ("0.3", "0.45") if "float" in dtype else ("3", "5")
    updates = {}
    for name, other in zip(names, names[1:] + names[:1], strict=True):
        corner = radius * rng.choice([-1, 1], axes)
        updates[name] = (
            f"{a}*{read(name, corner)} - {read(name, -corner)}*{b}"
            f" + {a}*({read(other)} - {read('whole')})"
        )
    specs = {name: {"boundary": boundary(ends[name])} for name in ends}
    model = {
        "size": size,
        "type": dtype,
        "fuse": False,
        "constants": {"whole": specs.pop("whole")},
        "fields": specs,
        "update": "".join(f"{name}' = {text};\n" for name, text in updates.items()),
    }
    write_model(model, starts)

    state = dict(starts)
    for _ in range(steps):
        padded = {name: Padded(array, ends[name], radius) for name, array in state.items()}
        state |= {name: eval(text, dict(padded)).astype(dtype) for name, text in updates.items()}
    del state["whole"]
    assert_same_bits(results(f"--steps {steps}"), state)


def test_constants_along_each_axis():
    rng, (width, height, depth) = np.random.default_rng(2), (13, 6, 5)
    ends = {"column": "periodic", "row": ["fixed:2", "reflect"], "plane": ["nearest", "fixed:4"]}
    starts = {
        name: noise(rng, side, "float32")
        for name, side in zip(ends, (width, height, depth), strict=True)
    }
    constants = {
        name: {"axis": axis, "boundary": {axis: ends[name]}}
        for name, axis in zip(ends, "xyz", strict=True)
    }
    model = {
        "size": [width, height, depth],
        "boundary": "fixed:9",
        "fuse": False,
        "constants": {**constants, "ramp": {"axis": "y", "init": "1 + y/ny"}},
        "fields": {"u": {"init": "column*ramp"}},
        "update": """
            u' = u*ramp + column[2,1,0]*row[1,-2,1] - row[0,3,0]/plane[0,0,-1] + plane[0,0,2];
        """,
    }
    write_model(model, starts)

    column, row, plane = (Padded(starts[name], [ends[name]], 3) for name in ends)
    ramp = 1 + np.arange(height, dtype=np.float32)[:, None] / height
    u = column[0] * ramp
    for _ in range(5):
        u = u * ramp + column[2] * row[-2][:, None] - row[3][:, None] / plane[-1][:, None, None]
        u += plane[2][:, None, None]
    assert_same_bits(results("--steps 5"), {"u": u})


def test_a_flux_is_computed_off_the_grid_and_a_new_value_has_its_boundary():
    rng, shape = np.random.default_rng(3), (14, 21)
    ends = ["periodic", ["fixed:3", "reflect"]]
    state = {name: noise(rng, shape, "float32") for name in ("u", "v", "kept")}
    update = """
        slope = u[1,0] - u[0,-1]*kept + x/32 - y/16;  // x wraps, and y does not
        u' = 0.5*slope[-2,1] + 0.25*v;
        v' = 0.5*(u'[1,-2] - u') + u[0,1];
    """
    model = {"size": shape[::-1], "boundary": boundary(ends), "fuse": False, "update": update}
    write_model(model, state)
    y, x = np.indices(shape, dtype=np.float32)

    def step(u, v, kept):
        def slope(i, j):
            return u[i + 1, j] - u[i, j - 1] * kept[i, j] + (x + i) % shape[1] / 32 - (y + j) / 16

        new_u = 0.5 * slope(-2, 1) + 0.25 * v[0, 0]
        new_v = 0.5 * (Padded(new_u, ends, 4)[1, -2] - new_u) + u[0, 1]
        return {"u": new_u, "v": new_v, "kept": kept[0, 0]}

    for _ in range(9):
        state = step(**{name: Padded(array, ends, 4) for name, array in state.items()})
    assert_same_bits(results("--steps 9"), state)


def test_coordinates_and_time_are_exact_integers():
    model = {
        "size": [9, 5, 4],
        "fields": {"place": {"init": "x + nx*(y + ny*z) + 1000*nz + t"}, "clock": {}, "wide": {}},
        "update": """
            clock' = clock + t*(x + 1);
            wide' = ((x + 100000007*y + z)*1000000007 + t) % 1009;
        """,
    }
    write_model(model, {})
    z, y, x = np.indices((4, 5, 9), dtype=np.int64)
    expected = {
        "place": x + 9 * (y + 5 * z) + 4000,
        "clock": sum(range(37)) * (x + 1),
        "wide": ((x + 100000007 * y + z) * 1000000007 + 36) % 1009,
    }
    expected = {name: array.astype(np.float32) for name, array in expected.items()}
    assert_same_bits(results("--steps 37"), expected)
    # Stopping on the way does not restart t.
    assert_same_bits(results("--steps 37 --stats stats.csv --stats-every 5"), expected)


def check_pairs(dtype, a, b, cases):
    """Each case is an expression of the arrays a and b, and what it must give."""
    names = [f"r{i}" for i in range(len(cases))]
    model = {
        "size": a.shape[::-1],
        "type": dtype,
        "fields": {name: {} for name in names},
        "constants": {"a": {}, "b": {}},
        "update": "".join(f"{name}' = {text};\n" for name, text in zip(names, cases, strict=True)),
    }
    write_model(model, {"a": a, "b": b})
    got = dict(zip(cases, results("--steps 1").values(), strict=True))
    assert_same_bits(got, {text: array.astype(dtype) for text, array in cases.items()})


def test_integer_operations_have_a_value_for_every_pair():
    values = [-(2**31), -(2**31) + 1, -33, -7, -1, 0, 1, 2, 7, 31, 32, 33, 64, 2**31 - 1]
    a, b = np.meshgrid(np.array(values, np.int64), np.array(values, np.int64))
    quotient = np.sign(a) * np.sign(b) * (abs(a) // np.maximum(abs(b), 1))
    count = np.where((b < 0) | (b > 32), 32, b)
    real = a.astype(np.float32) * np.float32(1.5)
    cases = {
        "a / b": quotient,
        "a % b": a - quotient * b,
        "a << b": a << count,
        "a >> b": a >> count,
        "a*b + a - -b": a * b + a + b,
        "a & b ^ a | b & 5": a & b ^ a | b & 5,
        "abs(a)": abs(a),
        "min(a, b) - max(a, 3)": np.minimum(a, b) - np.maximum(a, 3),
        "(a < b) + 2*(a >= b) + 4*(a && !b)": (a < b) + 2 * (a >= b) + 4 * ((a != 0) & (b == 0)),
        "a*1.5": np.clip(np.trunc(real.astype(float)), -(2**31), 2**31 - 1),
    }
    check_pairs("int32", a, b, cases)


def test_real_operations_round_as_numpy_does():
    rng = np.random.default_rng(4)
    a, b = 10 * noise(rng, (2, 9, 40), "float32")
    a[0] *= np.float32(1e-40)  # subnormal
    cases = {
        "a / b": a / b,
        "a % b": np.fmod(a, b),
        "sqrt(abs(a))": np.sqrt(abs(a)),
        "floor(a)": np.floor(a),
        "min(a, b) - max(a, 1)": np.minimum(a, b) - np.maximum(a, 1),
        "clamp(a, -2, 3.5)": np.clip(a, -2, 3.5),
        "a < b || b > 5 ? -a : b/3": np.where((a < b) | (b > 5), -a, b / 3),
        "a + b + 1e6 - 1e6": a + b + np.float32(1e6) - np.float32(1e6),
    }
    check_pairs("float32", a, b, cases)


def fma(a, b, c):
    """a*b + c, worked out in fractions and rounded once."""

    def one(p, q, r):
        exact = Fraction(float(p)) * Fraction(float(q)) + Fraction(float(r))
        unit = Fraction(2) ** (int(np.frexp(float(exact))[1]) - np.finfo(a.dtype).nmant - 1)
        return float(round(exact / unit) * unit)

    return np.array(list(map(one, a, b, c)), a.dtype)


@pytest.mark.parametrize("dtype", ["float32", "float64"])
def test_products_are_fused_exactly_where_the_language_says(dtype):
    a, b, c, d = noise(np.random.default_rng(5), (4, 200), dtype)
    cases = {
        "a*b + c": fma(a, b, c),
        "c - (a*b)": fma(-a, b, c),
        "a*b - c": fma(a, b, -c),
        "a*b + c*d": fma(c, d, a * b),
        "a*b*c + d": fma(a * b, c, d),
        "d + a*b - c*d": fma(-c, d, fma(a, b, d)),
        "product + c": a * b + c,
        "a*b/c + d": a * b / c + d,
    }
    assert not np.array_equal(cases["a*b + c"], cases["product + c"])
    lines = [f"r{i}' = {text};" for i, text in enumerate(cases)]
    model = {
        "size": [200],
        "type": dtype,
        "fields": {f"r{i}": {} for i in range(len(cases))},
        "constants": {name: {} for name in "abcd"},
        "update": "\n".join(["product = a*b;", *lines]),
    }
    write_model(model, {"a": a, "b": b, "c": c, "d": d})
    assert_same_bits(dict(zip(cases, results("--steps 1").values(), strict=True)), cases)


def test_setting_a_parameter_needs_no_rebuild():
    model = {"size": [16, 8], "params": {"rate": 0.5}, "fields": {"u": {"init": "rate"}}}
    write_model({**model, "update": "u' = u[1,0] + rate;"}, {})
    cache = {"GRIDSTEP_CACHE_DIR": str(Path("cache").resolve()), "GRIDSTEP_DEVICE": "auto"}
    first, calls = spied("model.yaml --steps 7", **cache)
    assert first["fields"]["u"]["max"] == 4
    assert "s" in calls
    second, calls = spied("model.yaml --steps 7 --set rate=3", **cache)
    assert second["fields"]["u"]["max"] == 24
    assert "a" in calls
    assert "s" not in calls


UNSTABLE = {
    "size": [40, 24],
    "params": {"growth": 1, "when": -1, "top": 1},
    "fields": {
        "calm": {"init": "1"},
        "grows": {"init": "x == 31 && y == 17 ? 1000 : 1"},
        "blips": {},
    },
    "update": """
        calm' = calm[1,0];
        grows' = growth*grows;
        blips' = t + 1 == when && x >= 5 && y >= 3 ? top/(calm - 1) : 0;
    """,
}


def assert_fails_at(options, step, field, cell):
    Path("end.npy").write_text("old")
    done = gridstep(f"run model.yaml --steps 300 -o end.npy {options}", status=4)
    for pattern in (rf"step {step}\b", rf"\b{field}\b", rf"\b{cell[0]}, ?{cell[1]}\b"):
        assert re.search(pattern, done.stderr), done.stderr
    assert Path("end.npy").read_text() == "old"
    return done.stderr.lower()


def test_overflow_is_reported_at_its_first_step():
    write_model(UNSTABLE, {})
    value, step = np.float32(1000), 0
    with np.errstate(over="ignore"):
        while np.isfinite(value):
            value, step = value * np.float32(3), step + 1
    assert "inf" in assert_fails_at("--set growth=3", step, "grows", (31, 17))
    assert run(f"model.yaml --set growth=3 --steps {step - 1}")["fields"]["grows"]["max"] > 1e38


@pytest.mark.parametrize("step", [1, 2, 37, 64, 300])
@pytest.mark.parametrize(("top", "word"), [(1, "inf"), (0, "nan")])
def test_a_value_that_is_bad_for_one_step_only_is_reported(step, top, word):
    write_model(UNSTABLE, {})
    assert word in assert_fails_at(f"--set when={step} --set top={top}", step, "blips", (5, 3))
