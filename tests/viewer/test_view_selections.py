"""Shapes, and what can be done with a selection or a paste."""

from pathlib import Path

import numpy as np
import pytest
from desktop import TOOLBAR
from helpers import GLIDER
from scenes import EMPTY, SOUP, Grid, box_of, has, saved_cells
from scipy import ndimage

PASTE_EDGE = (255, 160, 48)
REFERENCE = "--device reference -o now.npy"


def select(viewer, grid, first, last):
    viewer.keys("s")
    viewer.drag(grid.at(*first), grid.at(*last))


def test_turning_flipping_and_moving(view):
    viewer = view(f"{SOUP} --paused {REFERENCE}")
    grid = Grid(viewer, (32, 32))
    first = saved_cells(viewer)
    cells = first.copy()
    select(viewer, grid, (10, 12), (16, 14))
    for keys, old, new, change in (
        ("h", np.s_[12:15, 10:17], np.s_[12:15, 10:17], np.fliplr),
        ("y", np.s_[12:15, 10:17], np.s_[12:15, 10:17], np.flipud),
        ("greater", np.s_[12:15, 10:17], np.s_[10:17, 12:15], lambda a: np.rot90(a, -1)),
        ("ctrl+Right", np.s_[10:17, 12:15], np.s_[10:17, 13:16], np.copy),
        ("less", np.s_[10:17, 13:16], np.s_[12:15, 11:18], np.rot90),
        ("", np.s_[12:15, 11:18], np.s_[22:25, 3:10], np.copy),
    ):
        if keys:
            viewer.keys(keys)
        else:
            viewer.drag(grid.at(12, 13), grid.at(4, 23))
        part = change(cells[old].copy())
        cells[old] = 0
        cells[new] |= part
        assert np.array_equal(saved_cells(viewer), cells), keys
    viewer.keys(" ".join(["ctrl+z"] * 6))
    assert np.array_equal(saved_cells(viewer), first)


def test_a_turn_that_would_leave_the_grid_changes_nothing(view):
    viewer = view(f"{SOUP} --paused {REFERENCE}")
    grid = Grid(viewer, (32, 32))
    cells = saved_cells(viewer)
    select(viewer, grid, (0, 0), (20, 1))
    viewer.keys("greater ctrl+Up")
    assert np.array_equal(saved_cells(viewer), cells)


def test_a_random_fill_stays_in_the_selection(view):
    viewer = view(f"{EMPTY} {REFERENCE}")
    grid = Grid(viewer, (32, 32))
    select(viewer, grid, (4, 6), (23, 25))
    viewer.keys("ctrl+5")
    first = saved_cells(viewer)
    assert 150 < first[6:26, 4:24].sum() == first.sum() < 250
    viewer.keys("ctrl+5")
    second = saved_cells(viewer)
    assert 150 < second[6:26, 4:24].sum() == second.sum() < 250
    assert (first != second).sum() > 100


def test_a_paste_is_shown_and_turned_before_it_lands(view, desktop):
    viewer = view(f"{EMPTY} {REFERENCE}")
    grid = Grid(viewer, (32, 32))
    desktop.set_clipboard("x = 5, y = 3\nbo2bo$2bo$3o!\n")
    pattern = np.pad(GLIDER, ((0, 0), (0, 2)))
    pattern[0, 4] = 1

    def is_outlined(width, height):
        edge = has(viewer.viewport(), PASTE_EDGE)
        return edge.any() and np.allclose(
            box_of(edge)[2:], (width * grid.scale, height * grid.scale), atol=3
        )

    viewer.point(grid.at(10, 10))
    viewer.keys("ctrl+v")
    viewer.until(lambda: is_outlined(5, 3), "a preview")
    viewer.keys("greater")
    viewer.until(lambda: is_outlined(3, 5), "a turned preview")
    assert np.array_equal(grid.colours()[8:13, 9:12, 0] > 200, np.rot90(pattern, -1))
    assert not saved_cells(viewer).any()
    viewer.keys("h")
    viewer.drag(grid.at(20, 15))
    expected = np.zeros((32, 32), np.uint8)
    expected[13:18, 19:22] = np.fliplr(np.rot90(pattern, -1))
    assert np.array_equal(saved_cells(viewer), expected)
    viewer.keys("ctrl+v Escape")
    assert np.array_equal(saved_cells(viewer), expected)


def test_lines_rectangles_and_floods(view):
    viewer = view(f"{EMPTY} {REFERENCE}")
    grid = Grid(viewer, (32, 32))
    cells = np.zeros((32, 32), np.uint8)
    viewer.keys("j")
    viewer.drag(grid.at(1, 1), grid.at(9, 2), grid.at(6, 6))
    cells[range(1, 7), range(1, 7)] = 1
    viewer.keys("o")
    viewer.drag(grid.at(25, 20), grid.at(12, 10))
    cells[10:21, 12:26] = 1
    cells[11:20, 13:25] = 0
    viewer.keys("shift+o")
    viewer.drag(grid.at(2, 25), grid.at(5, 28))
    cells[25:29, 2:6] = 1
    assert np.array_equal(saved_cells(viewer), cells)
    viewer.keys("u")
    viewer.drag(grid.at(15, 15))
    assert np.array_equal(saved_cells(viewer), ndimage.binary_fill_holes(cells))
    viewer.keys("ctrl+z")
    viewer.drag(grid.at(30, 30))
    assert np.array_equal(saved_cells(viewer) == 0, ndimage.binary_fill_holes(cells) != cells)


@pytest.mark.parametrize(
    ("first", "last", "code"), [((1, 1), (7, 7), "xq4_153"), ((18, 1), (28, 7), "xp2_7")]
)
def test_identifying_a_selection(view, desktop, first, last, code):
    Path("two.rle").write_text("x = 32, y = 32, rule = B3/S23:T32,32\n3$4bo$5bo16b3o$3b3o!\n")
    viewer = view("two.rle --paused --device reference")
    select(viewer, Grid(viewer, (32, 32)), first, last)
    viewer.keys("ctrl+i")
    viewer.paused()

    def copies_the_code():
        card = has(viewer.viewport()[:, :200], (36, 42, 56))
        if card.any():
            viewer.drag((60, TOOLBAR + sum(box_of(card)[1::2]) - 18))
        return desktop.clipboard() == code

    viewer.until(copies_the_code)
