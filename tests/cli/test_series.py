"""Time series: what they hold, and that no frame or other file is lost."""

import os
import signal
import subprocess
import time
from pathlib import Path

import pytest
from helpers import GRIDSTEP, gridstep, run, sweep
from layered import PART, REGION, assert_same, spread_at, write_model
from series_files import frames_of, image_data, listed
from test_model_files import read_vti

each_format = pytest.mark.parametrize("name", ["a.pvd", "a.nc"])


@pytest.fixture(autouse=True)
def _a_model_on_the_reference(_own_folder, monkeypatch):
    monkeypatch.setenv("GRIDSTEP_DEVICE", "reference")
    write_model("float64")


def expected(*steps):
    return {step: spread_at(step)["u"].ravel().tolist() for step in steps}


def refusal(line, *more, status=2):
    """The message of a run that must leave every file as it was."""
    before = {path: path.read_bytes() for path in Path().iterdir()}
    message = gridstep(f"run {line}", *more, status=status).stderr
    assert {path: path.read_bytes() for path in Path().iterdir()} == before
    return message


def test_a_collection_lists_frames_that_have_the_constants():
    os.mkdir("out")
    run(f"m.yaml --steps 5 --every 2 {REGION} -o out/a.pvd")
    assert listed("out/a.pvd") == [(s, Path(f"out/a_{s:06}.vti")) for s in (0, 2, 4, 5)]
    for step, path in listed("out/a.pvd"):
        extent, arrays = read_vti(path)
        assert extent == [2, 5, 1, 3, 0, 3]
        assert_same(arrays, {name: a.ravel() for name, a in spread_at(step, PART).items()})
        assert float(image_data(path).find("FieldData/*[@Name='TimeValue']").text) == step
    run("m.yaml --steps 1 --field v -o v.pvd")
    assert list(read_vti("v_000001.vti")[1]) == ["v"]


def test_a_name_stays_text_in_xml():
    stem = "a&b <c> \"d\" 'é'\t%s\n_7"
    run("m.yaml --steps 1 -o a.snap", f"-o{stem}.pvd")
    run("a.snap --steps 1", f"-o{stem}.pvd")
    assert frames_of(f"{stem}.pvd") == expected(1, 2)
    assert "XML could not name its frames" in refusal("m.yaml --steps 1", "-oa\x01.pvd")


def test_a_frame_replaces_no_other_file():
    line = "--steps 1e12 --every 10 -o a.pvd"
    assert "are the same file" in refusal(f"m.yaml {line} -o a_{{step}}.vti")
    assert "are the same file" in refusal(f"m.yaml {line} --stats a_000030.vti")
    os.rename("m.yaml", "a_000020.vti")
    assert "at step 20) would replace the input" in refusal(f"a_000020.vti {line}")


@each_format
def test_without_every_it_has_one_frame_and_replaces_an_older_series(name):
    run(f"m.yaml --steps 4 --every 2 -o {name}")
    assert frames_of(name) == expected(0, 2, 4)
    run(f"m.yaml --steps 3 -o {name}")
    assert frames_of(name) == expected(3)


@each_format
def test_a_name_must_suit_a_series(name):
    assert "its name has no {step}" in refusal(f"m.yaml --steps 1 -o {{step}}{name}")
    assert "are the same file" in refusal(f"m.yaml --steps 1 -o {name} -o ./{name}")
    os.mkfifo(name)
    assert "not a pipe" in gridstep(f"run m.yaml --steps 1 -o {name}", status=2).stderr


@each_format
def test_a_resumed_run_keeps_the_earlier_frames(name):
    run(f"m.yaml --steps 5 --every 2 -o {name} -o {{step}}.snap")
    assert gridstep(f"run 5.snap --until 8 --every 2 -o {name}").stderr == ""
    assert frames_of(name) == expected(0, 2, 4, 5, 6, 8)
    said = gridstep(f"run 2.snap --until 6 --every 2 -o {name}").stderr
    assert "goes on from step 2, so 4 later frames are dropped" in said
    assert frames_of(name) == expected(0, 2, 4, 6)

    for damaged in (Path(name).read_bytes()[:-9], b"notes\n"):
        Path(name).write_bytes(damaged)
        assert f"cannot add to {name}" in refusal(f"2.snap --steps 1 -o {name}")


def test_a_collection_with_other_line_ends_goes_on():
    run("m.yaml --steps 1 --every 1 -o a.pvd -o a.snap")
    Path("a.pvd").write_bytes(Path("a.pvd").read_bytes().replace(b"\n", b" \r\n\r\n"))
    run("a.snap --steps 1 -o a.pvd")
    assert frames_of("a.pvd") == expected(0, 1, 2)


@each_format
@pytest.mark.parametrize("how", [signal.SIGINT, signal.SIGKILL])
def test_a_stopped_run_goes_on_with_no_gap(name, how):
    """The snapshot follows the first frame, and the second frame is far off."""
    words = [GRIDSTEP, *f"run m.yaml --steps 1e12 --every 1e11 -o {name} -o a.snap".split()]
    with subprocess.Popen(words, stdout=subprocess.DEVNULL, stderr=subprocess.PIPE) as process:
        while process.poll() is None and not os.path.exists("a.snap"):
            time.sleep(0.01)
        process.send_signal(how)
        said = process.stderr.read().decode()
    assert how == signal.SIGKILL or f"-o {name} -o a.snap" in said
    step = run("a.snap --steps 0")["step"]
    assert frames_of(name) == expected(0, step)
    if step:
        run(f"a.snap --steps 1 -o {name}")
        assert frames_of(name) == expected(0, step, step + 1)


@each_format
def test_the_frames_before_an_infinity_stay(name):
    Path("m.yaml").write_text("size: [1]\nfields: {u: {init: '1'}}\nupdate: u' = u * 1073741824")
    gridstep(f"run m.yaml --steps 9 --every 2 -o {name}", status=4)
    assert frames_of(name) == {step: [2.0 ** (30 * step)] for step in (0, 2, 4)}


@each_format
def test_each_member_of_a_sweep_has_its_own(name):
    Path("m.yaml").write_text("size: [2]\nparams: {k: 0}\nfields: {u: {}}\nupdate: u' = u + k")
    sweep(f"m.yaml --vary k=0:17:18 --steps 3 --every 3 -o {{index}}{name}")
    for k in range(18):
        assert frames_of(f"{k}{name}") == {0: [0, 0], 3: [3 * k, 3 * k]}
