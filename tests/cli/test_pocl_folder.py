"""The folder that a process makes for PoCL does not outlast it for long, however it ends."""

import os
import signal
import subprocess
import time
from contextlib import contextmanager
from pathlib import Path

import pytest
from helpers import GRIDSTEP, gridstep


@pytest.fixture(autouse=True)
def _own_temporary_folder(monkeypatch):
    os.mkdir("tmp")
    monkeypatch.setenv("TMPDIR", os.path.abspath("tmp"))


@contextmanager
def stuck_run():
    """A run that outlives a first signal, since it waits for a pipe to be opened."""
    os.mkfifo("pipe.rle")
    words = "run glider --device reference --steps 1e15 --every 1e14 --stats s.csv -o pipe.rle"
    with subprocess.Popen([GRIDSTEP, *words.split()]) as process:
        try:
            while not os.path.exists("s.csv"):
                assert process.poll() is None
                time.sleep(0.005)
            (folder,) = Path("tmp").iterdir()
            (folder / "AB/kernel").mkdir(parents=True)
            for number in range(100):
                (folder / f"AB/kernel/{number}.so").write_text("built")
            Path("mine").mkdir()
            Path("mine/file").touch()
            (folder / "link").symlink_to(Path("mine").absolute())
            yield process
        finally:
            process.kill()
    assert Path("mine/file").exists()


def test_the_next_command_removes_it_after_kill_9_and_not_before():
    with stuck_run() as process:
        gridstep("list")
        assert len(list(Path("tmp").rglob("*.so"))) == 100
        process.kill()
        process.wait()
        gridstep("list")
        assert os.listdir("tmp") == []


def test_a_second_signal_removes_it():
    with stuck_run() as process:
        process.send_signal(signal.SIGINT)
        time.sleep(1.2)
        assert process.poll() is None
        while process.poll() is None:
            process.send_signal(signal.SIGINT)
            time.sleep(0.1)
        assert (process.returncode, os.listdir("tmp")) == (130, [])
