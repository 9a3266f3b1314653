"""A file's name stays text, whatever is in it, in JSON, in CSV and in the command that goes on."""

import csv
import json
import os
import signal
import subprocess
import time
from pathlib import Path

import pytest
from helpers import GRIDSTEP, gridstep, run, shell, sweep

NAME = '=Wärme 波, "it\'s" $(x) `y`\\\n'


@pytest.fixture(autouse=True)
def _on_the_reference(monkeypatch):
    monkeypatch.setenv("GRIDSTEP_DEVICE", "reference")


def test_in_a_sweep():
    run("glider --steps 0 -o", f"{NAME}.rle")
    os.symlink("/dev/full", "1.rle")
    done = gridstep(
        "sweep acorn --steps 1 --json --table t.csv -o {index}.rle", f"{NAME}.rle", status=3
    )
    assert f"member 1 (input={NAME}.rle)" in done.stderr
    assert json.loads(done.stdout)["members"][1]["input"] == f"{NAME}.rle"
    with open("t.csv", newline="") as table:
        assert [row["input"] for row in csv.DictReader(table)] == ["acorn", f"'{NAME}.rle"]


def test_columns_line_up():
    run("glider --steps 0 -o größe.rle")
    lines = gridstep("sweep acorn größe.rle --steps 1").stdout.splitlines()
    assert lines[0].index("status") == lines[1].rindex("ok") == lines[2].rindex("ok")


def test_only_the_bytes_that_are_not_utf8_are_replaced_in_json():
    name = os.fsdecode("é".encode() + b"\xff.npy")
    run("glider --size 4 --steps 0 -o", name)
    assert sweep("--steps 1", name)["members"][0]["input"] == "é?.npy"


def test_a_shell_takes_the_command_that_goes_on():
    words = [
        "run",
        "glider",
        "--steps=1e15",
        "--every=1e9",
        f"-o{NAME}.snap",
        f"--stats={NAME}.csv",
    ]
    with subprocess.Popen(
        [GRIDSTEP, *words], stderr=subprocess.PIPE, stdout=subprocess.DEVNULL, text=True
    ) as process:
        while not Path(f"{NAME}.snap").exists() and process.poll() is None:
            time.sleep(0.005)
        process.send_signal(signal.SIGINT)
        said = process.communicate()[1]
    step = int(said.split("at step ")[1].split(",")[0]) + 4
    shell(f"{said.split('to go on: ')[1].rstrip()} --until {step}")
    assert sorted(os.listdir()) == [f"{NAME}.csv", f"{NAME}.snap"]
    assert run("--steps 0", f"{NAME}.snap")["step"] == step


@pytest.mark.parametrize("name", ["params->rule.rle", "params->size/a.rle", "my-params->seed"])
def test_a_name_like_a_member_of_params_is_not_made_an_option(name):
    assert name in gridstep("run --steps 0", name, status=2).stderr


def test_reports_name_options_and_not_members_of_params():
    gridstep("record glider --steps 1 -o g.snap")
    done = gridstep("check g.snap --set a=1 --json --junit report.xml", status=2)
    error = json.loads(done.stdout)["checks"][0]["error"]
    for text in (done.stderr, error, Path("report.xml").read_text()):
        assert "--set is for a model's parameters" in text
