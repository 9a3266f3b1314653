#!/usr/bin/env python3
"""Measure the processor time and the peak memory of each kind of job, and of ten times as much.

Each is a whole process with a warm cache, less the time of the same command for a twentieth of
the job. So a ratio of 10.5 is linear.
"""

import argparse
import os
import subprocess
import tempfile
from pathlib import Path

GRIDSTEP = Path(__file__).resolve().parents[2] / "build" / "gridstep"
SHOT = "run shot --size 200x100 --steps {n}"
HEAT = "run heat --size 16 --steps {n} --every 1"
VOLUME = "run heat-3d --view volume --steps 0"
# The command, where {n} is the amount of work and {square} and {cube} are its roots; the usual n.
CASES = {
    "identify-steps": ("identify gosper-gun --steps {n}", 10_000),
    "identify-period": ("identify glider --rule B3/S23:K{square}*,9", 300_000),
    "identify-cells": ("identify blinkers-{n}.lif", 30_000),
    "stable-steps": ("run glider --size 101x103 --until-stable --steps {n}", 4_000),
    "stable-members": ("sweep --soup 0.4 --size 16 --vary seed=1..{n} --until-stable", 2_000),
    "census": ("census --soups {n} --table t.csv --sheet s.png --checkpoint c.txt", 5_000),
    "hashlife-steps": ("run gosper-gun --strategy hashlife --steps {n} -o a.mc -o a.png", 10**12),
    "hashlife-cells": ("run blinkers-{n}.lif --strategy hashlife --steps 1e6 -o a.snap", 30_000),
    "hashlife-stats": ("run gosper-gun --strategy hashlife --steps {n} --stats s.csv", 5_000),
    "trace-npy": (f"{SHOT} --trace record=a.npy", 3_000),
    "trace-csv": (f"{SHOT} --trace record=a.csv", 300),
    "model-stats": ("run dam-break --size 64 --stop 0 --steps {n} --stats s.csv", 5_000),
    "rule-stop": ("run glider --size 64 --stop population==0 --steps {n}", 20_000),
    "pvd-frames": (f"{HEAT} -o a.pvd", 500),
    "netcdf-frames": (f"{HEAT} -o a.nc", 500),
    "npz-cells": ("run heat --size {square} --steps 0 -o a.npz -o a.nc", 4_000_000),
    "table-values": ("run table.yaml --init data=values-{n}.csv --steps 1 -o a.snap", 100_000),
    "points": ("run points.yaml --set n={n} --steps 100 --trace p=a.npy", 10_000),
    "convolve-cells": ("run lenia --size {square} --steps 10", 100_000),
    "rle3-cells": ("run life-3d --size {cube} --steps 0 -o a.rle3", 1_000_000),
    "volume-cells": (f"{VOLUME} --size {{cube}} -o a.png --pixels 64", 5_000_000),
    "volume-pixels": (f"{VOLUME} --size 32 --pixels {{square}} -o a.png", 400_000),
}
INPUTS = {
    "table.yaml": "size: [8]\ntables: {data: [0]}\nfields: {u: 0}\nupdate: u' = data[x]\n",
    "points.yaml": "size: [64, 64]\nparams: {n: 1}\nfields: {u: x}\nupdate: u' = u[1,0]\n"
    "points: {line: {from: [0, 0], to: [63, 63], count: n}}\nprobes: {p: {value: u, at: line}}\n",
}


def write_inputs(folder, line, n):
    for name, text in INPUTS.items():
        (folder / name).write_text(text)
    if "blinkers" in line:
        side = round(n**0.5)
        cells = (f"{i % side * 6 + x} {i // side * 6}\n" for i in range(n) for x in range(3))
        (folder / f"blinkers-{n}.lif").write_text("#Life 1.06\n" + "".join(cells))
    if "values" in line:
        with (folder / f"values-{n}.csv").open("w") as file:
            file.writelines(f"{i / 7}\n" for i in range(n))


def measure(line, n):
    """Returns seconds and MiB."""
    words = line.format(n=n, square=round(n**0.5), cube=round(n ** (1 / 3))).split()
    with tempfile.TemporaryDirectory() as name:
        write_inputs(Path(name), line, n)
        with subprocess.Popen([GRIDSTEP, *words], cwd=name, stdout=subprocess.DEVNULL) as process:
            _, status, usage = os.wait4(process.pid, 0)
    if status:
        raise SystemExit(f"gridstep {' '.join(words)} failed")
    return usage.ru_utime + usage.ru_stime, usage.ru_maxrss / 1024


def warm_measure(line, n):
    """A new size may need new kernels, and the compiler then shows in the memory."""
    first = measure(line, n)
    return measure(line, n) if first[1] > 150 else first


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("cases", nargs="*", help=f"of {', '.join(CASES)}")
    print(f"{'case':<18}{'n':>15}{'seconds':>9}{'at 10 n':>9}{'ratio':>7}{'MiB':>7}{'at 10 n':>9}")
    for case in parser.parse_args().cases or CASES:
        line, n = CASES[case]
        start, small, large = (warm_measure(line, size) for size in (n // 20, n, 10 * n))
        seconds = [max(own[0] - start[0], 0.01) for own in (small, large)]
        print(
            f"{case:<18}{n:>15}{seconds[0]:>9.2f}{seconds[1]:>9.2f}{seconds[1] / seconds[0]:>7.1f}"
            f"{small[1]:>7.0f}{large[1]:>9.0f}",
            flush=True,
        )


if __name__ == "__main__":
    main()
