"""The last members of a chunk are carried over into the next, and nothing but the work changes."""

import json
import signal
import subprocess
from pathlib import Path

import pytest
from helpers import GRIDSTEP, gridstep, sweep

SOUPS = "--soup 0.4 --size 12x11 --vary seed=1..30"
MODEL = """\
size: [6, 3]
params: {rate: 0.1}
constants: {k: {file: k.csv}}
fields: {u: random()}
points: {p: [[1, 1]]}
probes: {seen: {value: u, at: p}}
update: u' = u + rate * k * u * u
stop: grid_max(u) > 50
"""


def files_of(folder):
    return {path.name: path.read_bytes() for path in Path(folder).iterdir()}


@pytest.mark.parametrize(
    ("line", "memory"),
    [
        (f"{SOUPS} --until-stable", "200K"),
        (f"{SOUPS} --until-stable --steps 150 --verify", "200K"),
        (f"{SOUPS} --stop population<9 --steps 140 --rule B3/S23", "100K"),
        ("m.yaml --vary seed=1..8 --vary rate=0.1,0.003,0.2,3e38,0.3 --steps 250 --trace {}", "8K"),
    ],
)
def test_rows_and_files_are_those_of_one_chunk(line, memory):
    Path("m.yaml").write_text(MODEL)
    Path("k.csv").write_text("1,2,3,1,2,3\n" * 3)
    results = {}
    for name, limit in ("whole", ""), ("parts", f"--memory {memory}"):
        Path(name).mkdir()
        own = line.replace("{}", f"seen={name}/{{index}}.trace.npy")
        own += f" --table {name}/table.csv --sheet {name}/sheet.png --stats {name}/{{index}}.csv"
        own += f" --stats-every 7 --every 120 -o {name}/{{index}}-{{step}}.npy {limit}"
        results[name] = sweep(own, status=4 if "m.yaml" in line else 0)
    whole, parts = results.values()
    assert whole["waves"] == 1 < parts["waves"]
    for key in "members", "steps", "blown_up":
        assert parts[key] == whole[key]
    assert files_of("parts") == files_of("whole")


def test_the_table_to_read_has_its_rows_in_order():
    line = f"sweep {SOUPS} --until-stable --device reference"
    whole, parts = (gridstep(line, *more).stdout for more in ([], ["--memory", "2K"]))
    assert " waves" in parts
    assert parts.split("\n\n")[0] == whole.split("\n\n")[0]


def test_long_lives_share_their_launches():
    """Each chunk has one glider, which takes 528 steps to come back, beside seven blocks."""
    line = "--size 12x11 --until-stable --memory 160K " + ("glider" + " xs4_33" * 7 + " ") * 4
    one, four = sweep("glider --size 12x11 --until-stable"), sweep(line)
    assert four["waves"] >= 4
    assert four["launches"] < 2 * one["launches"]


def test_after_a_signal_no_row_is_missing():
    line = "sweep --soup 0.4 --size 12x11 --vary seed=1..1000000 --until-stable --memory 1M --json"
    with subprocess.Popen([GRIDSTEP, *line.split()], stdout=subprocess.PIPE, text=True) as child:
        first = "".join(child.stdout.readline() for _ in range(200))
        child.send_signal(signal.SIGINT)
        members = json.loads(first + child.stdout.read())["members"]
    assert child.returncode == 130
    assert [member["index"] for member in members] == [*range(len(members))]
    assert {member["status"] for member in members} <= {"ok", "stopped"}
