"""Time series and sweeps, against single runs."""

import numpy as np
import pytest
from helpers import GLIDER

import gridstep

CLOCK = {
    "size": [4, 3],
    "spacing": [0.5, 10],
    "params": {"rate": 1},
    "scalars": {"time": 0},
    "constants": {"c": {"axis": "y", "init": "y"}},
    "fields": {"u": "x"},
    "points": {"p": [[1, 2]]},
    "probes": {"seen": {"value": "u", "at": "p"}},
    "update": "u' = u*rate + c; time' = time + 0.5;",
}


@pytest.fixture(autouse=True)
def _reference(monkeypatch):
    monkeypatch.setenv("GRIDSTEP_DEVICE", "reference")


@pytest.mark.parametrize("stop", [None, "t == 8"])
def test_a_series_has_the_start_each_frame_and_the_end(stop):
    sim = gridstep.Simulation(CLOCK, stop=stop).run(1)
    frames = sim.collect(steps=None if stop else 7, every=3)
    assert frames["step"].values.tolist() == [1, 4, 7, 8]
    assert frames.coords["time"].values.tolist() == [0.5, 2, 3.5, 4]
    assert frames["u"].dims == ("step", "y", "x")
    assert frames["u"].sel(x=1.5, y=20).values.tolist() == [5, 11, 17, 19]
    assert (frames["c"].dims, frames.attrs["rate"], sim.step) == (("y",), 1, 8)
    assert list(sim.collect(0, fields="c").data_vars) == ["c"]


def test_frames_on_the_plane_share_their_coordinates():
    frames = gridstep.Simulation("glider").collect(8, 4)
    assert frames["population"].values.tolist() == [5, 5, 5]
    assert np.array_equal(frames["cells"].sel(step=8, x=slice(2, 4), y=slice(2, 4)), GLIDER)
    assert frames["cells"].sum() == 15


def test_too_many_frames_are_refused_before_a_step():
    sim = gridstep.Simulation("heat", size=100)
    with pytest.raises(gridstep.OutOfMemoryError, match="GiB"):
        sim.collect(10**12)
    assert sim.step == 0


def test_statistics_are_those_of_the_frames():
    stats = gridstep.Simulation(CLOCK).collect_stats(7, 3)
    frames = gridstep.Simulation(CLOCK).collect(7, 3)
    assert stats["u_max"].equals(frames["u"].max(["x", "y"]).astype(float))
    assert stats["u_mean"].equals(frames["u"].astype(float).mean(["x", "y"]))
    life = [gridstep.Simulation("acorn") for _ in range(2)]
    assert life[0].collect_stats(9)["population"].equals(life[1].collect(9)["population"])


def test_each_member_of_a_sweep_is_its_own_run():
    starts = [np.zeros((3, 4)), np.ones((3, 4))]
    seen = []
    table = gridstep.sweep(
        CLOCK,
        vary={"rate": np.array([1, 2, 1e30]), "init.u": starts},
        steps=4,
        progress=lambda *counts: seen.append(counts),
    )
    assert seen[-1] == (24, 24)
    assert table["u"].dims == ("rate", "init.u", "y", "x")
    for rate in 1, 2:
        for index, start in enumerate(starts):
            sim = gridstep.Simulation(CLOCK, params={"rate": rate}, init={"u": start}).run(4)
            member = table.sel({"rate": rate, "init.u": index})
            assert (member["hash"], member["status"], member["time"]) == (sim.hash, "ok", 2)
            assert member["u_mean"] == sim.stats().mean
            assert np.array_equal(member["u"], sim["u"])
            assert np.array_equal(member["seen"], sim.traces["seen"])
    failed = table.sel(rate=1e30).isel({"init.u": 1})
    assert (failed["status"], failed["step"]) == ("blown-up", 2)
    assert "field 'u'" in failed["error"].item()
    assert np.isnan(failed["u_mean"])


def test_a_sweep_of_rules_stops_each_member():
    table = gridstep.sweep(soup=0.4, size=64, vary={"seed": range(1, 4)}, stop="population < 200")
    assert table["step"].values.tolist() == [195, 385, 255]
    assert table["cells"].sum(["x", "y"]).values.tolist() == [199, 186, 196]


def test_members_of_different_sizes_give_no_arrays():
    vary = {"size": [(8, 6), 9], "rule": ["Life", "B2/S"]}
    table = gridstep.sweep("glider", vary=vary, steps=1)
    assert table["population"].sel(size="8x6", rule="Life") == 5
    assert "cells" not in table
    with pytest.raises(gridstep.InputError, match="one bounded size"):
        gridstep.sweep("glider", vary=vary, steps=1, fields="cells")


def test_a_sweep_goes_on_in_later_chunks(monkeypatch):
    options = {"soup": 0.5, "size": 8, "vary": {"seed": range(7)}, "steps": 3}
    whole = gridstep.sweep(**options)
    monkeypatch.setattr("gridstep._chunks._MAX_CHUNK", 3)
    assert gridstep.sweep(**options).identical(whole)
    assert len(set(whole["hash"].values)) == 7


@pytest.mark.parametrize("values", [[], 0.5, "0.1,0.2"])
def test_varied_values_are_a_list(values):
    with pytest.raises(gridstep.InputError, match=r"vary\['rate'\] must be a list"):
        gridstep.sweep(CLOCK, vary={"rate": values}, steps=1)
