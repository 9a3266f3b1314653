"""Boundaries of the values that a step computes, judged by numpy.pad and by what is conserved."""

import json
import re
from pathlib import Path

import numpy as np
import pytest
from helpers import ROOT, gridstep, run

HALO = 14
SIDES = ["fixed", "fixed:3", "nearest", "reflect", "symmetric", "antisymmetric"]
PAD_MODES = {"periodic": "wrap", "nearest": "edge", "reflect": "reflect"}


def results(line):
    names = run(f"{line} -o end-{{field}}.npy")["fields"]
    return {name: np.load(f"end-{name}.npy") for name in names}


def pad_axis(inside, axis, side):
    widths = [(HALO, HALO) if a == axis else (0, 0) for a in range(inside.ndim)]
    if side.startswith("fixed"):
        return np.pad(inside, widths, constant_values=int(side.partition(":")[2] or 0))
    padded = np.pad(inside, widths, PAD_MODES.get(side, "symmetric"))
    if side == "antisymmetric":
        image = np.arange(-HALO, inside.shape[axis] + HALO) // inside.shape[axis]
        np.moveaxis(padded, axis, 0)[image % 2 == 1] *= -1
    return padded


class Haloed:
    """A whole array with a halo, which is filled in as `ends` says, x first."""

    def __init__(self, array, ends):
        self.array = array = array.copy()
        for axis, (low, high) in zip(reversed(range(array.ndim)), ends, strict=True):
            inside = array.take(range(HALO, array.shape[axis] - HALO), axis)
            for side, halo in ((low, np.s_[:HALO]), (high, np.s_[-HALO:])):
                if side != "computed":
                    filled = np.moveaxis(pad_axis(inside, axis, side), axis, 0)
                    np.moveaxis(array, axis, 0)[halo] = filled[halo]

    def __getitem__(self, offset):
        return np.roll(self.array, -np.atleast_1d(offset)[::-1], range(self.array.ndim))


def random_ends(rng, axes, sides):
    return [
        ["periodic"] * 2 if rng.random() < 0.15 else list(rng.choice(sides, 2)) for _ in range(axes)
    ]


def check_random_model(seed, size, dtype, options):
    """Every array and temporary has its own sides, and each line reads the ones before it."""
    rng, axes, steps = np.random.default_rng(seed), len(size), 7
    ends = {name: random_ends(rng, axes, SIDES) for name in ("model", "u", "v", "c")}
    ends |= {name: random_ends(rng, axes, [*SIDES, "computed"] * 2) for name in "ab"}
    ends |= {"u_": ends["u"], "v_": ends["v"]}

    def read(name):
        reach = (4, 2, 1)[axes - 1] - (axes < 3 and name[0] == "u")
        return f"{name}[{','.join(map(str, rng.integers(-reach, reach + 1, axes)))}]"

    p, q = ("0.3", "0.45") if "float" in dtype else ("3", "5")
    lines = {
        "a": f"{p}*{read('u')} - {read('c')}*{read('v')} + x*{q}",
        "b": f"{p}*({read('a')} - {read('a')}) + {read('v')}",
        "u_": f"{p}*({read('b')} + {read('b')})*{p}",
        "v_": f"{p}*({read('u_')} - {read('a')})*{p}",
    }
    starts = {name: (rng.uniform(-1, 1, size[::-1]) * float(p) * 3).astype(dtype) for name in "uvc"}
    specs = {name: {"boundary": dict(zip("xyz", own, strict=False))} for name, own in ends.items()}
    for name, array in starts.items():
        np.save(f"{name}.npy", array)
        specs[name]["file"] = f"{name}.npy"
    model = {
        "size": size,
        "type": dtype,
        "fuse": False,
        **specs["model"],
        "fields": {name: specs[name] for name in "uv"},
        "constants": {"c": specs["c"]},
        "temporaries": {name: specs[name] for name in "ab"},
        "update": "".join(f"{name} = {text};\n" for name, text in lines.items()).replace("_", "'"),
    }
    Path("model.yaml").write_text(json.dumps(model))

    x = np.arange(-HALO, size[0] + HALO)
    known = {"x": (x % size[0] if ends["model"][0][0] == "periodic" else x).astype(dtype)}
    known |= {name: Haloed(np.pad(array, HALO), ends[name]) for name, array in starts.items()}
    for _ in range(steps):
        for name, text in lines.items():
            known[name] = Haloed(eval(text, dict(known)), ends[name])
        known |= {"u": known["u_"], "v": known["v_"]}
    for name, got in results(f"model.yaml --steps {steps} {options}").items():
        expected = known[name].array[(np.s_[HALO:-HALO],) * axes]
        assert got.tobytes() == expected.tobytes(), json.dumps(model, indent=1)


@pytest.mark.parametrize("dtype", ["float32", "float64", "int32"])
@pytest.mark.parametrize("size", [[1], [2], [3], [23], [1, 2], [3, 2], [11, 9], [5, 1, 4]])
def test_the_reference_reads_every_value_through_its_own_boundary(size, dtype):
    for seed in range(8):
        check_random_model([seed, *size], size, dtype, "--device reference")


@pytest.mark.parametrize("strategy", ["queued", "blocked", "global-sync"])
def test_so_does_each_strategy(strategy):
    check_random_model(len(strategy), [83, 70], "float32", f"--strategy {strategy}")


# ---- Temporaries that need a boundary ----

