"""Changing things in the window, and not losing them."""

import os
import signal
from pathlib import Path

import numpy as np
import pytest
from helpers import GLIDER, numpy_step, run
from scenes import (
    EMPTY,
    MODEL,
    NOT_FINITE,
    SOUP,
    Grid,
    has,
    model,
    on_slider,
    saved_cells,
    saved_field,
    shows_an_error,
)
from xlib import Connection


def test_drawing_erasing_undo_and_reset(view):
    viewer = view(f"{EMPTY} -o now.npy")
    grid = Grid(viewer, (32, 32))
    line = np.zeros((32, 32), np.uint8)
    line[4, 3:12] = line[4:9, 11] = 1
    viewer.drag(grid.at(3, 4), grid.at(11, 4), grid.at(11, 8))
    assert np.array_equal(saved_cells(viewer), line)
    viewer.paused(0, r"soup\*")
    grid.shows(line)
    cut = line.copy()
    cut[4, 5] = cut[4, 8:10] = 0
    viewer.drag(grid.at(5, 4))  # on a live cell the pen erases
    viewer.keys("x")
    viewer.drag(grid.at(8, 3), grid.at(8, 4), grid.at(9, 4))
    assert np.array_equal(saved_cells(viewer), cut)
    for keys, expected in (
        ("space", numpy_step(cut)),
        ("ctrl+r", cut),
        ("ctrl+z", numpy_step(cut)),
        ("ctrl+z ctrl+z", line),
        ("space ctrl+r ctrl+z ctrl+z", 0 * line),
        ("ctrl+shift+z", numpy_step(line)),
        ("ctrl+y", line),
    ):
        viewer.keys(keys)
        assert np.array_equal(saved_cells(viewer), expected), keys


def test_drawing_a_state_while_it_runs(view):
    viewer = view(f"{EMPTY} --rule WireWorld --device reference -o now.npy")
    grid = Grid(viewer, (32, 32))
    viewer.keys("Return 3 period")
    viewer.until(lambda: viewer.step() > 0)
    viewer.drag(grid.at(10, 10), grid.at(20, 10))
    cells = saved_cells(viewer)
    assert (cells[9:12, 10:21] == 3).all()
    assert 33 < np.count_nonzero(cells) <= 39
    step = viewer.step()
    viewer.until(lambda: viewer.step() > step + 30)


def test_the_clipboard(view, desktop):
    viewer = view(f"{EMPTY} -o now.npy")
    grid = Grid(viewer, (32, 32))
    desktop.set_clipboard("x = 3, y = 3, rule = B3/S23\nbo$2bo$3o!\n")
    expected = np.zeros((32, 32), np.uint8)
    for x, y in ((6, 9), (20, 12)):
        viewer.point(grid.at(x, y))
        viewer.keys("ctrl+v Return")
        expected[y - 1 : y + 2, x - 1 : x + 2] = GLIDER
    assert np.array_equal(saved_cells(viewer), expected)

    desktop.set_clipboard("no pattern")
    viewer.keys("ctrl+v")
    viewer.until(lambda: shows_an_error(viewer))
    viewer.keys("ctrl+c")
    Path("all.rle").write_text(viewer.until(lambda: "rule" in (t := desktop.clipboard()) and t))
    run("all.rle --steps 0 -o all.npy")
    assert np.array_equal(np.load("all.npy"), expected)

    viewer.keys("s")
    viewer.drag(grid.at(25, 15), grid.at(19, 11))
    viewer.keys("ctrl+x")
    viewer.until(lambda: "bo$2bo$3o!" in desktop.clipboard())
    expected[:, 16:] = 0
    assert np.array_equal(saved_cells(viewer), expected)
    viewer.keys("ctrl+a Delete")
    assert not saved_cells(viewer).any()


