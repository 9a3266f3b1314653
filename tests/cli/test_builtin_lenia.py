"""The built-in `lenia` against SciPy. It has the size of its golden, and so the same kernel."""

import numpy as np
import pytest
from helpers import run
from scipy import ndimage


def cells(steps):
    run(f"lenia --size 64x48 --steps {steps} -o a.npy")
    return np.load("a.npy").astype(float)


def test_lenia_is_scipy_s():
    r = np.hypot(*np.mgrid[-13:14, -13:14]) / 13
    ring = (r < 1) * np.exp(-21 * (r - 0.5) ** 2)
    a = cells(0)
    for _ in range(20):
        mean = ndimage.convolve(a, ring / ring.sum(), mode="wrap")
        a = np.clip(a + 0.1 * (2 * np.exp(-0.5 * ((mean - 0.15) / 0.015) ** 2) - 1), 0, 1)
    assert cells(20) == pytest.approx(a, abs=1e-4)


def test_its_glider_keeps_its_shape_and_moves_for_a_thousand_steps():
    def centre(a):
        """As an angle round the torus, along y and x."""
        return np.angle([np.fft.fft(a.sum(axis=axis))[1] for axis in (1, 0)])

    early, late, later = cells(100), cells(1000), cells(1010)
    assert 60 < late.sum() < 90
    assert late.sum() == pytest.approx(early.sum(), rel=0.02)
    assert np.count_nonzero(late) < 300
    turn = np.angle(np.exp(1j * (centre(later) - centre(late))))
    assert 4 < np.hypot(*(turn * late.shape / (2 * np.pi))) < 8
