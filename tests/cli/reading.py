"""What gridstep makes of an input, on the reference device, which builds no kernel."""

from pathlib import Path

import numpy as np
from helpers import gridstep

CONVERT = "run --steps 0 --device reference"


def write(name, content):
    Path(name).write_bytes(content if isinstance(content, bytes) else content.encode())
    return name


def cells_of(*arguments):
    """The array of a pattern that is read with no warning."""
    assert gridstep(f"{CONVERT} -o out.npy", *arguments).stderr == ""
    return np.load("out.npy")


def rle_of(*arguments, steps=0):
    return gridstep(f"run --steps {steps} --device reference -o -", *arguments).stdout


def refusal_of(*arguments):
    return gridstep(CONVERT, *arguments, status=2).stderr


def field_arguments(name, shape, dtype="float64"):
    """Those that start the one field of a model of this shape from a file."""
    model = f"size: {list(shape[::-1])}\ntype: {dtype}\nfields: {{u: 0}}\nupdate: u' = u;\n"
    return write("model.yaml", model), "--init", f"u={name}"
