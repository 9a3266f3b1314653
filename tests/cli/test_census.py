"""`gridstep census` against the reference's run of each soup, and its files."""

import csv
import functools
import json
import shutil
import signal
import subprocess
from collections import Counter
from pathlib import Path

import numpy as np
import pytest
from helpers import GRIDSTEP, ROOT, gridstep, run

SAMPLE = ROOT / "tests" / "samples" / "census-v1.txt"


def census(line):
    found = json.loads(gridstep(f"census --json {line}").stdout)
    del found["soups_per_second"]
    return found


def cells_in_a_cycle(line, start):
    """The sum of the populations over a multiple of all the usual periods."""
    run(f"{line} --steps {start} --strategy hashlife -o late.mc")
    run("late.mc --steps 59 --strategy hashlife --stats rows.csv")
    rows = list(csv.DictReader(Path("rows.csv").read_text().splitlines()))
    Path("rows.csv").unlink()
    return sum(int(row["population"]) for row in rows)


@functools.cache
def cells_of(apgcode, rule):
    return cells_in_a_cycle(f"{apgcode} --rule {rule}", 0)


@pytest.mark.parametrize(
    ("rule", "options"),
    [
        ("B3/S23", "--seed 0"),
        ("B3/S23", "--seed 802"),  # it leaves a pulsar
        ("B3/S23", "--seed 6583"),
        ("B3/S23", "--seed 125 --symmetry D4"),  # gliders collide long after all else is still
        ("B3/S2-i34q", "--seed 3 --soup-size 20x9"),
    ],
)
def test_the_objects_have_all_the_cells_that_the_soup_ends_with(rule, options):
    found = census(f"--soups 1 --rule {rule} {options} -o soup.rle")
    counted = sum(count * cells_of(code, rule) for code, count in found["objects"].items())
    assert counted == cells_in_a_cycle("soup.rle", 2**16) > 0


def test_objects_are_separated_as_apgsearch_does():
    """The sample's counts are those that apgsearch gives for the same soups."""
    lines = [line.split() for line in SAMPLE.read_text().splitlines() if line.startswith("x")]
    found = census("--soups 1000")
    assert found["objects"] == {code: int(count) for code, count, _ in lines}
    assert found["samples"] == {code: int(seed) for code, _, seed in lines}
    assert list(found["objects"].values()) == sorted(found["objects"].values(), reverse=True)


def test_a_soup_is_the_one_that_run_makes():
    census("--soups 1 --seed 77 --soup-size 20x9 --rule B3/S2-i34q -o soup.rle")
    made = run("--soup 0.5 --soup-size 20x9 --seed 77 --steps 0 --device reference -o made.cells")
    run("soup.rle --steps 0 --device reference -o soup.cells")
    rows = [
        [row for row in Path(name).read_text().splitlines() if not row.startswith("!")]
        for name in ("soup.cells", "made.cells")
    ]
    assert rows[0] == rows[1]
    assert made["population"] > 50


@pytest.mark.parametrize(
    ("symmetry", "count"), [("c1", 1), ("C2", 2), ("C4", 4), ("D2", 2), ("D4", 4), ("D8", 8)]
)
def test_a_soup_has_its_symmetry_and_no_more(symmetry, count):
    census(f"--soups 1 --seed 1 --symmetry {symmetry} -o soup.npy")
    soup = np.load("soup.npy")
    turns = [np.array_equal(np.rot90(soup, n), soup) for n in range(4)]
    mirrors = [np.array_equal(np.rot90(soup.T, n), soup) for n in range(4)]
    assert (sum(turns + mirrors), any(mirrors)) == (count, symmetry[0] == "D")


def test_a_soup_that_grows_for_ever_is_listed():
    """Its switch engine lays blocks."""
    found = census("--soups 3 --seed 9659 --table t.csv")
    others = [census(f"--soups 1 --seed {seed}")["objects"] for seed in (9659, 9661)]
    assert found["unsettled"] == [9660]
    assert found["objects"] == sum(map(Counter, others), Counter())
    assert Path("t.csv").read_text().endswith(",unsettled,1,9660\n")


