"""`fixed:EXPRESSION` against NumPy, which pads x first."""

import json
from pathlib import Path

import numpy as np
import pytest
from helpers import gridstep, run
from scipy import signal

W, H = 21, 13
START = np.random.default_rng(2).random((H, W))


def write(**model):
    np.save("u.npy", START)
    keys = {"size": [W, H], "type": "float64", "fields": {"u": {"file": "u.npy"}}}
    Path("m.yaml").write_text(json.dumps(keys | model))


def end(line, *more):
    run(f"{line} -o end.npz", *more)
    return np.load("end.npz")


def pad(u, reach, xs, ys):
    """A side is a mode of numpy.pad, or a function of x and y."""
    for axis, sides in ((1, xs), (0, ys)):
        widths = [(reach, reach) if a == axis else (0, 0) for a in (0, 1)]
        y, x = np.mgrid[: u.shape[0] + 2 * widths[0][0], -reach : W + reach]
        y -= widths[0][0]
        if xs[0] == "wrap":
            x %= W
        low, high = (
            np.pad(u, widths, side) if isinstance(side, str) else side(x, y) + np.zeros(x.shape)
            for side in sides
        )
        past = (y, x)[axis]
        u = np.where(past < 0, low, np.where(past >= (H, W)[axis], high, np.pad(u, widths, "wrap")))
    return u


def at(padded, dx, dy):
    reach = (padded.shape[0] - H) // 2
    return padded[reach + dy : reach + dy + H, reach + dx : reach + dx + W]


def ramp(x, y):
    return x + 100 * y


SIDES = [
    ("fixed:x + 100*y", (ramp, ramp), (ramp, ramp)),
    ("periodic, fixed:max(x, -99) + 100*y", ("wrap", "wrap"), (ramp, ramp)),
    ("fixed:x + 100*y, reflect", (ramp, ramp), ("reflect", "reflect")),
    (
        {"x": ["fixed:x + 100*y", "nearest"], "y": ["fixed:7", {"fixed": "x*y"}]},
        (ramp, "edge"),
        (lambda x, y: 7, lambda x, y: x * y),
    ),
]


@pytest.mark.parametrize(("boundary", "xs", "ys"), SIDES)
def test_everything_that_has_a_boundary_may_have_an_expression(boundary, xs, ys):
    own = {"boundary": boundary}
    weights = np.random.default_rng(3).random((11, 11))
    np.save("w.npy", weights)
    write(
        constants={"c": {"file": "u.npy"} | own, "shifted": "c[2,-3]"},
        fields={"u": {"file": "u.npy"} | own, "a": {}, "b": {}, "d": {}},
        temporaries={"s": own},
        weights={"w": {"file": "w.npy"}},
        update="s = 2*u; u' = 3*u; a' = u[-2,-1] + 3*u[1,2] + 5*c[-3,3] + shifted;"
        "b' = s[-1,2] + 3*u'[2,-2]; d' = convolve(u, w) + 3*convolve(s, w);",
    )
    got = end("m.yaml --steps 1 --device reference")
    u, s, new = (pad(k * START, 5, xs, ys) for k in (1, 2, 3))
    a = at(u, -2, -1) + 3 * at(u, 1, 2) + 5 * at(u, -3, 3) + at(u, 2, -3)
    assert got["a"] == pytest.approx(a)
    assert got["b"] == pytest.approx(at(s, -1, 2) + 3 * at(new, 2, -2))
    assert got["d"] == pytest.approx(signal.convolve2d(u + 3 * s, weights, "valid"))


