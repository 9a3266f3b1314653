"""The model's editor, constants, plots and arrows, and views of three axes."""

import signal
from pathlib import Path

import numpy as np
import pytest
from desktop import SIDEBAR, STATUS
from helpers import run
from PIL import Image
from scenes import (
    MISTAKE,
    MODEL,
    OFF_GRID,
    Grid,
    asks,
    bands,
    box_of,
    curves,
    has,
    model,
    on_slider,
    saved_field,
    sidebar,
)

QUICK = "m.yaml --device reference"
COMMENT = "# Ω and 🌊 stay as they are.\n"
LINE_HEIGHT = 15


def append_to_update(viewer, text):
    """The update is the last line, and ends in a semicolon."""
    viewer.keys("ctrl+e ctrl+End Left Left")
    viewer.type(text)


def test_editing_a_model_marks_mistakes_and_keeps_the_state(view):
    Path("m.yaml").write_text(COMMENT + MODEL)
    viewer = view(f"{QUICK} --steps 3 -o now.npz")
    viewer.paused(3)
    append_to_update(viewer, "*zero + 1")
    marks = lambda: bands(has(viewer.viewport()[:300, :400], MISTAKE, 40))  # noqa: E731
    (mark,) = viewer.until(marks, "a mark")
    assert (mark.mean() - 44) // LINE_HEIGHT + 1 == 8
    viewer.keys("ctrl+Return")
    viewer.says("m.yaml:8:.*'zero'")
    viewer.keys(" ".join(["BackSpace"] * 8))
    viewer.type("0 + 1")
    viewer.until(lambda: not marks(), "no mark")
    viewer.keys("ctrl+Return")
    viewer.says("applied the model")
    viewer.keys("Escape space")
    viewer.paused(4)
    run(f"{QUICK} --steps 3 -o before.npy")
    assert np.array_equal(saved_field(viewer), np.load("before.npy") + 1)
    assert Path("m.yaml").read_text() == COMMENT + MODEL
    viewer.enter("ctrl+k", "save the model")
    viewer.says("reloaded m.yaml")
    assert Path("m.yaml").read_text() == COMMENT + MODEL.replace(");", ")*0 + 1;")
    viewer.paused(4, "m.yaml")
    viewer.quit()


@pytest.mark.parametrize(("keys", "name"), [("Return", "m.yaml"), ("d", None), (None, "m-0.yaml")])
def test_a_changed_text_is_not_lost_without_a_question(view, keys, name):
    viewer = view(f"{model()} --device reference --paused")
    viewer.paused(0)
    append_to_update(viewer, " + 1")
    viewer.keys("ctrl+q")
    viewer.until(lambda: asks(viewer))
    if keys:
        viewer.keys(keys)
    else:
        viewer.process.send_signal(signal.SIGTERM)
    viewer.end(0 if keys else 128 + signal.SIGTERM)
    texts = {path.name: path.read_text() for path in Path().glob("*.yaml")}
    assert texts == {"m.yaml": MODEL} | ({name: MODEL.replace(");", ") + 1;")} if name else {})


def test_a_built_in_model_is_saved_under_a_new_name(view):
    viewer = view("heat --size 16 --device reference --paused")
    viewer.paused(0)
    viewer.keys("ctrl+e ctrl+Home")
    viewer.type("  # Mine.\n")
    viewer.type("# Indented too.\n")
    viewer.keys("BackSpace BackSpace")
    viewer.enter("ctrl+s", "mine")
    viewer.paused(0, "mine.yaml")
    assert Path("mine.yaml").read_text().startswith("  # Mine.\n  # Indented too.\nname")


def test_a_painted_wall_acts_and_is_undone_and_saved(view):
    Path("m.yaml").write_text(
        "size: [48, 32]\nconstants: {wall: x < 2}\nfields: {u: 0}\nupdate: u' = u + wall\n"
    )
    viewer = view(f"{QUICK} --paused --field wall --palette grey")
    grid = Grid(viewer, (32, 48))
    old = np.indices(grid.shape)[1] < 2
    new = old.copy()
    new[5:10, 20:31] = True
    viewer.keys("space shift+o")
    viewer.drag(grid.at(20, 5), grid.at(30, 9))
    grid.shows(new)
    viewer.keys("space")
    run(f"{viewer.save()} --steps 1 --device reference -o later.npy")
    assert np.array_equal(np.load("later.npy"), 1.0 * old + 2 * new)
    viewer.keys("b b")
    grid.shows(old)
    viewer.keys("space")
    grid.shows(new)
    viewer.keys("ctrl+z space")
    assert np.array_equal(saved_field(viewer), 2.0 * old)


