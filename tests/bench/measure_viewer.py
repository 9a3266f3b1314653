#!/usr/bin/python3
"""Measure the viewer on a large Life soup, in a window of 1280x800 under Xvfb.

Latency is from sending a key or a click to the X server until the screen has changed, while the
grid runs at full speed. The rate is steps over wall time from Return to the pause, against the
stepping time of `gridstep run`.
"""

import argparse
import os
import re
import statistics
import sys
import time
from pathlib import Path

sys.path.insert(0, str(Path(__file__).resolve().parents[1] / "cli"))
sys.path.insert(0, str(Path(__file__).resolve().parents[1] / "viewer"))

from desktop import STATUS, Desktop, Viewer
from helpers import run
from scenes import OFF_GRID, has
from xlib import Connection


def rate_in_window(viewer, seconds):
    first = viewer.paused()
    began = time.perf_counter()
    viewer.keys("Return")
    time.sleep(seconds)
    viewer.keys("Return")
    steps = viewer.paused() - first
    return steps, steps / (time.perf_counter() - began)


def latency(viewer, x, rows, look, **input):
    """Milliseconds until `look` sees something else in those rows of the window."""
    screen = viewer.desktop.screen[viewer.top :, viewer.left : viewer.left + viewer.width]
    before = look(screen[rows])
    began = time.perf_counter()
    x.tap(**input)
    while look(screen[rows]) == before:
        assert time.perf_counter() < began + 10, f"no answer to {input}"
        time.sleep(0.001)
    return 1000 * (time.perf_counter() - began)


def latencies(viewer, count):
    def width_of_margin(row):
        return has(row, OFF_GRID).argmin()

    middle, bar = viewer.centre[1], viewer.height - STATUS + 15
    inputs = {
        "pan": (middle, width_of_margin, [{"key": "Left"}, {"key": "Right"}]),
        "zoom": (middle, width_of_margin, [{"button": 5}, {"button": 4}]),
        "speed": (bar, lambda row: row[-140:].tobytes(), [{"key": "minus"}, {"key": "equal"}]),
        "dialog": (2, lambda row: row[600].tobytes(), [{"key": "e"}, {"key": "Escape"}]),
    }
    viewer.point(viewer.centre)
    viewer.keys("Return")
    with Connection(viewer.desktop) as x:
        for name, (rows, look, pair) in inputs.items():
            times = []
            for i in range(count):
                time.sleep(0.15 + 0.013 * (i % 7))  # so that it meets every phase of a batch
                times.append(latency(viewer, x, rows, look, **pair[i % 2]))
            yield name, sorted(times)
    viewer.keys("Return")


def cpu_seconds(viewer):
    fields = Path(f"/proc/{viewer.process.pid}/stat").read_text().rsplit(")")[-1].split()
    return (int(fields[11]) + int(fields[12])) / os.sysconf("SC_CLK_TCK")


def measure(viewer, line, options):
    viewer.appear().paused(0)
    viewer.keys("asterisk space")
    viewer.paused(1)
    rate_in_window(viewer, 1)  # builds what is not built yet
    ratios = []
    for _ in range(options.rounds):
        steps, rate = rate_in_window(viewer, options.seconds)
        result = run(f"{line} --steps {steps}")
        headless = steps / result["seconds"]["stepping"]
        ratios.append(rate / headless)
        print(f"steps/s   window {rate:.1f}, headless {headless:.1f} on {result['device']}")
    print(f"ratio     {statistics.median(ratios):.2f} (target 0.7)")
    for name, times in latencies(viewer, options.inputs):
        median = statistics.median(times)
        print(f"{name:9} median {median:.1f} ms, worst {times[-1]:.1f} ms (target 50)")
    step = viewer.paused()
    for back in (1, 2):
        began = time.perf_counter()
        viewer.keys("b")
        viewer.paused(step - back)
        print(f"step back {time.perf_counter() - began:.2f} s, to step {step - back}")
    peak = re.search(r"VmHWM:\s*(\d+)", Path(f"/proc/{viewer.process.pid}/status").read_text())[1]
    print(f"memory    {int(peak) / 2**20:.2f} GiB at most")
    before = cpu_seconds(viewer)
    time.sleep(options.seconds)
    print(f"paused    {cpu_seconds(viewer) - before:.2f} s of CPU in {options.seconds:g} s")


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--size", type=int, default=32768, help="the grid's side")
    parser.add_argument("--device", default="cpu")
    parser.add_argument("--seconds", type=float, default=5, help="of each run")
    parser.add_argument("--rounds", type=int, default=3)
    parser.add_argument("--inputs", type=int, default=20, help="of each kind")
    options = parser.parse_args()
    line = f"--soup 0.35 --size {options.size}x{options.size} --device {options.device}"
    desktop = Desktop(1440, 900)
    viewer = Viewer(desktop, f"{line} --paused")
    try:
        measure(viewer, line, options)
        viewer.quit()
    finally:
        viewer.close()
        desktop.close()


if __name__ == "__main__":
    main()
