"""Models with passes, scalars, constants and a stop condition, and rules that stop."""

from pathlib import Path

import numpy as np
import pytest
from helpers import run
from scenes import SOUP, Grid, curves, on_slider, shows_an_error

MODEL = """\
size: [48, 32]
params: {rounds: 2, twice: 2*rounds}
scalars: {n: {type: int32, init: 0}, total: 0}
constants:
  wall: x < 12
  low: {init: y < 8, axis: y}
fields: {u: x}
update:
  - n' = 0
  - repeat: ["u' = u + 1; n' = n + 1"]
    until: n >= rounds
    limit: 3
  - total' = total + twice
stop: total >= 20
"""
LINE = "m.yaml --device reference"


@pytest.fixture(autouse=True)
def _model(_own_folder):
    Path("m.yaml").write_text(MODEL)


def test_it_pauses_at_the_stop_and_plots_the_scalars(view):
    viewer = view(f"{LINE} --paused --json --stats s.csv")
    viewer.paused(0)
    viewer.until(lambda: len(curves(viewer)) == 1, "the plot that has room")
    x, y = on_slider(viewer, 0, 0.2)
    viewer.drag((x, y - 44))  # folds the parameters away
    viewer.until(lambda: len(curves(viewer)) == 2, "one more")
    assert max(curves(viewer)[:3]) < 10
    for step in (1, 2):
        viewer.keys("space")
        viewer.paused(step)
    viewer.keys("Return")
    assert viewer.says(r"the stop condition holds at step (\d+)") == "5"
    viewer.paused(5)
    viewer.until(lambda: min(curves(viewer)[:3]) > 20, "the curves")
    viewer.keys("ctrl+r")
    viewer.paused(0)
    viewer.until(lambda: max(curves(viewer)[:3]) < 10, "the curves to go")
    viewer.keys("Return")
    viewer.says("the stop condition holds at step 5", times=2)
    result, expected = viewer.quit(), run(f"{LINE} --stats straight.csv")
    assert (result["hash"], result["scalars"]) == (expected["hash"], {"n": 2, "total": 20})
    assert Path("s.csv").read_text() == Path("straight.csv").read_text()


def test_a_derived_parameter_follows_its_slider_after_a_reset(view):
    viewer = view(f"{LINE} --paused --json")
    viewer.paused(0)
    viewer.keys("space ctrl+r space")
    viewer.paused(1)
    viewer.drag(on_slider(viewer, 0, 0.15))
    viewer.keys("space")
    viewer.paused(2)
    scalars = viewer.quit()["scalars"]
    assert scalars["n"] == 1
    assert 4 < scalars["total"] < 6


def test_a_repeat_that_gives_up_is_shown(view):
    viewer = view(f"{LINE} --set rounds=4 --stats s.csv -o end.npy")
    viewer.paused(1)
    viewer.until(lambda: shows_an_error(viewer))
    viewer.keys("ctrl+r")
    viewer.paused(0)
    viewer.until(lambda: not shows_an_error(viewer))
    viewer.keys("space")
    viewer.paused(1)
    viewer.quit(status=4)
    assert viewer.printed(viewer.err).count("limit of 3") == 1
    assert len(Path("s.csv").read_text().splitlines()) == 2
    assert not Path("end.npy").exists()


def test_a_constant_is_shown(view):
    Path("m.yaml").write_text(MODEL.split("update:")[0] + "update: u' = u + 1")
    viewer = view("m.yaml --paused --field wall --palette grey")
    grid = Grid(viewer, (32, 48))
    y, x = np.indices(grid.shape)
    grid.shows(x < 12)
    viewer.keys("v")
    grid.shows(y < 8)
    viewer.quit()
    assert not list(Path().glob("*.snap"))


def test_a_rule_pauses_at_its_stop(view):
    line = f"{SOUP} --stop population<90"
    expected = run(f"{line} --device reference")
    viewer = view(f"{line} --json --paused")
    viewer.paused(0)
    viewer.keys("asterisk Return")
    viewer.paused(expected["step"])
    viewer.says("the stop condition holds")
    result = viewer.quit()
    assert (result["hash"], result["stopped"]) == (expected["hash"], True)
