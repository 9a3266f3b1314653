"""gridstep record and check. Most run on the reference; test_goldens.py has the device's share."""

import json
import os
import re
import signal
import subprocess
import time
from pathlib import Path
from xml.etree import ElementTree

import numpy as np
import pytest
from helpers import GRIDSTEP, ROOT, SPY, gridstep, run
from PIL import Image
from snapshots import SAMPLES, forge, manifest_of, npy

# Each step forgets the last, so a kick is gone a step later.
MODEL = """
size: [12, 10]
params: {kick: 0, when: 37, gain: 1}
constants:
  slope: {axis: x, init: "gain*x"}
fields:
  noise: {init: "random()"}
  u: {init: "1"}
update: |
  noise' = noise[1,0] + random();
  u' = slope + t/4 + (t + 1 == when && x == 5 && y == 9 ? kick : 0);
"""
REFERENCE = "--device reference"


def record(line="m.yaml --steps 100 --seed 3", model=MODEL, to="g.snap"):
    Path("m.yaml").write_text(model)
    return json.loads(gridstep(f"record --json {REFERENCE} {line} -o", to).stdout)


def check(line="", status=1, device=REFERENCE, file="g.snap", **options):
    done = gridstep(f"check --json {device} {line}", file, status=status, **options)
    result = json.loads(done.stdout)
    assert result["ok"] == result["checks"][0]["ok"] == (status == 0)
    return result["checks"][0]


def place(found):
    return [found[key] for key in ("step", "field", "cell", "expected", "got")]


def edited(old, new, model=MODEL):
    assert old in model
    Path("new.yaml").write_text(model.replace(old, new))
    return "--model new.yaml"


def frames(path="g.snap"):
    return [frame["step"] for frame in manifest_of(path)["recording"]["frames"]]


# ---- Recording ----


def test_a_recording_is_a_snapshot_of_its_last_step():
    summary = record("m.yaml --steps 100 --every 40 -o also.npy")
    stored = np.load("g.snap")
    assert frames() == [0, 40, 80, 100]
    assert np.array_equal(stored["noise"], np.load("also.npy"))
    for frame in manifest_of("g.snap")["recording"]["frames"][:-1]:
        assert run(f"m.yaml {REFERENCE} --steps {frame['step']} -o n.npy")["hash"] == frame["hash"]
        assert np.array_equal(stored[f"frames/{frame['step']}/noise"], np.load("n.npy"))
    assert summary["hash"] == run(f"g.snap {REFERENCE} --steps 0")["hash"]

    later = record("g.snap --until 130 --every 40", to="later.snap")
    assert later["hash"] == run(f"m.yaml {REFERENCE} --steps 130")["hash"]
    assert frames("later.snap") == [100, 120, 130]
    assert check("--set when=111 --set kick=1", file="later.snap")["step"] == 111


def test_the_default_frames_are_few_and_bounded():
    record()
    assert frames() == [*range(0, 100, 13), 100]
    record("m.yaml --size 2100x1000 --steps 4", "fields: {u: {}}\ntype: float64\nupdate: u' = u;")
    assert frames() == [0, 2, 4]


@pytest.mark.parametrize(
    ("line", "words"),
    [
        ("--steps 5", "-o FILE.snap"),
        ("--steps 5 -o a.rle", "-o FILE.snap"),
        ("--steps 5 -o {step}.snap", "one file"),
        ("--steps 0 -o g.snap", "at least one step"),
        ("--steps 10000001 -o g.snap", "limited to 10000000 steps"),
        ("--steps 10000 --every 1 -o g.snap", "10001 frames"),
    ],
)
def test_what_cannot_be_recorded(line, words):
    assert words in gridstep(f"record glider {REFERENCE} {line}", status=2).stderr
    assert not os.listdir()


def test_a_run_that_does_not_end_leaves_the_old_golden():
    record()
    old = Path("g.snap").read_bytes()
    Path("bad.yaml").write_text(MODEL.replace("t/4", "1/(t - 50)"))
    gridstep(f"record bad.yaml --steps 100 {REFERENCE} -o g.snap", status=4)
    line = f"record heat --steps 1e7 --every 2000 {REFERENCE} -o g.snap -o seen.npy"
    with subprocess.Popen([GRIDSTEP, *line.split()], stderr=subprocess.PIPE, text=True) as child:
        while child.poll() is None and not Path("seen.npy").exists():
            time.sleep(0.01)
        child.send_signal(signal.SIGINT)
        assert "g.snap is not written" in child.communicate()[1]
    assert child.returncode == 130
    assert Path("g.snap").read_bytes() == old


