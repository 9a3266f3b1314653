"""What a model asks of a device, and what happens when the device falls short."""

import pytest
from helpers import gridstep, run, spied


def test_a_model_too_large_says_what_it_needs():
    assert "7.3 TiB of memory" in gridstep("run heat --size 1000000 --steps 1", status=3).stderr


@pytest.mark.parametrize("strategy", ["auto", "queued", "finish-each"])
def test_every_strategy_gives_the_reference_s_bits_and_really_runs(strategy):
    line = "heat --size 70x50 --boundary reflect,fixed:5 --steps 601"
    result, calls = spied(f"{line} --strategy {strategy}")
    expected = run(f"{line} --device reference")
    assert (result["hash"], result["fields"]) == (expected["hash"], expected["fields"])
    assert (result["steps_per_launch"] > 1) == (strategy == "auto")
    assert (result["launches"] == 601) == (strategy != "auto")
    assert calls.count("a") == result["launches"]
    assert result["finishes"] == (601 if strategy == "finish-each" else 1)


@pytest.mark.parametrize("strategy", ["auto", "queued", "finish-each"])
def test_an_endless_run_stops_soon_after_it_becomes_nan(strategy):
    line = "run heat --set alpha=0.26 --steps 1e15"
    expected = gridstep(f"{line} --device reference", status=4).stderr
    assert gridstep(f"{line} --strategy {strategy}", status=4).stderr == expected


@pytest.mark.parametrize("example", ["heat", "glider"])
def test_buffers_are_cleared_in_the_way_that_nvidia_is_quick_at(example):
    _, calls = spied(f"{example} --steps 0")
    assert "z" in calls
    assert "Z" not in calls
