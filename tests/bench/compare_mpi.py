#!/usr/bin/python3
"""Compare gridstep-mpi with a single process on this machine's CPU.

speed   two ranks of one thread against one process of two, by the clock and by CPU time
memory  the peak of each of four ranks against one process, on Life with a snapshot
files   writing and reading through rank 0, against one process
"""

import argparse
import json
import os
import resource
import statistics
import subprocess
import sys
import tempfile
from pathlib import Path

sys.path[:0] = [str(Path(__file__).resolve().parents[1] / folder) for folder in ("cli", "mpi")]
sys.dont_write_bytecode = True

from helpers import GRIDSTEP  # noqa: E402
from ranks import OPEN_MPI, PROGRAM  # noqa: E402

SPEED_CASES = {
    "life-16384": ("--soup 0.5 --size 16384", 1600),
    "heat-8192": ("heat --size 8192", 512),
}


def watch(folder, *command):
    """Run a command as this process's only child, and leave what it used in the folder."""
    status = subprocess.run(command, check=False).returncode
    usage = resource.getrusage(resource.RUSAGE_CHILDREN)
    Path(folder, str(os.getpid())).write_text(
        json.dumps([usage.ru_utime + usage.ru_stime, usage.ru_maxrss * 1024])
    )
    return status


def run(ranks, line, threads):
    """Return a run's JSON, with its CPU seconds and each process's peak. 0 ranks is gridstep."""
    with tempfile.TemporaryDirectory() as folder:
        words = [sys.executable, __file__, "--watch", folder, PROGRAM if ranks else GRIDSTEP]
        words += ["run", "--json", "--device", "cpu", *line.split()]
        done = subprocess.run(
            ["mpirun", "-n", str(ranks), *words] if ranks else words,
            env={**os.environ, **OPEN_MPI, "POCL_MAX_PTHREAD_COUNT": str(threads)},
            stdin=subprocess.DEVNULL,
            stdout=subprocess.PIPE,
            check=True,
        )
        used = [json.loads(path.read_text()) for path in Path(folder).iterdir()]
    return json.loads(done.stdout) | {"cpu": sum(u[0] for u in used), "peaks": [u[1] for u in used]}


def check_same(*reports):
    if len({report["hash"] for report in reports}) > 1:
        sys.exit("the hashes differ")


def spread(values):
    return f"{statistics.median(values):.2f} ({min(values):.2f} to {max(values):.2f})"


def compare_speed(options):
    """CPU time is less that of a run of one step, which has the same start and end."""
    sides = ((0, 2), (2, 1))
    for name, (start, steps) in SPEED_CASES.items():
        for ranks, threads in sides:
            run(ranks, f"{start} --steps 1", threads)
        by_clock, by_cpu = [], []
        for _ in range(options.repeats):
            idle = [run(ranks, f"{start} --steps 1", threads)["cpu"] for ranks, threads in sides]
            one, two = (run(ranks, f"{start} --steps {steps}", threads) for ranks, threads in sides)
            check_same(one, two)
            by_clock.append(one["seconds"]["stepping"] / two["seconds"]["stepping"])
            by_cpu.append((one["cpu"] - idle[0]) / (two["cpu"] - idle[1]))
        halos = two["halos"]
        costs = (f"{k} {1e3 * s / halos['exchanges']:.2f}" for k, s in halos["seconds"].items())
        print(f"{name}: speed {spread(by_clock)}, by CPU time {spread(by_cpu)}; the target is 0.8")
        print(f"  milliseconds in a round of {halos['steps']} steps: {', '.join(costs)}")


def compare_memory(options):
    starts = {
        "a soup": f"--soup 0.5 --size {options.side} -o life.snap",
        "its snapshot": "life.snap",
    }
    run(4, "--soup 0.5 --size 16384 --steps 1", 1)  # the compiler's memory is not the grid's
    for name, start in starts.items():
        one, four = run(0, f"{start} --steps 16", 2), run(4, f"{start} --steps 16", 1)
        check_same(one, four)
        shares = ", ".join(f"{peak / one['peaks'][0]:.1%}" for peak in sorted(four["peaks"]))
        print(f"life-{options.side} from {name}: one process peaks at", end=" ")
        print(f"{one['peaks'][0] >> 20} MiB, and the ranks at {shares} of that; the target is 40%")


def compare_files(options):
    start = "heat --size 8192 --steps 0"
    lines = {
        "save .snap": f"{start} -o u.snap",
        "save .npy": f"{start} -o u.npy",
        "load .snap": "u.snap --steps 0",
        "load .npy": f"{start} --init u=u.npy",
    }
    run(0, start, 2)
    run(2, start, 1)
    for name, line in lines.items():
        pairs = [(run(0, line, 2), run(2, line, 1)) for _ in range(options.repeats)]
        check_same(*pairs[0])
        times = [two["seconds"]["total"] / one["seconds"]["total"] for one, two in pairs]
        seconds = statistics.median(two["seconds"]["total"] for _, two in pairs)
        print(f"{name}, 256 MiB: two ranks take {seconds:.2f} s, or {spread(times)} times as long")


def main():
    if sys.argv[1:2] == ["--watch"]:
        return watch(*sys.argv[2:])
    parts = {"speed": compare_speed, "memory": compare_memory, "files": compare_files}
    parser = argparse.ArgumentParser(
        description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter
    )
    parser.add_argument("--only", choices=parts)
    parser.add_argument("--repeats", type=int, default=5)
    parser.add_argument("--side", type=int, default=131072, help="of the grid for memory")
    options = parser.parse_args()
    with tempfile.TemporaryDirectory() as folder:
        os.chdir(folder)
        for name in [options.only] if options.only else parts:
            parts[name](options)
    return 0


if __name__ == "__main__":
    sys.exit(main())
