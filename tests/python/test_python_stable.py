"""until_stable, for a simulation and for a sweep."""

import numpy as np
import pytest

import gridstep


def test_a_simulation_stops_at_its_first_repeat():
    sim = gridstep.Simulation("diehard", until_stable=True, device="reference")
    assert (sim.run(130).stopped, sim.period, sim.start) == (False, None, None)
    assert (sim.run().step, sim.stopped, sim.period, sim.start) == (131, True, 1, 130)
    assert (sim.run().step, sim.period, sim.start) == (132, 1, 130)


def test_the_search_begins_again_after_a_change():
    sim = gridstep.Simulation("glider", size=9, until_stable=True, device="reference").run(5)
    blinker = np.zeros((9, 9), np.uint8)
    blinker[4, 3:6] = 1
    sim.cells = blinker
    stats = sim.collect_stats()
    assert (list(stats.step), int(stats.period), int(stats.start)) == ([5, 6, 7], 2, 5)


def test_a_sweep_has_periods_and_starts():
    vary = {"rule": ["B3/S23", "B2/S"]}
    found = gridstep.sweep("glider", vary=vary, steps=20, until_stable=True, device="reference")
    assert [found[name].values.tolist() for name in ("step", "period", "start")] == [
        [4, 20],
        [4, 0],
        [0, -1],
    ]


@pytest.mark.parametrize(
    "options",
    [{"until_stable": True}, {"until_stable": True, "steps": 150}, {"stop": "t > 9 * population"}],
)
def test_members_that_are_carried_over_end_as_in_one_chunk(options, monkeypatch):
    options |= {"soup": 0.4, "size": (12, 11), "vary": {"seed": range(60)}, "device": "reference"}
    whole, seen = gridstep.sweep(**options), []
    monkeypatch.setattr(gridstep._chunks, "_MAX_CHUNK", 9)
    assert gridstep.sweep(**options, progress=lambda *now: seen.append(now)).identical(whole)
    assert seen == sorted(seen)
    assert "steps" not in options or seen[-1] == (9000, 9000)
