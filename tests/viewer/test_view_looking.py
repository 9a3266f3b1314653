"""What is on the screen."""

from pathlib import Path

import numpy as np
from desktop import STATUS, TOOLBAR
from helpers import GLIDER, numpy_step, run
from PIL import Image
from scenes import OFF_GRID, SOUP, Grid, box_of, curves, has, model


def live_box(viewer):
    bright = viewer.viewport()[..., 0] > 140
    return box_of(bright) if bright.any() else None


def picture(line):
    """The colours that `gridstep run` gives the cells."""
    run(f"{line} -o expected.png")
    return np.array(Image.open("expected.png").convert("RGB"))


def shows_picture(grid, expected):
    grid.viewer.until(lambda: np.abs(grid.colours().astype(int) - expected).max() <= 3, "a picture")


def test_cells_palettes_lines_and_a_saved_picture(view):
    run(f"{SOUP} --steps 0 -o cells.npy")
    cells = np.load("cells.npy")
    viewer = view(f"{SOUP} --paused")
    grid = Grid(viewer, cells.shape)
    grid.shows(cells)
    status = viewer.pixels()[-STATUS:]
    viewer.keys("space")
    grid.shows(numpy_step(cells))
    viewer.until(lambda: (viewer.pixels()[-STATUS:] != status).any(), "a new status")

    def colour_count():
        return len(np.unique(viewer.viewport().astype(int) @ (65536, 256, 1)))

    assert colour_count() > 3
    viewer.keys("l")
    viewer.until(lambda: colour_count() == 3, "no lines")
    shown = viewer.viewport()
    viewer.keys("ctrl+p")
    saved = Image.open(viewer.says(r"saved (soup-1\.png)")).convert("RGB")
    assert np.array_equal(saved, shown)
    viewer.keys("p")
    expected = picture(f"{SOUP} --steps 1 --palette moss")
    viewer.until(lambda: np.array_equal(grid.colours()[:24], expected[:24]), "another palette")


