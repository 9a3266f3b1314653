"""A device that lacks something, or gets something wrong, gives the same bits or says why not."""

import json
from pathlib import Path

import numpy as np
import pytest
from helpers import BUILD, SPY, gridstep, run

WEAK = BUILD / "tests" / "libweak.so"
WEAKEST = "gpu 32-bit no-float64 no-subnormals inexact watchdog=60000"
LIFE = "--soup 0.4 --size 200x90 --steps 70"
HEAT = "heat --size 70x50 --steps 21"


def weak(words, **more):
    # PoCL's other method is slow to compile a GPU's kernels.
    return {"LD_PRELOAD": str(WEAK), "WEAK": words, "POCL_WORK_GROUP_METHOD": "loops", **more}


def same_as_reference(line, env):
    """Return what the run said on standard error."""
    done = gridstep(f"run {line} -o device.npz", env=env)
    gridstep(f"run {line} -o reference.npz --device reference")
    with np.load("device.npz") as got, np.load("reference.npz") as expected:
        for name in expected:
            assert got[name].tobytes() == expected[name].tobytes(), name
    return done.stderr


def same_hash(line, env):
    done = gridstep(f"run {line}", env=env)
    assert run(f"{line} --device reference")["hash"] in done.stdout
    return done.stderr


@pytest.mark.parametrize(
    "line", [LIFE, "glider --steps 70 --strategy blocked", f"{HEAT} --stats stats.csv"]
)
def test_the_weakest_gpu_gives_the_same_bits(line):
    assert "does without" not in same_hash(line, weak(WEAKEST))


OPERATIONS = {
    "sum": "a + b",
    "difference": "a - b",
    "product": "a*b",
    "fused": "a*b + c",
    "quotient": "b == 0 ? 0 : a/b",
    "root": "sqrt(abs(a))",
    "rest": "b == 0 ? 0 : a % b",
    "whole": "floor(a)",
    "order": "(a < b) + 2*(a <= c) + 4*(b == c)",
    "least": "min(-a, b)",
}


@pytest.mark.parametrize(
    ("words", "subnormals"),
    [("no-subnormals inexact", "keep"), ("no-subnormals inexact", "flush"), ("inexact", "keep")],
)
def test_missing_arithmetic_is_done_in_integers(words, subnormals):
    random = np.random.default_rng(1)
    for name, exponents in zip("abc", [(0, 40), (100, 160), (0, 40)], strict=True):
        shape = (64, 256)
        exponent = random.integers(*exponents, shape)
        exponent[:32] = random.integers(0, 3, (32, 256)) + (name == "b") * 125 * (
            np.arange(256) % 2
        )
        digits = random.integers(1 << 23, size=shape) >> random.choice([0, 0, 12, 22, 23], shape)
        bits = random.integers(2, size=shape) << 31 | exponent << 23 | digits
        np.save(f"{name}.npy", bits.astype(np.uint32).view(np.float32))
    Path("model.yaml").write_text(
        f"size: [256, 64]\nsubnormals: {subnormals}\n"
        f"constants: {{{', '.join(f'{name}: {{file: {name}.npy}}' for name in 'abc')}}}\n"
        f"fields: {{{', '.join(f'{name}: 0' for name in OPERATIONS)}}}\nupdate: |\n"
        + "".join(f"  {name}' = {value};\n" for name, value in OPERATIONS.items())
    )
    said = same_as_reference("model.yaml --steps 1", weak(words))
    assert "does without" not in said
    assert ("computes them itself" in said) == ("no-sub" in words and subnormals == "keep")


@pytest.mark.parametrize(
    ("words", "line", "cause"),
    [
        ("no-float64", "heat-float64", "has no float64"),
        ("no-int64", "heat", "has no 64-bit integers"),
        ("32-bit", "heat --size 50000", "GiB"),
        ("gpu watchdog=0", "heat --size 16", "its watchdog stops any launch"),
        ("short-loops", "glider --strategy queued", "left a loop after 65535 of its"),
        ("unsigned-zero", "heat", "gives -0 for -0 + 0, so this model's results would be wrong"),
    ],
)
def test_a_refusal_says_why(words, line, cause):
    assert cause in gridstep(f"run {line} --steps 1", env=weak(words), status=3).stderr


