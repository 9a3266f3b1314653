"""What the members of a sweep over one model share, and what they keep to themselves."""

import os
import subprocess
from pathlib import Path

import numpy as np
import pytest
from helpers import run, sweep

MODEL = """
size: [40, 30]
params: {rate: 0.1, tilt: 1}
fields: {u: {init: "random()"}}
constants:
  ramp: {axis: x, init: "tilt*x/nx"}
  noise: {init: "random()"}
  both: {init: "ramp*noise[1,0]"}
  source: {init: "y"}
update: u' = u + rate*(u[-1,0] + u[1,0] + u[0,-1] + u[0,1] - 4*u) + both + source
"""
ARRAY_BYTES = 4 * (1280 + 64)


@pytest.fixture(autouse=True)
def _model(_own_folder):
    Path("m.yaml").write_text(MODEL)


def states(line, **options):
    return [(member["hash"], member["fields"]) for member in sweep(line, **options)["members"]]


def test_a_constant_differs_wherever_what_it_is_made_from_does():
    line = "m.yaml --vary tilt=1,2 --vary seed=0,1 --vary size=40x30,40x7,9x30 --steps 9"
    got = states(line)
    assert got == states(f"{line} --device reference")
    assert len({hash_ for hash_, _ in got}) == 12


def test_a_constant_that_members_share_is_stored_once():
    """There is room for two copies of each member's field, but not for three."""
    line = f"m.yaml --steps 9 --memory {50 * ARRAY_BYTES}"
    assert sweep(f"{line} --vary rate=0:0.2:20")["waves"] == 1
    assert sweep(f"{line} --vary seed=1..20")["waves"] > 1


@pytest.mark.parametrize("name", ["source", "u"])
def test_a_file_that_members_share_is_read_once(name):
    np.save("a.npy", np.random.default_rng(1).random((30, 40)))
    os.mkfifo("pipe.npy")
    line = "m.yaml --vary rate=0:0.2:20 --steps 9"
    with subprocess.Popen(["cp", "a.npy", "pipe.npy"]) as writer:
        try:
            got = states(f"{line} --init {name}=pipe.npy")
        finally:
            writer.kill()
    assert got == states(f"{line} --init {name}=a.npy --device reference")


def test_members_of_different_sizes_share_their_launches():
    line = "m.yaml --vary tilt=1,2 --vary size=40x30,40x7,9x30 --steps 20 --strategy queued"
    assert sweep(line)["launches"] == 20


def test_ten_thousand_rows_each_have_their_own_parameter():
    result = sweep("heat-1d --size 50 --vary alpha=0:0.5:10001 --steps 40")
    assert (result["waves"], len(result["members"])) == (1, 10001)
    assert result["launches"] <= 5
    for index in (0, 4321, 10000):
        alone = run(f"heat-1d --size 50 --set alpha={index / 20000} --steps 40 --device reference")
        assert result["members"][index]["hash"] == alone["hash"]


@pytest.mark.skipif(len(os.sched_getaffinity(0)) < 2, reason="a lone group never waits")
@pytest.mark.parametrize("spins", [None, "0"])
def test_a_nan_does_not_break_the_barrier_and_a_time_out_does(spins):
    line = "heat --size 700x300 --vary alpha=0.2,9,0.1 --steps 200"
    env = {"GRIDSTEP_SPIN_LIMIT": spins} if spins else {}
    result = sweep(f"{line} --strategy global-sync", env=env, status=4)
    assert result["members"] == sweep(f"{line} --strategy queued", status=4)["members"]
    assert (result["fallbacks"] > 0) == bool(spins)
    assert result["work_groups"] >= 2


def test_an_endless_sweep_ends_when_every_member_is_nan():
    line = "m.yaml --vary rate=0.3,1,9 --steps 1e15"
    expected = sweep(f"{line} --device reference", status=4)["members"]
    assert sweep(line, status=4)["members"] == expected


def test_a_side_as_an_exponent_gives_the_bits_of_that_number():
    model = 'size: 1\nfields: {u: {init: "pow(1 + random(), %s)"}}\nupdate: u\' = u\n'
    Path("side.yaml").write_text(model % "nx - 60")
    got = states("side.yaml --vary size=61..65 --steps 1")
    for exponent, state in enumerate(got, 1):
        Path("number.yaml").write_text(model % exponent)
        alone = run(f"number.yaml --size {60 + exponent} --steps 1 --device reference")
        assert state == (alone["hash"], alone["fields"])