def test_a_parameter_is_typed_and_put_back(view):
    viewer = view(f"{model()} --device reference --paused --json")
    viewer.paused(0)
    x, y = on_slider(viewer, 0, 0.9)
    viewer.drag((x, y - 20))
    viewer.type("0,0123\n")
    viewer.keys("space")
    expected = run(f"{QUICK} --set a=0.0123 --steps 1 -o one.snap")
    assert run(f"{viewer.save()} --steps 0 --device reference")["hash"] == expected["hash"]
    viewer.drag((x, y), button=3)
    viewer.keys("space")
    assert viewer.quit()["hash"] == run("one.snap --set a=0.2 --steps 1")["hash"]


def test_a_cut_and_a_probe_are_plotted(view):
    Path("m.yaml").write_text(
        "size: [48, 32]\nfields: {u: x > 35}\npoints: {p: [[3, 4]]}\n"
        "probes: {seen: {at: p, value: u}}\n"
        "update: u' = u + 1\n"
    )
    viewer = view(f"{QUICK} --steps 20")
    viewer.paused(20)
    viewer.until(lambda: len(curves(viewer)) == 2 and min(curves(viewer)) > 100, "the probe")
    viewer.keys("c")
    viewer.drag((300, 300))
    viewer.until(lambda: len(curves(viewer)) == 3, "the cut")
    line = sidebar(viewer)[30:145] @ (-1, 0, 1) > 70
    left, top, width, _ = box_of(line)
    assert (box_of(line[top : top + 3])[0] - left) / width == pytest.approx(36 / 47, abs=0.02)


def test_arrows_point_along_their_fields(view):
    Path("m.yaml").write_text(
        "size: [48, 32]\nfields: {h: 0, vx: x < 24, vy: x >= 24}\nupdate: h' = h\n"
    )
    viewer = view(f"{QUICK} --paused --palette grey")
    grid = Grid(viewer, (32, 48))
    viewer.keys("w")
    bright = lambda: viewer.viewport()[:-60, :, 0] > 100  # noqa: E731
    viewer.until(lambda: bright().any(), "arrows")
    middle = int(grid.at(23.5, 0)[0])
    left, right = bright()[:, :middle], bright()[:, middle:]
    assert max(map(len, bands(left))) < 8 < 15 < min(map(len, bands(left.T)))
    assert max(map(len, bands(right.T))) < 8 < 15 < len(bands(right)[0])


def test_the_pointer_s_place_is_given_in_the_model_s_units(view):
    def width_of_status(spacing):
        Path("m.yaml").write_text(f"spacing: {spacing}\n{MODEL}")
        viewer = view(f"{QUICK} --paused")
        viewer.paused(0)
        plain = viewer.pixels()[-STATUS + 30 :, :-SIDEBAR]
        viewer.point(viewer.centre)
        changes = lambda: (viewer.pixels()[-STATUS + 30 :, :-SIDEBAR] != plain).any(axis=-1)  # noqa: E731
        viewer.until(lambda: changes().any())
        width = box_of(changes())[2]
        viewer.quit()
        return width

    assert width_of_status(0.25) > width_of_status(1) + 80


@pytest.mark.parametrize("kind", ["volume", "surface"])
def test_an_orbit_shows_what_a_headless_run_does(view, desktop, kind):
    Path("m.yaml").write_text(
        "size: [12, 12, 12]\nfields: {u: exp(-((x-4)*(x-4) + (y-7)*(y-7) + (z-5)*(z-5))/9)}\n"
        "update: u' = u\n"
    )
    viewer = view(f"{QUICK} --paused --view {kind}")
    desktop.xdotool("windowsize", viewer.id, 400, 320)
    viewer.until(lambda: viewer.measure() == (400, 320))

    def shows(options):
        run(f"{QUICK} --steps 0 --view {kind} --pixels 400x200 {options} -o expected.png")
        expected = np.array(Image.open("expected.png").convert("RGB")).astype(int)
        body = np.abs(expected - expected[0, 0]).max(axis=-1) > 60
        assert body.sum() > 500
        viewer.until(lambda: np.abs(viewer.viewport() - expected)[body].mean() < 12, options)
        assert has(viewer.viewport(), OFF_GRID).mean() > 0.5

    shows("")
    viewer.drag((200, 150), (160, 170))  # a degree for each pixel, at this height
    shows("--azimuth 40 --elevation 20")
