"""`weights` and `convolve` against SciPy. test_convolve_differential.c tests the kernels."""

import json
from pathlib import Path

import numpy as np
import pytest
from helpers import gridstep, run, sweep
from scipy import ndimage, signal

MODES = {
    "periodic": "wrap",
    "fixed:0.5": "constant",
    "nearest": "nearest",
    "reflect": "mirror",
    "symmetric": "reflect",
}
PADS = {"periodic": "wrap", "nearest": "edge", "reflect": "reflect", "symmetric": "symmetric"}
RANDOM = np.random.default_rng()


@pytest.fixture(autouse=True)
def _seeded():
    """A test gets the same numbers whichever tests its process has run before."""
    RANDOM.bit_generator.state = np.random.PCG64(1).state


def write(start, **model):
    """Write m.yaml, whose field `u` has that start unless the model says otherwise."""
    np.save("u.npy", start)
    keys = {"size": start.shape[::-1], "type": start.dtype.name, "fields": {"u": {"file": "u.npy"}}}
    Path("m.yaml").write_text(json.dumps(keys | model))


def step(start, weights, options="", **model):
    np.save("w.npy", weights)
    write(start, **{"weights": {"w": {"file": "w.npy"}}, "update": "u' = convolve(u, w);"} | model)
    run(f"m.yaml --steps 1 --device reference -o end.npz {options}")
    return np.load("end.npz")


def close(got, expected, real=np.float64):
    return np.abs(got - expected).max() <= 16 * np.finfo(real).eps * np.abs(expected).max()


@pytest.mark.parametrize("boundary", MODES)
@pytest.mark.parametrize(
    ("shape", "sides", "real"),
    [
        ((9000,), (7,), np.float32),
        ((9000,), (513,), np.float64),
        ((70, 130), (5, 9), np.float64),
        ((70, 130), (27, 21), np.float32),
        ((70, 130), (1, 91), np.float64),
        ((15, 17, 33), (3, 1, 5), np.float32),
        ((15, 17, 33), (7, 5, 11), np.float64),
    ],
)
def test_it_is_scipy_s(boundary, shape, sides, real):
    u, w = RANDOM.normal(size=shape).astype(real), RANDOM.normal(size=sides).astype(real)
    expected = ndimage.convolve(u.astype(float), w, mode=MODES[boundary], cval=0.5)
    assert close(step(u, w, boundary=boundary)["u"], expected, real)


@pytest.mark.parametrize("boundary", [*PADS, "antisymmetric"])
@pytest.mark.parametrize(("shape", "radius"), [((1, 2), 4), ((3, 5), 4), ((1, 1), 9), ((7, 4), 20)])
def test_a_grid_may_be_smaller_than_the_radius(boundary, shape, radius):
    u, w = RANDOM.normal(size=shape), RANDOM.random((2 * radius + 1,) * 2)
    if boundary == "antisymmetric":
        period = np.block([[u, -u[:, ::-1]], [-u[::-1], u[::-1, ::-1]]])
        padded = np.pad(period, radius, "wrap")[: -shape[0], : -shape[1]]
    else:
        padded = np.pad(u, radius, PADS[boundary])
    expected = signal.convolve2d(padded, w, "valid")
    assert step(u, w, boundary=boundary)["u"] == pytest.approx(expected, abs=1e-14 * w.sum())


def test_the_largest_radius_with_a_boundary_for_each_side():
    u = RANDOM.random((30, 600))
    y, x = np.mgrid[-256:257, -256:257]
    w = np.exp(-np.hypot(x, y) / 90) * (300 + x - y / 7)
    padded = np.pad(np.pad(u, ((0, 0), (256, 0)), "edge"), ((0, 0), (0, 256)), constant_values=2)
    padded = np.pad(padded, ((256, 256), (0, 0)), "wrap")
    write(
        u,
        boundary={"x": ["nearest", "fixed:2"]},
        weights={"w": {"radius": 256, "init": "exp(-r/90)*(300 + x - y/7)", "normalize": True}},
        update="u' = convolve(u, w);",
    )
    run("m.yaml --steps 1 --device reference -o end.npy")
    assert close(np.load("end.npy"), signal.fftconvolve(padded, w / w.sum(), "valid"))


def test_any_value_can_be_convolved_in_any_pass():
    u, w = RANDOM.random((12, 14)), RANDOM.normal(size=(3, 5)) / 4
    end = step(
        u,
        w,
        boundary="nearest",
        constants={"c": {"axis": "x", "init": "x*x"}, "wall": {"init": "x < y", "type": "uint8"}},
        scalars={"top": 0},
        fields={"u": {"file": "u.npy"}, "v": {"boundary": "fixed:3"}, "p": {}, "q": {}},
        temporaries={"s": {"boundary": "reflect"}, "n": {"boundary": "fixed:1"}},
        update=[
            "def twice(a) = convolve(convolve(a, w), w); s = u*u; n = convolve(s, w);"
            "v' = n[1,0] + convolve(c, w) + convolve(wall, w) + convolve(u > 0.5, w);"
            "p' = convolve(v', w) + twice(u[0,1]); top' = grid_max(convolve(u, w));",
            {"repeat": "q' = convolve(q + u, w);", "times": 3},
            {
                "integrate": "du/dt = convolve(u, w) - convolve(u*u, w);",
                "method": "heun",
                "dt": 0.1,
            },
        ],
    )

    def spread(a, mode="nearest"):
        return ndimage.convolve(a.astype(float), w, mode=mode, cval=3)

    y, x = np.indices(u.shape)
    v = np.pad(spread(u * u, "mirror")[:, 1:], ((0, 0), (0, 1)), constant_values=1)
    v += spread(x * x) + spread(x < y) + spread(u > 0.5)
    assert close(end["v"], v)
    assert close(end["p"], spread(v, "constant") + spread(spread(np.vstack([u[1:], u[-1]]))))
    assert close(end["top"], spread(u).max())
    assert close(end["q"], spread(spread(spread(u) + u) + u))
    stage = u + 0.1 * spread(u - u * u)
    assert close(end["u"], (u + stage + 0.1 * spread(stage - stage * stage)) / 2)


