"""Derivatives, `integrate` and `def`, judged by calculus and by NumPy."""

import numpy as np
import pytest
from models import refusal, solve


@pytest.mark.parametrize("order", range(2, 17, 2))
def test_a_derivative_is_exact_for_polynomials_up_to_its_order(order):
    def errors(degree):
        text = f"""
size: [21, 19, 17]
type: float64
spacing: [0.125, 0.25, 0.0625]
order: {order}
constants:
  a: {{axis: x, init: "pow((x - 9)*hx, {degree})"}}
  b: {{axis: y, init: "pow((y - 8)*hy, {degree})"}}
  c: {{axis: z, init: "pow((z - 7)*hz, {degree})"}}
fields: {{first: , second: , all: }}
update: |
  first' = ddx(a) + 2*ddy(b) + 4*ddz(c);
  second' = d2dx(a) + 2*d2dy(b) + 4*d2dz(c);
  all' = laplace(a + b + c)
"""
        found = solve(text)["arrays"]
        h, weights = np.array([0.125, 0.25, 0.0625]), np.array([1, 2, 4])
        first, second = degree * h ** (degree - 1), degree * (degree - 1) * h ** (degree - 2)
        wanted = {"first": weights @ first, "second": weights @ second, "all": second.sum()}
        return [abs(found[name][8, 9, 10] - value) for name, value in wanted.items()]

    assert max(errors(order)) < 1e-10
    assert min(errors(order + 2)) > 1e-7


def test_one_spacing_serves_all_axes_and_may_follow_the_size():
    text = """
size: [8, 8]
type: float64
spacing: 2*pi/nx
order: 8
fields: {u: sin(x*hx)*cos(2*y*hy), v: }
update: v' = laplace(u)
"""
    found = solve(text, "--steps 1 --size 64")["arrays"]
    assert np.allclose(found["v"], -5 * found["u"], atol=1e-8, rtol=0)


def step_with(method, rate, time, u, h):
    """The methods as textbooks give them."""
    k1 = rate(time, u)
    if method == "euler":
        return u + h * k1
    if method == "rk4":
        k2 = rate(time + h / 2, u + h / 2 * k1)
        k3 = rate(time + h / 2, u + h / 2 * k2)
        return u + h / 6 * (k1 + 2 * k2 + 2 * k3 + rate(time + h, u + h * k3))
    k2 = rate(time + h, u + h * k1)
    if method == "heun":
        return u + h / 2 * (k1 + k2)
    return u + h / 6 * (k1 + k2 + 4 * rate(time + h / 2, u + h / 4 * (k1 + k2)))


@pytest.mark.parametrize("method", ["euler", "heun", "ssprk3", "RK4"])
def test_each_stage_has_the_boundaries_and_its_own_time(method):
    text = f"""
size: [9]
type: float64
boundary: {{x: ["fixed:100", nearest]}}
params: {{h: 0.2}}
scalars: {{time: 0}}
fields: {{u: x*x}}
update:
  - integrate: |
      du/dt = laplace(u) + cos(time)*sqrt(u);
      dtime/dt = 1;
    method: {method}
    dt: h
"""

    def rate(time, u):
        return np.diff(np.r_[100, u, u[-1]], 2) + np.cos(time) * np.sqrt(u)

    u = np.arange(9.0) ** 2
    for step in range(20):
        u = step_with(method.lower(), rate, 0.2 * step, u, 0.2)
    result = solve(text, "--steps 20")
    assert np.allclose(result["arrays"]["u"], u, rtol=1e-13, atol=0)
    assert result["scalars"]["time"] == pytest.approx(4, abs=1e-13)
    assert list(result["fields"]) == ["u"]


CAHN_HILLIARD = """
size: [24, 20]
type: float64
spacing: 0.5
boundary: nearest
fields: {c: 0.2*(random() - 0.3)}
update:
  - {integrate: "%s", method: rk4, dt: 0.002}
"""


