"""A snapshot's constants follow --set and --init, unless they were loaded."""

from pathlib import Path

import numpy as np
import pytest
from helpers import ROOT, gridstep, sweep

MODEL = """size: [5]
params: {a: 2, b: 10, start: 0}
constants:
  ramp: a*x
  shifted: ramp[1] + b
  given: a
fields: {u: start}
update: u' = shifted + 1000*given;
"""
X = np.arange(5)
GIVEN = np.array([1, 0, 0, 0, 2])


@pytest.fixture(params=["new", "constants-v1.snap"], autouse=True)
def _snapshot(request):
    """The sample is of the same run, and does not say which constants were computed."""
    if request.param == "new":
        Path("m.yaml").write_text(MODEL)
        np.save("given.npy", GIVEN)
        gridstep("run m.yaml --init given=given.npy --steps 1 --device reference -o first.snap")
    else:
        Path("first.snap").write_bytes((ROOT / "tests" / "samples" / request.param).read_bytes())
    gridstep("run first.snap --steps 1 --device reference -o s.snap")


def step(options):
    done = gridstep(f"run s.snap --steps 1 --device reference -o u.npy -o s.snap {options}")
    return (np.load("u.npy") - 1000 * GIVEN).tolist(), done.stderr


def test_constants_are_computed_again_through_any_chain():
    assert step("--set b=20") == ([22, 24, 26, 28, 20], "")
    values, warnings = step("--set a=3")
    assert values == step("")[0] == [23, 26, 29, 32, 20]
    assert "'given' was loaded or edited, so it keeps its values" in warnings
    assert step("--boundary nearest")[0] == [23, 26, 29, 32, 32]


def test_a_replaced_constant_reaches_those_that_read_it_and_then_stays():
    np.save("ramp.npy", X * X)
    assert step("--init ramp=ramp.npy")[0] == step("--set a=7")[0] == [11, 14, 19, 26, 10]


def test_a_parameter_that_only_started_a_field_has_no_effect():
    assert "a new 'start' has no effect" in step("--set start=1")[1]


def test_each_member_of_a_sweep_has_its_own():
    sweep("s.snap --vary a=2,5,6 --steps 1 -o {index}.npy")
    for index, a in enumerate((2, 5, 6)):
        assert np.array_equal(np.load(f"{index}.npy"), np.roll(a * X, -1) + 10 + 1000 * GIVEN)
