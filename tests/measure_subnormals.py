#!/usr/bin/env python3
"""How much slower a field of subnormal numbers steps than a normal one, on this machine's CPU.

Usage: tests/measure_subnormals.py [REPEATS]

Each row is one model: its rate on normal values, and then how many times longer it takes on
subnormal ones, with the plain kernels alone, and with `subnormals: flush`. The last two columns are
what sampling and what flushing cost a normal field. Each time is the shortest of the repeats.
"""

import json
import os
import subprocess
import sys
import tempfile
from pathlib import Path

ROOT = Path(__file__).resolve().parents[1]
GRIDSTEP = Path(os.environ.get("GRIDSTEP_BUILD", ROOT / "build")) / "gridstep"

FIVE = "u[-1,0] + u[1,0] + u[0,-1] + u[0,1]"
HEAT = f"u' = u + 0.2*({FIVE} - 4*u);"
WAVE = f"v' = v + 0.25*({FIVE} - 4*u); u' = u + v';"
DAMPED = f"u' = (2*u - 0.999*v + 0.2*({FIVE} - 4*u))/1.001; v' = u;"
SOLID = "u' = u + 0.1*(u[-1,0,0] + u[1,0,0] + u[0,-1,0] + u[0,1,0] + u[0,0,-1] + u[0,0,1] - 6*u);"
REACTION = (
    f"v' = v + 0.16*({FIVE.replace('u', 'v')} - 4*v) - v*u*u + 0.035*(1 - v);"
    f"u' = u + 0.08*({FIVE} - 4*u) + v*u*u - 1e-5*u;"
)
# The name, type, size, steps and update.
CASES = [
    ("heat 256²", "float32", [256, 256], 20000, HEAT),
    ("heat 2048²", "float32", [2048, 2048], 400, HEAT),
    ("heat 1024², float64", "float64", [1024, 1024], 600, HEAT),
    ("heat 128³", "float32", [128, 128, 128], 300, SOLID),
    ("wave 512²", "float32", [512, 512], 3000, WAVE),
    ("damped wave 512²", "float32", [512, 512], 2000, DAMPED),
    ("reaction 256²", "float32", [256, 256], 8000, REACTION),
]


def seconds(words: list[str], repeats: int, is_watched: bool = True) -> float:
    command = [str(GRIDSTEP), "run", "--device", "cpu", "--json", *words]
    env = os.environ | ({} if is_watched else {"GRIDSTEP_SLOW_SUBNORMALS": "0"})
    runs = (subprocess.check_output(command, env=env) for _ in range(repeats))
    return min(float(json.loads(run)["seconds"]["stepping"]) for run in runs)


def measure(case: tuple[str, str, list[int], int, str], repeats: int, folder: Path) -> None:
    name, kind, size, steps, update = case
    model = {
        "size": size,
        "type": kind,
        "params": {"scale": 1e-6},
        "fields": {"u": "scale*random()"} | ({"v": "0"} if "v" in update else {}),
        "update": update,
    }
    for treatment in ("keep", "flush"):
        (folder / f"{treatment}.yaml").write_text(json.dumps(model | {"subnormals": treatment}))
    keep, flush = ([str(folder / f"{t}.yaml"), "--steps", str(steps)] for t in ("keep", "flush"))
    small = ["--set", "scale=1e-40" if kind == "float32" else "scale=1e-310"]
    pairs = [(seconds(keep, 1, is_watched=False), seconds(keep, 1)) for _ in range(3 * repeats)]
    normal, sampled = (min(times) for times in zip(*pairs, strict=True))
    times = [
        seconds(keep + small, repeats),
        seconds([*keep[:2], str(steps // 10), *small], 1, is_watched=False) * 10,
        seconds(flush + small, repeats),
        sampled,
        seconds(flush, repeats),
    ]
    updates = steps
    for side in size:
        updates *= side
    print(f"{name:20} {updates / normal / 1e9:8.1f} G", *(f"{t / normal:9.2f}" for t in times))


def main() -> None:
    repeats = int(sys.argv[1]) if len(sys.argv) > 1 else 5
    titles = ("subnormal", "plain", "flush", "sampling", "flushing")
    print(f"{'':20} {'normal':>10}", *(f"{title:>9}" for title in titles))
    with tempfile.TemporaryDirectory() as folder:
        for case in CASES:
            measure(case, repeats, Path(folder))
    for title, is_watched in (("", True), (", plain kernels", False)):
        taken = seconds(
            ["gray-scott", "--steps", "20000"], repeats if is_watched else 1, is_watched
        )
        print(f"gray-scott --steps 20000{title}: {taken:.2f} s")


if __name__ == "__main__":
    main()
