"""The options of `gridstep run`, and what it reports."""

import json
from pathlib import Path

import numpy as np
import pytest
from helpers import GLIDER, gridstep, numpy_step, run, spied


def test_a_glider_moves_and_prints_only_rle():
    done = gridstep("run glider --steps 4 -o -")
    assert done.stdout == "#CXRLE Pos=1,1 Gen=4\nx = 3, y = 3, rule = B3/S23\nbo$2bo$3o!\n"
    assert done.stderr == ""


@pytest.mark.parametrize(
    ("example", "steps", "population"),
    [
        ("glider", 1000, 5),
        ("lwss", 1000, 9),
        ("pulsar", 999, 48),
        ("gosper-gun", 300, 36 + 10 * 5),
        ("diehard", 129, 2),
        ("diehard", 10**18, 0),
        ("r-pentomino", 1103, 116),
        ("acorn", 5206, 633),
        ("replicator", 12, 24),
    ],
)
def test_examples_do_what_they_are_known_for(example, steps, population):
    result = run(f"{example} --steps {steps}")
    assert (result["step"], result["population"]) == (steps, population)
    assert example in [e["name"] for e in json.loads(gridstep("list --json").stdout)["examples"]]


def test_json_describes_the_run():
    result = run("--soup 0.5 --size 101x64 --steps 1e3 --rule b36s23")
    assert (result["steps"], result["step"], result["rule"]) == (1000, 1000, "B36/S23:T101,64")
    assert (result["size"], result["origin"], result["fallbacks"]) == ([101, 64], [-50, -32], 0)
    assert result["work_groups"] >= 1
    seconds = result["seconds"]
    assert 0 < seconds["stepping"] < seconds["total"]
    rate = 101 * 64 * 1000 / seconds["stepping"]
    assert result["cell_updates_per_second"] == pytest.approx(rate, rel=1e-4)


