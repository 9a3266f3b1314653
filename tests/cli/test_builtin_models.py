"""Each built-in model against a closed form or a conserved quantity."""

import itertools
import json

import numpy as np
import pytest
from helpers import GLIDER, ROOT, gridstep, run

MODELS = sorted(path.stem for path in (ROOT / "assets" / "models").glob("*.yaml"))

# Runs of one model share a size, and so their kernels.
W, H = 48, 32
Y, X = np.mgrid[:H, :W]


def fields(line, size=f"{W}x{H}", **starts):
    """Run a model from the given arrays, and return all its fields as float64."""
    inits = []
    for name, array in starts.items():
        np.save(f"start-{name}.npy", array)
        inits += ["--init", f"{name}=start-{name}.npy"]
    names = run(f"{line} --size {size} -o end-{{field}}.npy", *inits)["fields"]
    return {name: np.load(f"end-{name}.npy").astype(float) for name in names}


def eigenvalue(*wave_numbers):
    """What minus the discrete Laplacian multiplies a wave by."""
    return sum(4 * np.sin(k / 2) ** 2 for k in wave_numbers)


def test_every_model_is_listed_with_its_description():
    listed = {
        e["name"]: e["description"] for e in json.loads(gridstep("list --json").stdout)["examples"]
    }
    assert MODELS
    for name in MODELS:
        text = (ROOT / "assets" / "models" / f"{name}.yaml").read_text()
        assert f"name: {name}\ndescription: {listed[name]}\n" in text


@pytest.mark.parametrize("name", MODELS)
@pytest.mark.parametrize("side", [1, 2, 9])
def test_models_stay_bounded_on_tiny_grids(name, side):
    result = run(f"{name} --size {side} --steps 500 --device reference")
    assert set(result["size"]) == {side}
    assert all(-101 < f["min"] <= f["max"] < 101 for f in result["fields"].values())


@pytest.mark.parametrize(
    ("name", "sides"), [("heat-1d", (50,)), ("heat", (W, H)), ("heat-3d", (20, 12, 16))]
)
def test_heat_damps_a_wave_at_the_exact_rate_and_keeps_its_sum(name, sides):
    size = "x".join(map(str, sides))
    numbers = [2 * np.pi / side for side in sides]
    wave = np.sin(sum(k * i for k, i in zip(numbers, np.indices(sides[::-1])[::-1], strict=True)))
    u = fields(f"{name} --steps 40 --set alpha=0.15", size, u=1 + wave)["u"]
    assert u == pytest.approx(1 + (1 - 0.15 * eigenvalue(*numbers)) ** 40 * wave, abs=1e-5)

    before, after = (fields(f"{name} --steps {steps}", size)["u"] for steps in (0, 200))
    assert after.mean() == pytest.approx(before.mean(), rel=1e-5)
    assert before.min() < after.min() < after.max() < before.max()


def test_wave_swings_at_the_exact_frequency():
    kx, ky = 3 * np.pi / W, 2 * np.pi / H
    mode = np.cos(kx * (X + 0.5)) * np.cos(ky * (Y + 0.5))
    omega = 2 * np.arcsin(0.5 * np.sqrt(eigenvalue(kx, ky)) / 2)
    u = fields("wave --steps 300", u=mode)["u"]
    assert u == pytest.approx(np.cos(omega * 300.5) / np.cos(omega / 2) * mode, abs=1e-4)


def test_wave_keeps_its_energy():
    def energy(u, v):
        stretch = sum((np.diff(u, axis=a) * np.diff(u - v, axis=a)).sum() for a in (0, 1))
        return (v * v).sum() + 0.25 * stretch

    before, after = fields("wave --steps 0"), fields("wave --steps 1000")
    assert np.abs(after["u"] - before["u"]).max() > 0.5
    assert energy(**after) == pytest.approx(energy(**before), rel=1e-4)


def test_gray_scott_without_feed_turns_u_into_v():
    before, after = (fields(f"gray-scott --set F=0 --set k=0 --steps {n}") for n in (0, 200))
    assert after["v"].sum() > 2 * before["v"].sum()
    assert sum(after.values()).sum() == pytest.approx(sum(before.values()).sum(), rel=1e-5)


def test_gray_scott_finds_its_uniform_steady_state():
    feed, decay = 0.04, 0.05
    u = (1 - np.sqrt(1 - 4 * (feed + decay) ** 2 / feed)) / 2
    line = f"gray-scott --set F={feed} --set k={decay} --steps 1500"
    end = fields(line, u=np.full((H, W), 0.3), v=np.full((H, W), 0.3))
    assert end["u"] == pytest.approx(u, abs=1e-4)
    assert end["v"] == pytest.approx((feed + decay) / u, abs=1e-4)


def test_fitzhugh_nagumo_follows_its_linear_theory_near_rest():
    diffusion, a, b, epsilon, dt = 0.5, 0.5, 0.8, 0.08, 0.2
    u = min(np.roots([-1 / 3, 0, 1 - 1 / b, -a / b]), key=lambda root: abs(root.imag)).real
    v = (u + a) / b
    k = 8 * np.pi / W
    mode = 1e-3 * np.cos(k * (X + 0.5))
    jacobian = np.array([[1 - u * u - diffusion * eigenvalue(k), -1], [epsilon, -epsilon * b]])
    du, dv = np.linalg.matrix_power(np.eye(2) + dt * jacobian, 40)[:, 0]
    end = fields("fitzhugh-nagumo --steps 40", u=u + mode, v=np.full((H, W), v))
    assert end["u"] == pytest.approx(u + du * mode, abs=1e-5)
    assert end["v"] == pytest.approx(v + dv * mode, abs=1e-5)


