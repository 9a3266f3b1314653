"""Inputs that only the first rank reads: embedded rules, arrays to crop and grids of numbers."""

from pathlib import Path

import numpy as np
import pytest
from ranks import ABSENT, PROGRAM, mpirun, split, whole

pytestmark = pytest.mark.skipif(not PROGRAM.exists(), reason=ABSENT)


def test_an_embedded_rule_reaches_every_rank():
    table = "n_states:2\nneighborhood:oneDimensional\nsymmetries:none\n0101\n1010\n1000\n"
    Path("in.rle").write_text(
        f"x = 2, y = 1, rule = Seeds:T16,16\n2o!\n@RULE Seeds\n@TABLE\n{table}"
    )
    out, _ = mpirun(2, "in.rle --steps 3 -o -")
    assert out.startswith(
        "#CXRLE Pos=2,0 Gen=3\nx = 2, y = 1, rule = Seeds:T16,16\n2o!\n@RULE Seeds"
    )


def test_an_array_is_cropped_only_when_asked():
    np.save("in.npy", np.eye(30))
    line = "in.npy --size 20 --steps 0"
    _, messages = mpirun(2, line, status=2)
    assert ["10 live cells of 30 are off the grid" in message for message in messages] == [True]
    assert split(2, f"{line} --crop")["hash"] == whole(f"{line} --crop")["hash"]


def test_a_field_starts_from_a_grid_of_numbers():
    values = np.random.default_rng(7).random((24, 24), np.float32)
    np.savetxt("u.csv", values, delimiter=",")
    mpirun(2, "heat --size 24 --init u=u.csv --steps 0 -o u.npy")
    assert np.array_equal(np.load("u.npy"), values)
