"""What passes, loops, scalars, reductions and stop conditions mean, judged by NumPy.

These run on the reference. tests/unit/test_passes_differential.c holds the kernels to that.
"""

import csv
import json
import math
import re
from fractions import Fraction
from pathlib import Path

import numpy as np
import pytest
from helpers import ROOT, gridstep, run, spied, sweep
from models import refusal, solve

JACOBI = """
size: [12, 10]
type: float64
boundary: fixed
params: {tolerance: 1e-8, rounds: 100000}
scalars: {change: 0, sweeps: {type: int32, init: 0}}
constants: {f: "x == 4 && y == 7"}
fields: {p: {}}
update:
  - repeat:
      - |
        p' = 0.25*(p[-1,0] + p[1,0] + p[0,-1] + p[0,1] + f);
        change' = grid_max(abs(p' - p));
        sweeps' = sweeps + 1;
    until: change < tolerance
    limit: rounds
stop: sweeps > 0
"""

DECAY = """
size: [5]
params: {k: 0.5, half: k/2}
scalars: {total: 1 + half, n: {type: int32}}
fields: {u: x + 1}
update: u' = u*(1 - half); total' = total + grid_sum(u'); n' = n + 1;
"""


def test_a_loop_runs_until_its_condition_holds():
    p, f, sweeps, change = np.zeros((12, 14)), np.zeros((10, 12)), 0, 1
    f[7, 4] = 1
    while change >= 1e-8:
        new = 0.25 * (p[1:-1, :-2] + p[1:-1, 2:] + p[:-2, 1:-1] + p[2:, 1:-1] + f)
        change, p[1:-1, 1:-1], sweeps = np.abs(new - p[1:-1, 1:-1]).max(), new, sweeps + 1
    result = solve(JACOBI, "")
    assert (result["step"], result["stopped"]) == (1, True)
    assert result["scalars"] == {"change": change, "sweeps": sweeps}
    assert np.array_equal(result["arrays"]["p"], p[1:-1, 1:-1])

    assert solve(JACOBI, f"--set rounds={sweeps}")["hash"] == result["hash"]
    message = refusal(JACOBI, f"--set rounds={sweeps - 1} -o never.npy", status=4)
    assert "step 1: 'repeat' reached its limit" in message
    assert not Path("never.npy").exists()


def test_a_device_runs_the_loop_with_one_finish():
    hash_ = solve(JACOBI, "")["hash"]
    result, calls = spied("m.yaml --strategy queued --verify")
    assert (result["hash"], result["verified"], result["finishes"]) == (hash_, True, 1)
    assert result["scalars"]["sweeps"] < result["launches"] < result["scalars"]["sweeps"] + 300
    assert calls.count("clFinish") <= 2  # and one as the device closes


def test_passes_see_those_before_and_loops_nest():
    text = """
size: [4]
type: int32
scalars: {n: 0, seen: 0}
fields: {u: x}
update:
  - u' = u[1]; n' = n + 1; seen' = n
  - repeat: [{repeat: "u' = u + t + 1", times: n}, {repeat: "u' = 0", times: -1}, "u' = 2*u"]
    times: 2
"""
    u = np.arange(4)
    for t in range(3):
        u = np.roll(u, -1)
        for _ in range(2):
            u = 2 * (u + (t + 1) ** 2)
    result = solve(text, "--steps 3")
    assert result["arrays"]["u"].tolist() == u.tolist()
    assert result["scalars"] == {"n": 3, "seen": 2}


@pytest.mark.parametrize("dtype", ["float32", "float64"])
def test_reductions_are_as_the_manual_defines_them(dtype):
    manual = (ROOT / "docs/reference/reproducibility.md").read_text()
    names = {"Fraction": Fraction, "math": math}
    exec(re.search(r"^def grid_sum.*?(?=^```)", manual, re.S | re.M)[0], names)
    text = f"""
size: [9, 7]
type: {dtype}
scalars: {{sum: 0, mean: 0, low: 0, high: 0}}
fields: {{u: {{file: u.npy}}}}
update: sum' = grid_sum(u); mean' = grid_mean(u); low' = grid_min(u); high' = grid_max(u)
"""
    dice = np.random.default_rng(1)
    for spread in (0, 30, 100):
        u = np.ldexp(dice.normal(size=(7, 9)), dice.integers(-spread, spread + 1, (7, 9))).astype(
            dtype
        )
        u[6, 8] = -u.flat[np.abs(u).argmax()]  # so that the small terms matter
        np.save("u.npy", u)
        total = np.dtype(dtype).type(
            names["grid_sum"](u.ravel().tolist(), -149 if dtype == "float32" else -1074)
        )
        wanted = {
            "sum": total,
            "mean": total / np.dtype(dtype).type(63),
            "low": u.min(),
            "high": u.max(),
        }
        assert solve(text)["scalars"] == wanted
        assert spread > 0 or total == np.dtype(dtype).type(math.fsum(u.ravel().tolist()))


def test_a_stop_ends_the_run_on_exactly_that_step():
    first = next(n for n in range(99) if 5 * 0.75**n < 0.1)
    result = solve(DECAY, "--every 4 -o u{step}.npy --verify", "--stop", "grid_max(u) < 0.1")
    assert (result["step"], result["stopped"], result["verified"]) == (first, True, True)
    assert sorted(int(path.stem[1:]) for path in Path().glob("u*.npy")) == [0, 4, 8, 12, first]
    assert result["hash"] == solve(DECAY, f"--steps {first}")["hash"]
    capped = solve(DECAY, "--steps 3", "--stop", "t >= 4")
    assert (capped["step"], capped["stopped"]) == (3, False)
    assert solve(DECAY + "stop: n == 2", "", "--stop", "t >= 4")["step"] == 4
    assert "say how far to run" in refusal(DECAY, "")
    assert "give --every" in refusal(DECAY, "--stop n -o film.gif")
    assert "--stop: unknown name 'm'" in refusal(DECAY, "--stop m")


