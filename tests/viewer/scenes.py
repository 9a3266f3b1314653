"""Inputs that the tests share, so that few kernels are built, and ways to read the window."""

from pathlib import Path

import numpy as np
from desktop import SIDEBAR, STATUS, TOOLBAR

TORUS = "--size 32x32"
SOUP = f"--soup 0.4 {TORUS} --seed 5"
EMPTY = f"--soup 0 {TORUS} --paused"
OFF_GRID, ACCENT, RED_EDGE, NOT_FINITE = (
    (22, 26, 34),
    (92, 200, 255),
    (197, 99, 94),
    (255, 0, 255),
)
TRACK, BUTTON, FIELD, MISTAKE = (58, 66, 84), (43, 116, 168), (24, 28, 38), (255, 123, 114)
FILLED_TRACK = (61, 143, 196)
MODEL = """\
size: [48, 32]
params: {a: 0.2}
fields:
  u: {init: "x + 3*random()"}
  v: {init: "y"}
update: |
  u' = u + a*(u[-1,0] + u[1,0] + u[0,-1] + u[0,1] - 4*u);
"""


def model():
    Path("m.yaml").write_text(MODEL)
    return "m.yaml"


def has(pixels, colour, within=0):
    """Where the pixels have that colour."""
    return (np.abs(pixels.astype(int) - colour) <= within).all(axis=-1)


def box_of(mask):
    """Left, top, width and height of what is true."""
    columns, rows = np.flatnonzero(mask.any(axis=0)), np.flatnonzero(mask.any(axis=1))
    return columns[0], rows[0], columns[-1] + 1 - columns[0], rows[-1] + 1 - rows[0]


def shows_an_error(viewer):
    return has(viewer.viewport(), RED_EDGE, 12).sum(axis=1).max() > 100


def asks(viewer):
    """Whether a dialog's default button is on the screen."""
    return has(viewer.pixels(), BUTTON).sum() > 1000


def bands(mask):
    """The runs of rows that have something true."""
    rows = np.flatnonzero(mask.any(axis=1))
    return np.split(rows, np.flatnonzero(np.diff(rows) > 1) + 1) if rows.size else []


def sidebar(viewer):
    return viewer.viewport()[:, -SIDEBAR:]


def on_slider(viewer, index, share):
    """A point along one of the sidebar's sliders, counted from the top."""
    rows = viewer.until(lambda: bands(has(sidebar(viewer), FILLED_TRACK))[index:], "a slider")[0]
    row = sidebar(viewer)[int(rows.mean()), :-13]  # short of the scroll bar
    left, right = np.flatnonzero(has(row, TRACK) | has(row, FILLED_TRACK))[[0, -1]] + (1, 0)
    return viewer.width - SIDEBAR + left + share * (right - left), TOOLBAR + rows.mean()


def on_timeline(viewer, share):
    y = viewer.height - STATUS + 15
    row = viewer.pixels()[y]
    track = np.flatnonzero(has(row, TRACK) | has(row, FILLED_TRACK))
    left, right = 144, viewer.width - 260
    assert left - 4 <= track[0] < track[-1] <= right + 4
    return left + share * (right - left), y


def curves(viewer):
    """The widths of the sidebar's plots, from the top down."""
    pixels = sidebar(viewer)
    mask = has(pixels, ACCENT, 45)
    frames = [rows for rows in bands(has(pixels[:, 12:13], FIELD)) if len(rows) > 50]
    return [int(mask[rows].any(axis=0).sum()) for rows in frames]


def saved_cells(viewer):
    assert viewer.save() == "now.npy"
    return np.load("now.npy")


def saved_field(viewer, name="u"):
    return np.load(viewer.save())[name]


class Grid:
    """A bounded grid that is wholly in view, found by looking. It hides the sidebar to do so."""

    def __init__(self, viewer, shape):
        self.viewer, self.shape = viewer, shape
        viewer.paused()
        viewer.keys("i")
        self.find()

    def find(self):
        def look():
            self.viewer.paused()
            mask = ~has(self.viewer.viewport(), OFF_GRID)
            self.left, self.top, width, height = box_of(mask)
            self.scale = width / self.shape[1]
            return mask.sum() == width * height and abs(self.scale * self.shape[0] - height) < 1.5

        self.viewer.until(look, "the grid")

    def at(self, x, y):
        """The middle of a cell, counted from the grid's corner."""
        return self.left + (x + 0.5) * self.scale, TOOLBAR + self.top + (y + 0.5) * self.scale

    def colours(self):
        xs, ys = self.at(np.arange(self.shape[1]), np.arange(self.shape[0]))
        return self.viewer.pixels()[np.ix_(ys.astype(int), xs.astype(int))]

    def shows(self, cells):
        """Wait until the bright cells are these."""
        self.viewer.until(lambda: np.array_equal(self.colours()[..., 0] > 200, cells), "the cells")
