"""N steps, a snapshot and M steps are N + M steps, wherever each part runs."""

import json
import os
import shutil
from pathlib import Path

import numpy as np
import pytest
from helpers import gridstep, run, sweep
from snapshots import SAMPLES, manifest_of

PLAIN = "--device reference"
MODEL, TABLE = SAMPLES / "model-v1.snap", SAMPLES / "table-v1.snap"
NOISY = """
size: [8, 8]
type: {type}
params: {{k: 3, start: 1}}
fields:
  u: {{init: "start + x"}}
  still: {{file: still.npy}}
constants:
  bias: {{init: "random()*k", boundary: reflect}}
update: |
  u' = (u[1,0] + u[0,-1])/2 + bias[1,1] + still - 9*random() + t%k;
"""


def write_noisy(kind="float32"):
    os.makedirs("source", exist_ok=True)
    np.save("source/still.npy", np.arange(19 * 13).reshape(13, 19) % 5)
    Path("source/noisy.yaml").write_text(NOISY.format(type=kind))
    return f"source/noisy.yaml --size 19x13 --boundary fixed:2,nearest --set k=4 --seed {2**64 - 5}"


@pytest.mark.parametrize(
    "start",
    [
        "--soup 0.4 --size 67x31",
        "--soup 0.4 --rule B013/S12:T33,20",
        "--soup 0.4 --rule B013/S12",
        "--soup 0.4 --rule B2-a/S12:T40-3,21",
        "--soup 0.4 --rule B3/S23:K40,21*+1",
        "--soup 0.4 --rule B3/S23:C40,21",
        "--soup 0.4 --rule B3/S23:S30",
        "--soup 0.4 --rule B3/S23:T0,21",
        "--soup 0.4 --rule B3/S23:P21,0",
        "--soup 0.4 --rule W110",
        "--soup 0.4 --rule 345/2/200 --size 70x9 --boundary fixed:1,nearest",
        "--soup 0.5 --rule R5,C0,M1,S34..58,B34..45,NM --size 9x40",
        "--soup 0.5 --rule R2,C4,S6-9,11,B7-8,NN",
        "--soup 0.5 --rule WireWorld",
        "--soup 0",
        "gosper-gun",
    ],
)
def test_every_rule_and_grid_resumes(start):
    whole = run(f"{start} --steps 12 -o whole.rle {PLAIN}")
    run(f"{start} --steps 5 -o a.snap {PLAIN}")
    rest = run(f"a.snap --until 12 -o rest.rle {PLAIN}")
    assert (rest["hash"], rest["steps"], rest["step"]) == (whole["hash"], 7, 12)
    assert Path("rest.rle").read_text() == Path("whole.rle").read_text()


@pytest.mark.parametrize("kind", ["float32", "float64", "int32", "uint8"])
def test_a_model_resumes_without_its_files(kind):
    start = write_noisy(kind)
    run(f"{start} --steps 12 -o whole.snap {PLAIN}")
    run(f"{start} --steps 5 -o a.snap {PLAIN}")
    shutil.rmtree("source")
    run(f"a.snap --steps 7 -o a.snap {PLAIN}")
    assert Path("a.snap").read_bytes() == Path("whole.snap").read_bytes()


@pytest.mark.parametrize("start", ["--soup 0.4 --rule B013/S12:T131,20", "acorn", "model"])
def test_each_leg_may_have_its_own_device_and_strategy(start):
    start = write_noisy() if start == "model" else start
    legs = ["--strategy queued", PLAIN, "--strategy global-sync", "--strategy blocked --verify"]
    run(f"{start} --steps {37 * len(legs)} -o whole.snap {PLAIN}")
    for leg in legs:
        run(f"{start} --steps 37 -o a.snap {leg}")
        start = "a.snap"
    assert Path("a.snap").read_bytes() == Path("whole.snap").read_bytes()


def test_far_apart_cells_cost_only_their_tiles():
    far = 10**15
    Path("far.rle").write_text(f"#CXRLE Pos={-far},5\nx = 0, y = 0\nbo$2bo$3o{far}${far}b3o!\n")
    whole = run("far.rle --steps 9")
    run("far.rle --steps 4 --every 2 -o a.snap")
    assert os.path.getsize("a.snap") < 5000
    assert run("a.snap --steps 5")["hash"] == whole["hash"]


def test_a_rule_file_travels_with_its_colours():
    text = manifest_of(TABLE)["rule_file"].replace("@TABLE", "by Ren\xe9\n@TABLE")
    Path("Mine.rule").write_bytes(text.encode("latin-1"))
    run(f"--soup 0.5 --rule Mine.rule --size 9 --steps 3 -o whole.png {PLAIN}")
    run(f"--soup 0.5 --rule Mine.rule --size 9 --steps 1 -o a.snap {PLAIN}")
    Path("Mine.rule").write_text("not what it was")
    assert run(f"a.snap --steps 2 -o rest.png {PLAIN}")["rule"] == "Mine:T9,9"
    assert Path("rest.png").read_bytes() == Path("whole.png").read_bytes()
    assert "Ren\xe9" in manifest_of("a.snap")["rule_file"]


