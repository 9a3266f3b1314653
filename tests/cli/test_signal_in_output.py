"""A signal that comes while the last outputs are being written."""

import signal
import subprocess
import time
from pathlib import Path

from helpers import GRIDSTEP, run


def test_a_long_picture_is_given_up_and_the_other_outputs_are_written():
    start = "gray-scott --size 64 --steps 3 --device reference"
    line = f"run {start} --scale 256 --palette ember -o first.npy -o huge.png -o last.snap"
    Path("huge.png").write_text("old")
    with subprocess.Popen([GRIDSTEP, *line.split()], stderr=subprocess.PIPE, text=True) as job:
        while not Path("first.npy").exists():
            assert job.poll() is None
            time.sleep(0.01)
        job.send_signal(signal.SIGTERM)
        message = job.communicate(timeout=600)[1]
    assert (job.returncode, message) == (143, "gridstep: interrupted, so huge.png is not written\n")
    assert Path("huge.png").read_text() == "old"
    assert run("last.snap --steps 0 --device reference")["hash"] == run(start)["hash"]
    assert sorted(path.name for path in Path().iterdir()) == ["first.npy", "huge.png", "last.snap"]