def test_a_derivative_of_a_derivative_follows_the_rule_for_walls():
    assert "name it as a temporary" in refusal(
        CAHN_HILLIARD % "dc/dt = laplace(c*c*c - c - laplace(c))"
    )
    named = CAHN_HILLIARD % "mu = c*c*c - c - laplace(c); dc/dt = laplace(mu)"
    assert "temporaries: {mu: {boundary: nearest}}" in refusal(named)
    start, end = (
        solve(named + "temporaries: {mu: }", f"--steps {n}")["fields"]["c"] for n in (0, 100)
    )
    assert end["mean"] == pytest.approx(start["mean"], abs=1e-15)
    assert end["max"] < start["max"]


def test_a_function_is_like_its_text_written_out():
    head = "size: [9, 5]\nboundary: reflect\nfields: {u: random(), v: }\n"
    defined = """update:
  - |
    def slope(a) = a[1,0] - a;
    def minmod(a, b) = a*b <= 0 ? 0 : abs(a) < abs(b) ? a : b;
    def limited(u) = minmod(slope(u), slope(u[-1,0]));
    a = 2;
    v' = limited(u*a);
  - u' = slope(v)
"""
    plain = """update:
  - |
    w = u*2; p = w[1,0] - w; q = w - w[-1,0];
    v' = p*q <= 0 ? 0 : abs(p) < abs(q) ? p : q;
  - u' = v[1,0] - v
"""
    found = solve(head + defined)
    assert found["hash"] == solve(head + plain)["hash"]
    assert found["fields"]["u"]["max"] > 0


DOUBLING = "def f0(a) = a + a; " + "".join(
    f"def f{n + 1}(a) = f{n}(a) + f{n}(a + 1); " for n in range(40)
)


@pytest.mark.parametrize(
    ("keys", "cause"),
    [
        ("update: u' = ddy(u)", "the model has no y axis"),
        ("update: u' = laplase(u)", "did you mean 'laplace'?"),
        ("update: u' = ddx(u)\ntype: int32", "ddx needs a model of type float32 or float64"),
        ("update: u' = u\norder: 3", "an even number from 2 to 16"),
        ("update: u' = u\nspacing: [1, 2]", "one for each of the 1 axes"),
        ("update: u' = u\nspacing: -1", "the spacing along x is -1"),
        ("update: u' = u\nparams: {a: b, b: 1}", "'b' has no value yet"),
        ("update: u' = u\nparams: {a: 2*x}", "'x' differs from cell to cell"),
        ("update: du/dt = u", "a rate belongs in a pass"),
        ("update: {integrate: du/dt = u, dt: 1}", "needs a 'method' and a 'dt'"),
        ("update: {integrate: du/dt = u, dt: 1, method: rk45}", "did you mean 'rk4'?"),
        ("update: {integrate: du/dt = u, dt: u, method: rk4}", "3:36: 'dt' may use only"),
        ("update: {integrate: u' = u, dt: 1, method: rk4}", "'integrate' takes rates"),
        ("update: {integrate: a = u, dt: 1, method: rk4}", "needs a rate"),
        ("update: {integrate: du/dt = 1; du/dt = 2, dt: 1, method: rk4}", "du/dt is set twice"),
        ("update: def f(a) = f(a); u' = f(u)", "unknown function 'f'"),
        ("update: b = 1; def f(a) = a + b; u' = f(u)", "unknown name 'b'"),
        ("update: def f(a) = a; u' = f(u, u)", "f takes 1 argument, not 2"),
        ("update: def f(a, a) = a; u' = u", "'a' is given twice"),
        ("update: def f(a) = a; def f(b) = b; u' = u", "'f' is defined twice"),
        ('update: ["def f(a) = a[9]", "u\' = f(f(u))"]', "the radius can be at most 16"),
        (f"update: {DOUBLING} u' = u", "with its functions written out"),
    ],
    ids=lambda value: value[:40],
)
def test_mistakes_are_explained(keys, cause):
    assert cause in refusal(f"size: [4]\nfields: {{u: x}}\n{keys}\n")
