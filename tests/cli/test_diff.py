"""gridstep diff, with NumPy as the judge."""

import json
import os
import subprocess
from pathlib import Path

import numpy as np
import pytest
from helpers import GLIDER, GRIDSTEP, gridstep
from PIL import Image

NO_DEVICE = {"OCL_ICD_VENDORS": "/nonexistent", "GRIDSTEP_DEVICE": "none such"}


def diff(line, status=1):
    result = json.loads(gridstep(f"diff --json {line}", status=status, env=NO_DEVICE).stdout)
    assert result["ok"] == (status == 0)
    return result


def save(line):
    gridstep(f"run --device reference {line}")


def arrays(a, b, options="", status=1):
    np.save("a.npy", a)
    np.save("b.npy", b)
    return diff(f"a.npy b.npy {options}", status)


@pytest.mark.parametrize(
    "start", ["acorn", "--soup 0.4 --size 71x66", "--soup 0.4 --rule B3/S23:T0,9"]
)
def test_one_state_is_the_same_in_every_format(start):
    names = [f"a.{ending}" for ending in ("rle", "cells", "mc", "npy", "png", "snap")]
    save(f"{start} --steps 30 " + " ".join(f"-o {name}" for name in names))
    save(f"{start} --steps 31 -o b.snap")
    for first, second in zip(names, names[1:] + names[:1], strict=True):
        assert diff(f"{first} {second}", 0)["differing_cells"] == 0
        diff(f"{first} b.snap")


@pytest.mark.parametrize("ending", ["rle", "npy", "snap"])
def test_cells_are_counted_and_the_first_is_in_reading_order(ending):
    a = np.random.default_rng(1).integers(0, 5, (130, 200), dtype=np.uint8)
    b = a.copy()
    for y, x, states in ((70, 3, (0, 4)), (9, 10, (1, 2)), (8, 190, (3, 1))):
        a[y, x], b[y, x] = states
    for name, cells in (("a", a), ("b", b)):
        np.save(f"{name}.npy", cells)
        save(f"{name}.npy --rule 23/3/5 --steps 0 -o {name}.{ending} -o {name}.mc")
    found = diff(f"a.mc b.{ending}")
    assert (found["differing_cells"], found["cell"]) == (3, [190 - 100, 8 - 65])
    assert (found["expected"], found["got"], found["field"]) == (3, 1, None)
    assert (found["largest"]["difference"], found["largest"]["cell"]) == (4, [3 - 100, 70 - 65])
    assert diff(f"a.mc b.{ending} --atol 2")["differing_cells"] == 1


def test_two_soups_differ_in_as_many_cells_as_numpy_says():
    for seed in (1, 2):
        save(f"--soup 0.5 --size 200x150 --seed {seed} --steps 0 -o {seed}.npy -o {seed}.snap")
    rows, columns = np.nonzero(np.load("1.npy") != np.load("2.npy"))
    found = diff("1.snap 2.snap")
    assert (found["differing_cells"], found["cell"]) == (
        len(rows),
        [columns[0] - 100, rows[0] - 75],
    )


def test_the_plane_is_not_paid_for():
    far = 10**15
    Path("a.lif").write_text(f"#Life 1.06\n{-far} {-far}\n{far} {far}\n")
    Path("b.lif").write_text(f"#Life 1.06\n{-far} {-far}\n{far} {far - 1}\n")
    found = diff("a.lif b.lif --diff d.png")
    assert (found["differing_cells"], found["cell"]) == (2, [far, far - 1])
    assert Image.open("d.png").height < 600


def test_a_pattern_is_placed_on_the_grid_of_an_array():
    save("glider --size 9x8 --steps 0 -o grid.npy -o grid.snap")
    np.save("box.npy", GLIDER.astype(np.int64))
    for other in ("grid.npy", "grid.snap", "box.npy"):
        diff(f"glider {other}", 0)
    assert diff("acorn box.npy")["mismatch"] == "the sizes differ: 7x3 against 3x3"


