"""Any number of ranks gives what one process gives. tests/unit/test_slabs.c has many more grids."""

import gzip
import json
from pathlib import Path

import numpy as np
import pytest
from helpers import gridstep, run
from ranks import ABSENT, PROGRAM, check_same, mpirun, results, split, whole

pytestmark = pytest.mark.skipif(not PROGRAM.exists(), reason=ABSENT)

# Every kind of array and boundary, and every name that tells a cell where it is.
EVERYTHING = """
size: [13, 29]
boundary: {x: reflect, y: [nearest, "fixed:2"]}
params: {p: 0.25}
constants:
  down: {axis: y, init: "y/ny + random()", boundary: reflect}
  across: {axis: x, init: "x + y + random()"}
  given: {axis: x}
  all: {init: "down[0,-2] + random()", boundary: periodic, type: float16}
fields:
  still: {init: "all[1,3] - y"}
  u: {init: "still[0,-1] - 9*random()", boundary: {y: periodic}}
  v: {type: float64, boundary: {y: [reflect, "fixed:x + y/ny + t"]}}
update: |
  w = u + y*p*random();
  u' = p*(w[0,1] + w[1,-1] + v[0,-1]) + down[0,2]*across - all[0,-1]/ny;
  v' = p*(v[0,1] - v[-1,-1] + still[0,1] + u) + given*t;
"""


@pytest.mark.parametrize(
    ("ranks", "start"),
    [
        (1, "--soup 0.4 --size 70x40"),
        (3, "--soup 0.4 --size 131x200"),
        (5, "--soup 0.4 --size 70x5"),
        (3, "--soup 0.4 --size 2100x2111 --soup-size 300x1500 --strategy global-sync"),
        (4, "--soup 0.4 --size 70x83 --boundary nearest,reflect"),
        (3, "--soup 0.4 --size 70x83 --rule B013/S0123"),
        (3, "--soup 0.5 --size 70x83 --rule 345/2/4 --boundary periodic,fixed:1"),
        (4, "--soup 0.4 --size 70x6 --rule R2,C3,M1,S6..12,B6..9,NM"),
        (2, "wireworld-diodes --size 40x30 --boundary fixed"),
        (3, "gosper-gun --size 50x33"),
    ],
)
def test_a_rule(ranks, start):
    assert check_same(ranks, f"{start} --steps 45", "snap", "rle", "npy", "png")["ranks"] == ranks


def test_halos_are_exchanged_once_in_k_steps():
    line = "--soup 0.4 --size 70x99 --rule R2,C3,M1,S6..12,B6..9,NM --steps 45"
    report = split(3, line, env={"GRIDSTEP_HALO_STEPS": "20"})
    assert results(report) == results(whole(line))
    assert [report["halos"][key] for key in ("steps", "rows", "exchanges")] == [20, 40, 3]


def test_walls_of_computed_values():
    for ranks, boundary in ((3, "nearest"), (2, "antisymmetric")):
        check_same(ranks, f"cahn-hilliard --size 12x31 --boundary {boundary} --steps 25", "npy")


def test_a_model_with_everything_and_its_snapshot():
    Path("all.yaml").write_text(EVERYTHING)
    random = np.random.default_rng(1)
    np.save("given.npy", random.random(13))
    np.save("v.npy", np.asfortranarray(random.random((29, 13))))
    line = "all.yaml --seed 5 --set p=0.2 --init given=given.npy --init v=v.npy"
    env = {"GRIDSTEP_HALO_STEPS": "2"}
    check_same(2, f"{line} --steps 11", "snap", "vti", "npy", "png", is_model=True, env=env)
    assert split(2, "split.snap --until 20", env=env)["hash"] == whole(f"{line} --steps 20")["hash"]


def test_three_dimensions_and_a_region():
    line = "heat-3d --size 9x8x21 --steps 20 --region 1,2,5,4 --slice x=3 --strategy queued"
    check_same(2, line, "npy", "png", "vti", is_model=True)


