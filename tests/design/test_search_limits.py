"""Any options that are accepted give alloys within every limit, as checked here anew."""

import numpy as np
from hypothesis import given, settings
from hypothesis import strategies as st

from hea_design import Alloy, Condition, DesignSpace, Goal, InputError, search
from hea_design.alloys import StepKind
from hea_design.alloys.elements import DEFAULT_ELEMENTS, PAPER_ELEMENTS
from hea_design.design.grid.recipes import RecipeGrid

ELEMENT = st.sampled_from(DEFAULT_ELEMENTS)
RANGE = st.tuples(st.sampled_from([0, 0, 0.5, 7.3, 30]), st.sampled_from([1, 9, 30, 80]))
SPACES = st.fixed_dictionaries(
    {},
    optional={
        "elements": st.lists(ELEMENT, min_size=2, max_size=16, unique=True),
        "exclude": st.lists(ELEMENT, max_size=3),
        "require": st.lists(ELEMENT, max_size=2),
        "ranges": st.dictionaries(ELEMENT, RANGE, max_size=3),
        "min_elements": st.integers(1, 7),
        "max_elements": st.integers(2, 9),
        "step_at_pct": st.sampled_from([0.1, 0.25, 1, 5, 12.5]),
        "max_temp_c": st.sampled_from([200, 655.5, 1200, 2000]),
        "max_time_h": st.sampled_from([0.02, 0.7, 24]),
        "max_roll_pct": st.sampled_from([0, 33, 99]),
        "steps": st.lists(st.sampled_from(StepKind), max_size=4),
        "route": st.sampled_from(["as-cast", "wrought", "roll 30% > anneal 600C"]),
    },
)
GOALS = st.fixed_dictionaries(
    {},
    optional={
        "min_yield_mpa": st.sampled_from([0, 500, 1100]),
        "min_elongation_pct": st.sampled_from([0, 15]),
        "min_uts_mpa": st.just(900),
        "min_hardness_hv": st.just(250),
        "phase": st.sampled_from(["FCC", "BCC,BCC+IM"]),
        "confidence": st.just(0.6),
        "max_density_g_cm3": st.sampled_from([7.5, 9]),
        "max_cost_usd_kg": st.just(25),
        "maximize": st.sampled_from(["uts", "yield,elongation,uts,hardness"]),
        "minimize": st.sampled_from(["cost", "density,cost"]),
        "test": st.just("compression"),
    },
)


def assert_within(alloy, given):
    at_pct, ranges = alloy.composition, given.get("ranges", {})
    named = [*PAPER_ELEMENTS, *given.get("require", ()), *ranges]
    required = {*given.get("require", ()), *(s for s, (low, _) in ranges.items() if low)}
    assert Alloy(alloy.formula, str(alloy.route)) == Alloy(at_pct, alloy.route)
    assert required <= set(at_pct) <= set(given.get("elements", named))
    assert not set(at_pct) & set(given.get("exclude", ()))
    assert given.get("min_elements", 1) <= len(at_pct)
    assert len(at_pct) <= given.get("max_elements", max(6, given.get("min_elements", 0)))
    for symbol, amount in at_pct.items():
        low, high = ranges.get(symbol, (0, 2) if symbol == "C" else (2, 45))
        assert low <= amount <= high
        assert round(amount / given.get("step_at_pct", 0.5), 6).is_integer()
    if "route" in given:
        assert str(alloy.route) == given["route"]
        return
    for step in alloy.route:
        assert step.kind in given.get("steps", list(StepKind))
        assert (step.temp_c or 0) <= given.get("max_temp_c", 1400)
        assert (step.time_h or 0) <= given.get("max_time_h", 100)
        assert (step.reduction_pct or 0) <= given.get("max_roll_pct", 90)


@settings(max_examples=200)
@given(given=SPACES)
def test_any_genes_stand_for_a_recipe_within_the_space(model, given):
    try:
        region = RecipeGrid(model, DesignSpace(**given), Condition())
    except InputError:
        return
    genes = np.random.default_rng(0).uniform(-0.5, 1.2, (12, region.size))
    genes[0], genes[1] = 0, 1
    snapped, alloys = region.snap(genes), region.alloys(genes)
    for alloy in alloys:
        assert_within(alloy, given)
    assert region.alloys(snapped.genes) == alloys
    encoded = model.encode(alloys)
    for name in ("steps", "settings", "known", "cooling"):
        column = getattr(encoded, name)
        np.testing.assert_allclose(
            getattr(snapped.inputs, name)[:, : column.shape[1]], column, 1e-6
        )
    np.testing.assert_allclose(snapped.inputs.fractions, encoded.fractions, atol=1e-7)


@settings(max_examples=14)
@given(given=SPACES, wanted=GOALS)
def test_a_search_keeps_every_limit_or_says_why_not(model, given, wanted):
    goal = Goal(**wanted)
    try:
        result = search(goal, DesignSpace(**given), model, effort=0.1)
    except InputError as error:
        assert error.field or "required" in str(error)
        return
    assert 1 <= len(set(result.alloys)) == len(result.alloys) <= 10
    assert result.met or len(result.notes) > len(result.assumptions) + 1
    for alloy in result.alloys:
        assert_within(alloy, given)
        assert bool(alloy.misses) != result.met
        if result.met:
            assert alloy.in_domain
            assert all(q.sign * (alloy.record[q.column] - v) >= 0 for q, v in goal.limits.items())
            assert sum(alloy.phase_probability[p] for p in goal.phase) >= 0.5 * bool(goal.phase)
            assert alloy.goal_probability >= (goal.confidence or 0)
            assert all((step.temp_c or 0) <= alloy.solidus_c - 49.5 for step in alloy.route)