# ---- The digest ----


def documented(page, name):
    blocks = re.findall(
        r"```python\n(.*?)```", (ROOT / "docs/reference" / page).read_text(), re.DOTALL
    )
    return next(block for block in blocks if f"def {name}(" in block)


@pytest.fixture(name="digest", scope="module")
def documented_digest():
    names = {}
    exec(documented("reproducibility.md", "absorb") + documented("snapshots.md", "digest"), names)
    return names["digest"]


def test_the_digests_test_vectors(digest):
    page = (ROOT / "docs/reference/snapshots.md").read_text()
    vectors = re.findall(r"^\| `(\w+)`: `(.+)` \| `(\w{16})` \|$", page, re.MULTILINE)
    assert len(vectors) == 4
    for kind, text, expected in vectors:
        fields = np.array(json.loads(text), kind)
        np.save("a.npy", fields[0])
        np.save("b.npy", fields[1])
        model = f"type: {kind}\nfields: {{a: {{file: a.npy}}, b: {{file: b.npy}}}}\nupdate: a' = a;"
        record("m.yaml --size 3 --steps 1", model)
        assert np.load("g.snap")["recording/hashes"][0] == digest(fields) == int(expected, 16)


@pytest.mark.parametrize("kind", ["float32", "float64"])
def test_the_digest_sees_shifts_swaps_and_signs(digest, kind):
    """Every pattern of two values in 12 cells, so every way to move or negate them."""
    bits = np.arange(4096)[:, None] >> np.arange(12) & 1
    for pair in ([1, -1], [0, 1], [0.0, -0.0], [1, 1 + np.finfo(kind).eps]):
        assert len({digest([row]) for row in np.array(pair, kind)[bits]}) == 4096


def test_a_rules_hashes_are_the_ordinary_ones():
    record("acorn --steps 5")
    hashes = [run(f"acorn {REFERENCE} --steps {n}")["hash"] for n in range(1, 6)]
    assert [f"{value:016x}" for value in np.load("g.snap")["recording/hashes"]] == hashes


@pytest.mark.parametrize("name", ["recording-model-v1.snap", "recording-plane-v1.snap"])
def test_version_1_is_read_for_good(name):
    assert len(frames(SAMPLES / name)) > 2
    check("--strategy blocked", 0, file=SAMPLES / name)


# ---- Checking ----


@pytest.mark.parametrize("device", [REFERENCE, ""])
@pytest.mark.parametrize("step", [1, 37, 39, 100])
def test_a_difference_that_dies_out_is_found(device, step):
    record()
    value = 5 + (step - 1) / 4
    found = check(f"--set when={step} --set kick=0.5", device=device)
    assert place(found) == [step, "u", [5, 9], value, value + 0.5]
    assert found["differing_cells"] == 1


def test_a_tolerance_holds_at_every_step():
    record()
    assert "up to 0.5" in check("--set kick=0.5 --atol 0.5", 0)["message"]
    check("--set kick=0.5 --rtol 0.036", 0)
    for tolerance in ("--atol 0.49", "--rtol 0.035"):
        assert place(check(f"--set kick=0.5 {tolerance}")) == [37, "u", [5, 9], 14, 14.5]
    drift = edited("t/4", "t/4 + t/1024")
    assert check(drift)["step"] == 2
    assert check(f"{drift} --atol {60.5 / 1024}", device="")["step"] == 62


def test_a_changed_model_keeps_the_start_and_what_was_set():
    record("m.yaml --steps 100 --seed 3 --size 13x11 --boundary nearest --set kick=2")
    check("--model m.yaml", 0)
    check(edited('init: "random()"', 'init: "7"'), 0)
    check(edited("kick: 0", "kick: 9"), 0)
    check(edited("fields:", 'fields:\n  extra: {init: "x"}'), 0, device="")
    assert check(edited("when: 37", "when: 20"))["step"] == 20
    assert place(check(edited("gain*x", "gain*x*x"))) == [1, "u", [2, 0], 2, 4]
    assert place(check("--set gain=3")) == [1, "u", [1, 0], 1, 3]
    assert "lacks the field 'noise'" in check(edited("noise", "din"), 2)["error"]


def test_a_constant_from_a_file_is_the_recorded_one():
    np.save("slope.npy", np.ones(12))
    record("m.yaml --steps 9 --init slope=slope.npy")
    os.remove("slope.npy")
    check("--model m.yaml --update", 0)
    check("--model m.yaml", 0)


