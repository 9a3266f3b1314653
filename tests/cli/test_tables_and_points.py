"""Tables, injections and probes, judged by NumPy."""

from pathlib import Path

import numpy as np
import pytest
from helpers import gridstep, run, sweep
from models import refusal, solve

LOOKUP = """
size: [6]
type: float64
params: {k: 2}
tables: {gain: {file: gain.npy}, grid: [[1, 2, 3], [4, 5, 3*k]]}
constants: {c: "gain[x - 1]"}
fields: {u: , v: , w: }
update: |
  u' = u + gain[t] + c;
  v' = gain[x/2 - 0.25] + gain[0/(x - x)];
  w' = grid[x/3, x - 1 - (x > 3)*2]
"""

PROBED = """
size: [5, 4]
type: float64
points: {at: [[1.25, 2.5], [4, 3], [1, 2]], line: {from: [0, 0], to: [nx - 1, 1], count: 3}}
fields: {u: x + 10*y, v: }
update:
  - u' = u + 100
  - {inject: (i + 1)*u, into: v, at: at}
probes: {field: {value: u, at: line}, u: {value: u*i, at: at}}
"""


@pytest.mark.parametrize("device", ["reference", "auto"])
def test_a_table_is_read_at_any_index_and_is_0_past_its_ends(device):
    np.save("gain.npy", [10, 20, 30])
    found = solve(LOOKUP, "--steps 5", device=device)["arrays"]
    assert found["u"].tolist() == [60, 110, 160, 210, 60, 60]
    assert found["v"].tolist() == [0, 10, 10, 20, 20, 30]
    assert found["w"].tolist() == [0, 1, 2, 6, 5, 6]


def test_tables_come_from_text_and_stay_in_a_snapshot():
    np.save("gain.npy", [10, 20, 30])
    whole = solve(LOOKUP, "--steps 3")["hash"]
    for text in ("10\r\n20\r\n30\r\n", "10;20;30", "gain\n10\n20\n30\n"):
        Path("gain.csv").write_text(text)
        assert solve(LOOKUP, "--steps 3 --init gain=gain.csv")["hash"] == whole
    for text, cause in (
        ("0,1\n10,20\n", "as a row of column names does"),
        ("0\n10.5\n", "as a row of column names does"),
        ("n/a\n20\n", "neither a number nor a plain name"),
        ("#DIV/0!\n20\n", "neither a number nor a plain name"),
    ):
        Path("gain.csv").write_text(text)
        assert cause in refusal(LOOKUP, "--steps 1 --init gain=gain.csv")
    assert "a table" in refusal(LOOKUP, "--steps 1 -o gain.npy")

    solve(LOOKUP, "--steps 1 -o s.snap")
    gridstep("record m.yaml --steps 3 --device reference -o r.snap")
    Path("gain.npy").unlink()
    assert run("s.snap --until 3 --device reference")["hash"] == whole
    gridstep("check r.snap --model m.yaml --device reference")
    gridstep("check r.snap --set k=3 --device reference", status=1)
    np.save("other.npy", [1, 2])
    fields = run("s.snap --steps 1 --init gain=other.npy --set k=3 --device reference")["fields"]
    assert (fields["u"]["max"], fields["w"]["max"]) == (42, 9)


def test_points_have_multilinear_weights():
    result = solve(PROBED, "--steps 1 --trace field=a.npy")
    wanted = np.zeros((4, 5))
    wanted[2:4, 1:3] = np.outer([0.5, 0.5], [0.75, 0.25])
    wanted[3, 4] += 2
    wanted[2, 1] += 3
    assert np.array_equal(result["arrays"]["v"], wanted * result["arrays"]["u"])
    assert result["hash"] == solve(PROBED)["hash"]

    solve(PROBED, "--steps 3 --every 2 --trace field=a.npy --trace u=b.csv")
    levels = 100 * np.arange(1, 4)[:, None]
    assert np.array_equal(np.load("a.npy"), np.add(levels, [0, 7, 14]))
    assert Path("b.csv").read_text().startswith("step,u_0,u_1,u_2\n1,")
    assert np.array_equal(
        np.loadtxt("b.csv", delimiter=",", skiprows=1)[:, 1:],
        np.add(levels, [26.25, 34, 21]) * [0, 1, 2],
    )


def test_a_long_trace_is_whole():
    """It is longer than a block."""
    text = """
size: [2]
points: {at: {from: [0], to: [0], count: 2048}}
fields: {u: }
update: u' = u + 1
probes: {p: {value: u + i, at: at}}
stop: t == 2500
"""
    solve(text, "--trace p=p.npy", device="auto")
    assert np.array_equal(np.load("p.npy"), np.add.outer(np.arange(1, 2501), np.arange(2048)))


def test_no_trace_is_lost():
    solve(PROBED, "--steps 2 --trace field=a.npy -o s.snap")
    assert (
        "would lose the earlier steps"
        in gridstep("run s.snap --steps 1 --trace field=a.npy", status=2).stderr
    )
    run("s.snap --steps 1 --trace field=b.npy --device reference")
    assert np.load("b.npy").tolist() == [[300, 307, 314]]
    assert "a.npy" in refusal(PROBED, "--steps 1 --trace field=a.npy -o a.npy")
    assert (
        "{index}"
        in gridstep(
            "sweep m.yaml --steps 1 --vary seed=1,2 --trace field=a.npy --device reference",
            status=2,
        ).stderr
    )
    sweep("m.yaml --steps 1 --device reference --trace field={index}.npy --vary", "size=5x4,9x4")
    assert [np.load(f"{n}.npy")[0, 2] for n in (0, 1)] == [114, 118]

    refusal(PROBED.replace("u + 100", "u + 1/(2 - t)"), "--steps 9 --trace field=c.npy", status=4)
    assert np.load("c.npy")[:, 0].tolist() == [0.5, 1.5]


@pytest.mark.parametrize(
    ("old", "new", "line", "cause"),
    [
        (
            "[4, 3]",
            "[4, 3.5]",
            "",
            "point 1 of 'at' is off the grid: its y is 3.5, and the cells are from 0 to 3",
        ),
        ("[4, 3]", "[4]", "", "this point has 1 coordinates, but the model has 2 axes"),
        ("count: 3", "count: 1e9", "", "from 1 to 2^24 values"),
        (", count: 3", "", "", "'from', 'to' and 'count'"),
        ("at: line", "at: lime", "", "did you mean 'line'?"),
        ("into: v", "into: w", "", "unknown field 'w'"),
        ("(i + 1)*u", "grid_max(u)", "", "cannot be used at points"),
        ("u + 100", "at", "", "'at' needs an index"),
        ("u + 100", "i", "", "unknown name 'i'"),
        ("float64", "int32", "", "points need a model of type float32 or float64"),
        ("", "", "--init at=wide.npy", "has the shape (2, 3), but points need (N, 2)"),
        ("", "", "--trace v=a.npy", "no probe 'v'; it has field, u"),
        ("", "", "--trace a.npy", "expected PROBE=FILE"),
        ("", "", "--trace u=a.png", "written as .npy or .csv"),
    ],
)
def test_mistakes_are_explained(old, new, line, cause):
    np.save("wide.npy", np.zeros((2, 3)))
    assert cause in refusal(PROBED.replace(old, new), f"--steps 1 {line}")
