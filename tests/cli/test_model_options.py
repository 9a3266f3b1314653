"""The options of `gridstep run` with a model, and what it prints."""

import json
from pathlib import Path

import numpy as np
import pytest
from helpers import ROOT, gridstep, run

MODEL = """\
name: pair
size: [9, 6]
params: {rate: 0.5}
fields:
  u: {init: "random()"}
  v: {init: "x == 5 && y == 2 ? 1 : 0"}
update: |
  u' = 0.5*u + 0.25*(u[1,0] + u[0,-1]);
  v' = rate*v;
"""


@pytest.fixture(autouse=True)
def _model(_own_folder):
    Path("pair.yaml").write_text(MODEL)


def test_json_describes_the_fields_in_full():
    result = run("pair.yaml --steps 3 --verify -o {field}.npy")
    assert (result["model"], result["size"], result["origin"]) == ("pair", [9, 6], [0, 0])
    assert result["verified"] is True
    assert result["bit_portable"] is True
    assert not {"rule", "population"} & set(result)
    assert list(result["fields"]) == ["u", "v"]
    for name, field in result["fields"].items():
        values = np.load(f"{name}.npy").astype(np.float64)
        assert (field["min"], field["max"]) == (values.min(), values.max())
        assert field["mean"] == pytest.approx(values.mean(), rel=1e-14)
    assert result["seconds"]["total"] == float(f"{result['seconds']['total']:.6g}")


def test_size_has_a_number_for_each_axis():
    for example, size in (("heat-1d", [12]), ("heat-3d", [6, 5, 4])):
        sides = "x".join(map(str, size))
        result = run(f"{example} --steps 0 --device reference --size {sides}")
        assert (result["size"], result["origin"]) == (size, [0] * len(size))


def test_the_summary_has_a_line_for_each_field():
    text = gridstep("run pair.yaml --steps 2").stdout
    assert text.startswith("model       pair\nstep        2\nsize        9x6\nfield u ")
    assert "field v     min 0, max 0.25, mean 0.00462963\n" in text


def test_a_model_is_known_by_its_content_or_its_name():
    Path("model.txt").write_text(MODEL)
    expected = run("pair.yaml --steps 2")["hash"]
    assert run("model.txt --steps 2")["hash"] == expected
    assert run("- --steps 2", input=MODEL)["hash"] == expected
    Path("cells.yml").write_text("bo$2bo$3o!\n")
    assert "cells.yml:1" in gridstep("run cells.yml --steps 1", status=2).stderr


def test_list_describes_every_built_in_model():
    listed = {
        e["name"]: e["description"] for e in json.loads(gridstep("list --json").stdout)["examples"]
    }
    files = list((ROOT / "assets" / "models").glob("*.yaml"))
    assert files
    for path in files:
        assert f"description: {listed[path.stem]}\n" in path.read_text()


def test_set_and_seed_change_the_run():
    plain = run("pair.yaml --steps 2")
    changed = run("pair.yaml --steps 2 --set rate=2 --set rate=3 --seed 1")
    assert changed["fields"]["v"]["max"] == 9
    assert changed["fields"]["u"] != plain["fields"]["u"]


def test_field_picks_the_files():
    for name in "uv":
        Path(name).mkdir()
    run("pair.yaml --steps 1 -o first.npy -o {field}/{step}.npy")
    run("pair.yaml --steps 1 --field v -o chosen.npy -o only-{field}.npy")
    assert np.array_equal(np.load("first.npy"), np.load("u/1.npy"))
    assert np.array_equal(np.load("chosen.npy"), np.load("v/1.npy"))
    assert np.load("chosen.npy")[2, 5] == 0.5
    assert [path.name for path in Path().glob("only-*")] == ["only-v.npy"]


def test_stats_read_back_exactly():
    result = run("pair.yaml --steps 6 --stats s.csv --stats-every 2")
    header, *rows = Path("s.csv").read_text().splitlines()
    assert header == "step,u_min,u_max,u_mean,v_min,v_max,v_mean"
    table = [[float(number) for number in row.split(",")] for row in rows]
    assert [(row[0], row[5]) for row in table] == [(n, 0.5**n) for n in (0, 2, 4, 6)]
    assert table[-1][1:] == [n for field in result["fields"].values() for n in field.values()]


@pytest.mark.parametrize("more", ["", "--stats s.csv", "--device reference --verify"])
def test_a_nan_is_exit_4_and_keeps_only_the_stats(more):
    Path("old.npy").write_text("old")
    done = gridstep(
        f"run pair.yaml --steps 1000 --set rate=-16384.5 -o old.npy --json {more}", status=4
    )
    assert done.stderr == "gridstep: step 10: field 'v' is inf at cell (5, 2)\n"
    assert done.stdout == ""
    assert Path("old.npy").read_text() == "old"
    if "--stats" in more:
        assert list(np.loadtxt("s.csv", delimiter=",", skiprows=1)[:, 0]) == list(range(10))


@pytest.mark.parametrize(("value", "shown"), [(np.nan, "NaN"), (-1e300, "-inf")])
def test_a_bad_start_is_step_0(value, shown):
    values = np.zeros((6, 9))
    values[4, 1] = values[5, 0] = value
    np.save("u.npy", values)
    done = gridstep("run pair.yaml --steps 0 --init u=u.npy", status=4)
    assert f"step 0: field 'u' is {shown} at cell (1, 4)" in done.stderr


@pytest.mark.parametrize(
    ("line", "reason"),
    [
        ("pair.yaml --rule B3/S23", "--rule is for patterns"),
        ("pair.yaml --soup 0.5", "either an input or --soup"),
        ("pair.yaml -o out.rle", ".rle is for rules"),
        ("pair.yaml -o -", ".rle is for rules"),
        ("pair.yaml --field w", "no field or constant 'w'; it has u, v"),
        ("pair.yaml --set rat=1", "rat"),
        ("pair.yaml --init w=w.npy", "'w'"),
        ("pair.yaml --region -1,0,2,2", "x runs from 0 to 8"),
        ("pair.yaml --region 0,4,2,3", "y runs from 0 to 5"),
        ("pair.yaml --slice z=0", "three axes"),
        ("pair.yaml --range 1:1", "LOW below HIGH"),
        ("pair.yaml --range 0:inf", "LOW:HIGH"),
        ("pair.yaml --range 5", "LOW:HIGH"),
        ("heat-3d --size 4x4x4 --slice y=4", "y runs from 0 to 3"),
        ("heat-3d --size 4x4x4 --slice w=1", "x=N, y=N or z=N"),
        ("glider --set a=1", "--set is for a model"),
        ("glider --init u=u.npy", "--init is for a model"),
        ("glider --field u", "--field is for a model"),
        ("glider --range 0:1", "--range is for a model"),
        ("glider --slice z=0", "--slice is for a model"),
        ("glider -o out.vti", ".vti is for models"),
    ],
)
def test_what_does_not_apply_is_refused_before_the_run(line, reason):
    done = gridstep(f"run {line} --steps 1e15 --device reference -o out.npy", status=2)
    assert reason in done.stderr
    assert not Path("out.npy").exists()