def test_float64_can_be_checked_against_float32():
    record("heat --size 48x32 --steps 30")
    found = check("--model heat-float64")
    assert found["got"] != found["expected"] == pytest.approx(found["got"], rel=1e-6)
    check("--model heat-float64 --rtol 1e-5", 0)


@pytest.mark.parametrize("device", [REFERENCE, ""])
def test_a_nan_is_a_difference(device):
    record()
    found = check("--set kick=3e38 --atol 1e300 " + edited("? kick", "? 9*kick"), device=device)
    assert place(found) == [37, "u", [5, 9], 14, "inf"]


def test_a_nan_in_a_field_that_was_not_recorded():
    record()
    model = MODEL.replace("fields:", "fields:\n  w: {}")
    found = check(edited("u' =", "w' = 1/(t - 9); u' =", model))
    assert (found["step"], found["cell"]) == (10, None)
    assert "field 'w' is inf" in found["message"]


def test_without_a_replay_that_matches_the_next_frame_is_reported():
    record("m.yaml --steps 100 --every 25")
    drifting = MODEL.replace("t/4", "t/4 + (t >= 29 ? t/64 : 0)")
    forge("g.snap", "g.snap", model_file=drifting)
    found = check()
    assert place(found) == [30, None, None, None, None]
    assert place(found["frame"]) == [50, "u", [0, 0], 49 / 4, 49 / 4 + 49 / 64]
    assert check("--atol 1")["step"] == 75
    assert "only the stored frames" in check("--atol 2", 0)["message"]

    forge("g.snap", "g.snap", model_file=MODEL.replace("? kick", "? 1"))
    found = check(device="")
    assert (found["step"], found["cell"], found["frame"]["differing_cells"]) == (37, None, 0)


@pytest.mark.parametrize("device", [REFERENCE, ""])
@pytest.mark.parametrize("grid", ["", "--size 60x50"])
def test_a_changed_rule_is_found_where_runs_part(device, grid):
    record(f"acorn {grid} --steps 300")
    found = check("--rule B38/S23", device=device)
    region = f"{REFERENCE} --region -30,-25,60,50"
    for step in (found["step"] - 1, found["step"]):
        run(f"acorn {grid} --steps {step} {region} -o a.npy")
        run(f"acorn {grid} --steps {step} {region} -o b.npy --rule B38/S23")
        differing = np.argwhere(np.load("a.npy") != np.load("b.npy"))
        assert len(differing) == (found["differing_cells"] if step == found["step"] else 0)
    assert place(found)[1:] == [None, [differing[0][1] - 30, differing[0][0] - 25], 0, 1]


def test_a_sparse_plane_is_not_paid_for():
    far = 10**12
    cells = "".join(f"{at + i} {at}\n" for at in (-far, far) for i in range(3))
    Path("far.lif").write_text(f"#Life 1.06\n{cells}")
    gridstep("record far.lif --steps 20 -o g.snap")
    check(status=0, device="")
    found = check("--rule B38/S3 --diff d.png", device="")
    assert place(found) == [1, None, [1 - far, -far], 1, 0]


def spy(**env):
    return {"device": "", "env": {"LD_PRELOAD": str(SPY), **env}}


def test_digests_take_no_trip_to_the_host():
    record("m.yaml --steps 3000")
    check(status=0, **spy(SPY_LOG="calls"))
    calls = Path("calls").read_text()
    assert calls.count("a") == len(re.findall("aw?k", calls)) == 3000
    assert calls.count("f") + calls.count("r") + calls.count("w") < 60


def test_a_model_in_which_nothing_changes():
    record("m.yaml --steps 20", "size: [9]\nfields: {u: {init: x}}\nupdate: unused = u;")
    check(status=0, device="")


def test_a_device_that_errs_is_caught():
    record()
    found = check(**spy(SPY_DROP="20"))
    assert (found["step"], found["cell"]) == (20, None)
    assert "unreliable" in found["message"]
    found = check("--strategy blocked", **spy(SPY_DROP="101"))
    assert found["step"] == 13
    assert "many steps" in found["message"]
    assert "OpenCL error" in check(status=3, **spy(SPY_FAIL="20"))["error"]


