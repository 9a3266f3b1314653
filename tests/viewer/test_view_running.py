"""Running in a window gives what `gridstep run` gives."""

import os
import shutil
import signal
import subprocess
from pathlib import Path

import numpy as np
import pytest
from helpers import GRIDSTEP, gridstep, run
from scenes import SOUP, asks, model


@pytest.mark.parametrize("kind", ["torus", "plane", "model"])
def test_the_same_bits_however_it_is_driven(view, kind):
    line = {"torus": SOUP, "plane": "r-pentomino", "model": model()}[kind]
    viewer = view(f"{line} --paused --json")
    viewer.paused(0)
    viewer.keys("space space space")
    viewer.paused(3)
    viewer.keys("asterisk minus minus minus minus minus minus minus Tab")  # 600 a second
    viewer.paused(13)
    viewer.keys("Return bracketleft Left p plus f")
    viewer.until(lambda: viewer.step() > 200)
    viewer.keys("Return")
    snapshot = viewer.save()
    step = viewer.paused(int(snapshot.removesuffix(".snap").rsplit("-")[-1]))
    viewer.keys("space")
    result = viewer.quit()
    assert result["step"] == step + 1
    assert result["hash"] == run(f"{line} --steps {step + 1}")["hash"]
    assert result["hash"] == run(f"{snapshot} --steps 1")["hash"]


def test_the_speed_of_a_tree_goes_on_doubling(view):
    viewer = view("gosper-gun --paused --json")
    viewer.paused(0)
    viewer.keys("asterisk minus" + " plus" * 29 + " Tab")
    viewer.paused(2**40)
    viewer.keys("plus Tab i f")
    viewer.paused(3 * 2**40)

    def shows_the_stream():
        pixels = viewer.viewport().astype(int).sum(axis=2)
        middle = pixels[:, pixels.shape[1] // 2 - 150 : pixels.shape[1] // 2 + 150]
        return (middle > np.median(middle) + 60).any(axis=0).all()

    viewer.until(shows_the_stream)
    viewer.keys("asterisk Return")
    viewer.until(lambda: viewer.step() > 2**50)
    result = viewer.quit()
    assert result["population"] == run(f"gosper-gun --steps {result['step']}")["population"]


@pytest.mark.parametrize("steps", [0, 130])
def test_quit_writes_what_run_writes(start, steps):
    line = f"{SOUP} --steps {steps} --every 50 --verify --stats @/s.csv --stats-every 7"
    line += " -o @/{step}.rle -o @/last.npy -o @/film.gif"
    for folder in ("run", "view"):
        Path(folder).mkdir()
    expected = run(line.replace("@", "run"))
    result = start(f"{line.replace('@', 'view')} --quit --json").end()
    assert result.keys() == expected.keys()
    assert (result["step"], result["hash"], result["verified"]) == (steps, expected["hash"], True)
    files = [{f.name: f.read_bytes() for f in Path(name).iterdir()} for name in ("run", "view")]
    assert files[0] == files[1]


def test_it_pauses_at_steps_and_resets(view):
    viewer = view(f"{SOUP} --steps 12 -o now.npy --stats s.csv")
    viewer.paused(12)
    viewer.keys("space")
    viewer.paused(13)
    viewer.keys("ctrl+r")
    viewer.paused(0)
    assert viewer.save() == "now.npy"
    run(f"{SOUP} --steps 0 -o first.npy")
    assert np.array_equal(np.load("now.npy"), np.load("first.npy"))
    viewer.keys("Return")
    viewer.paused(12)
    assert "step        12" in viewer.quit()
    run(f"{SOUP} --steps 12 --stats expected.csv")
    assert Path("s.csv").read_text() == Path("expected.csv").read_text()
    assert not list(Path().glob("*.snap"))


def test_the_demo_is_alive(view):
    viewer = view("--json")
    viewer.until(lambda: viewer.step() > 0)
    first = viewer.viewport()[:, :600]
    viewer.until(lambda: (viewer.viewport()[:, :600] != first).any(axis=-1).mean() > 0.01)
    assert viewer.quit()["population"] > 1000


def test_paused_it_sleeps(view):
    viewer = view(f"{SOUP} --steps 3")
    viewer.paused(3)

    def wakings():
        tasks = Path(f"/proc/{viewer.process.pid}/task")
        return [
            line
            for status in sorted(tasks.glob("*/status"))
            for line in status.read_text().splitlines()
            if "ctxt_switches" in line or line.startswith("State")
        ]

    def sleeps():
        before = wakings()
        with pytest.raises(subprocess.TimeoutExpired):
            viewer.process.wait(1)
        return wakings() == before

    viewer.until(sleeps, "a second in which no thread wakes")


def test_the_window_answers_while_the_worker_is_busy(view):
    os.mkfifo("slow.rle")
    viewer = view("slow.rle --paused --size 32x32")
    viewer.keys("g")
    viewer.until(lambda: asks(viewer), "a dialog")
    viewer.keys("Escape space")
    Path("slow.rle").write_text("x = 3, y = 1\n3o!\n")
    viewer.paused(1)


@pytest.mark.parametrize("number", [signal.SIGINT, signal.SIGTERM])
def test_a_signal_ends_it_with_the_outputs_written(view, number):
    viewer = view(f"{SOUP} -o end.snap --json")
    viewer.keys("asterisk")
    viewer.until(lambda: viewer.step() > 0)
    viewer.process.send_signal(number)
    result = viewer.end(128 + number)
    assert result["hash"] == run("end.snap --steps 0")["hash"]
    assert result["hash"] == run(f"{SOUP} --steps {result['step']}")["hash"]


@pytest.mark.usefixtures("desktop")
def test_with_no_display_it_points_to_run(monkeypatch):
    for name in ("DISPLAY", "WAYLAND_DISPLAY", "SDL_VIDEODRIVER"):
        monkeypatch.delenv(name, raising=False)
    assert "`gridstep run`" in gridstep("view glider", status=3).stderr


def test_without_the_viewer_it_says_so():
    alone = shutil.copy(GRIDSTEP, "./gridstep")
    done = subprocess.run([alone, "view"], env={"PATH": "."}, capture_output=True, text=True)
    assert done.returncode == 3
    assert "SDL2" in done.stderr
    assert "SDL" not in subprocess.run(["ldd", alone], capture_output=True, text=True).stdout


@pytest.mark.parametrize(
    ("line", "named"),
    [("none.rle", "none.rle"), ("glider --rule B9", "B9"), ("glider --quit", "--steps")],
)
def test_a_bad_start_is_bad_usage(start, line, named):
    viewer = start(line)
    viewer.end(2)
    assert named in viewer.printed(viewer.err)


def test_it_pauses_where_a_model_stops_and_resets_its_scalars(view):
    Path("m.yaml").write_text(
        "size: [8, 8]\nscalars: {n: 1}\nfields: {u: x}\nupdate: n' = 2*n\nstop: n == 32\n"
    )
    viewer = view("m.yaml --device reference --json")
    viewer.paused(5)
    viewer.keys("ctrl+r")
    viewer.paused(0)
    viewer.keys("space")
    viewer.paused(1)
    assert viewer.quit()["scalars"] == {"n": 2}