@pytest.mark.parametrize(("atol", "rtol"), [(0, 0), (0.01, 0), (0, 0.02), (0.004, 0.01)])
def test_tolerances_are_numpys(atol, rtol):
    rng = np.random.default_rng(2)
    a = rng.normal(size=(5, 120, 130))
    b = a + 0.01 * rng.normal(size=a.shape)
    far = np.argwhere(~np.isclose(b, a, atol=atol, rtol=rtol))
    found = arrays(a, np.asfortranarray(b.astype(">f8")), f"--atol {atol} --rtol {rtol}")
    assert (found["differing_cells"], found["cell"]) == (len(far), list(far[0][::-1]))
    assert (found["expected"], found["got"]) == (a[tuple(far[0])], b[tuple(far[0])])
    assert found["largest"]["difference"] == np.abs(a - b).max()


def test_special_values_types_and_shapes():
    assert arrays([0.0, 1], [-0.0, 1])["cell"] == [0]
    arrays([0.0, 1], [-0.0, 1], "--atol 0", 0)
    arrays([np.nan, np.inf], [np.nan, np.inf], status=0)
    found = arrays([1, np.inf], [np.nan, 1], "--rtol 1e300 --diff d.png")
    assert (found["differing_cells"], found["got"]) == (2, "nan")
    arrays(np.float32([0.5, 3]), [0.5, 3], status=0)
    assert "float32 against float64" in gridstep("diff a.npy b.npy").stdout
    assert arrays(np.float32([0.5, 0.1]), [0.5, 0.1])["cell"] == [1]
    found = arrays(np.zeros((2, 3)), np.zeros((3, 2)))
    assert (found["mismatch"], found["differing_cells"]) == (
        "the sizes differ: 3x2 against 2x3",
        None,
    )


def test_fields_are_paired_by_name():
    save("gray-scott --size 30x24 --steps 5 -o a.snap -o a.vti -o {field}.npy")
    save("gray-scott --size 30x24 --steps 5 --set k=0.06 -o b.snap -o b-{field}.npy")
    save("heat --size 30x24 --steps 5 -o heat.snap")
    for line in ("a.snap a.vti", "a.snap u.npy", "v.npy a.vti --field v"):
        diff(line, 0)
    counts = {name: (np.load(f"{name}.npy") != np.load(f"b-{name}.npy")).sum() for name in "uv"}
    assert diff("a.vti b.snap")["differing_cells"] == sum(counts.values())
    found = diff("a.snap b.snap --field v")
    assert (found["field"], found["differing_cells"]) == ("v", counts["v"])
    assert diff("a.snap heat.snap")["mismatch"] == "the fields differ: u, v against u"
    assert diff("a.snap heat.snap --field u")["cell"] == [0, 0]

    vti = Path("a.vti").read_bytes()
    for length in (100, vti.index(b"   _") + 6, len(vti) - 100):
        Path("cut.vti").write_bytes(vti[:length])
        assert "cut short" in gridstep("diff a.snap cut.vti", status=2).stderr
    assert "heat.snap: " in gridstep("diff a.snap heat.snap --field v", status=2).stderr


@pytest.mark.parametrize(
    ("line", "words"),
    [
        ("glider", "name two"),
        ("glider acorn lwss", "third"),
        ("- -", "only one"),
        ("glider none.rle", "none.rle"),
        ("glider heat", "not a saved state"),
        ("glider acorn --field u", "named fields"),
        ("glider acorn --atol -1", "--atol"),
        ("glider acorn --rtol nan", "--rtol"),
        ("glider acorn --diff d.jpg", ".png"),
        ("glider huge.npy", "cut short"),
        ("glider four.npy", "4 axes"),
    ],
)
def test_bad_usage(line, words):
    np.save("four.npy", np.zeros((1, 1, 1, 1)))
    with Path("huge.npy").open("wb") as file:
        header = {"descr": "<f4", "fortran_order": False, "shape": (10**7, 10**7)}
        np.lib.format.write_array_header_1_0(file, header)
    assert words in gridstep(f"diff {line}", status=2).stderr


def test_a_signal_ends_it_at_once_and_leaves_nothing(monkeypatch):
    monkeypatch.setenv("TMPDIR", os.getcwd())
    os.mkfifo("a")
    with subprocess.Popen([GRIDSTEP, "diff", "a", "glider"]) as child, open("a", "w"):
        child.terminate()
        assert child.wait() == 143
    assert os.listdir() == ["a"]