def test_a_periodic_temporary_leaves_a_convolution_its_walls():
    u, w = RANDOM.random(20), RANDOM.random(5)
    end = step(
        u,
        w,
        boundary="fixed:2",
        temporaries={"n": {"boundary": "periodic"}},
        update="n = convolve(u, w); u' = n[1];",
    )
    assert close(end["u"], np.roll(ndimage.convolve(u, w, mode="constant", cval=2), -1))


BLUR = {
    "params": {"reach": 2, "width": 3},
    "weights": {"w": {"radius": ["reach", 1], "init": "exp(-r/width)", "normalize": True}},
    "update": "u' = convolve(u, w);",
}


def test_weights_follow_their_parameters_in_sweeps_and_snapshots():
    write(RANDOM.random((9, 11)), **BLUR)
    rows = sweep("m.yaml --steps 2 --vary reach=2,20 --vary width=3,4 --device reference")[
        "members"
    ]
    options = "--steps 2 --device reference"
    hashes = [
        run(f"m.yaml {options} --set reach={reach} --set width={width}")["hash"]
        for reach in (2, 20)
        for width in (3, 4)
    ]
    assert [row["hash"] for row in rows] == hashes
    assert len(set(hashes)) == 4
    run("m.yaml --steps 0 --device reference -o start.snap")
    resumed = gridstep(f"run start.snap {options} --json --set reach=20 --set width=4")
    assert (json.loads(resumed.stdout)["hash"], resumed.stderr) == (hashes[3], "")


def test_snapshots_and_recordings_keep_weights_from_files():
    u, w = RANDOM.random((4, 5, 6)), RANDOM.random((3, 7, 5))
    np.save("w.npy", np.asfortranarray(w))
    write(u, **BLUR | {"weights": {"w": {"radius": 1, "init": 1, "normalize": True}}})
    options = "--device reference --steps 1"
    run(f"m.yaml {options} --init w=w.npy -o half.snap")
    gridstep(f"record m.yaml {options} --init w=w.npy -o golden.snap")
    Path("w.npy").unlink()
    run(f"half.snap {options} --set width=9 -o end.npy")
    for _ in range(2):
        u = ndimage.convolve(u, w / w.sum(), mode="wrap")
    assert close(np.load("end.npy"), u)
    gridstep("check golden.snap --device reference")


@pytest.mark.parametrize(
    ("model", "message"),
    [
        ({"update": "u' = convolve(u, v);"}, "unknown weights 'v'"),
        ({"update": "u' = convolve(u);"}, "expected the name of weights"),
        ({"update": "u' = convolv(u, w);"}, "did you mean 'convolve'?"),
        ({"update": "u' = w[0, 0];"}, "as in convolve(u, w)"),
        ({"update": "u' = convolve(u/grid_sum(u), w);"}, "known only when the pass"),
        ({"constants": {"c": "convolve(x, w)"}}, "convolve cannot be used here"),
        ({"boundary": "fixed:1", "update": "u' = convolve(2*u, w);"}, "name it as a temporary"),
        (
            {"constants": {"c": {"boundary": "nearest"}}, "update": "u' = convolve(c*u, w);"},
            "name it as a temporary",
        ),
        (
            {"boundary": "nearest", "update": "n = convolve(u, w); u' = n[1,0];"},
            "temporaries: {n: {boundary: nearest}}",
        ),
        ({"update": ["u' = convolve(u, w);"] * 129}, "at most 128 convolutions"),
        ({"update": "u' = 0" + " + convolve(u, w)" * 64}, "at most 64 arrays"),
        ({"type": "int32"}, "weights need a model of type float32 or float64"),
        ({"weights": {"w": {"radius": 2}}}, "needs either a 'radius' and an 'init'"),
        ({"weights": {"w": {"radius": 257, "init": 1}}}, "a whole number from 0 to 256"),
        ({"weights": {"w": {"radius": 1.5, "init": 1}}}, "a whole number from 0 to 256"),
        ({"weights": {"w": {"radius": [1], "init": 1}}}, "one for each of the 2 axes"),
        ({"weights": {"w": {"radius": 1, "init": "u"}}}, "but not 'u'"),
        ({"weights": {"w": {"radius": 1, "init": "1/(r - 1)"}}}, "at x = 0, y = -1 is infinite"),
        ({"weights": {"w": {"radius": 1, "init": "x", "normalize": True}}}, "their sum is 0"),
        ({"weights": {"w": {"file": "u.npy"}}}, "a side of 4 along x, but it must be odd"),
        ({"weights": {"w": {"file": "line.npy"}}}, "must have 2 axes"),
        (
            {"size": [2, 2, 2], "weights": {"w": {"radius": 128, "init": 1}}},
            "more than 2^24 weights",
        ),
    ],
)
def test_mistakes_are_refused(model, message):
    np.save("line.npy", np.ones(3))
    write(np.ones((3, 4)), **BLUR | model)
    assert message in gridstep("run m.yaml --steps 1 --device reference", status=2).stderr