def test_update_records_again_or_leaves_the_file():
    record("m.yaml --steps 100 --every 30 --seed 3")
    old = Path("g.snap").read_bytes()
    assert not check("--update", 0)["updated"]
    assert "left as it was" in check("--update " + edited("t/4", "1/(t - 50)"), 4)["error"]
    assert Path("g.snap").read_bytes() == old

    found = check("--update " + edited("t/4", "t/8"), 0)
    assert (found["updated"], found["step"]) == (True, 2)
    record("new.yaml --steps 100 --every 30 --seed 3", to="fresh.snap")
    assert Path("g.snap").read_bytes() == Path("fresh.snap").read_bytes()


def test_the_picture_marks_the_cell():
    record()
    check("--diff d.png", 0)
    assert not Path("d.png").exists()
    check("--set kick=50 --diff d.png")
    panels = np.array_split(np.array(Image.open("d.png"))[:, 10:-10], 3, axis=1)
    rows, columns = np.nonzero((panels[2] == (255, 240, 150)).all(axis=2)[:-60])
    y, x = int(rows.mean()), int(columns.mean())
    top, left = np.argwhere((panels[2] == 32).all(axis=2))[0]
    assert ((x - left) // 32, (y - top) // 32) == (5, 9)
    assert tuple(panels[0][y, x]) != tuple(panels[1][y, x])
    assert all(tuple(panel[rows.min() - 4, x]) == (255, 0, 0) for panel in panels)


def test_a_folder_is_checked_in_order_whatever_is_in_it():
    odd = os.fsdecode(b"all/z <&\"'>\x01\xff\xef\xbf\xbe\n\xc3\xa9.snap")
    os.makedirs("all/b/.hidden")
    os.symlink("..", "all/b/loop")
    record(to=odd)
    record("m.yaml --steps 10", to="all/b/short.snap")
    run(f"m.yaml {REFERENCE} --steps 1 -o all/c.snap -o all/b/.hidden/h.snap -o all/other.npy")
    Path("all/a.snap").write_bytes(Path(odd).read_bytes()[:-30])
    line = f"check all {REFERENCE} --set kick=1 --junit r.xml --json"
    checks = json.loads(gridstep(line, status=2).stdout)["checks"]
    assert [c["file"][:7] for c in checks] == ["all/a.s", "all/b/s", "all/c.s", "all/z <"]
    assert [c["ok"] for c in checks] == [False, True, False, False]
    assert "not a recording" in checks[2]["error"]

    (suite,) = ElementTree.parse("r.xml").getroot()
    assert [suite.get(key) for key in ("tests", "failures", "errors")] == ["4", "1", "2"]
    assert [[part.tag for part in case] for case in suite] == [
        ["error"],
        [],
        ["error"],
        ["failure"],
    ]
    assert suite[3].get("name") == "all/z <&\"'>?????\n\xe9.snap"
    assert "step 37, cell (5, 9) of field 'u'" in suite[3][0].get("message")


@pytest.mark.parametrize(
    ("line", "words"),
    [
        ("", "nothing to check"),
        ("empty g.snap", "empty: nothing to check"),
        ("none.snap", "none.snap"),
        ("m.yaml", "not a recording"),
        ("g.snap --rule B3/S23", "is a model"),
        ("g.snap --set none=1", "unknown parameter"),
        ("g.snap --model glider", "no model"),
        ("g.snap --model heat-3d", "axes"),
        ("rule.snap --model m.yaml", "of a rule"),
        ("rule.snap --rule B3/S23:T9,9", "size"),
        ("g.snap --junit - --json", "only one"),
    ],
)
def test_bad_usage(line, words):
    os.mkdir("empty")
    record()
    record("glider --steps 4", to="rule.snap")
    assert words in gridstep(f"check {REFERENCE} {line}", status=2).stderr


def test_a_damaged_recording_is_refused():
    record()
    good = manifest_of("g.snap")["recording"]
    for change, words in (
        ({"version": 2}, "newer gridstep"),
        ({"frames": good["frames"][:1]}, "frames"),
        ({"frames": good["frames"][::-1]}, "out of order"),
        ({"frames": good["frames"][:-1]}, "last frame"),
    ):
        forge("g.snap", "bad.snap", recording={**good, **change})
        assert words in check(status=2, file="bad.snap")["error"]
    forge("g.snap", "bad.snap", {"recording/hashes.npy": npy(np.zeros(99, np.uint64))})
    assert "shape" in check(status=2, file="bad.snap")["error"]

    data = bytearray(Path("g.snap").read_bytes())
    data[data.index(b"frames/52/u.npy") + 300] ^= 1
    Path("bad.snap").write_bytes(data)
    assert "damaged" in check(status=2, file="bad.snap")["error"]
