"""Each built-in model under each boundary: what it conserves, and what a mirror stands for."""

import numpy as np
import pytest
from helpers import ROOT, gridstep, run

MODELS = sorted(path.stem for path in (ROOT / "assets" / "models").glob("*.yaml"))
BOUNDARIES = ["periodic", "fixed", "nearest", "reflect", "symmetric", "antisymmetric"]
SIDE = 9


def fields(model, boundary, steps, starts=None, side=SIDE):
    inits = []
    for name, array in (starts or {}).items():
        np.save(f"start-{name}.npy", array)
        inits += ["--init", f"{name}=start-{name}.npy"]
    line = f"{model} --size {side} --boundary {boundary} --steps {steps} --device reference"
    names = run(f"{line} -o end-{{field}}.npy", *inits)["fields"]
    return {name: np.load(f"end-{name}.npy") for name in names}


def noise(model, names):
    like = next(iter(fields(model, "periodic", 0).values()))
    rng = np.random.default_rng(1)
    return {name: rng.uniform(0.1, 0.6, like.shape).astype(like.dtype) for name in names}


def total(array, boundary):
    """`reflect` puts the wall through the last cell, so half of that cell is inside."""
    weights = np.ones(SIDE)
    weights[[0, -1]] = 0.5 if boundary == "reflect" else 1
    for _ in range(array.ndim):
        array = array @ weights
    return array


@pytest.mark.parametrize("boundary", ["periodic", "nearest", "symmetric", "reflect"])
@pytest.mark.parametrize(
    ("model", "conserved"),
    [
        ("heat-1d", "u"),
        ("heat", "u"),
        ("heat-float64", "u"),
        ("heat-3d", "u"),
        ("wave", "v"),
        ("cahn-hilliard", "c"),
    ],
)
def test_nothing_flows_through_a_closed_side(model, conserved, boundary):
    starts = noise(model, conserved)
    end = fields(model, boundary, 100, starts)[conserved]
    assert np.abs(end - starts[conserved]).max() > 0.1
    assert total(end, boundary) == pytest.approx(total(starts[conserved], boundary), rel=2e-5)


@pytest.mark.parametrize("boundary", ["nearest", "fixed", "fixed:1"])
def test_cahn_hilliard_keeps_its_mass_on_the_device_at_any_wall(boundary):
    line = f"cahn-hilliard --size 64 --boundary {boundary} --steps"
    start = run(f"{line} 0 --device reference")["fields"]["c"]
    end = run(f"{line} 5000")["fields"]["c"]
    assert end["max"] > 0.9
    assert end["mean"] == pytest.approx(start["mean"], abs=1e-6)


@pytest.mark.parametrize("boundary", BOUNDARIES)
def test_gray_scott_s_reaction_keeps_the_sum_of_u_and_v_unless_a_side_drains_it(boundary):
    starts = noise("gray-scott", "uv")
    end = fields("gray-scott --set F=0 --set k=0", boundary, 50, starts)
    kept = total(end["u"] + end["v"], boundary) / total(starts["u"] + starts["v"], boundary)
    assert kept < 0.5 if boundary in ("fixed", "antisymmetric") else abs(kept - 1) < 1e-5


@pytest.mark.parametrize("boundary", BOUNDARIES)
def test_a_wave_keeps_its_energy(boundary):
    def energy(steps):
        """Leapfrog's: v at the half steps on either side of u, and u against its force."""
        now, later = (fields("wave", boundary, n, starts) for n in (steps, steps + 1))
        force = later["v"].astype(float) - now["v"]
        return total(now["v"] * later["v"] - now["u"] * force, boundary)

    starts = noise("wave", "u")
    assert energy(500) == pytest.approx(energy(0), rel=1e-3)


def mirrored(array, boundary):
    """The periodic grid that a mirror on every side stands for."""
    for axis in range(array.ndim):
        image = np.flip(array, axis)
        if boundary == "reflect":
            image = image.take(range(1, SIDE - 1), axis)
        array = np.concatenate([array, -image if boundary == "antisymmetric" else image], axis)
    return array


ODD = {"heat-1d": "u", "heat": "u", "heat-float64": "u", "heat-3d": "u", "wave": "uv"}
ODD |= {"cahn-hilliard": "c", "jacobi": ["u", "source"]}
EVEN = ODD | {"gray-scott": "uv", "fitzhugh-nagumo": "uv", "life-3d": ["alive"]}


@pytest.mark.parametrize(
    ("model", "boundary"),
    [(model, "antisymmetric") for model in ODD]
    + [(model, side) for model in EVEN for side in ("reflect", "symmetric", "nearest")],
)
def test_a_mirror_gives_part_of_a_periodic_grid_of_twice_the_side(model, boundary):
    starts = fields(model, boundary, 0) if model == "life-3d" else noise(model, EVEN[model])
    images = {name: mirrored(array, boundary) for name, array in starts.items()}
    steps = 3 if model == "life-3d" else 20
    whole = fields(model, "periodic", steps, images, len(next(iter(images.values()))))
    for name, part in fields(model, boundary, steps, starts).items():
        assert part.any()
        assert part == pytest.approx(whole[name][(np.s_[:SIDE],) * part.ndim], rel=1e-4, abs=1e-5)


def test_jacobi_solves_poisson_s_equation_in_an_earthed_box():
    starts = noise("jacobi", ["source"])
    u = np.pad(fields("jacobi", "fixed", 1000, starts)["u"], 1)
    laplacian = u[:-2, 1:-1] + u[2:, 1:-1] + u[1:-1, :-2] + u[1:-1, 2:] - 4 * u[1:-1, 1:-1]
    assert -laplacian == pytest.approx(starts["source"], abs=1e-5)


@pytest.mark.parametrize("boundary", BOUNDARIES)
def test_lattice_boltzmann_keeps_its_mass_inside_solid_walls(boundary):
    def mass(steps):
        """All that is in the fluid, or on its way back from a wall."""
        state = fields("lattice-boltzmann", boundary, steps, {"solid": solid})
        ways = {name: name[1:] for name in state if name != "speed"}
        shifts = {n: (("n" in w) - ("s" in w), ("w" in w) - ("e" in w)) for n, w in ways.items()}
        fluid = solid == 0
        return sum(state[n][fluid | np.roll(fluid, by, (0, 1))].sum() for n, by in shifts.items())

    solid = np.pad(np.zeros((SIDE - 2, SIDE - 2)), 1, constant_values=1)
    assert mass(300) == pytest.approx(mass(2), rel=1e-4)


@pytest.mark.parametrize("boundary", BOUNDARIES)
@pytest.mark.parametrize("model", sorted(set(MODELS) - {"lattice-boltzmann", "poisson"}))
def test_every_model_of_plain_values_stays_bounded(model, boundary):
    assert all(np.abs(u).max() < 101 for u in fields(model, boundary, 300, side=20).values())


@pytest.mark.parametrize("boundary", BOUNDARIES)
def test_poisson_needs_a_side_that_holds_the_value(boundary):
    """Its source does not add up to 0, so there is no solution if nothing can flow out."""
    is_solvable = boundary in ("fixed", "antisymmetric")
    line = f"run poisson --size 20 --boundary {boundary} --device reference"
    done = gridstep(line, status=0 if is_solvable else 4)
    assert ("reached its limit" in done.stderr) != is_solvable
