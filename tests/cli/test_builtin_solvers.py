"""The built-in models that have passes, each against a published or an independent solution."""

import numpy as np
import pytest
from helpers import run


def solve(line):
    return run(f"{line} -o end.npz"), np.load("end.npz")


def test_the_cavity_has_the_flow_of_ghia_ghia_and_shin():
    """Their tables I and II (1982) for Re 100, on a grid of 129 points with y upwards."""
    ys, us, xs, vs = (
        np.array(line.split(), float)
        for line in (
            "7 8 9 13 22 36 58 64 79 94 109 122 123 124 125",
            "-0.03717 -0.04192 -0.04775 -0.06434 -0.10150 -0.15662 -0.21090 -0.20581 -0.13641 "
            "0.00332 0.23151 0.68717 0.73722 0.78871 0.84123",
            "8 9 10 12 20 29 30 64 103 110 116 121 122 123 124",
            "0.09233 0.10091 0.10890 0.12317 0.16077 0.17507 0.17527 0.05454 -0.24533 -0.22445 "
            "-0.16914 -0.10313 -0.08864 -0.07391 -0.05906",
        )
    )
    result, end = solve("cavity")
    assert result["stopped"]
    centres = 2 * np.arange(64) + 1
    assert np.abs(np.interp(ys, centres, end["u"][::-1, 31]) - us).max() < 0.005
    # Their least v is 0.0085 from the spectral solution of Botella and Peyret (1998), whose
    # extremes follow.
    assert np.abs(np.interp(xs, centres, -end["v"][31]) - vs).max() < 0.01
    extremes = end["u"][:, 31].min(), -end["v"][31].max(), -end["v"][31].min()
    assert extremes == pytest.approx((-0.2140424, -0.2538030, 0.1795728), abs=0.002)
    divergence = np.diff(end["u"], axis=1, prepend=0) + np.diff(end["v"], axis=0, prepend=0)
    assert np.abs(divergence * 64).max() < 1e-5


def test_poisson_converges_at_second_order():
    errors = []
    for side in (32, 64, 128):
        _, end = solve(f"poisson --size {side} --device reference")
        s = (np.arange(side) + 0.5) / side
        errors.append(np.abs(end["u"] - np.outer(*[s * (1 - s) * np.exp(s)] * 2)).max())
    assert np.allclose(np.log2(np.divide(errors[:-1], errors[1:])), 2, atol=0.06)


def test_the_dam_break_is_stoker_s():
    result, end = solve("dam-break --device reference")
    assert (result["stopped"], result["scalars"]["time"]) == (True, 8)
    g, left, right = 9.81, 2, 0.5
    h = np.linspace(right, left, 10**6)
    behind_fan, behind_bore = (
        2 * (np.sqrt(g * left) - np.sqrt(g * h)),
        (h - right) * np.sqrt(g * (h + right) / (2 * h * right)),
    )
    at = np.abs(behind_fan - behind_bore).argmin()
    speeds = ((np.arange(1000) + 0.5) / 10 - 50) / 8
    fan = (
        np.clip((2 * np.sqrt(g * left) - speeds) / 3, np.sqrt(g * h[at]), np.sqrt(g * left)) ** 2
        / g
    )
    exact = np.where(speeds < h[at] * behind_bore[at] / (h[at] - right), fan, right)
    assert np.abs(end["h"] - exact).mean() < 0.002
    assert abs(result["fields"]["h"]["mean"] - 1.25) < 1e-6


def test_the_sandpile_is_numpy_s():
    """Here a cell topples once a round, which must end in the same pile."""
    pile = np.zeros((21, 25), int)
    pile[10, 12] = 2000
    while pile.max() >= 4:
        topples = np.pad(pile >= 4, 1).astype(int)
        pile += (
            topples[:-2, 1:-1]
            + topples[2:, 1:-1]
            + topples[1:-1, :-2]
            + topples[1:-1, 2:]
            - 4 * topples[1:-1, 1:-1]
        )
    result, end = solve("sandpile --size 25x21 --set grains=2000 --device reference")
    assert result["stopped"]
    assert np.array_equal(end["h"], pile)
    assert pile.sum() < 2000


def test_the_shot_record_is_numpy_s():
    """tests/bench/compare_solvers.py has Devito judge the whole record."""
    _, end = solve("shot --size 60x40 --steps 200 --trace record=record.npy --device reference")
    gain, damping = (end["c"].astype(float) * 1.5 / 10) ** 2, end["damping"].astype(float)
    weights = [-1 / 560, 8 / 315, -1 / 5, 8 / 5, -205 / 72, 8 / 5, -1 / 5, 8 / 315, -1 / 560]
    u, old, record = np.zeros((40, 60)), np.zeros((40, 60)), []
    for t in range(200):
        padded = np.pad(u, 4)
        laplacian = sum(
            w * (padded[4:-4, k : k + 60] + padded[k : k + 40, 4:-4]) for k, w in enumerate(weights)
        )
        u, old = (2 * u - (1 - damping) * old + gain * laplacian) / (1 + damping), u
        a = np.pi * (0.015 * 1.5 * t - 1)
        u[8, 29:31] += 0.5 * gain[8, 29:31] * (1 - 2 * a * a) * np.exp(-a * a)
        record.append(np.interp(np.linspace(0, 59, 30), np.arange(60), u[8]))
    assert np.abs(np.load("record.npy") - record).max() < 1e-5 * np.abs(record).max()
