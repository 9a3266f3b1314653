"""--profile."""

import json
import re
from pathlib import Path

import pytest
from helpers import SPY, gridstep, run

PARTS = ("startup", "build", "transfers", "kernels", "gaps", "output")
SOUP = "--soup 0.5 --size 256x40"


@pytest.mark.parametrize(
    "line",
    [
        f"run {SOUP} --steps 5000 --strategy queued",  # more launches than events are kept
        f"run {SOUP} --steps 20 --device reference",
        f"sweep {SOUP} --steps 50 --vary seed=1..3 --memory 1 --every 20 -o {{index}}.npy --verify",
    ],
)
def test_the_parts_sum_to_the_wall_time(line):
    result = json.loads(gridstep(f"{line} --profile --json").stdout)
    profile = result["profile"]
    parts = [profile[name] for name in PARTS] + [profile.get("verify", 0)]
    assert sum(parts) == pytest.approx(result["seconds"]["total"], rel=1e-4)
    assert profile["kernels"] + profile["gaps"] > 0.9 * result["seconds"]["stepping"]
    assert ("verify" in profile) == ("--verify" in line)
    on_device = "reference" not in line
    assert [profile[name] > 0 for name in PARTS] == [True, *[on_device] * 2, True, on_device, True]
    assert (profile["bytes_per_second"] > 0) == on_device
    assert profile["advice"]


def test_the_table_leaves_data_alone():
    done = gridstep("run glider --steps 4 --profile -o -")
    assert done.stdout == gridstep("run glider --steps 4 -o -").stdout
    times = [float(time) for time in re.findall(r" ([\d.]+) ms", done.stderr)]
    assert len(times) == len(PARTS) + 1
    assert sum(times[:-1]) == pytest.approx(times[-1], abs=0.01)
    assert re.search(r"^bandwidth .* GB/s.*\nadvice +\w", done.stderr, re.MULTILINE)


def test_the_advice_follows_the_timings():
    line = f"{SOUP} --steps 8 --profile"
    assert "compiling" in run(line, env={"GRIDSTEP_CACHE_DIR": "empty"})["profile"]["advice"]
    slow = run(f"{SOUP} --steps 3000 --profile --device reference")
    assert "OpenCL" in slow["profile"]["advice"]


def test_only_a_profile_has_a_profiling_queue():
    for option, queues in (("", "q"), ("--profile", "p")):
        result = run(f"{SOUP} --steps 9 {option}", env={"LD_PRELOAD": str(SPY), "SPY_MADE": queues})
        assert Path(queues).read_text().replace("b", "") == queues
        assert ("profile" in result) == bool(option)
