"""The two tables that gridstep reads: --stats when a run goes on, and --vary @FILE."""

import os
import resource
from pathlib import Path

import pytest
from helpers import gridstep, run, sweep
from snapshots import manifest_of

SOUP = "--soup 0.4 --size 40"
HEAT = "heat --size 8"


@pytest.fixture(autouse=True)
def _on_the_reference(monkeypatch):
    monkeypatch.setenv("GRIDSTEP_DEVICE", "reference")


def straight(start, steps):
    return gridstep(f"run {start} --steps {steps} --stats -").stdout.encode()


@pytest.mark.parametrize("every", [50, 1000])
@pytest.mark.parametrize("command", ["run", "sweep"])
def test_a_run_that_goes_on_after_a_failed_write_has_the_rows_of_a_straight_one(command, every):
    """The limits cut a row at several places, and rows fail at a checkpoint or between two."""
    expected = straight(SOUP, 3000)
    name = "0" if command == "run" else "{index}"
    files = f"--until 3000 --every {every} --stats-every 1 --stats {name}.csv -o {name}.snap"
    for size in range(9000, 9009, 3):
        limit = lambda size=size: resource.setrlimit(resource.RLIMIT_FSIZE, (size, size))  # noqa: E731
        done = gridstep(f"{command} {SOUP} {files}", status=3, preexec_fn=limit)
        assert "cannot write 0.csv: File too large" in done.stderr
        rows = Path("0.csv").read_bytes()
        assert rows == b"".join(expected.splitlines(True)[: manifest_of("0.snap")["step"] + 2])
        gridstep(f"{command} 0.snap {files}")
        assert Path("0.csv").read_bytes() == expected


def test_after_failed_rows_only_files_without_a_step_are_written():
    outputs = [f"-oa.{ending}" for ending in ("snap", "rle", "mc", "cells", "npy", "png")]
    gridstep("run glider --steps 3 --stats /dev/full", *outputs, status=3)
    assert sorted(os.listdir()) == ["a.npy", "a.png"]


@pytest.mark.parametrize("start", [SOUP, HEAT])
def test_a_torn_row_is_made_again(start):
    run(f"{start} --steps 11 -o a.snap")
    expected = straight(start, 14)
    lines = expected.splitlines(True)
    first, end = len(b"".join(lines[:12])), len(b"".join(lines[:14]))
    for cut in range(first, end, 1 if start == SOUP else 7):
        Path("s.csv").write_bytes(expected[:cut] + b"\0" * (cut % 3 == 0))
        run("a.snap --until 14 --stats s.csv")
        assert Path("s.csv").read_bytes() == expected


def cells(change, separator=","):
    return lambda text: "".join(
        separator.join(change(line.split(","))) + "\n" for line in text.splitlines()
    )


@pytest.mark.parametrize(
    "resave",
    [
        lambda text: text.replace("\n", "\r"),
        lambda text: "\ufeff" + text.replace("\n", "\r\n"),
        lambda text: text.upper().replace("\n", ",,\n \n") + ",,,\n",
        cells(lambda row: [f'"{cell}"' for cell in row], ", "),
        cells(lambda row: [cell.replace(".", ",") for cell in row], ";"),
        cells(reversed, "\t"),
    ],
)
def test_stats_that_a_spreadsheet_saved_are_kept(resave):
    run(f"{HEAT} --steps 5 -o a.snap --stats s.csv")
    Path("s.csv").write_bytes(resave(Path("s.csv").read_text()).encode())
    run("a.snap --until 8 --stats s.csv")
    assert Path("s.csv").read_bytes() == straight(HEAT, 8)


@pytest.mark.parametrize(
    ("rows", "cause"),
    [
        (b"step,population,note\n0,5,x\n", "s.csv:1: cannot append to it: it has more columns"),
        (b"step,cells\n0,5\n", "no column 'population'"),
        (b"step,population\n1,5\n0,5\n", "s.csv:3: cannot append to it: step 0 follows step 1"),
        (b"step,population\r0,5\r1,n/a\r", "s.csv:3: cannot append to it: 'n/a' in column"),
        (b"step;population\n0;1,234\n", "'1,234' in column 'population' is not a number"),
        (b"step,population\n0,5\n1,5", "it may be cut short"),
        ("step,population\n".encode("utf-16"), "not CSV in UTF-8"),
    ],
)
def test_stats_that_cannot_be_added_to_are_left_alone(rows, cause):
    run("glider --steps 3 -o a.snap")
    Path("s.csv").write_bytes(rows)
    assert cause in gridstep("run a.snap --steps 1 --stats s.csv", status=2).stderr
    assert Path("s.csv").read_bytes() == rows


@pytest.mark.parametrize(
    "text",
    [
        "0.1\r0.15\r0.2\r",
        "# rates\r0.1\r\n\r0.15\n0.2",
        '\ufeff"Alpha",\r\n"0.1",\r\n0.15;;\r\n 0.2\t\r\n,,\r\n',
    ],
)
def test_values_as_people_save_them(text):
    Path("v.csv").write_bytes(text.encode())
    members = sweep(f"{HEAT} --steps 1 --vary alpha=@v.csv")["members"]
    assert [member["values"]["alpha"] for member in members] == [0.1, 0.15, 0.2]


def test_rules_keep_their_commas():
    rules = ["B3/S23", "R5,C0,M1,S34..58,B34..45,NM", "B3/S23:T9,9"]
    Path("v.csv").write_bytes(f'rule\r{rules[0]}\r"{rules[1]}"\r{rules[2]},\r'.encode())
    members = sweep("glider --steps 1 --vary rule=@v.csv")["members"]
    assert [member["values"]["rule"] for member in members] == rules


@pytest.mark.parametrize(
    ("text", "cause"),
    [
        ("0.1\r\n0.2\r#DIV/0!\n", "v.csv:3: '#DIV/0!' is not a finite number"),
        ("0,1\r", "v.csv:1: '0,1' is not a finite number; write one value a line"),
    ],
)
def test_a_bad_value_names_its_line(text, cause):
    Path("v.csv").write_bytes(text.encode())
    assert cause in gridstep(f"sweep {HEAT} --steps 1 --vary alpha=@v.csv", status=2).stderr