def test_zoom_pan_and_fit(view):
    Path("far.rle").write_text("#CXRLE Pos=900000000,-700000000\nx = 3, y = 3\nbo$2bo$3o!\n")
    viewer = view("far.rle --paused")
    viewer.paused(0)
    viewer.keys("i l")
    x, y, side, _ = fitted = viewer.until(lambda: (b := live_box(viewer)) and b[2] == b[3] and b)
    assert abs(x + side / 2 - viewer.centre[0]) <= 1
    cell = side // 3
    assert np.array_equal(
        viewer.viewport()[y + 2 : y + side : cell, x + 2 : x + side : cell, 0] > 140, GLIDER
    )

    def comes_to(*box):
        viewer.until(lambda: (b := live_box(viewer)) and np.allclose(b, box, atol=2), f"{box}")

    viewer.drag((200, 200), (150, 210), (130, 240), button=3)
    comes_to(x - 70, y + 40, side, side)
    viewer.keys("m")
    viewer.drag((200, 200), (210, 200))
    comes_to(x - 60, y + 40, side, side)
    viewer.drag((x - 60, TOOLBAR + y + 40), button=4)  # the wheel, on the glider's corner
    comes_to(x - 60, y + 40, 48, 48)
    viewer.keys("f")
    comes_to(*fitted)
    viewer.keys("bracketright")
    comes_to(x - side / 2, y - side / 2, 2 * side, 2 * side)
    viewer.keys("bracketleft Left")
    comes_to(x + len(viewer.viewport()) // 10, y, side, side)
    viewer.keys(" ".join(["bracketleft"] * 16))
    viewer.until(lambda: 0 < (viewer.viewport()[..., 2] > 60).sum() <= 4, "a speck")


def test_following_keeps_a_glider_in_view(view):
    viewer = view("glider --paused --steps 400")
    viewer.paused(0)
    viewer.keys("i t asterisk Return")
    viewer.paused(400)
    viewer.keys("Escape")
    viewer.until(lambda: (b := live_box(viewer)) and b[2] == b[3] > 20, "the glider")


def test_resizing_and_full_screen(view, desktop):
    viewer = view(f"{SOUP} --paused")
    grid = Grid(viewer, (32, 32))
    cells = grid.colours()[..., 0] > 200

    def refits(width, height):
        viewer.until(lambda: viewer.measure() == (width, height), "the size")
        viewer.until(lambda: grid.find() or grid.scale == (height - TOOLBAR - STATUS) // 32)
        grid.shows(cells)

    desktop.xdotool("windowsize", viewer.id, 400, 300)
    refits(400, 300)
    viewer.keys("F11")
    refits(1024, 640)
    viewer.keys("F11")
    refits(400, 300)


def test_a_dense_screen_gets_larger_controls(view):
    viewer = view(f"{SOUP} --paused", GRIDSTEP_UI_SCALE="2")
    viewer.paused(0)
    assert box_of(has(viewer.pixels()[:, :5], OFF_GRID))[1] == 2 * TOOLBAR
    viewer.drag((2 * 119, viewer.height - 2 * (STATUS - 15)))  # the button for a step
    viewer.paused(1)


def test_a_window_with_no_room_for_the_grid_still_works(view, desktop):
    viewer = view(f"{model()} --paused --device reference", GRIDSTEP_UI_SCALE="4")
    desktop.xdotool("windowsize", viewer.id, 400, 280)
    viewer.until(lambda: viewer.measure() == (400, 280))
    viewer.keys("ctrl+e Escape e Escape ctrl+o Escape F1 Escape Left space")
    viewer.paused(1)
    viewer.quit()
    assert viewer.printed(viewer.err) == ""


def test_help_the_plot_and_the_value_under_the_pointer(view):
    viewer = view(f"{SOUP} --steps 10")
    viewer.paused(10)
    plain = viewer.pixels()
    assert curves(viewer)[0] > 150
    viewer.keys("question")
    viewer.until(lambda: (viewer.pixels() != plain).any(axis=-1).mean() > 0.7, "the help")
    viewer.keys("Escape")
    viewer.until(lambda: np.array_equal(viewer.pixels(), plain), "no help")
    viewer.point(viewer.centre)
    viewer.until(lambda: (viewer.pixels() != plain)[-STATUS:].any(), "a value")


def test_fields_and_ranges(view):
    viewer = view(f"{model()} --paused --field v --range 0:64")
    grid = Grid(viewer, (32, 48))
    shows_picture(grid, picture("m.yaml --steps 0 --field v --range 0:64"))
    viewer.keys("k")
    shows_picture(grid, picture("m.yaml --steps 0 --field v"))
    viewer.keys("v")
    shows_picture(grid, picture("m.yaml --steps 0"))


def test_slices(view):
    Path("m.yaml").write_text(
        'size: [24, 16, 8]\nfields: {u: {init: "random()"}}\nupdate: "u\' = u[1,0,0];"'
    )
    line = "m.yaml --range 0:1 --device reference --steps 0"
    viewer = view(f"{line} --slice z=2")
    grid = Grid(viewer, (16, 24))
    shows_picture(grid, picture(f"{line} --slice z=2"))
    viewer.keys("Prior")
    shows_picture(grid, picture(f"{line} --slice z=3"))
    viewer.keys("a")
    grid.shape = (8, 24)
    grid.find()
    shows_picture(grid, picture(f"{line} --slice y=8"))


def test_one_axis_scrolls_through_time(view):
    Path("m.yaml").write_text(
        'size: [200]\ntype: uint8\nfields: {u: {init: "x == 0"}}\nupdate: "u\' = u[-1];"'
    )
    viewer = view("m.yaml --device reference --palette grey --steps 180 --paused")
    viewer.paused(0)
    viewer.keys("i asterisk minus minus minus minus minus minus minus Return")
    viewer.paused(180)
    pixels = viewer.viewport()
    left, _, width, _ = box_of(~has(pixels, OFF_GRID))
    rows = pixels[::4, :, 0] > 200
    cells = [int((np.flatnonzero(row).mean() - left) * 200 / width) for row in rows]
    assert cells == list(range(181 - len(rows), 181))
