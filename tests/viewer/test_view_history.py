"""Steps that were undone or reset leave the plot, the space-time view and its picture."""

from pathlib import Path

import numpy as np
import pytest
from helpers import gridstep
from PIL import Image
from scenes import OFF_GRID, SOUP, box_of, curves, has

CELLS = 200
MOVING_CELL = "m.yaml --device reference --palette grey"


@pytest.fixture(autouse=True)
def _one_axis(_own_folder):
    """At step n, only cell n is lit."""
    Path("m.yaml").write_text(
        f'size: [{CELLS}]\ntype: uint8\nfields: {{u: {{init: "x == 0"}}}}\nupdate: "u\' = u[-1];"'
    )


def press(viewer, keys, step):
    viewer.keys(keys)
    viewer.paused(step)


def take_steps(viewer, first, last):
    """One at a time, so that the window sees each."""
    for step in range(first, last + 1):
        press(viewer, "space", step)


def plot_is_one_point(viewer):
    return 0 < curves(viewer)[0] < 10


def steps_in_view(viewer):
    pixels = viewer.viewport()[:100]
    left, _, width, _ = box_of(~has(pixels, OFF_GRID))
    rows = pixels[::4, :, 0] > 200
    return [int((np.flatnonzero(row).mean() - left) * CELLS / width) for row in rows if row.any()]


@pytest.mark.parametrize("change", ["ctrl+r", "n"])
def test_the_plot_drops_the_steps_of_a_run_that_was_undone(view, change):
    viewer = view(f"{SOUP} --device reference --paused")
    viewer.paused(0)
    take_steps(viewer, 1, 5)
    press(viewer, change, 0)
    viewer.until(lambda: plot_is_one_point(viewer))
    take_steps(viewer, 1, 3)
    assert not plot_is_one_point(viewer)
    press(viewer, "ctrl+z", 5)
    assert plot_is_one_point(viewer)
    take_steps(viewer, 6, 7)
    press(viewer, "ctrl+y", 3)
    assert plot_is_one_point(viewer)


def test_the_space_time_view_drops_them_too(view):
    viewer = view(f"{MOVING_CELL} --paused")
    viewer.paused(0)
    press(viewer, "i space space space space space", 5)
    press(viewer, "ctrl+r space space", 2)
    assert steps_in_view(viewer) == [0, 1, 2]
    press(viewer, "ctrl+z space", 6)
    assert steps_in_view(viewer) == [5, 6]


def saved_rows(viewer):
    return np.array(Image.open(viewer.save()).convert("L")) > 200


def test_the_picture_of_a_history_holds_only_the_steps_that_led_to_the_present(view):
    viewer = view(f"{MOVING_CELL} --paused -o history.png")
    viewer.paused(0)
    press(viewer, "space space space space space", 5)
    press(viewer, "ctrl+r space space", 2)
    viewer.save()
    gridstep(f"run {MOVING_CELL} --steps 2 -o straight.png")
    assert Path("history.png").read_bytes() == Path("straight.png").read_bytes()
    press(viewer, "ctrl+z space", 6)
    assert np.array_equal(saved_rows(viewer), np.eye(CELLS)[5:7])


def test_the_picture_of_a_history_loses_an_edit_that_was_undone(view):
    viewer = view(f"{MOVING_CELL} --paused -o history.png")
    viewer.paused(0)
    press(viewer, "i d space space", 2)
    viewer.drag(viewer.centre)
    press(viewer, "space space", 4)
    assert (saved_rows(viewer).sum(axis=1) > 1).tolist() == [False, False, True, True, True]
    press(viewer, "ctrl+z space", 3)
    assert np.array_equal(saved_rows(viewer), np.eye(CELLS)[:4])


def test_the_statistics_lose_the_steps_of_a_run_that_was_undone(view):
    viewer = view(f"{SOUP} --device reference --paused --stats s.csv")
    viewer.paused(0)
    press(viewer, "space space space space space", 5)
    press(viewer, "n space space", 2)
    press(viewer, "ctrl+z space", 6)
    viewer.quit()
    gridstep(f"run {SOUP} --device reference --steps 6 --stats straight.csv")
    header, *rows = Path("straight.csv").read_text().splitlines()
    assert Path("s.csv").read_text().splitlines() == [header, *rows[5:]]
