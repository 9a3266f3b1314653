#!/usr/bin/env python3
"""Time gridstep and Devito alternately, on damped acoustic waves of order 8 in 2D and 3D.

Run it with a Python that has Devito (pip install devito). Both use every core, and Devito runs with
its loop blocking autotuned. Compiling and tuning are not timed.
"""

import argparse
import json
import os
import statistics
import subprocess
import sys
import tempfile
from pathlib import Path

import numpy as np
from devito_peer import DevitoPeer

WEIGHTS = (-205 / 72, 8 / 5, -1 / 5, 8 / 315, -1 / 560)
SHAPES = {"2d": (2048, 2048), "3d": (192, 192, 192)}

MODEL = """\
size: {size}
boundary: fixed
constants:
  c2: {{init: "y < ny/2 ? 0.06 : 0.16"}}
  damp: {{init: "0.002*max(0, 20 - min(min(x, nx - 1 - x), min(y, ny - 1 - y)))"}}
fields:
  u: {{init: "random() - 0.5"}}
  old: {{init: "u"}}
update: |
  lap = {laplacian};
  u' = (2*u - (1 - damp)*old + c2*lap)/(1 + damp);
  old' = u;
"""


def model_text(shape):
    axes = range(len(shape))
    terms = [f"{len(shape) * WEIGHTS[0]}*u"]
    for distance, weight in enumerate(WEIGHTS[1:], 1):
        offsets = [[d * (a == axis) for a in axes] for axis in axes for d in (-distance, distance)]
        terms.append(f"{weight}*({' + '.join(f'u{offset}' for offset in offsets)})")
    return MODEL.format(size=list(shape), laplacian=" + ".join(terms))


class Devito(DevitoPeer):
    def __init__(self, arrays):
        import devito

        devito.configuration["log-level"] = "ERROR"
        shape = arrays["u"].shape
        grid = devito.Grid(shape=shape, extent=[side - 1 for side in shape], dtype=np.float32)
        c2, damp = (devito.Function(name=name, grid=grid) for name in ("c2", "damp"))
        u = devito.TimeFunction(name="u", grid=grid, time_order=2, space_order=8)
        c2.data[:], damp.data[:], u.data[:] = arrays["c2"], arrays["damp"], arrays["u"]
        forward = (2 * u - (1 - damp) * u.backward + c2 * u.laplace) / (1 + damp)
        operator = devito.Operator(
            devito.Eq(u.forward, forward), subs=grid.spacing_map, language="openmp"
        )
        super().__init__(operator, u)


def compare(gridstep, shape, options, folder):
    model, arrays = folder / "waves.yaml", folder / "arrays.npz"
    model.write_text(model_text(shape))
    gridstep(model, 0, "-o", arrays)
    peer = Devito(dict(np.load(arrays)))
    peer.advance(options.steps)
    report = gridstep(model, options.steps, "-o", arrays)
    error = np.abs(peer.cells() - np.load(arrays)["u"]).max()
    if not error < 1e-3:
        sys.exit(f"Devito differs from gridstep by {error}")

    updates, ratios = np.prod(shape) * options.steps / 1e9, []
    for _ in range(options.repeats):
        theirs = updates / peer.advance(options.steps)
        ours = updates / gridstep(model, options.steps)["seconds"]["stepping"]
        ratios.append(ours / theirs)
        print(f"gridstep {ours:.2f} G/s, Devito {theirs:.2f} G/s: {ratios[-1]:.2f}", flush=True)
    print(
        f"{'x'.join(map(str, shape))} on {report['device']}: {statistics.median(ratios):.2f} times"
        f" Devito (median; {min(ratios):.2f} to {max(ratios):.2f})"
    )


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("cases", nargs="*", default=list(SHAPES), help="2d, 3d or both")
    parser.add_argument("--gridstep", default=Path(__file__).parents[2] / "build" / "gridstep")
    parser.add_argument("--repeats", type=int, default=9)
    parser.add_argument("--steps", type=int, default=120, help="in each sample")
    options = parser.parse_args()

    # Devito's threads are set up here; gridstep keeps the environment as it was.
    environment = dict(os.environ)
    os.environ.setdefault("OMP_NUM_THREADS", str(len(os.sched_getaffinity(0))))
    os.environ.setdefault("OMP_WAIT_POLICY", "passive")

    def gridstep(model, steps, *more):
        command = [options.gridstep, "run", model, f"--steps={steps}", "--device=cpu", "--json"]
        return json.loads(subprocess.check_output([*command, *more], env=environment))

    for case in options.cases:
        with tempfile.TemporaryDirectory() as folder:
            compare(gridstep, SHAPES[case], options, Path(folder))


if __name__ == "__main__":
    main()