RK4 = """size: [16]
type: float64
boundary: {x: [fixed:100, fixed:0.5]}
fields: {u: {}}
update: |
  k1 = u[1] + u[-1] - 2*u;     s2 = u + 0.25*k1;
  k2 = s2[1] + s2[-1] - 2*s2;  s3 = u + 0.25*k2;
  k3 = s3[1] + s3[-1] - 2*s3;  s4 = u + 0.5*k3;
  k4 = s4[1] + s4[-1] - 2*s4;
  u' = u + 0.5/6*(k1 + 2*k2 + 2*k3 + k4);
"""


def test_the_line_that_a_refusal_gives_makes_rk4_settle_on_the_straight_line():
    Path("rk4.yaml").write_text(RK4)
    message = gridstep("run rk4.yaml --steps 1", status=2).stderr
    assert "rk4.yaml:7:8: this reads 's2' past a wall" in message
    Path("rk4.yaml").write_text(RK4 + message.splitlines()[-1])
    u = results("rk4.yaml --steps 4000 --device reference")["u"]
    assert u == pytest.approx(np.linspace(100, 0.5, 18)[1:-1], abs=1e-11)


@pytest.mark.parametrize(
    ("boundary", "update", "needy"),
    [
        ("nearest", "f = u[1,0] - u; u' = f - f[-1,0];", None),
        ("fixed", "p = u*u; u' = p[1,0];", None),
        ("fixed", "r = u[1,0] + u[-1,0]; u' = r[0,1];", None),
        ("fixed", "f = u[1,0]; g = f[-1,0]; u' = g[1,0];", None),
        ("periodic,fixed", "m = u[1,0]; u' = m[1,1];", None),
        ("{x: [nearest, reflect]}", "m = u[1,0]; u' = m[1,0];", None),
        ("symmetric", "m = u[1,0]; u' = m[1,0];", None),
        ("{x: [reflect, nearest]}", "m = u[1,0]; u' = m[1,0];", "m"),
        ("fixed", "f = u[0,-1]; g = 2*f; u' = g[1,-1];", "g"),
        ("fixed", "u' = u; m = u'[0,1]; v' = m[0,1];", "m"),
        ("periodic", "m = u*wall[1,0]; u' = m[2,0];", "m"),
    ],
)
def test_which_temporaries_need_a_boundary(boundary, update, needy):
    Path("m.yaml").write_text(
        f"size: [4, 3]\nboundary: {boundary}\nfields: {{u: 1, v: 1}}\n"
        f"constants: {{wall: {{boundary: fixed}}}}\nupdate: {update}"
    )
    message = gridstep("run m.yaml --steps 1 --device reference", status=2 if needy else 0).stderr
    assert re.findall(r"(\w+): {boundary", message) == ([needy] if needy else [])


@pytest.mark.parametrize(
    ("declared", "cause"),
    [
        ("{muu: {}}", "the update sets no temporary 'muu'; did you mean 'mu'?"),
        ("{u: {}}", "the update sets no temporary 'u'"),
        ("{mu: {boundary: nearest, walls: nearest}}", "not both"),
        ("{mu: {walls: periodic}}", "a wall cannot be periodic"),
        ("[mu]", "must hold names and values"),
        ("{mu: {}}\nconstants: {c: {boundary: computed}}", "only a temporary's boundary"),
    ],
)
def test_a_wrong_declaration_is_explained(declared, cause):
    Path("m.yaml").write_text(
        f"size: 4\nboundary: fixed\nfields: {{u: 1}}\nupdate: mu = u; u' = mu[1];\n"
        f"temporaries: {declared}"
    )
    assert cause in gridstep("run m.yaml --steps 1", status=2).stderr


def test_yee_s_scheme_keeps_its_energy_in_a_box():
    Path("yee.yaml").write_text(
        "size: [24]\ntype: float64\nboundary: fixed\nfields: {e: random(), h: random()}\n"
        "update: h' = h + 0.5*(e[1] - e); e' = e + 0.5*(h' - h'[-1]);"
    )

    def energy(steps):
        e, h = results(f"yee.yaml --steps {steps} --device reference").values()
        return e @ e + h @ (h + 0.5 * np.diff(e, append=0))

    assert energy(3000) == pytest.approx(energy(0), rel=1e-12)


@pytest.mark.parametrize("boundary", ["fixed", "antisymmetric,symmetric"])
def test_a_sweep_over_sizes_gives_each_run_s_own_bits(boundary):
    line = f"cahn-hilliard --steps 30 --boundary {boundary}"
    gridstep(f"sweep {line} --vary size=1,2,19 -o {{index}}.npy")
    for index, size in enumerate((1, 2, 19)):
        alone = results(f"{line} --size {size} --device reference")["c"]
        assert np.load(f"{index}.npy").tobytes() == alone.tobytes()


# ---- What an earlier release stored ----

SAMPLES = ROOT / "tests" / "samples"


def test_a_stored_model_goes_on_with_computed_temporaries():
    old = SAMPLES / "computed-v1.snap"
    text = json.loads(np.load(old)["manifest.json"])["model_file"]
    Path("m.yaml").write_text(text + "temporaries: {mu: {boundary: computed}}")
    expected = run("m.yaml --steps 30 --device reference")["hash"]
    done = gridstep("run --until 20 --device reference -o new.snap", old)
    assert "`computed`" in done.stderr
    assert run("new.snap --until 30 --device reference --boundary nearest")["hash"] == expected
    assert "past a wall" in gridstep("run new.snap --steps 1 --boundary fixed", status=2).stderr


def test_a_recording_that_the_correction_changes_says_so():
    Path("yee.snap").write_bytes((SAMPLES / "recording-walls-v1.snap").read_bytes())
    check = "check yee.snap --device reference"
    assert "before the correction at walls" in gridstep(check, status=1).stdout
    gridstep(f"{check} --update")
    gridstep(check)
    assert "correction" not in gridstep(f"{check} --set s=0.4", status=1).stdout
