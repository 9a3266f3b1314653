"""A command that fails on one rank after it was enqueued."""

from pathlib import Path

import pytest
from helpers import BUILD
from ranks import ABSENT, PROGRAM, mpirun

pytestmark = pytest.mark.skipif(not PROGRAM.exists(), reason=ABSENT)


@pytest.mark.parametrize(("rank", "command"), [(0, 21), (1, 22), (1, 25)])
def test_it_ends_the_job_and_replaces_no_output(rank, command):
    ranks = [[], []]
    ranks[rank] = [f"LD_PRELOAD={BUILD}/tests/libfaulty.so", f"FAULTY_COMMAND={command}"]
    Path("a.npy").write_text("old")
    out, messages = mpirun(ranks, "--soup 0.4 --size 70x40 --steps 300 -o a.npy", status=3)
    assert (out, Path("a.npy").read_text()) == ("", "old")
    assert "the cells are lost" in messages[0]