@pytest.mark.parametrize("strategy", ["queued", "blocked"])
def test_a_single_update_follows_the_time_a_parameter_and_a_table(strategy):
    write(
        params={"k": 0.3},
        tables={"drive": [1, 4, 2, 8]},
        update="u' = (u[-1,0] + u[1,0] + u[0,-1] + u[0,1])/4;",
    )
    option = "fixed:sin(k*t + y)*x, fixed:drive[t % 4] - y"
    run("m.yaml --steps 3 --set k=0.5 --device reference -o half.snap --boundary", option)
    got = end(f"half.snap --steps 16 --strategy {strategy} --verify")
    u = START
    for t in range(19):
        xs, ys = (
            [lambda x, y, t=t: np.sin(0.5 * t + y) * x] * 2,
            [lambda x, y, t=t: [1, 4, 2, 8][t % 4] - y] * 2,
        )
        p = pad(u, 1, xs, ys)
        u = (at(p, -1, 0) + at(p, 1, 0) + at(p, 0, -1) + at(p, 0, 1)) / 4
    assert got["u"] == pytest.approx(u)


def test_each_stage_sees_its_own_time():
    write(
        boundary="fixed:cos(5*time) + x",
        scalars={"time": 0},
        weights={"w": {"radius": 1, "init": "x + 2*y"}},
        update={
            "integrate": "du/dt = laplace(u) + convolve(u, w); dtime/dt = 1;",
            "method": "rk4",
            "dt": 0.1,
        },
    )

    def rate(u, time):
        sides = [lambda x, y: np.cos(5 * time) + x] * 2
        p = pad(u, 1, sides, sides)
        return signal.convolve2d(p, np.array([[-3, -1, -1], [0, -4, 2], [1, 3, 3]]), "valid")

    u = START
    for time in (0, 0.1):
        k1 = rate(u, time)
        k2 = rate(u + 0.05 * k1, time + 0.05)
        k3 = rate(u + 0.05 * k2, time + 0.05)
        u = u + (k1 + 2 * k2 + 2 * k3 + rate(u + 0.1 * k3, time + 0.1)) / 60
    assert end("m.yaml --steps 2 --device reference")["u"] == pytest.approx(u)


def test_a_periodic_temporary_reads_the_far_side_s_expression():
    write(
        boundary="fixed:x + 100*y",
        temporaries={"s": {"boundary": "periodic"}},
        update="s = u[1,-1]; u' = s[-2,1];",
    )
    s = at(pad(START, 1, (ramp, ramp), (ramp, ramp)), 1, -1)
    assert end("m.yaml --steps 1 --device reference")["u"] == pytest.approx(
        np.roll(s, (-1, 2), (0, 1))
    )


def test_the_value_is_stored_as_the_model_s_type():
    write(
        size=[2], type="uint8", boundary="fixed:300 + x/2", fields={"u": {}}, update="u' = u[1]/2"
    )
    assert end("m.yaml --steps 1 --device reference")["u"].tolist() == [0, (301 - 256) // 2]


@pytest.mark.parametrize(
    ("boundary", "message"),
    [
        ("fixed:kk", "unknown name 'kk'; did you mean 'k'?"),
        ("fixed:u", "but not 'u'"),
        ("fixed:random()", "but not 'random'"),
        ("fixed:grid_sum(x)", "cannot be used in a boundary"),
        ("fixed:k k, nearest", "expected an operator, not 'k'"),
        ("fixed:k +, nearest", "expected a value"),
        ("fixed:(k, nearest", "expected ')'"),
    ],
)
def test_mistakes_are_refused_where_they_are(boundary, message):
    write(params={"k": 1}, update="u' = u[1,0];")
    said = gridstep("run m.yaml --steps 1 --boundary", boundary, status=2).stderr
    assert "--boundary: " in said
    assert message in said
    write(params={"k": 1}, update="u' = u[1,0];", boundary=boundary)
    said = gridstep("run m.yaml --steps 1", status=2).stderr
    assert "m.yaml:1:" in said
    assert message in said


def test_the_advice_for_a_temporary_quotes_the_expression():
    write(boundary="fixed:max(x, t)", update="s = u[1,0]; u' = s[1,0];")
    said = gridstep("run m.yaml --steps 1", status=2).stderr
    assert 'temporaries: {s: {boundary: "fixed:max(x, t)"}}' in said