def test_cahn_hilliard_grows_a_small_wave_at_the_exact_rate():
    kx, ky = 10 * np.pi / W, 4 * np.pi / H
    mode, q = 1e-4 * np.sin(kx * X + ky * Y), eigenvalue(kx, ky)
    c = fields("cahn-hilliard --steps 200", c=mode)["c"]
    assert c == pytest.approx((1 + 0.025 * q * (1 - 0.7 * q)) ** 200 * mode, abs=1e-8)


def test_cahn_hilliard_keeps_its_mass_and_loses_free_energy():
    def free_energy(c):
        slopes = sum((np.roll(c, 1, axis) - c) ** 2 for axis in (0, 1))
        return ((c * c - 1) ** 2 / 4 + 0.7 / 2 * slopes).sum()

    states = [fields(f"cahn-hilliard --set mix=0.2 --steps {n}")["c"] for n in (0, 600, 3000)]
    for before, after in itertools.pairwise(states):
        assert after.mean() == pytest.approx(before.mean(), abs=1e-6)
        assert free_energy(after) < free_energy(before)
    assert [states[-1].min(), states[-1].max()] == pytest.approx([-1, 1], abs=0.1)


def test_jacobi_solves_poissons_equation():
    kx, ky = 2 * np.pi / (W + 1), 3 * np.pi / (H + 1)
    solution = np.sin(kx * (X + 1)) * np.sin(ky * (Y + 1))
    u = fields("jacobi --steps 1000", source=eigenvalue(kx, ky) * solution)["u"]
    assert u == pytest.approx(solution, abs=1e-4)


# Each population's velocity along x and y, and its weight.
D2Q9 = {
    "f0": (0, 0, 4 / 9),
    **{"fe": (1, 0, 1 / 9), "fw": (-1, 0, 1 / 9), "fn": (0, -1, 1 / 9), "fs": (0, 1, 1 / 9)},
    **{
        "fne": (1, -1, 1 / 36),
        "fsw": (-1, 1, 1 / 36),
        "fse": (1, 1, 1 / 36),
        "fnw": (-1, -1, 1 / 36),
    },
}


def test_lattice_boltzmann_carries_and_damps_a_shear_wave():
    k, viscosity, steps = 2 * np.pi / W, 0.1, 300
    ux, uy = 0.05, 0.01 * np.sin(k * X)
    starts = {}
    for name, (cx, cy, weight) in D2Q9.items():
        along = cx * ux + cy * uy
        starts[name] = weight * (1 + 3 * along + 4.5 * along**2 - 1.5 * (ux**2 + uy**2))
    line = f"lattice-boltzmann --set inlet=0 --set viscosity={viscosity} --steps {steps}"
    end = fields(line, solid=np.zeros((H, W)), **starts)
    expected = 0.01 * np.exp(-viscosity * k * k * steps) * np.sin(k * (X - ux * steps))
    assert sum(cy * end[name] for name, (_, cy, _) in D2Q9.items()) == pytest.approx(
        expected, abs=1e-4
    )
    assert end["speed"] == pytest.approx(np.hypot(ux, expected), abs=1e-4)


def test_lattice_boltzmann_keeps_its_mass_and_leaves_a_wake():
    solid = (abs(X - 20) < 2) & (abs(Y - 16) < 5)
    end = fields("lattice-boltzmann --steps 600", solid=solid.astype(np.uint8))
    assert sum(end[name] for name in D2Q9).mean() == pytest.approx(1, rel=1e-4)
    assert end["speed"][16, 22] < 0.03
    assert end["speed"][5, 20] > 0.1


def test_lattice_boltzmann_is_stable_on_a_tall_grid():
    result = run("lattice-boltzmann --size 40x200 --steps 3000")
    assert 0.1 < result["fields"]["speed"]["max"] < 0.2


def test_life_3d_moves_a_glider_two_planes_thick():
    start = np.zeros((8, 12, 16), np.uint8)
    start[3:5, 2:5, 2:5] = GLIDER
    end = fields("life-3d --steps 40", "16x12x8", alive=start)["alive"]
    assert np.array_equal(end, np.roll(start, (10, 10), (1, 2)))


def test_life_3d_counts_all_26_neighbours():
    start, end = (fields(f"life-3d --steps {n}", "16x12x8")["alive"] for n in (0, 1))
    shifts = itertools.product((-1, 0, 1), repeat=3)
    count = sum(np.roll(start, shift, (0, 1, 2)) for shift in shifts) - start
    assert start.mean() == pytest.approx(0.25, abs=0.05)
    assert np.array_equal(end, np.where(start, (count >= 5) & (count <= 7), count == 6))


@pytest.mark.parametrize(("rows", "columns"), [(37, 101), (5, 1)])
def test_outer_product(rows, columns):
    rng = np.random.default_rng(1)
    weights, gradients, inputs = (
        rng.integers(-99, 99, n) for n in ((rows, columns), rows, columns)
    )
    starts = {"weights": weights, "gradients": gradients, "input": inputs}
    end = fields("outer-product --steps 25", f"{columns}x{rows}", **starts)["weights"]
    assert np.array_equal(end, weights + 25 * np.outer(gradients, inputs))
