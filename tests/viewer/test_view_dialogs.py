"""Menus, the command palette, the browsers, questions, and other keyboards."""

import subprocess
from pathlib import Path

import numpy as np
import pytest
from desktop import Desktop, Viewer
from helpers import BUILD, run
from PIL import Image
from scenes import BUTTON, EMPTY, SOUP, Grid, asks, box_of, has, model

QUICK = "--paused --device reference"


def test_a_menu_and_the_command_palette(view):
    viewer = view(f"{SOUP} {QUICK}")
    viewer.paused(0)
    plain = viewer.pixels()
    viewer.drag((160, 13))
    viewer.drag((190, 62))  # Run, One step
    viewer.paused(1)
    viewer.drag((160, 13))
    viewer.drag((500, 400))  # which closes the menu, and draws nothing
    viewer.enter("ctrl+k", "BACK step")
    viewer.paused(0, "soup")
    viewer.enter("ctrl+k", "go to")
    viewer.type("7\n")
    viewer.paused(7)
    viewer.keys("ctrl+r")
    viewer.drag((160, 13))
    viewer.keys("Escape")
    viewer.point((0, -5))
    viewer.until(lambda: np.array_equal(viewer.pixels()[:400], plain[:400]), "no menu")


@pytest.mark.parametrize("name", ["a.rle", "a.cells", "a.mc", "a.npy", "a.snap", "é ж.rle"])
def test_saving_as_and_opening_again(view, name):
    Path("in/deep").mkdir(parents=True)
    viewer = view(f"{SOUP} {QUICK} --json")
    viewer.paused(0)
    viewer.enter("ctrl+shift+s", "in")
    viewer.type("deep\n")
    viewer.type(f"{name.replace('é ж', 'b')}\n")
    Path(viewer.says(r"saved (.*/in/deep/.*)\n")).rename(f"in/deep/{name}")
    viewer.keys("ctrl+o Down Return")
    viewer.paused(0, name)
    assert viewer.quit()["population"] == run(f"{SOUP} --steps 0")["population"]


def test_a_format_is_chosen_from_the_list(view):
    viewer = view(f"{model()} {QUICK}")
    viewer.paused(0)
    viewer.keys("ctrl+shift+s")
    viewer.until(lambda: asks(viewer))
    x, y, _, _ = box_of(has(viewer.pixels(), BUTTON))
    viewer.drag((x - 100, y + 10))
    viewer.until(lambda: has(viewer.pixels(), (42, 49, 66)).sum() > 5000, "the list")
    left, top, _, _ = box_of(has(viewer.pixels(), (42, 49, 66)))
    viewer.drag((left + 40, top + 14))
    viewer.keys("Return")
    name = viewer.says(r"saved (m\..*)\n")
    assert name != "m.snap"
    run(f"m.yaml --steps 0 --device reference -o straight{Path(name).suffix}")
    assert Path(name).read_bytes() == Path(f"straight{Path(name).suffix}").read_bytes()


def test_a_file_is_replaced_only_after_a_question(view):
    Path("old.png").write_text("mine")
    viewer = view(f"{SOUP} {QUICK}")
    viewer.paused(0)
    viewer.enter("ctrl+shift+s", "old.png")
    viewer.keys("Escape space")
    viewer.paused(1)
    assert Path("old.png").read_text() == "mine"
    viewer.enter("ctrl+shift+s", "old.png")
    viewer.keys("Return")
    viewer.says("saved old.png")
    assert Image.open("old.png").size == (32, 32)


@pytest.mark.parametrize("key", ["n", "ctrl+r"])
def test_a_drawing_is_dropped_only_after_a_question(view, key):
    viewer = view(f"{EMPTY} --device reference")
    grid = Grid(viewer, (32, 32))
    viewer.keys("space")
    viewer.drag(grid.at(3, 4), grid.at(7, 4))
    viewer.keys(key)
    viewer.until(lambda: asks(viewer))
    viewer.keys("Escape")
    viewer.until(lambda: not asks(viewer))
    viewer.paused(1, r"soup\*")
    viewer.keys(f"{key} d")
    viewer.paused(0)
    assert not list(Path().glob("*.snap"))
    viewer.keys(f"ctrl+z {key} Return")
    assert run(f"{viewer.says('saved the edits in (.*)')} --steps 0")["population"] == 5


def test_examples_have_thumbnails_and_come_from_golly_too(view):
    folder = Path("share/golly/Patterns/Mine/Below")
    folder.mkdir(parents=True)
    (folder / "wires.mcl").write_text("#MCell 4.20\n#GOLLY WireWorld\n#L 9C$9C\n")
    (folder / "wires_broken.rle").write_text("x = 1, y = 1\n?!\n")
    viewer = view(f"{SOUP} {QUICK}", XDG_DATA_DIRS=f"/none:{Path.cwd()}/share")
    viewer.paused(0)
    viewer.keys("e")
    viewer.type("mine wires")
    copper = lambda: has(viewer.pixels(), (255, 128, 0))  # noqa: E731
    viewer.until(lambda: copper().any() and box_of(copper())[2:] == (90, 20), "a thumbnail")
    x, y, _, _ = box_of(copper())
    viewer.point((x, y))
    viewer.desktop.xdotool("click", "--repeat", 2, "--delay", 1, 1)
    viewer.paused(0, "wires.mcl")
    viewer.enter("e", "acorn")
    viewer.paused(0, "acorn")
    assert viewer.printed(viewer.err) == ""


@pytest.mark.parametrize("layout", ["ru", "gr", "fr"])
def test_the_keys_work_in_other_layouts(layout):
    if not (BUILD / "gridstep-view").exists():
        pytest.skip("the viewer is not built")
    desktop = Desktop()
    # X's codes for places on the keyboard. A French one has Z and Q elsewhere.
    control, space, s, x, z, q = 37, 65, 39, 53, *((25, 38) if layout == "fr" else (52, 24))
    desktop.xdotool("key", "shift")  # its keyboard has to exist before it can get a layout
    subprocess.run(["setxkbmap", layout], env=desktop.env(), check=True)
    viewer = Viewer(desktop, f"{SOUP} {QUICK} -o now.npy")
    try:
        viewer.appear().paused(0)
        viewer.keys(f"{space} {control}+{s}")
        viewer.says("saved now.npy")
        cells = np.load("now.npy")
        viewer.keys(f"{x}")
        viewer.drag((200, 300), (500, 300))
        viewer.keys(f"{control}+{s}")
        viewer.says("saved now.npy", times=2)
        assert (np.load("now.npy") < cells).any()
        viewer.keys(f"{control}+{z} {control}+{q}")
        viewer.end()
        assert np.array_equal(np.load("now.npy"), cells)
    finally:
        viewer.close()
        desktop.close()