@pytest.mark.parametrize(
    ("options", "each"),
    [
        ("--soup-size 3x2", 15_000),  # too many for one launch
        ("--soup-size 128 --rule B/S012", 30),  # too much ash for one launch's output
    ],
)
def test_a_batch_of_several_launches_is_the_sum_of_its_parts(options, each):
    parts = [census(f"--soups {each} --seed {i * each} {options}")["objects"] for i in range(3)]
    assert census(f"--soups {3 * each} {options}")["objects"] == sum(map(Counter, parts), Counter())
    assert all(parts)


def test_a_stored_checkpoint_goes_on_to_the_same_counts():
    shutil.copy(SAMPLE, "c.txt")
    assert census("--soups 1100 --checkpoint c.txt") == census("--soups 1100")
    assert "soups 1100\n" in Path("c.txt").read_text()


def test_an_interrupted_search_keeps_its_first_soups():
    line = "census --soups 1e9 --seed 100 --symmetry D8 --json --checkpoint c.txt"
    with subprocess.Popen(
        [GRIDSTEP, *line.split()], stdout=subprocess.PIPE, stderr=subprocess.PIPE, text=True
    ) as search:
        first = search.stderr.readline()
        search.send_signal(signal.SIGINT)
        found = json.loads(search.communicate()[0])
    assert search.returncode == 130
    _, _, apgcode, _, _, seed = first.replace(",", "").split()
    assert found["samples"][apgcode] == int(seed)
    options = f"--soups {found['soups']} --seed 100 --symmetry D8"
    del found["soups_per_second"]
    assert census(f"{options} --checkpoint c.txt") == census(options) == found


def test_the_table_and_the_sheet_show_the_objects():
    shutil.copy(SAMPLE, "c.txt")
    found = census("--soups 1000 --checkpoint c.txt --table t.csv --sheet s.png")
    rows = list(csv.DictReader(Path("t.csv").read_text().splitlines()))
    assert {row["apgcode"]: int(row["count"]) for row in rows} == found["objects"]
    assert (rows[0]["name"], rows[0]["seed"]) == ("block", "0")
    assert Path("s.png").read_bytes().startswith(b"\x89PNG")


@pytest.mark.parametrize(
    ("change", "message"),
    [
        (lambda text: "\ufeff" + text.replace("\n", " \r\n\r\n"), None),
        (lambda text: text[:-30], "c.txt"),
        (lambda text: text.replace("end\n", ""), "is cut short"),
        (lambda text: text.replace("seed 0", "seed 1"), "with 'seed 1', and this one has 'seed 0'"),
        (lambda text: text.replace("soups 1000", "soups 2000"), "already has 2000 soups"),
        (lambda text: text.replace("xs4_33 ", "xs4_33 -"), "is damaged"),
        (lambda text: text.replace("soups 1000\n", ""), "not among its 0 soups"),
        (lambda text: text.replace("end", "unsettled 1000\nend"), "not among its 1000 soups"),
        (lambda text: text.replace("end", f"xs4_33 {2**63 - 1} 0\nend"), "is damaged"),
        (lambda text: text.replace("xs4_33 ", "xylophone "), "is damaged"),
        (lambda text: "my notes\n", "does not start with"),
    ],
)
def test_a_changed_checkpoint_is_read_or_left_alone(change, message):
    text = change(SAMPLE.read_text()).encode()
    Path("c.txt").write_bytes(text)
    done = gridstep("census --soups 1000 --checkpoint c.txt", status=2 if message else 0)
    if message:
        assert message in done.stderr
        assert Path("c.txt").read_bytes() == text
    else:
        assert Path("c.txt").read_text() == SAMPLE.read_text()


@pytest.mark.parametrize(
    ("line", "message"),
    [
        ("", "--soups N"),
        ("--soups 1 glider", "unexpected argument"),
        ("--soups 1 --rule B2/S/C3", "two states"),
        ("--soups 1 --rule B03/S23", "no B0"),
        ("--soups 1 --rule B3/S23:T50,50", "--rule takes no grid"),
        ("--soups 1 --symmetry D6", "--symmetry is C1,"),
        ("--soups 1 --symmetry C4 --soup-size 8x9", "square --soup-size"),
        ("--soups 1 --soup-size 129", "at most 128"),
        ("--soups 1 --device reference", "needs an OpenCL device"),
        ("--soups 1 --table a.csv --checkpoint a.csv", "a.csv"),
        ("--soups 1 --table - --json", "standard output"),
    ],
)
def test_bad_usage(line, message):
    assert message in gridstep(f"census {line}", status=2).stderr