@pytest.mark.parametrize("strategy", ["auto", "blocked", "queued", "finish-each"])
def test_the_driver_sees_the_strategy_that_is_reported(strategy):
    result, calls = spied(f"--soup 0.5 --size 256x40 --steps 2000 --strategy {strategy}")
    assert result["hash"] == run("--soup 0.5 --size 256x40 --steps 2000 --device reference")["hash"]
    assert result["strategy"] == strategy.replace("auto", "blocked")
    assert (result["steps_per_launch"] > 1) == (result["strategy"] == "blocked")
    assert calls.count("a") == result["launches"] == -(-2000 // result["steps_per_launch"])
    stepping = calls[calls.index("a") : calls.index("k", calls.rindex("a"))]
    assert stepping.count("f") == result["finishes"]
    if strategy == "finish-each":
        assert stepping == "af" * 2000
    else:
        assert stepping.replace("w", "") == "a" * result["launches"] + "f"
        assert "a" * 513 not in stepping, "pending launches must stay bounded"


@pytest.mark.parametrize(
    ("boundary", "sides"),
    [
        ("torus", ("periodic", "periodic")),
        ("dead", (0, 0)),
        ("fixed:1,periodic", (1, "periodic")),
        ("fixed:1,fixed", (1, 0)),
    ],
)
def test_boundaries_equal_numpy_pad(boundary, sides):
    cells = np.random.default_rng(1).integers(0, 2, (23, 301), dtype=np.uint8)
    np.save("in.npy", cells)
    for _ in range(50):
        cells = numpy_step(cells, sides=sides)
    assert run(f"in.npy --boundary {boundary} --steps 50 -o out.npy --verify")["verified"]
    assert np.array_equal(np.load("out.npy"), cells)


@pytest.mark.parametrize("grid", ["", "--size 40x30", "--size 41x31 --boundary fixed"])
def test_a_run_resumes_through_a_pipe(grid):
    first = gridstep(f"run acorn {grid} --steps 100 -o -").stdout
    resumed, straight = run("- --until 250", input=first), run(f"acorn {grid} --steps 250")
    assert (resumed["steps"], resumed["step"]) == (150, 250)
    for key in ("hash", "rule", "size", "origin", "population"):
        assert resumed[key] == straight[key]


def test_a_grid_that_golly_cannot_name_survives_in_rle():
    options = "--size 9x8 --boundary periodic,fixed"
    first = gridstep(f"run glider {options} --steps 9 -o -").stdout
    assert first.splitlines()[1] == "#C gridstep grid: 9x8 periodic,fixed"
    assert "rule = B3/S23\n" in first
    resumed = run("- --until 30", input=first)
    assert resumed["hash"] == run(f"glider {options} --steps 30")["hash"]


def test_options_override_the_file():
    Path("in.rle").write_text("x = 3, y = 3, rule = B2/S:P20,10\nbo$2bo$3o!")
    assert run("in.rle --steps 0 --rule B3/S23")["rule"] == "B3/S23"
    assert run("in.rle --steps 0 --size 7")["rule"] == "B2/S:P7,7"
    assert run("in.rle --steps 0 --boundary torus")["rule"] == "B2/S:T20,10"
    Path("in.rle").write_text("x = 1, y = 1, rule = Unknown\no!")
    assert run("in.rle --steps 0 --rule B3/S23")["population"] == 1


def test_cropped_cells_are_counted_aloud():
    done = gridstep("run gosper-gun --size 12x9 --crop --steps 0 --json")
    assert "gosper-gun: --crop dropped 27 live cells" in done.stderr
    assert json.loads(done.stdout)["population"] == 9


def test_every_counts_from_the_very_start():
    gridstep("run glider --steps 3 -o g.rle")
    gridstep("run g.rle --steps 11 --every 4 -o {field}-{step:03}.rle -o last.rle")
    assert sorted(p.name for p in Path().glob("cells*")) == [
        f"cells-{n:03}.rle" for n in (4, 8, 12, 14)
    ]
    assert Path("cells-008.rle").read_text().startswith("#CXRLE Pos=2,2 Gen=8\n")
    assert Path("last.rle").read_text() == Path("cells-014.rle").read_text()
    gridstep("run glider --steps 4 --every 4 -o {step}.npy")
    assert all(np.array_equal(np.load(f"{n}.npy"), GLIDER) for n in (0, 4))


def test_stats_append_when_a_run_resumes():
    gridstep("run r-pentomino --steps 4 --stats p.csv -o half.rle")
    assert Path("p.csv").read_text() == "step,population\n0,5\n1,6\n2,7\n3,9\n4,8\n"
    gridstep("run half.rle --until 9 --stats p.csv")
    assert Path("p.csv").read_text() == gridstep("run r-pentomino --steps 9 --stats -").stdout
    gridstep("run r-pentomino --steps 5 --stats p.csv --stats-every 2")
    assert Path("p.csv").read_text() == "step,population\n0,5\n2,7\n4,8\n"

    Path("p.csv").write_text("name,price\n")
    assert "p.csv:1" in gridstep("run half.rle --steps 1 --stats p.csv", status=2).stderr
    assert Path("p.csv").read_text() == "name,price\n"


def test_a_grid_past_two_to_the_32_cells():
    """The glider starts at the last cells, and crosses both edges."""
    glider = "#CXRLE Pos=32799,32799\nx = 3, y = 3\nbo$2bo$3o!"
    done = gridstep("run - --size 65603x65603 --steps 16 -o -", input=glider)
    assert done.stdout.splitlines()[::2] == ["#CXRLE Pos=-32800,-32800 Gen=16", "bo$2bo$3o!"]


@pytest.mark.parametrize("size", ["3000001x3", "3x1000003"])
def test_long_thin_grids(size):
    assert run(f"--soup 0.3 --size {size} --steps 20 --verify")["verified"]


def test_devices_can_be_chosen_by_index_name_and_environment():
    devices = json.loads(gridstep("devices --json").stdout)["devices"]
    assert [d["default"] for d in devices].count(True) == 1
    name = devices[0]["name"]
    assert name in gridstep("devices").stdout
    assert run("glider --steps 0 --device 0")["device"] == name
    assert run("glider --steps 0 --device", name[1:].upper())["device"] == name
    reference = {"GRIDSTEP_DEVICE": "reference"}
    assert run("glider --steps 0", env=reference)["device"] == "reference"
    assert run("glider --steps 0 --device 0", env=reference)["device"] == name
