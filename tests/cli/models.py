"""Running a model that a test has written."""

from pathlib import Path

import numpy as np
from helpers import gridstep, run


def solve(text, line="--steps 1", *more, device="reference"):
    """Return a run's JSON, with its fields and constants under "arrays"."""
    Path("m.yaml").write_text(text)
    result = run(f"m.yaml --device {device} -o end.npz {line}", *more)
    return {**result, "arrays": dict(np.load("end.npz"))}


def refusal(text, line="--steps 1", *more, status=2):
    """Return the message of a run that fails."""
    Path("m.yaml").write_text(text)
    return gridstep(f"run m.yaml --device reference {line}", *more, status=status).stderr
