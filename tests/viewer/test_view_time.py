"""Going to a step, back or forth, gives the bits of a straight run."""

import re
from pathlib import Path

import numpy as np
import pytest
from helpers import numpy_step, run
from PIL import Image
from scenes import EMPTY, SOUP, Grid, asks, model, on_timeline, saved_cells


def hash_now(viewer):
    return run(f"{viewer.save()} --steps 0 --device reference")["hash"]


@pytest.mark.parametrize("kind", ["torus", "plane", "model"])
def test_every_way_to_a_step(view, kind):
    line = {"torus": SOUP, "plane": "r-pentomino", "model": model()}[kind]
    viewer = view(f"{line} --paused --stats s.csv --stats-every 50")
    viewer.paused(0)

    def is_at(step):
        assert viewer.paused(step) == step
        assert hash_now(viewer) == run(f"{line} --steps {step} --device reference")["hash"]

    viewer.enter("g", "1,000")
    is_at(1000)
    viewer.keys("b b")
    is_at(998)
    viewer.enter("g", "-900")
    is_at(98)
    viewer.drag(on_timeline(viewer, 0.9), on_timeline(viewer, 0.2), on_timeline(viewer, 0.5))
    is_at(viewer.paused(r"49\d|50\d"))
    viewer.enter("g", "1.2e3")
    is_at(1200)
    viewer.quit()
    run(f"{line} --steps 1200 --stats straight.csv --stats-every 50")
    assert Path("s.csv").read_text() == Path("straight.csv").read_text()


def test_a_bad_step_keeps_the_dialog_open(view):
    viewer = view(f"{SOUP} --paused --device reference")
    viewer.paused(0)
    viewer.enter("g", "1x")
    viewer.until(lambda: asks(viewer))
    viewer.keys("BackSpace 2 Return")
    viewer.paused(12)


def test_the_past_holds_its_edits_and_a_new_edit_drops_the_future(view):
    viewer = view(f"{SOUP} --steps 4 --device reference -o now.npy")
    viewer.paused(4)
    grid = Grid(viewer, (32, 32))
    viewer.keys("shift+o")
    viewer.drag(grid.at(3, 3), grid.at(9, 9))
    edited = saved_cells(viewer)
    viewer.keys("space space b b")
    assert np.array_equal(saved_cells(viewer), edited)
    viewer.keys("b b")
    run(f"{SOUP} --steps 2 --device reference -o two.npy")
    assert np.array_equal(saved_cells(viewer), np.load("two.npy"))
    viewer.enter("g", "5")
    assert np.array_equal(saved_cells(viewer), numpy_step(edited))
    viewer.enter("g", "3")
    viewer.drag(grid.at(20, 20), grid.at(25, 25))
    other = saved_cells(viewer)
    viewer.keys("space space")
    assert np.array_equal(saved_cells(viewer), numpy_step(numpy_step(other)))


def test_an_edit_that_lies_ahead_is_saved_at_the_end(view):
    viewer = view(f"{EMPTY} --device reference")
    grid = Grid(viewer, (32, 32))
    viewer.keys("space space")
    viewer.drag(grid.at(3, 4), grid.at(7, 4))
    viewer.keys("b")
    viewer.paused(1)
    viewer.quit()
    assert run("soup-2.snap --steps 0 --device reference")["population"] == 5


def test_a_film_has_the_frames_of_a_headless_one(view):
    viewer = view(f"{SOUP} --paused --device reference")
    viewer.paused(0)
    viewer.enter("F9", "film")
    viewer.keys("space space space F9")
    assert viewer.says(r"saved film\.gif, with (\d+) frames") == "4"
    run(f"{SOUP} --device reference --steps 3 --every 1 --palette ice -o straight.gif")
    assert Path("film.gif").read_bytes() == Path("straight.gif").read_bytes()

    viewer.enter("F9", "running.gif")
    viewer.keys("Return")
    viewer.until(lambda: viewer.step() > 10)
    viewer.quit()
    frames = re.search(r"running\.gif, with (\d+) frames", viewer.printed(viewer.err))[1]
    assert Image.open("running.gif").n_frames == int(frames) > 7


def test_a_full_timeline_forgets_its_beginning_and_nothing_else(view, desktop):
    """Each edit needs a checkpoint, and there is room for 256."""
    viewer = view(f"{EMPTY} --rule B/S012345678 --device reference -o now.npy")
    grid = Grid(viewer, (32, 32))
    words = []
    for cell in range(260):
        x, y = grid.at(cell % 32, cell // 32)
        words += ["mousemove", viewer.left + int(x), viewer.top + int(y), "mousedown", 1]
        words += ["mouseup", 1, "key", "--delay", 6, "space"]
    desktop.xdotool(*words)
    viewer.paused(260)
    viewer.enter("g", "3")
    viewer.says("the timeline starts at step 4")
    for step in (4, 200):
        viewer.enter("g", str(step))
        assert np.array_equal(saved_cells(viewer).ravel(), np.arange(1024) <= step)