@pytest.mark.parametrize("words", ["software-fma", "software-fma no-subnormals"])
@pytest.mark.parametrize("subnormals", ["keep", "flush"])
def test_a_fused_sum_of_zeros_keeps_its_sign(words, subnormals):
    Path("model.yaml").write_text(
        f"size: [8, 4]\nsubnormals: {subnormals}\nfields: {{u: x%2 - 1, v: 0}}\n"
        "update: v' = u*v + v;\n"
    )
    assert "does without" not in same_as_reference("model.yaml --steps 1", weak(words))


def test_wrong_arithmetic_does_not_stop_a_rule():
    assert not same_hash(LIFE, weak("unsigned-zero"))


@pytest.mark.parametrize(
    ("words", "line"),
    [
        ("gpu kernel-group=64", f"{LIFE} --rule R2,C0,S5-9,B6-7"),
        ("gpu kernel-group=64", f"{HEAT} --stats stats.csv"),
        ("gpu narrow", f"{HEAT} --strategy queued"),
    ],
)
def test_groups_keep_to_the_kernels_limit_and_to_the_first_dimensions(words, line):
    assert not same_hash(line, weak(words))


def test_a_census_keeps_to_its_kernels_limit():
    line = "census --soups 4 --json"
    got, expected = (
        json.loads(gridstep(line, env=env).stdout) for env in [weak("gpu kernel-group=32"), {}]
    )
    assert got["objects"] == expected["objects"] != []


def test_many_long_sums_need_few_constant_variables():
    terms = " + ".join(f"0.00{x + 9}{y + 9}*F[{x},{y}]" for x in range(-4, 5) for y in range(-3, 4))
    Path("model.yaml").write_text(
        f"size: [40, 24]\nfields: {{{', '.join(f'{name}: random()' for name in 'abcde')}}}\n"
        "update: |\n" + "".join(f"  {name}' = {terms.replace('F', name)};\n" for name in "abcde")
    )
    assert not same_hash("model.yaml --steps 2", weak(""))


@pytest.mark.parametrize(
    ("file", "line", "kernel"),
    [
        ("life_small.cl", LIFE, "life-small"),
        ("stencil_box.cl", HEAT, "stencil-box"),
        ("life_window.cl", "glider --steps 70 --strategy blocked", "for the plane's tiles"),
    ],
)
def test_a_wrong_kernel_is_left_out(file, line, kernel):
    for _ in range(2):  # the second run finds the verdict in the cache
        assert f"the kernel {kernel} " in same_hash(line, weak(f"wrong={file}"))


def test_a_run_is_refused_if_every_kernel_is_wrong():
    done = gridstep(f"run {HEAT}", env=weak("wrong=tasks.cl"), status=3)
    assert "no kernel gives the reference's cells for heat" in done.stderr


SOLVERS = ["poisson --size 300x70 --steps 1", "shot --steps 30"]


@pytest.mark.parametrize("line", SOLVERS)
def test_passes_that_are_right_pass_the_check(line):
    env = weak("", LD_PRELOAD=f"{SPY} {WEAK}", GRIDSTEP_CACHE_DIR="cache")
    launches = []
    for log in map(Path, ["first", "second"]):
        assert not same_hash(line, {**env, "SPY_LOG": str(log)})
        launches.append(log.read_text().count("a"))
    assert launches[0] > launches[1]


def test_a_run_is_refused_if_its_passes_are_wrong():
    done = gridstep(f"run {SOLVERS[0]}", env=weak("lost-partial"), status=3)
    assert "no kernel gives the reference's cells for poisson" in done.stderr


def test_a_census_is_refused_if_its_ash_is_wrong():
    done = gridstep("census --soups 4", env=weak("short-soups"), status=3)
    assert "a census would be wrong" in done.stderr


def test_only_the_first_run_is_checked():
    env = weak("", LD_PRELOAD=f"{SPY} {WEAK}", GRIDSTEP_CACHE_DIR="cache")
    launches = []
    for log in map(Path, ["first", "second"]):
        result = run(HEAT, env={**env, "SPY_LOG": str(log)})
        launches.append(log.read_text().count("a"))
    assert launches[0] > launches[1] == result["launches"]