def test_a_new_rule_and_a_new_soup(view):
    line = f"{SOUP} --device reference"
    viewer = view(f"{line} --steps 2 -o now.npy --json")
    viewer.paused(2)
    cells = saved_cells(viewer)
    viewer.enter("r", "B3/S2x")
    viewer.says("B3/S2x")
    viewer.until(lambda: shows_an_error(viewer))
    viewer.enter("r", "B36/S1")
    viewer.keys("space")
    assert np.array_equal(saved_cells(viewer), numpy_step(cells, (3, 6), (1,)))
    viewer.keys("ctrl+r space")
    run(f"{line} --rule B36/S1 --steps 1 -o expected.npy")
    assert np.array_equal(saved_cells(viewer), np.load("expected.npy"))
    viewer.keys("ctrl+z ctrl+z space")
    assert np.array_equal(saved_cells(viewer), numpy_step(cells))
    viewer.keys("n space")
    assert viewer.quit()["hash"] == run(f"{line} --seed 6 --steps 1")["hash"]


def test_a_table_with_fewer_states_and_its_undo(view):
    viewer = view(f"{SOUP} --rule /2/4 --device reference --paused -o now.npy")
    viewer.paused(0)
    cells = saved_cells(viewer)
    assert cells.max() == 3
    Path("Fade.table").write_text(
        "n_states:2\nneighborhood:vonNeumann\nsymmetries:none\n1,0,0,0,0,0\n"
    )
    viewer.enter("ctrl+o", "Fade.table")
    assert np.array_equal(saved_cells(viewer), np.minimum(cells, 1))
    viewer.keys("ctrl+z")
    assert np.array_equal(saved_cells(viewer), cells)


def test_undoing_a_new_start_brings_the_old_one_back(view):
    viewer = view(f"{SOUP} --device reference --paused -o now.npy")
    viewer.paused(0)
    start = saved_cells(viewer)
    for keys in ("space n space ctrl+z", "space ctrl+r ctrl+a Delete space ctrl+z ctrl+z"):
        viewer.keys(keys)
        assert np.array_equal(saved_cells(viewer), numpy_step(start)), keys
        viewer.keys("ctrl+r")
        assert np.array_equal(saved_cells(viewer), start), keys


def test_saved_edits_outlive_the_outputs_of_another_input(view):
    viewer = view(f"{EMPTY} --device reference -o out.rle")
    viewer.paused(0)
    viewer.drag(viewer.centre)
    viewer.save()
    viewer.enter("ctrl+o", "pulsar")
    viewer.paused(0, "pulsar")
    viewer.quit()
    assert run("out.rle --steps 0 --device reference")["population"] == 48
    assert run("soup-0.snap --steps 0 --device reference")["population"] == 1


def test_opening_by_drop_name_and_menu(view, desktop):
    viewer = view(f"{SOUP} --paused --json --device reference")
    viewer.paused(0)
    Path("bad.rle").write_text("x = 3, y = 3\n99999999999999999999o!\n")
    Path("a b.rle").write_text("#CXRLE Gen=7\nx = 3, y = 1\n3o!\n")
    with Connection(desktop) as x:
        x.drop(Path("bad.rle"), int(viewer.id))
        viewer.says("bad.rle:2")
        viewer.until(lambda: shows_an_error(viewer))
        assert run(f"{viewer.save()} --steps 0")["hash"] == run(f"{SOUP} --steps 0")["hash"]
        x.drop(Path("a b.rle"), int(viewer.id))
    viewer.paused(7, "a b.rle")
    viewer.enter("ctrl+o", model())
    viewer.paused(0, "m.yaml")
    viewer.drag(viewer.centre)
    viewer.keys("e Right Right Return")
    viewer.paused(0, "pulsar")
    viewer.says("saved the edits in m-0.snap")
    assert viewer.quit()["population"] == 48


@pytest.mark.parametrize("way", ["ctrl+q", "alt+F4", signal.SIGTERM, signal.SIGHUP])
def test_closing_keeps_unsaved_edits(view, way):
    Path("soup-0.snap").write_text("an older one")
    viewer = view(EMPTY)
    grid = Grid(viewer, (32, 32))
    viewer.drag(grid.at(3, 4), grid.at(7, 4))
    if isinstance(way, str):
        viewer.keys(way)
    else:
        viewer.paused(0, r"soup\*")
        viewer.process.send_signal(way)
    viewer.end(0 if isinstance(way, str) else 128 + way)
    assert "saved the edits in soup-0-2.snap" in viewer.printed(viewer.err)
    assert run("soup-0-2.snap --steps 0")["population"] == 5
    assert Path("soup-0.snap").read_text() == "an older one"


