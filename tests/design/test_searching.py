from dataclasses import replace
from itertools import combinations

import numpy as np
import pytest

from hea_design import Alloy, DesignSpace, Goal, InputError, search
from hea_design.alloys import StepKind
from hea_design.design.checks import check
from hea_design.models.compiling import compiled

THREE_D = {"Co", "Cr", "Cu", "Fe", "Mn", "Ni", "Ti", "V"}
REFRACTORY = {"Cr", "Hf", "Mo", "Nb", "Ta", "Ti", "V", "W", "Zr"}


def share(alloy, elements):
    return sum(at_pct for symbol, at_pct in alloy.composition.items() if symbol in elements)


@pytest.fixture(scope="module")
def headline(model):
    return search(Goal(min_yield_mpa=1500, phase="FCC"), model=model)


def test_the_headline_gives_heavily_worked_3d_alloys_with_little_elongation(headline, model):
    assert headline.met and len(headline.alloys) == 10
    for alloy in headline.alloys:
        assert share(alloy, THREE_D) >= 80
        assert max(s.reduction_pct for s in alloy.route if s.kind == StepKind.ROLL) >= 30
        assert alloy.yield_mpa >= 1500 and alloy.elongation_pct < 25 and alloy.phase == "FCC"
    breakdown = compiled(model.architecture.breakdown, quick=True)
    parts = np.asarray(breakdown(model.weights, headline.alloys.inputs).parts_mpa)
    assert np.all(parts[:, 3] < 0.1 * parts.sum(axis=1))


def test_recipes_are_distinct_and_the_safest_is_first(headline):
    chances = [alloy.goal_probability for alloy in headline.alloys]
    assert chances == sorted(chances, reverse=True)
    assert len({alloy.composition.system for alloy in headline.alloys}) >= 3
    for one, other in combinations(headline.alloys, 2):
        moved = sum(abs(v - other.composition.get(s, 0)) for s, v in one.composition.items())
        assert moved >= 3 or one.route != other.route


def test_every_step_does_something(headline, model):
    for alloy in headline.alloys:
        steps = alloy.route.steps
        fewer = [Alloy(alloy.composition, steps[:i] + steps[i + 1 :]) for i in range(len(steps))]
        without = check(model, fewer, headline.goal)
        for other, passes in zip(without.shown, without.passes, strict=True):
            same = [
                abs(other.record[name] - alloy.record[name]) <= 0.005 * alloy.record[name]
                for name in ("yield_mpa", "yield_low_mpa", "elongation_pct", "goal_probability")
            ]
            assert not (passes and all(same))


def test_strong_bcc_in_compression_is_refractory(model):
    result = search(Goal(min_yield_mpa=1500, phase="BCC", test="compression"), model=model)
    assert result.met
    assert all(share(alloy, REFRACTORY) >= 75 for alloy in result.alloys)


def test_what_is_said_to_be_reachable_is(model):
    goal, space = Goal(min_yield_mpa=4000, phase="FCC"), DesignSpace(elements="Co,Cr,Fe,Ni")
    result = search(goal, space, model, effort=0.3)
    (blocker,) = result.blockers
    assert (result.status, blocker["limit"], blocker["asked"]) == ("unmet", "yield", 4000)
    assert max(a.yield_mpa for a in result.alloys) == pytest.approx(blocker["reachable"], rel=0.03)
    assert search(replace(goal, min_yield_mpa=0.98 * blocker["reachable"]), space, model).met


@pytest.mark.parametrize(
    ("goal", "space", "limit"),
    [
        (Goal(max_density_g_cm3=5), DesignSpace("Co,Cr,Ni"), "density"),
        (Goal(phase="BCC"), DesignSpace("Co,Cr,Ni"), "phase"),
        (Goal(min_yield_mpa=1000, confidence=0.999), DesignSpace("Co,Cr,Ni"), "confidence"),
        (Goal(), DesignSpace("Co,Cr,Ni", route="homogenize 1500C 1h"), "solidus"),
        (Goal(test_temp_c=1500), DesignSpace("Co,Cr,Ni"), "solidus"),
        (Goal(), DesignSpace("Mo,Nb,W", ranges={"W": (30, 45)}, route="roll 80%"), "ductility"),
    ],
)
def test_the_limit_that_blocks_is_named(model, goal, space, limit):
    result = search(goal, space, model, effort=0.1)
    assert not result.met
    assert limit in [blocker["limit"] for blocker in result.blockers]
    assert len(result.alloys) and all(alloy.misses for alloy in result.alloys)


def test_a_guard_that_alone_stands_in_the_way_is_named_first(model):
    space = DesignSpace("Co,Cr,Ni,W", ranges={"W": (0, 45)}, route="as-cast")
    result = search(Goal(min_hardness_hv=600), space, model, effort=0.1)
    assert [blocker["limit"] for blocker in result.blockers] == ["support", "hardness"]
    assert search(result.goal, space, model, effort=0.1, extrapolate=True).met
    assert "its composition" in result.blockers[0]["text"]
    assert all(alloy.in_domain for alloy in result.alloys)


def test_strong_and_ductile_with_a_second_phase_means_l12(model):
    goal = Goal(min_yield_mpa=1000, min_elongation_pct=25, phase="FCC+IM")
    result = search(goal, model=model, n=5, extrapolate=True)
    assert result.met
    for presence in (alloy.phase_presence for alloy in result.alloys):
        assert presence["L12"] > 0.5 > presence["sigma"] + presence["Laves"]


def test_a_space_of_one_alloy_gives_that_alloy(model):
    fixed = dict.fromkeys(("Co", "Cr", "Fe", "Ni"), (25, 25))
    route = "homogenize 1200C > roll 50% > anneal 900C 1h"
    result = search(Goal(), DesignSpace(ranges=fixed, route=route), model, effort=0.1)
    assert list(result.alloys) == [Alloy("CoCrFeNi", route)]


def test_the_paper_model_is_searched_in_the_same_way():
    fcc = search(Goal(phase="FCC"), model="paper", effort=0.3)
    assert fcc.met and all(share(alloy, THREE_D) >= 75 for alloy in fcc.alloys)
    bcc = search(Goal(min_yield_mpa=1500, phase="BCC", test="compression"), model="paper")
    assert bcc.met and all(share(alloy, REFRACTORY) >= 75 for alloy in bcc.alloys)
    assert not search(Goal(min_yield_mpa=1500, phase="FCC"), model="paper", effort=0.3).met


def test_a_fractional_count_is_refused():
    with pytest.raises(InputError, match="whole number"):
        search(n=2.5)


def test_no_tensile_strength_is_promised_of_an_alloy_that_would_break_first(model):
    space = DesignSpace(elements=["Cr", "Mo", "Nb", "Ta", "V", "W"], route="as-cast")
    result = search(Goal(maximize="yield"), space, model, effort=0.2)
    assert min(alloy.elongation_pct for alloy in result.alloys) >= 0.5
    hardest = search(Goal(maximize="hardness"), space, model, effort=0.2).alloys[0]
    assert hardest.elongation_pct < 0.5
