"""The outputs that hold constants, from a grid that is spread over ranks."""

import numpy as np
import pytest
from layered import PART, REGION, arrays_at, assert_same, spread_at, write_model
from ranks import ABSENT, PROGRAM, mpirun
from series_files import listed, read_netcdf
from test_model_files import read_vti

pytestmark = pytest.mark.skipif(not PROGRAM.exists(), reason=ABSENT)


def test_every_array_is_gathered():
    write_model()
    mpirun(2, f"m.yaml --steps 2 --every 1 {REGION} -o a.npz -o a.pvd -o a.nc")
    assert_same(np.load("a.npz"), arrays_at(2, PART))
    assert [time for time, _ in listed("a.pvd")] == [0, 1, 2]
    values = read_netcdf("a.nc")[1]
    for step, path in enumerate(path for _, path in listed("a.pvd")):
        assert_same(read_vti(path)[1], {k: a.ravel() for k, a in spread_at(step, PART).items()})
        for name, expected in arrays_at(step, PART).items():
            assert np.array_equal(values[name][step] if name in "uv" else values[name], expected)