@pytest.mark.parametrize("how", ["windowkill", "windowclose"])
def test_losing_the_display_keeps_unsaved_edits(view, desktop, how):
    viewer = view(EMPTY, TMPDIR=str(Path.cwd()))
    viewer.paused(0)
    viewer.drag(viewer.centre)
    viewer.paused(0, r"soup\*")
    desktop.xdotool(how, viewer.id)
    viewer.end(3)
    assert run("soup-0.snap --steps 0")["population"] == 1
    assert not list(Path().glob("gridstep-*"))


def test_a_failed_write_is_shown_and_loses_nothing(view):
    Path("gone").mkdir()
    viewer = view(f"{EMPTY} -o gone/out.snap")
    viewer.paused(0)
    viewer.drag(viewer.centre)
    Path("gone").rmdir()
    viewer.keys("ctrl+s")
    viewer.until(lambda: shows_an_error(viewer))
    viewer.quit(3)
    assert run("soup-0.snap --steps 0")["population"] == 1


def test_painting_a_field(view):
    viewer = view(f"{model()} --paused")
    grid = Grid(viewer, (32, 48))
    before = saved_field(viewer)
    viewer.keys("period")
    viewer.drag(grid.at(20, 10))
    after = saved_field(viewer)
    y, x = np.nonzero(after != before)
    assert (x.min(), x.max(), y.min(), y.max()) == (18, 22, 8, 12)
    assert after[10, 20] in (before.min(), before.max())
    viewer.keys("ctrl+z")
    assert np.array_equal(saved_field(viewer), before)


def test_a_slider_and_the_nan_that_it_causes(view):
    viewer = view(f"{model()} --paused --json")
    viewer.paused(0)
    end = on_slider(viewer, 0, 1)
    viewer.drag(on_slider(viewer, 0, 0.7), on_slider(viewer, 0, 0.25))
    viewer.keys("space")
    later = run(f"{viewer.save()} --steps 5")["hash"]
    (line,) = (  # a pixel of the slider is two notches
        line
        for line in (f"m.yaml --set a={a / 1000} --device reference" for a in range(97, 104))
        if run(f"{line} --steps 6")["hash"] == later
    )

    viewer.drag(end)
    viewer.keys("Return")
    viewer.until(lambda: shows_an_error(viewer) and has(viewer.viewport(), NOT_FINITE).any())
    viewer.keys("ctrl+z")
    viewer.paused(1)
    viewer.until(lambda: not shows_an_error(viewer))

    viewer.drag(end)
    viewer.keys("Return")
    viewer.until(lambda: shows_an_error(viewer))
    viewer.quit(4)
    assert "field 'u' is" in viewer.printed(viewer.err)
    assert run("m-1-2.snap --steps 0")["hash"] == run(f"{line} --steps 1")["hash"]


def test_a_nan_with_quit_exits_as_run_does(start):
    viewer = start(f"{model()} --set a=9 --steps 1000 --quit")
    viewer.end(4)
    assert "field 'u' is" in viewer.printed(viewer.err)


def test_a_model_reloads_and_survives_an_error(view):
    viewer = view(f"{model()} --steps 3 --device reference --json")
    viewer.paused(3)
    Path("m.yaml").write_text(MODEL.replace("4*u", "4*w"))
    viewer.says("m.yaml:7:.*'w'")
    viewer.until(lambda: shows_an_error(viewer))
    viewer.keys("space")
    viewer.paused(4)
    before = saved_field(viewer)

    Path("new").write_text(MODEL.replace("u + a*", "u + 1 + 0*").replace("x + 3", "2*x + 3"))
    os.replace("new", "m.yaml")  # as many editors save
    viewer.says("reloaded m.yaml")
    viewer.until(lambda: not shows_an_error(viewer))
    viewer.keys("space")
    assert np.array_equal(saved_field(viewer), before + 1)
    viewer.keys("ctrl+r space")
    assert viewer.quit()["hash"] == run("m.yaml --steps 1 --device reference")["hash"]
