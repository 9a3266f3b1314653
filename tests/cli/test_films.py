"""Films, read back with Pillow and ffprobe."""

import json
import os
import re
import resource
import shutil
import signal
import subprocess
from pathlib import Path

import numpy as np
import pytest
from helpers import GRIDSTEP, ROOT, gridstep, run
from PIL import Image, ImageSequence

needs_ffmpeg = pytest.mark.skipif(not shutil.which("ffmpeg"), reason="ffmpeg is not installed")


@pytest.fixture(autouse=True)
def _on_the_reference(monkeypatch):
    monkeypatch.setenv("GRIDSTEP_DEVICE", "reference")


def frames_of(path):
    with Image.open(path) as film:
        return [np.array(frame.convert("RGB")) for frame in ImageSequence.Iterator(film)]


def probe(path):
    line = "ffprobe -v error -count_frames -show_streams -of json"
    return json.loads(subprocess.check_output([*line.split(), path]))["streams"][0]


@needs_ffmpeg
@pytest.mark.parametrize(
    "start",
    [
        "--soup 0.5 --size 21x13",
        "--soup 0.5 --rule 23/3/9 --region=-2,-3,21,13",
        "gray-scott --size 41x33 --field v --range 0:0.3",
    ],
)
def test_a_gifs_frames_are_the_pictures_of_their_steps(start):
    run(f"{start} --steps 7 --every 3 --scale 2 --fps 10 -o a.gif -o {{step}}.png")
    pictures = [frames_of(f"{step}.png")[0] for step in (0, 3, 6, 7)]
    assert np.array_equal(frames_of("a.gif"), pictures)
    assert Image.open("a.gif").info["duration"] == 100


@needs_ffmpeg
def test_an_mp4_may_have_odd_sides_and_any_name():
    name = "-y $(touch x); pipe:1 %d.mp4"
    run("--soup 0.5 --size 21x13 --scale 5 --steps 8 --every 2 --fps 60 -o a.png", f"-o{name}")
    facts = probe(f"./{name}")
    keys = ("width", "height", "nb_read_frames", "r_frame_rate", "pix_fmt")
    assert [facts[key] for key in keys] == [106, 66, "5", "60/1", "yuv420p"]
    assert sorted(os.listdir()) == [name, "a.png"]
    subprocess.run(
        ["ffmpeg", "-v", "error", "-i", f"./{name}", "-update", "1", "b.png"], check=True
    )
    assert np.array_equal(frames_of("b.png")[0][:65, :105] > 127, frames_of("a.png")[0] > 127)


@needs_ffmpeg
@pytest.mark.parametrize(("size", "shape"), [("30x20", (360, 540)), ("5000x30", (10, 1667))])
def test_a_frame_has_a_size_that_can_be_watched(size, shape):
    run(f"--soup 0.5 --size {size} --steps 1 -o a.gif")
    assert [frame.shape[:2] for frame in frames_of("a.gif")] == [shape] * 2


@needs_ffmpeg
def test_the_view_widens_to_keep_all_of_the_plane_in_sight():
    run("r-pentomino --steps 400 --every 100 -o a.gif --stats s.csv")
    frames, rows = frames_of("a.gif"), np.loadtxt("s.csv", delimiter=",", skiprows=1)
    assert {frame.shape for frame in frames} == {(512, 512, 3)}
    areas = [(frame[..., 0] > 0).sum() / n for frame, n in zip(frames, rows[:, 1], strict=True)]
    assert areas == sorted(areas, reverse=True)
    assert areas[0] == 256
    assert set(areas[1:]) <= {64, 16, 4, 1}


def write_line(update):
    Path("m.yaml").write_text(f"size: [8]\nfields: {{u: x}}\nupdate: u' = {update};\n")


@needs_ffmpeg
def test_colours_keep_their_meaning_while_a_field_fades():
    write_line("u/2")
    assert gridstep("run m.yaml --steps 2 --every 1 --scale 4 -o a.gif").stderr == ""
    first, second, third = frames_of("a.gif")
    assert np.array_equal(first[:, 4:8], second[:, 8:12])
    assert np.array_equal(first[:, 4:8], third[:, 16:20])
    assert not np.array_equal(first[:, 4:8], first[:, 8:12])


@needs_ffmpeg
def test_a_nan_keeps_the_frames_that_led_to_it():
    write_line("u*u")
    said = gridstep("run m.yaml --steps 99 --every 1 --scale 2 -o a.gif", status=4).stderr
    assert "had to widen from 0:7; --range 0:1.10443e+27" in said
    assert len(frames_of("a.gif")) == 6


