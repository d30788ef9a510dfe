import jax
import numpy as np
from hypothesis import given
from hypothesis import strategies as st
from scipy.optimize import minimize

from hea_design.design.grid.projection import project, round_to_total


def bounded_point(seed):
    random = np.random.default_rng(seed)
    inside = random.multinomial(40, random.dirichlet(np.ones(5)))
    low = np.maximum(inside - random.integers(0, 6, 5), 0)
    return random.normal(8, 15, 5), low, inside + random.integers(0, 6, 5)


@given(st.integers(0, 10**6))
def test_projection_agrees_with_a_quadratic_programme(seed):
    point, low, high = bounded_point(seed)
    nearest = minimize(
        lambda x: ((x - point) ** 2).sum() / 100,
        (low + high) / 2,
        bounds=list(zip(low, high, strict=True)),
        constraints={"type": "eq", "fun": lambda x: x.sum() - 40},
        tol=1e-12,
    )
    np.testing.assert_allclose(project(point, low, high, 40), nearest.x, atol=1e-3)


@given(st.integers(0, 10**6))
def test_rounding_keeps_the_sum_and_the_bounds(seed):
    point, low, high = bounded_point(seed)
    inside = project(point, low, high, 40)
    whole = round_to_total(inside, 40)
    assert whole.sum() == 40
    assert np.all((low <= whole) & (whole <= high) & (abs(whole - inside) < 1))


def test_projection_runs_under_jit():
    point, low, high = bounded_point(0)
    expected = project(point, low, high, 40)
    np.testing.assert_allclose(jax.jit(project)(point, low, high, 40), expected, atol=1e-4)
