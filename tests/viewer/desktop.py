"""A private X server, and the viewer's window on it as a user sees and works it."""

import json
import os
import re
import struct
import subprocess
import tempfile
import time
from pathlib import Path

import numpy as np
from helpers import GRIDSTEP

PATIENCE = 300
# What lies above the grid, below it and beside it.
TOOLBAR, STATUS, SIDEBAR = 64, 56, 264
# With its usual bindings the window manager holds clicks back, and then keys can overtake them.
OPENBOX = """<openbox_config xmlns="http://openbox.org/3.4/rc">
  <keyboard><keybind key="A-F4"><action name="Close"/></keybind></keyboard>
  <mouse/>
</openbox_config>"""
# The tests click on widgets, whose places depend on the fonts.
FONTS = """<fontconfig>
  <dir>/usr/share/fonts/truetype/dejavu</dir>
  <dir>/usr/share/fonts/opentype/font-awesome</dir>
  <cachedir>{}</cachedir>
  <alias><family>sans-serif</family><prefer><family>DejaVu Sans</family></prefer></alias>
  <alias><family>monospace</family><prefer><family>DejaVu Sans Mono</family></prefer></alias>
</fontconfig>"""


def wait_for(condition, what="it"):
    """Return the condition's value once it is true."""
    deadline = time.monotonic() + PATIENCE
    while not (value := condition()):
        assert time.monotonic() < deadline, (
            f"gave up waiting for {what() if callable(what) else what}"
        )
        time.sleep(0.03)
    return value


class Desktop:
    """Xvfb with a window manager. Its screen is a file, so looking at it costs nothing."""

    def __init__(self, width=1024, height=640):
        self.folder = tempfile.TemporaryDirectory(prefix="gridstep-desktop-")
        reader, writer = os.pipe()
        options = f"-displayfd {writer} -screen 0 {width}x{height}x24 -nolisten tcp -nocursor -r"
        server = subprocess.Popen(
            ["Xvfb", *options.split(), "-noreset", "-fbdir", self.folder.name],
            pass_fds=[writer],
            stderr=subprocess.DEVNULL,
        )
        os.close(writer)
        with os.fdopen(reader) as number:
            self.display = f":{int(number.readline())}"
        ready = Path(self.folder.name) / "ready"
        settings = Path(self.folder.name) / "rc.xml"
        settings.write_text(OPENBOX)
        self.fonts = Path(self.folder.name) / "fonts.conf"
        self.fonts.write_text(FONTS.format(self.folder.name))
        manager = subprocess.Popen(
            ["openbox", "--config-file", settings, "--startup", f"touch {ready}"],
            env={**self.env(), "HOME": self.folder.name},
            stdout=subprocess.DEVNULL,
            stderr=subprocess.DEVNULL,
        )
        self.processes = [manager, server]
        wait_for(ready.exists, "the window manager")
        dump = np.memmap(Path(self.folder.name) / "Xvfb_screen0", np.uint8, "r")
        header = struct.unpack(">25I", dump[:100])
        start = header[0] + 12 * header[19]  # XWD: the header, then a table of colours
        self.screen = dump[start : start + 4 * width * height].reshape(height, width, 4)[..., 2::-1]

    def env(self):
        own = {k: v for k, v in os.environ.items() if not k.startswith(("SDL_", "WAYLAND_"))}
        own["FONTCONFIG_FILE"] = str(self.fonts)
        return {**own, "DISPLAY": self.display, "DBUS_SESSION_BUS_ADDRESS": "disabled:"}

    def xdotool(self, *words):
        """Return what it prints, which is nothing if it fails."""
        command = ["xdotool", *map(str, words)]
        return subprocess.run(
            command, env=self.env(), capture_output=True, text=True
        ).stdout.strip()

    def clipboard(self):
        command = ["xclip", "-selection", "clipboard", "-o"]
        return subprocess.run(command, env=self.env(), capture_output=True, text=True).stdout

    def set_clipboard(self, text):
        command = ["xclip", "-selection", "clipboard", "-quiet"]
        quiet = {"stdout": subprocess.DEVNULL, "stderr": subprocess.DEVNULL}
        owner = subprocess.Popen(command, env=self.env(), stdin=subprocess.PIPE, **quiet)
        self.processes.insert(0, owner)
        owner.stdin.write(text.encode())
        owner.stdin.close()
        wait_for(lambda: self.clipboard() == text, "the clipboard")

    def close(self):
        for process in self.processes:
            process.terminate()
            process.wait()
        self.folder.cleanup()


