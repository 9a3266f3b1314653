"""A window loses no file, though it may write at any step."""

import subprocess
from pathlib import Path

from helpers import GRIDSTEP, gridstep, run
from xlib import Connection


def test_an_output_over_the_input_is_refused(start):
    run("glider --steps 0 -o a.rle")
    pattern = Path("a.rle").read_text()
    viewer = start("a.rle --stats a.rle")
    viewer.end(2)
    assert "would replace the input a.rle" in viewer.printed(viewer.err)
    assert Path("a.rle").read_text() == pattern


def test_a_name_that_was_not_planned_is_checked_when_it_comes(view):
    gridstep("record glider --size 8 --steps 2 -o at2.snap")
    recording = Path("at2.snap").read_bytes()
    viewer = view("at2.snap --paused --until 9 -o at{step}.snap -o at2-{step}.png")
    viewer.paused(2)
    viewer.keys("ctrl+p")
    viewer.says("saved at2-2-2.png")
    viewer.keys("ctrl+s")
    viewer.says("it holds a recording")
    viewer.keys("space")
    viewer.paused(3)
    viewer.quit()
    assert Path("at2.snap").read_bytes() == recording
    assert Path("at3.snap").exists()


def test_no_text_lands_in_an_output_with_the_standard_streams_closed(desktop):
    line = "glider --size 8 --rule HighLife --steps 3 -o @.cells --stats @.csv"
    run(line.replace("@", "run"))
    command = f'"$0" {line.replace("@", "view")} --quit <&- >&- 2>&-'
    program = GRIDSTEP.with_name("gridstep-view")
    done = subprocess.run(["sh", "-c", command, program], env=desktop.env())
    assert done.returncode == 3
    for ending in ("cells", "csv"):
        assert Path(f"view.{ending}").read_bytes() == Path(f"run.{ending}").read_bytes()


def test_a_dropped_recording_does_not_take_over_an_output_of_its_name(view, desktop):
    gridstep("record glider --size 8 --steps 2 -o gold.snap")
    recording = Path("gold.snap").read_bytes()
    viewer = view("glider --paused --device reference -o gold.snap")
    viewer.paused(0)
    with Connection(desktop) as x:
        x.drop(Path("gold.snap"), int(viewer.id))
    viewer.says("it holds a recording")
    viewer.quit()
    assert Path("gold.snap").read_bytes() == recording
