"""`gridstep bench`: what it reports and keeps, and never how fast anything is."""

import json
import os
import shutil
from pathlib import Path

import pytest
from helpers import gridstep, run

QUICK = "--milliseconds 1 --repeats 1 --json"


def bench(line, **options):
    return json.loads(gridstep(f"bench {line}", **options).stdout)["cases"]


def test_bench_reports_median_and_spread():
    cases = bench("small-run life-4096 --repeats 3 --steps 8 --json")
    assert [(c["name"], c["unit"], c["steps"]) for c in cases] == [
        ("small-run", "s", 1000),
        ("life-4096", "cell updates/s", 8),
    ]
    for case in cases:
        assert 0 < case["min"] <= case["median"] <= case["max"]
        spread = (case["max"] - case["min"]) / case["median"]
        assert case["spread"] == pytest.approx(spread, abs=1e-4)


def test_a_census_is_timed_in_soups():
    (case,) = bench(f"census --steps 20 {QUICK}")
    assert (case["unit"], case["steps"]) == ("soups/s", 20)
    assert case["median"] > 0


def test_an_apgcode_is_an_input():
    (case,) = bench(f"xq4_153 --steps 4 --device reference {QUICK}")
    assert (case["work"], case["steps"]) == ("xq4_153", 4)


def test_a_generated_workload_runs_at_its_own_size():
    (case,) = bench(f"cahn-hilliard-integrate --steps 1 --strategy queued {QUICK}")
    assert case["work"] == "cahn-hilliard-integrate 4096x4096"
    assert case["median"] > 0


def test_a_sample_is_a_whole_launch_though_fewer_steps_would_fill_its_time():
    (case,) = bench(f"heat --size 4096 --strategy blocked {QUICK}")
    depth = run("heat --size 4096 --strategy blocked --steps 128")["steps_per_launch"]
    assert depth > 4
    assert case["steps"] % depth == 0


def test_own_work_is_every_combination():
    cases = bench(f"--size 64 --size 100x30 --strategy queued --strategy blocked {QUICK}")
    assert [(c["work"], c["strategy"], "relative" in c) for c in cases] == [
        ("B3/S23 64", "queued", False),
        ("B3/S23 64", "blocked", True),
        ("B3/S23 100x30", "queued", False),
        ("B3/S23 100x30", "blocked", True),
    ]
    assert cases[1]["relative"] == pytest.approx(cases[1]["median"] / cases[0]["median"], rel=1e-4)


def test_a_size_makes_a_name_an_example_and_too_large_is_skipped():
    small, large = bench(f"heat-3d --size 8 --size 50000 --device reference {QUICK}")
    assert small["work"] == "heat-3d 8"
    assert "memory" in large["skipped"]


@pytest.mark.parametrize(
    ("line", "cause"),
    [
        ("life-4096 --size 64", "its own"),
        ("life-4096 --strategy queued --strategy auto", "several strategies"),
        ("--tune small-run", "one grid"),
        ("--tune --strategy queued", "chooses the strategy"),
        ("--tune glider", "bounded"),
        ("--tune --size 64 --device reference", "no plans"),
        ("--rule B9/S", "B9/S"),
    ],
)
def test_refusals(line, cause):
    assert cause in gridstep(f"bench {line}", status=2).stderr


def test_tuning_times_other_plans_and_leaves_the_results_alone():
    shutil.copytree(os.environ["GRIDSTEP_CACHE_DIR"], "cache", ignore=shutil.ignore_patterns(".*"))
    env = {"GRIDSTEP_CACHE_DIR": str(Path("cache").resolve())}
    done = gridstep(f"bench --tune --size 700x300 {QUICK}", env=env)
    (case,) = json.loads(done.stdout)["cases"]
    names = [plan["plan"] for plan in case["plans"]]
    assert "other cells" not in done.stderr
    assert len(set(names)) == len(names) > 2
    assert case["best"]["plan"] in names
    assert case["best"]["relative"] >= 1
    line = "--soup 0.5 --size 700x300 --steps 77"
    assert run(line, env=env)["hash"] == run(f"{line} --device reference")["hash"]
