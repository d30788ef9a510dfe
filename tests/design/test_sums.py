"""Bounds on sums of amounts, and steps that every route must have."""

from itertools import product

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

import hea_design as hd
from hea_design.design.grid.compositions import CompositionGrid
from hea_design.design.grid.routes import RouteGrid
from hea_design.design.tune.scope import Scope

ELEMENTS = ("Al", "Ti", "Co", "Cr", "Ni")
bounds = st.tuples(st.integers(0, 70), st.integers(0, 40)).map(lambda b: (b[0], min(sum(b), 100)))
sums = st.fixed_dictionaries({"Al+Ti": bounds}, optional={"Co+Cr": bounds})


def snapped(grid, seed):
    amounts = np.random.default_rng(seed).dirichlet([0.4] * len(grid.symbols), 30) * grid.total
    return grid.snap(amounts)


@given(sums, st.integers(3, 5), st.integers(0, 99))
def test_every_rounded_alloy_keeps_its_sums_and_only_empty_spaces_are_refused(ranges, most, seed):
    every = np.array(list(product(range(0, 50, 10), repeat=5)))
    count = (every > 0).sum(axis=1)
    fits = (every.sum(axis=1) == 100) & (count >= 3) & (count <= most)
    for key, (low, high) in ranges.items():
        total = every @ np.isin(ELEMENTS, key.split("+"))
        fits &= (low <= total) & (total <= high)
    options = {"ranges": ranges, "min_elements": 3, "max_elements": most, "step_at_pct": 10}
    if not fits.any():
        with pytest.raises(hd.InputError, match=r"ranges|elements"):
            CompositionGrid.of(hd.DesignSpace(ELEMENTS, **options))
        return
    grid = CompositionGrid.of(space := hd.DesignSpace(ELEMENTS, **options))
    amounts = snapped(grid, seed)
    assert (amounts.sum(axis=1) == grid.total).all() and grid.holds(amounts).all()
    assert not any(space.refusal(hd.Alloy(grid.composition(row))) for row in amounts)
    assert (grid.snap(amounts) == amounts).all()


@given(st.integers(0, 30), st.integers(1, 9), st.integers(0, 99))
def test_tuning_keeps_a_sum_from_a_start_that_is_off_the_grid(low, width, seed):
    space = hd.DesignSpace(ranges={"Al+Ti": (low, low + width)})
    grid = Scope(hd.Alloy("Al0.3CoCrFeNi", "as-cast"), space).amounts().grid
    amounts = snapped(grid, seed)
    assert amounts.sum(axis=1) == pytest.approx(grid.total)
    assert not any(space.refusal(hd.Alloy(grid.composition(row))) for row in amounts)


def test_a_sum_leaves_the_other_elements_free():
    grid = CompositionGrid.of(hd.DesignSpace(ranges={"Al + Ti": (4, 14)}))
    assert "with Al+Ti at 4-14" in str(grid)
    assert len({(row > 0).tobytes() for row in snapped(grid, 0)}) > 25


@pytest.mark.parametrize("required", [("homogenize",), ("forge", "age"), ("roll", "anneal")])
def test_every_route_has_the_required_steps(required):
    grid = RouteGrid(hd.DesignSpace(require_steps=required), lambda route: None)
    arrays = grid.arrays(np.random.default_rng(0).random((200, grid.size)))
    kinds = {tuple(step.kind for step in grid.route(*row)) for row in zip(*arrays[:2], strict=True)}
    assert len(kinds) > 1 and all(set(required) <= set(each) for each in kinds)


@pytest.mark.parametrize(
    ("options", "cause"),
    [
        ({"ranges": {"Al+Ti": (4, 9), "Ti+Nb": (0, 5)}}, "both hold Ti"),
        ({"ranges": {"Al+Ti": (4, 9), "Al": (10, 20)}}, "own limits give 10 to"),
        ({"ranges": {"Al+Ti": (4, 9)}, "exclude": "Al,Ti"}, "own limits give 0 to 0"),
        ({"ranges": {"Al+Al": (4, 9)}}, "an element twice"),
        ({"require_steps": "hip", "steps": "roll"}, "names hip, but `steps` does not"),
        ({"require_steps": "hip", "route": "roll 50%"}, "it has no hip"),
        ({"require_steps": "hip,homogenize"}, "no route of up to 4 steps"),
    ],
)
def test_a_clash_is_named(options, cause):
    with pytest.raises(hd.InputError, match=cause):
        RouteGrid(hd.DesignSpace(**options), lambda route: None)


def test_tuning_cannot_add_a_required_step():
    with pytest.raises(hd.InputError, match="keeps the steps of the start, but it has no age"):
        Scope(hd.Alloy("CoCrNi", "roll 50%"), hd.DesignSpace(require_steps="age"))