class Viewer:
    """`gridstep view` with the words of `line`. Positions are pixels of its window."""

    def __init__(self, desktop, line, env=None):
        self.desktop = desktop
        self.out, self.err = (tempfile.TemporaryFile("a+") for _ in range(2))  # noqa: SIM115
        desktop.xdotool("mousemove", 0, 0)
        self.process = subprocess.Popen(
            [GRIDSTEP, "view", *line.split()],
            env={**desktop.env(), **(env or {})},
            stdout=self.out,
            stderr=self.err,
        )
        self.id = None

    def printed(self, stream):
        return os.pread(stream.fileno(), 1 << 20, 0).decode()

    def until(self, condition, what="it"):
        def is_met():
            assert self.process.poll() is None, self.printed(self.err)
            return condition()

        return wait_for(is_met, lambda: f"{what}; '{self.title()}'\n{self.printed(self.err)}")

    def appear(self):
        """Wait for the window to have the keyboard."""
        search = (
            "search",
            "--all",
            "--onlyvisible",
            "--pid",
            self.process.pid,
            "--name",
            "^gridstep",
        )
        self.id = self.until(lambda: self.desktop.xdotool(*search), "a window")
        self.until(lambda: self.desktop.xdotool("getactivewindow") == self.id, "the focus")
        self.measure()
        return self

    def measure(self):
        """Find the window's place on the screen, and return its size."""
        command = ["xwininfo", "-id", self.id]
        text = subprocess.run(
            command, env=self.desktop.env(), capture_output=True, text=True
        ).stdout
        found = re.findall(r"(?:Absolute upper-left [XY]|Width|Height): +(-?\d+)", text)
        self.left, self.top, self.width, self.height = map(int, found)
        self.centre = (self.width // 2, (self.height + TOOLBAR - STATUS) // 2)
        return self.width, self.height

    def title(self):
        return self.desktop.xdotool("getwindowname", self.id)

    def step(self):
        return int(self.until(lambda: re.search(r"step (\d+)", self.title()))[1])

    def paused(self, step=r"\d+", name=r".*"):
        """Wait until it rests at that step, and return the step."""
        pattern = rf"gridstep - {name} - step ({step}), paused$"
        return int(self.until(lambda: re.match(pattern, self.title()), pattern)[1])

    def says(self, pattern, times=1):
        """Wait for a message on standard error, and return its last match."""
        found = lambda: re.findall(pattern, self.printed(self.err))[times - 1 :]  # noqa: E731
        return self.until(found, pattern)[-1]

    def keys(self, keys):
        self.desktop.xdotool("key", *keys.split())

    def type(self, text):
        for piece in re.split("(\n)", text):
            self.desktop.xdotool(*(("key", "Return") if piece == "\n" else ("type", "--", piece)))

    def enter(self, key, text):
        """Answer the dialog that a key opens."""
        self.keys(key)
        self.type(text)
        self.keys("Return")

    def point(self, at):
        self.desktop.xdotool(*self._move(at))

    def _move(self, at):
        return "mousemove", self.left + int(at[0]), self.top + int(at[1])

    def drag(self, *path, button=1):
        """Press at the first point and let go at the last; one point is a click."""
        moves = [word for at in path[1:] for word in self._move(at)]
        self.desktop.xdotool(*self._move(path[0]), "mousedown", button, *moves, "mouseup", button)

    def pixels(self):
        rows = self.desktop.screen[self.top : self.top + self.height]
        return np.array(rows[:, self.left : self.left + self.width])

    def viewport(self):
        return self.pixels()[TOOLBAR:-STATUS]

    def save(self):
        """Press Ctrl+S, which waits its turn behind earlier input, and return the file's name."""
        pattern = r"saved (?!the edits)(.*)\n"
        before = len(re.findall(pattern, self.printed(self.err)))
        self.keys("ctrl+s")
        return self.says(pattern, before + 1)

    def end(self, status=0):
        """Wait for it to exit, and return its JSON, or else what it printed."""
        assert self.process.wait(PATIENCE) == status, self.printed(self.err)
        text = self.printed(self.out)
        return json.loads(text) if text.startswith("{") else text

    def quit(self, status=0):
        self.keys("ctrl+q")
        return self.end(status)

    def close(self):
        self.process.kill()
        self.process.wait()
        self.out.close()
        self.err.close()