def test_a_snapshot_resumes_on_any_number_of_ranks():
    start = "--soup 0.5 --size 70x83 --rule 345/2/4 --boundary periodic,fixed:1"
    split(3, f"{start} --steps 10 -o run.snap --stats run.csv")
    split(1, "run.snap --until 21 -o run.snap --stats run.csv")
    run("run.snap --device reference --until 30 -o run.snap --stats run.csv")
    split(5, "run.snap --until 40 -o run.snap --stats run.csv")
    whole(f"{start} --steps 40 -o whole.snap --stats whole.csv")
    assert Path("run.snap").read_bytes() == Path("whole.snap").read_bytes()
    assert Path("run.csv").read_text() == Path("whole.csv").read_text()


def test_a_rule_stops_on_the_same_step():
    line = "--soup 0.4 --size 70x40 --stop population<400"
    found, expected = split(3, f"{line} --stats split.csv"), whole(f"{line} --stats whole.csv")
    assert (found["step"], found["hash"], found["stopped"]) == (
        expected["step"],
        expected["hash"],
        True,
    )
    assert Path("split.csv").read_text() == Path("whole.csv").read_text()


def test_outputs_in_mid_run():
    line = "--soup 0.4 --size 70x40 --steps 25 --every 10"
    split(3, line, "-osplit-{step}.snap", "-osplit.gif")
    whole(line, "-owhole-{step}.snap", "-owhole.gif")
    for name in ("-0.snap", "-10.snap", "-20.snap", "-25.snap", ".gif"):
        assert Path(f"split{name}").read_bytes() == Path(f"whole{name}").read_bytes()


@pytest.mark.parametrize(
    ("form", "grid"),
    [
        (np.uint8, ""),
        (np.asfortranarray, "--size 1171x60"),
        (lambda cells: cells.astype(">f4"), "--size 1101x20 --crop"),
    ],
)
def test_an_array_as_the_input(form, grid):
    np.save("cells.npy", form(np.random.default_rng(2).integers(0, 4, (37, 1100))))
    check_same(3, f"cells.npy --rule 345/2/4 --boundary periodic,fixed:1 {grid} --steps 3", "npy")


def test_standard_input_and_output():
    cells = np.asfortranarray(np.random.default_rng(3).integers(0, 2, (40, 70)))
    with gzip.open("cells.npy.gz", "wb") as file:
        np.save(file, cells)
    with open("cells.npy.gz") as file:
        out, _ = mpirun(3, "- --steps 5 -o -", stdin=file)
    assert out == gridstep("run cells.npy.gz --device reference --steps 5 -o -").stdout


def test_a_rule_file_need_only_be_on_the_first_rank():
    rule = Path(__file__).parents[1] / "goldens" / "Sum3.rule"
    line = "--soup 0.5 --size 40x30 --rule Sum3 --steps 9"
    report = split([[f"GRIDSTEP_RULES={rule.parent}"], []], line)
    assert report["hash"] == whole(line, "--rules-dir", rule.parent)["hash"]


def test_a_warning_is_given_once():
    out, messages = mpirun(3, "gosper-gun --size 20x20 --crop --steps 1 --json")
    assert len(messages) == 1
    assert "dropped" in messages[0]
    assert json.loads(out)["step"] == 1


def test_tables_derivatives_and_formulas():
    Path("m.yaml").write_text(
        "size: [12, 20]\nspacing: 1/nx\norder: 4\nparams: {k: 0.1/(nx*nx)}\n"
        "tables: {gain: [1, 2, ny]}\nfields: {u: 'gain[y % 4]'}\n"
        "update: {integrate: 'du/dt = laplace(u) + gain[t]', method: euler, dt: k}\n"
    )
    assert split(3, "m.yaml --steps 9")["hash"] == whole("m.yaml --steps 9")["hash"]