@pytest.mark.parametrize("grid", [":T70,30", ""])
@pytest.mark.parametrize(
    "change", ["--size 200x90", "--size 12x9", "--rule B36/S23:P99,99", "--rule 23/3/5:T0,12"]
)
def test_a_rules_options_act_as_they_do_on_rle(grid, change):
    run(f"--soup 0.4 --rule B3/S23{grid} --steps 3 -o a.snap {PLAIN}")
    run(f"a.snap --steps 0 -o a.mc {PLAIN}")
    one, other = (
        gridstep(f"run a.{end} --steps 4 {change} --crop -o - {PLAIN}") for end in ("snap", "mc")
    )
    assert one.stdout == other.stdout
    assert ("dropped" in one.stderr) == ("dropped" in other.stderr) == ("12" in change)


def test_a_new_rule_keeps_the_grid():
    result = run(f"--rule 23/3/9 --steps 0 {PLAIN}", TABLE)
    assert (result["size"], result["hash"]) == ([13, 5], manifest_of(TABLE)["hash"])


def test_a_models_options_take_effect_from_the_snapshot_on():
    def hash_with(change):
        return run(f"--steps 3 -o a.snap {change} {PLAIN}", MODEL)["hash"]

    np.save("gain.npy", np.ones(5))
    same = ["", "--seed 7", "--set D=0.15", "--size 6x5", "--boundary nearest"]
    assert len({hash_with(change) for change in same}) == 1
    changes = ["--seed 0", "--set D=0.2", "--boundary torus", "--init gain=gain.npy"]
    assert len({hash_with(change) for change in ["", *changes]}) == 5
    whole = run(f"--steps 6 {' '.join(changes)} {PLAIN}", MODEL)["hash"]
    hash_with(" ".join(changes))
    assert run(f"a.snap --steps 3 {PLAIN}")["hash"] == whole


def test_a_change_that_comes_too_late_is_pointed_out():
    run(f"{write_noisy()} --steps 1 -o a.snap {PLAIN}")
    said = gridstep(f"run a.snap --steps 1 --set start=2 --set k=5 {PLAIN}").stderr
    assert "past their start, so a new 'start' has no effect" in said
    assert "'k'" not in said  # its constant is computed again
    assert gridstep(f"run --steps 1 --set D=0.2 {PLAIN}", MODEL).stderr == ""
    assert "--seed has no effect" in gridstep(f"run --steps 1 --seed 1 {PLAIN}", TABLE).stderr


@pytest.mark.parametrize(
    ("sample", "option", "cause"),
    [
        (MODEL, "--size 6", "--size cannot change"),
        (MODEL, "--rule B3/S23", "is a model"),
        (MODEL, "--set d=1", "unknown parameter 'd'"),
        (TABLE, "--set D=1", "a rule has none"),
        (TABLE, "--rule B3/S23", "a cell's state is 2, but rule B3/S23 has only states 0 to 1"),
        (TABLE, "--rule B3/S23 --size 12x5", "a cell's state is 2"),
    ],
    ids=lambda value: value if isinstance(value, str) else "",
)
def test_what_cannot_be_changed_is_refused(sample, option, cause):
    assert cause in gridstep(f"run --steps 1 {option} {PLAIN}", sample, status=2).stderr


@pytest.mark.parametrize("device", ["auto", "reference"])
def test_a_sweep_goes_on_from_snapshots_at_different_steps(device):
    start = write_noisy()
    run(f"{start} --steps 3 -o a.snap {PLAIN}")
    run(f"{start} --seed 1 --steps 8 -o b.snap {PLAIN}")
    line = f"sweep - b.snap --vary k=4,2 --vary seed=0,9 --until 20 --json --device {device}"
    done = gridstep(f"{line} -o {{index}}.snap", input=Path("a.snap").read_bytes(), text=False)
    members = json.loads(done.stdout)["members"]
    assert len({member["hash"] for member in members}) == 8
    for index in range(8):
        changes = f"--set k={(4, 2)[index // 2 % 2]} --seed {(0, 9)[index % 2]}"
        run(f"{'ab'[index // 4]}.snap --until 20 {changes} -o alone.snap {PLAIN}")
        assert Path("alone.snap").read_bytes() == Path(f"{index}.snap").read_bytes()


def test_a_sweep_of_rules_keeps_each_snapshots_parity():
    start = "--soup 0.4 --rule B013/S12:T131,20"
    whole = run(f"{start} --steps 9 --every 1 -o {{step}}.snap {PLAIN}")
    members = sweep("2.snap 3.snap --until 9")["members"]
    assert [member["hash"] for member in members] == [whole["hash"]] * 2
