"""The barrier across work-groups: it is real, it gives queued's bits, and it cannot hang."""

import os
import subprocess
import sys

import pytest
from helpers import gridstep, run

CASES = {
    "life": "--soup 0.4 --size 300x211 --steps 500",
    "plane": "--soup 0.4 --soup-size 900x700 --steps 200",
    "tiles": "acorn --steps 600",
    "larger-than-life": "--rule R2,C0,M1,S6..11,B7..9,NM --soup 0.4 --size 300x211 --steps 200",
    "gray-scott": "gray-scott --size 200x150 --steps 300",
}
CORES = len(os.sched_getaffinity(0))


def synced(case, **env):
    """Runs a case with barriers, and checks it against queued launches."""
    result = run(CASES[case], "--strategy", "global-sync", env=env)
    assert result["hash"] == run(CASES[case], "--strategy", "queued")["hash"]
    assert result["strategy"] == "global-sync"
    return result


@pytest.mark.skipif(CORES < 2, reason="one core holds one group")
@pytest.mark.parametrize("case", CASES)
def test_several_groups_take_part_and_nothing_falls_back(case):
    result = synced(case)
    assert result["work_groups"] >= 2
    assert result["fallbacks"] == 0
    assert result["launches"] < result["steps"] / 50
    assert result["finishes"] == 1


@pytest.mark.parametrize("threads", [1, 2, 32])
@pytest.mark.parametrize("case", ["life", "gray-scott"])
def test_any_number_of_threads_will_do(case, threads):
    result = synced(case, POCL_MAX_PTHREAD_COUNT=str(threads))
    assert result["fallbacks"] == 0
    if result["device"].startswith(("pthread", "cpu")):
        assert 1 <= result["work_groups"] <= threads


def test_a_loaded_machine_gives_the_same_bits():
    for case in ("life", "gray-scott"):
        synced(case)  # so that the kernels are built before the load starts
    hogs = [subprocess.Popen([sys.executable, "-c", "while True: pass"]) for _ in range(3 * CORES)]
    try:
        for case in ("life", "gray-scott"):
            synced(case)
    finally:
        for hog in hogs:
            hog.kill()
            hog.wait()


@pytest.mark.skipif(CORES < 2, reason="a lone group never waits")
@pytest.mark.parametrize("case", CASES)
def test_a_time_out_is_redone_and_reported(case):
    assert synced(case, GRIDSTEP_SPIN_LIMIT="0")["fallbacks"] >= 1
    line = f"run {CASES[case]} --strategy global-sync"
    assert "timed out" in gridstep(line, env={"GRIDSTEP_SPIN_LIMIT": "0"}).stderr


@pytest.mark.parametrize("start", ["--soup 0.4", "heat"])
def test_a_tiny_grid_stays_in_one_group(start):
    result = run(f"{start} --size 24x20 --steps 2000 --verify")
    assert (result["work_groups"], result["fallbacks"], result["verified"]) == (1, 0, True)
    assert result["launches"] <= 2
