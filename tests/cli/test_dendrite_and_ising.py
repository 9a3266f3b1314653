"""The built-in dendrite and ising, against NumPy and against Onsager's solution."""

import numpy as np
import pytest
from generators import fast_random
from helpers import run

# The size of their goldens, so that the kernels are shared.
W, H = 48, 32
Y, X = np.mgrid[:H, :W]


def kobayashi_step(p, temperature, chi):
    """One step with the model's own parameters, where `chi` is the noise in [-1/2, 1/2)."""
    h, dt = 0.03, 1e-4

    def flux(gradient):
        """Gradients and fluxes are complex numbers, x + iy."""
        angle = 6 * np.angle(gradient)
        epsilon, slope = 0.01 * (1 + 0.04 * np.cos(angle)), -0.01 * 6 * 0.04 * np.sin(angle)
        return epsilon * (epsilon + 1j * slope) * gradient

    padded = np.pad(p, 1, "edge")
    py, px = np.gradient(padded, h)
    along_x = np.diff(padded, axis=1) / h + 0.5j * (py[:, 1:] + py[:, :-1])
    along_y = 0.5 * (px[1:] + px[:-1]) + 1j * np.diff(padded, axis=0) / h
    outflow = np.diff(flux(along_x).real[1:-1], axis=1) + np.diff(
        flux(along_y).imag[:, 1:-1], axis=0
    )
    m = 0.9 / np.pi * np.arctan(10 * (1 - temperature))
    change = dt / 3e-4 * (outflow / h + p * (1 - p) * (p - 0.5 + m + 0.01 * chi))

    padded = np.pad(temperature, 1, "edge")
    curvature = np.diff(padded[1:-1], 2, axis=1) + np.diff(padded[:, 1:-1], 2, axis=0)
    return p + change, temperature + dt / h**2 * curvature + 1.6 * change


def test_dendrite_follows_numpy():
    steps, seed = 200, 5
    p = (np.hypot(X - (W - 1) / 2, Y - (H - 1) / 2) < 4).astype(float)
    seed_area, temperature = p.sum(), np.zeros((H, W))
    for t in range(steps):
        chi = fast_random(seed, 0, X, Y, 0, t, "float32") - 0.5
        p, temperature = kobayashi_step(p, temperature, chi)
    assert p.sum() > 5 * seed_area

    run(f"dendrite --size {W}x{H} --seed {seed} --steps {steps} -o {{field}}.npy")
    assert np.load("p.npy") == pytest.approx(p, abs=1e-4)
    assert np.load("temperature.npy") == pytest.approx(temperature, abs=1e-4)


@pytest.mark.parametrize(("temperature", "tolerance"), [(1.5, 0.0005), (2, 0.003), (3.5, 0.01)])
def test_ising_has_onsagers_magnetisation(temperature, tolerance):
    options = f"--set up=1 --set temperature={temperature} --seed 1 --steps 12000 --every 20"
    run(f"ising --size {W}x{H} {options} --stats stats.csv")
    means = np.genfromtxt("stats.csv", delimiter=",", names=True)["spin_mean"]
    exact = max(0, 1 - np.sinh(2 / temperature) ** -4) ** (1 / 8)
    assert 2 * means[50:].mean() - 1 == pytest.approx(exact, abs=tolerance)