def test_a_scalar_that_is_not_finite_ends_the_run():
    text = DECAY.replace("total + grid_sum(u')", "1/(2 - t)")
    assert "step 3: scalar 'total' is inf" in refusal(text, "--steps 9", status=4)


def test_derived_parameters_follow_what_they_read():
    def first_total(line):
        return solve(DECAY, f"--steps 0 {line}")["scalars"]["total"]

    assert [first_total(line) for line in ("", "--set k=1", "--set half=2", "--set total=7")] == [
        1.25,
        1.5,
        3,
        7,
    ]
    for saved, wanted in (("", 0.5), ("--set half=0.125", 0.875)):
        solve(DECAY, f"--steps 0 -o s.snap {saved}")
        assert run("s.snap --steps 1 --set k=1 --device reference")["fields"]["u"]["min"] == wanted
    assert "the formula of 'half' gives infinity" in refusal(
        DECAY.replace("k/2", "1/k"), "--steps 1 --set k=0"
    )


def test_scalars_are_part_of_the_state():
    whole = solve(DECAY, "--steps 9 --stats whole.csv -o whole.snap")
    solve(DECAY, "--steps 4 --stats parts.csv -o s.snap")
    assert run("s.snap --until 9 --stats parts.csv --device reference")["hash"] == whole["hash"]
    assert Path("parts.csv").read_text() == Path("whole.csv").read_text()
    rows = list(csv.DictReader(Path("whole.csv").read_text().splitlines()))
    assert [int(row["n"]) for row in rows] == list(range(10))
    assert float(rows[-1]["total"]) == whole["scalars"]["total"]

    assert solve(DECAY, "--steps 9 --set n=1 -o other.snap")["hash"] != whole["hash"]
    assert "scalar 'n'" in gridstep("diff whole.snap other.snap", status=1).stdout
    assert json.loads(gridstep("diff --json whole.snap other.snap", status=1).stdout)["cell"] == []


def test_a_recording_holds_its_scalars():
    Path("m.yaml").write_text(DECAY)
    gridstep("record m.yaml --device reference --set total=5 --every 3 -o r.snap --stop", "n == 8")
    assert "8 steps" in gridstep("check r.snap --device reference").stdout
    for step in (5, 6):  # between frames, and on one
        Path("other.yaml").write_text(DECAY.replace("n + 1", f"n + 1 + (t == {step - 1})"))
        report = gridstep("check r.snap --model other.yaml --device reference", status=1).stdout
        assert f"step {step}" in report
        assert "scalar 'n'" in report


def test_the_members_of_a_sweep_end_apart():
    Path("m.yaml").write_text(JACOBI)
    line = "m.yaml --device reference --vary tolerance=1e-2,1e-4,1e-9 --set rounds=300"
    members = sweep(f"{line} --table t.csv --sheet sheet.png", status=4)["members"]
    assert [member["status"] for member in members] == ["ok", "ok", "unconverged"]
    rows = list(csv.DictReader(Path("t.csv").read_text().splitlines()))
    for tolerance, member, row in zip(("1e-2", "1e-4"), members, rows, strict=False):
        alone = solve(JACOBI, f"--set tolerance={tolerance}")
        assert (member["hash"], member["scalars"]) == (alone["hash"], alone["scalars"])
        assert int(row["sweeps"]) == alone["scalars"]["sweeps"]


def nested(depth):
    return "{repeat: " * depth + '"s\' = 1"' + ", times: 2}" * depth


@pytest.mark.parametrize(
    ("update", "cause"),
    [
        ("s' = u + 1", "5:14: 'u' differs from cell to cell"),
        (
            "m = grid_max(u); u' = u/m",
            "5:33: 'm' is known only when the pass has been over all cells",
        ),
        ("s' = grid_sum(u - grid_mean(u))", "read that in a later pass"),
        ("s = 1", "'s' is the scalar's old state; write s'"),
        ("k' = 1", "declare it under 'scalars'"),
        ("s' = " + " + ".join(["grid_sum(u)"] * 17), "at most 16 reductions"),
        ("[]", "this list has no passes"),
        ("[{repaet: a, times: 2}]", "did you mean 'repeat'?"),
        ("\n  - u' = x > 1 ? 1 : 0", "put them on the lines after a '|'"),
        ('[{repeat: "s\' = 1"}]', "needs either 'times', or 'until' with 'limit'"),
        ('[{repeat: "s\' = 1", until: s}]', "'until' needs a 'limit'"),
        ('[{repeat: "s\' = 1", until: u > 0, limit: 9}]', "'u' differs from cell to cell"),
        ('[{repeat: "u\' = random()", times: 2}]', "each round of 'repeat' would get the same"),
        (nested(5), "nested at most 4 deep"),
        ("[" + '"s\' = 1", ' * 257 + "]", "at most 256 passes"),
        ('["a = u", "u\' = a"]', "unknown name 'a'"),
    ],
    ids=lambda value: value[:30],
)
def test_mistakes_are_explained(update, cause):
    assert cause in refusal(
        f"size: [4]\nparams: {{k: 1}}\nscalars: {{s: 0}}\nfields: {{u: x}}\nupdate: {update}\n"
    )
