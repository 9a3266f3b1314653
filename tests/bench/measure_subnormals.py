#!/usr/bin/env python3
"""How much slower a field of subnormal numbers steps than a normal one, on this machine's CPU.

Usage: tests/bench/measure_subnormals.py [REPEATS]

Each row is one model: its rate on normal values, and then how many times longer it takes on
subnormal ones, as shipped and with the plain kernels alone. The last two columns are what sampling
and what `subnormals: flush` cost a normal field. The plain kernels are run once. The others take
turns, and each figure is the median of its ratios to the normal run of the same turn.
"""

import json
import math
import os
import statistics
import subprocess
import sys
import tempfile
from pathlib import Path

ROOT = Path(__file__).resolve().parents[2]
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


def seconds(words: list[str], is_watched: bool = True) -> float:
    command = [str(GRIDSTEP), "run", "--device", "cpu", "--json", *words]
    env = os.environ | ({} if is_watched else {"GRIDSTEP_SLOW_SUBNORMALS": "0"})
    return float(json.loads(subprocess.check_output(command, env=env))["seconds"]["stepping"])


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
    turns = [
        (
            seconds(keep + small),
            seconds(keep, is_watched=False),
            seconds(keep),
            seconds(flush),
        )
        for _ in range(repeats)
    ]
    normal = statistics.median(turn[1] for turn in turns)
    slow, sampled, flushed = (statistics.median(t[i] / t[1] for t in turns) for i in (0, 2, 3))
    plain = 20 * seconds([*keep[:2], str(steps // 20), *small], is_watched=False) / normal
    rate = steps * math.prod(size) / normal / 1e9
    print(f"{name:20} {rate:8.1f} G", *(f"{r:9.2f}" for r in (slow, plain, sampled, flushed)))


def main() -> None:
    repeats = int(sys.argv[1]) if len(sys.argv) > 1 else 5
    titles = ("subnormal", "plain", "sampling", "flushing")
    print(f"{'':20} {'normal':>10}", *(f"{title:>9}" for title in titles))
    with tempfile.TemporaryDirectory() as folder:
        for case in CASES:
            measure(case, repeats, Path(folder))
    example = ["gray-scott", "--steps", "20000"]
    taken = statistics.median(seconds(example) for _ in range(repeats))
    plain = seconds(example, is_watched=False)
    print(f"{' '.join(example)}: {taken:.2f} s, and {plain:.2f} s with the plain kernels")


if __name__ == "__main__":
    main()