@needs_ffmpeg
def test_each_member_of_a_sweep_has_its_film():
    line = "--soup 0.5 --size 9 --scale 1 --steps 2"
    gridstep(f"sweep {line} --vary seed=0..1 -o {{index}}.gif")
    run(f"{line} --seed 1 -o alone.gif")
    assert np.array_equal(frames_of("1.gif"), frames_of("alone.gif"))
    assert not np.array_equal(frames_of("0.gif"), frames_of("alone.gif"))


@needs_ffmpeg
def test_ctrl_c_finishes_the_film():
    line = "run --soup 0.5 --size 32 --scale 1 --steps 1e12 --every 9 -o a.mp4 -o a.snap --stats -"
    pipes = {"stdout": subprocess.PIPE, "stderr": subprocess.PIPE, "text": True}
    with subprocess.Popen([GRIDSTEP, *line.split()], start_new_session=True, **pipes) as process:
        assert "90" in (row.split(",")[0] for row in process.stdout)
        assert not os.path.exists("a.mp4")
        os.killpg(process.pid, signal.SIGINT)  # as a terminal does
        said = process.communicate()[1]
    step = int(said.split("at step ")[1].split(",")[0])
    assert (process.returncode, int(probe("a.mp4")["nb_read_frames"])) == (130, -(-step // 9) + 1)
    assert f"-o a-from-{step}.mp4" in said


@needs_ffmpeg
@pytest.mark.parametrize("name", ["a.gif", "a.mp4"])
def test_a_full_disk_keeps_the_old_film(name):
    def limit_files():
        resource.setrlimit(resource.RLIMIT_FSIZE, (2000, 2000))

    Path(name).write_text("good")
    line = f"run --soup 0.5 --size 99 --scale 2 --steps 3 -o {name}"
    assert "File too large" in gridstep(line, preexec_fn=limit_files, status=3).stderr
    assert (os.listdir(), Path(name).read_text()) == ([name], "good")


def test_a_missing_ffmpeg_is_found_before_the_run():
    done = gridstep(
        "run glider --steps 1e15 --every 1e14 -o a.gif", env={"PATH": "/none"}, status=3
    )
    assert "a film needs ffmpeg" in done.stderr


@pytest.mark.parametrize("reads", ["", "cat >/dev/null"])
def test_a_failing_ffmpeg_is_quoted(reads):
    Path("ffmpeg").write_text(f"#!/bin/sh\n{reads}\necho no such encoder >&2\nexit 5\n")
    os.chmod("ffmpeg", 0o755)
    env = {"PATH": f"{os.getcwd()}:{os.environ['PATH']}"}
    done = gridstep("run glider --steps 3 -o a.mp4 -o a.snap", env=env, status=3)
    assert "cannot write a.mp4: ffmpeg stopped with status 5: no such encoder" in done.stderr
    assert "a.mp4" not in os.listdir()


@needs_ffmpeg
@pytest.mark.parametrize(
    ("options", "cause"), [("-o {step}.gif", "has no {step}"), ("-o a.gif --fps 60", "at most 50")]
)
def test_bad_options(options, cause):
    assert cause in gridstep(f"run glider --steps 1 {options}", status=2).stderr


@needs_ffmpeg
def test_the_manuals_examples():
    lines = re.findall(
        r"^gridstep (run .*)", (ROOT / "docs/how-to/pictures.md").read_text(), re.MULTILINE
    )
    assert len(lines) == 2
    for line in lines:
        gridstep(f"{line} --steps 2")
        assert probe(line.split()[-1])["nb_read_frames"] == "2"


@needs_ffmpeg
@pytest.mark.parametrize(
    ("absent", "chosen"),
    [("none", "libx264"), ("libx264", "libopenh264"), ("*264*", "mpeg4")],
)
def test_an_mp4_takes_the_best_encoder_that_works(absent, chosen):
    """The stand-in notes the encoder that it is asked for, and lets MPEG-4's do the work."""
    Path("ffmpeg").write_text(
        "#!/bin/bash\nwords=()\nwhile (($#)); do\n"
        f"  [[ $1 != -c:v ]] || {{ [[ $2 != {absent} ]] || exit 1; echo $2 >asked; shift 2;\n"
        "    words+=(-c:v mpeg4); }\n"
        f'  words+=("$1"); shift\ndone\nexec {shutil.which("ffmpeg")} "${{words[@]}}"\n'
    )
    os.chmod("ffmpeg", 0o755)
    env = {"PATH": f"{os.getcwd()}:{os.environ['PATH']}"}
    done = gridstep("run glider --steps 3 --every 1 -o a.mp4", env=env)
    assert Path("asked").read_text().split() == [chosen]
    assert ("cannot encode H.264" in done.stderr) == (chosen == "mpeg4")
    assert probe("a.mp4")["nb_read_frames"] == "4"
