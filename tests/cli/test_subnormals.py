"""Subnormal numbers, kept or flushed, with NumPy as the judge."""

import json
from pathlib import Path

import numpy as np
import pytest
from helpers import run, sweep

AS_ON_INTEL = {"GRIDSTEP_SLOW_SUBNORMALS": "1"}
UPDATE = "u' = u*k + 0.2*(u[-1,0] + u[1,0] + u[0,-1] + u[0,1] - 4*u)/1.5;"


def write_model(dtype, **keys):
    """Return the start: values of either sign, from subnormal to well above that."""
    rng, tiny = np.random.default_rng(5), np.finfo(dtype).tiny
    start = (rng.normal(size=(48, 64)) * 2.0 ** rng.integers(-9, 30, (48, 64)) * tiny).astype(dtype)
    np.save("u.npy", start)
    model = {"size": [64, 48], "type": dtype, "fuse": False, "params": {"k": 0.99}, **keys}
    model |= {"fields": {"u": {"file": "u.npy"}}, "update": UPDATE}
    Path("m.yaml").write_text(json.dumps(model))
    return start


def stepped(u, steps, f=lambda a: a, k=0.99):
    """`f` is applied to each value that is read or computed."""
    for _ in range(steps):
        u = f(u)
        total = np.roll(u, 1, 1)
        for neighbour in (np.roll(u, -1, 1), np.roll(u, 1, 0), np.roll(u, -1, 0)):
            total = f(total + neighbour)
        u = f(f(u * k) + f(f(0.2 * f(total - f(4 * u))) / 1.5))
    return u


def flush(values):
    return np.where(np.abs(values) < np.finfo(values.dtype).tiny, 0 * values, values)


@pytest.mark.parametrize("dtype", ["float32", "float64"])
@pytest.mark.parametrize("device", ["auto", "reference"])
def test_flush_makes_them_0_in_every_operation(dtype, device):
    start = write_model(dtype, subnormals="flush")
    run(f"m.yaml --steps 3 --device {device} -o end.npy")
    end = np.load("end.npy")
    assert end.tobytes() == stepped(start, 3, flush).tobytes() != stepped(start, 3).tobytes()


def test_flush_holds_for_comparisons_functions_and_copies_too():
    values = ["u", "abs(u)", "u > 0", "sqrt(u)", "floor(-u)", "p*1e30", "exp(-95)", "1e-40*1e30"]
    np.save("u.npy", np.full(40, 1e-40, np.float32))
    model = {
        "size": 40,
        "subnormals": "flush",
        "params": {"p": 1e-41},
        "constants": {"u": {"file": "u.npy"}},
        "fields": {f"f{i}": 1 for i in range(len(values))},
        "update": "".join(f"f{i}' = {value};" for i, value in enumerate(values)),
    }
    Path("m.yaml").write_text(json.dumps(model))
    fields = run("m.yaml --steps 1 --verify")["fields"].values()
    assert [(field["min"], field["max"]) for field in fields] == [(0, 0)] * len(values)


def test_a_cpu_that_is_slow_at_them_keeps_their_bits_and_says_why_it_is_slow():
    start = write_model("float32")
    line = "m.yaml --steps 4000 --device cpu"
    run(f"{line} -o end.npy", env=AS_ON_INTEL)
    assert np.load("end.npy").tobytes() == stepped(start, 4000).tobytes()
    sweep(f"{line} --vary k=0.99,1 -o {{index}}.npy", env=AS_ON_INTEL)
    assert np.load("1.npy").tobytes() == stepped(start, 4000, k=1).tobytes()

    # The advice is on the largest part of the time, which so many steps make the kernels.
    line = "m.yaml --steps 4e5 --device cpu --profile"
    assert "subnormals: flush" in run(line, env=AS_ON_INTEL)["profile"]["advice"]
