import json

import numpy as np
import pytest

from hea_design import Alloy, Goal
from hea_design.design.checks import check
from hea_design.design.scoring import Guards
from hea_design.design.verdict import Verdict


@pytest.mark.parametrize(
    ("formula", "route", "fault"),
    [
        ("CoCrFeMnNi", "homogenize 1200C 24h > roll 90%", None),
        ("CoCrFeMnNi", "roll 90% > roll 90%", "too brittle"),
        ("MoNbTaW", "roll 50%", "too brittle"),
        ("HfNbTaTiZr", "homogenize 1200C 24h > roll 90%", None),
        ("Al24Nb12Ti14V45Zr5", "roll 90%", "too brittle"),
        ("Mo5Nb35Ti30V15W15", "roll 90%", "too brittle"),
        ("Al17Co11Cr17Fe24Ni15V16", "roll 30%", "too brittle"),
        ("Al5Nb24Ti40V5Zr26", "roll 80%", None),
        ("Co45Cu15Nb40", "roll 20%", "too brittle"),
        ("CoCrFeNiV0.7", "anneal 1200C 2h > roll 50% > age 800C 100h > roll 90%", "too brittle"),
        ("CoCrFeNiNb", "forge", "too brittle"),
        ("MoNbTaW", "forge 1000C 50%", "too brittle"),
        ("Mo30Nb40Ti30", "forge 1400C 50%", None),
        # Copper lowers the solidus, but does not make this temperature hot for the matrix.
        ("Al17Cu2Mo27.5Nb11.5Ti19.5V22.5", "hot-roll 940C 90%", "too brittle"),
        ("CoCrCuFeNi", "homogenize 1150C 24h", "solidus"),
        ("CoCrFeNi", "homogenize 1150C 24h", None),
    ],
)
def test_a_recipe_must_be_makeable(model, formula, route, fault):
    checked = check(model, [Alloy(formula, route)], Goal(), guards=Guards(min_support=None))
    assert [fault in miss for miss in checked.misses[0]] == ([True] if fault else [])


def test_strength_may_not_come_from_a_phase_that_the_goal_forbids(model):
    aged = [Alloy("(CoCrNi)94Al3Ti3", "roll 70% > anneal 1100C 5min > age 750C 8h")]
    phases = ("FCC", "FCC+IM", ())
    broken = [check(model, aged, Goal(phase=phase)).broken["second_phases"][0] for phase in phases]
    assert broken == [True, False, False]


@pytest.mark.parametrize("limit", [["--max-density", 5], ["--max-cost", 1]])
def test_every_command_gives_no_chance_to_an_alloy_that_breaks_a_calculated_limit(cli, limit):
    for command in (
        ["search", "--elements", "Co,Cr,Ni", "--effort", 0.1],
        ["tune", "CoCrNi"],
        ["predict", "CoCrNi"],
    ):
        result = json.loads(cli(*command, *limit, "--format", "json").out)
        assert result["status"] == "unmet"
        assert {alloy["goal_probability"] for alloy in result["alloys"]} == {0}


@pytest.mark.parametrize(
    ("elongation", "is_bound", "phase", "breaks", "is_open"),
    [
        (20, False, 0.5, False, False),
        (19.9, False, 1, True, False),
        (19.9, True, 1, False, True),
        (25, True, 1, False, False),
        (np.nan, False, 0, True, True),
        (25, False, np.nan, False, True),
    ],
)
def test_a_limit_is_kept_broken_or_open(elongation, is_bound, phase, breaks, is_open):
    values = np.array([[500, elongation, np.nan, np.nan, 8, 20]])
    verdict = Verdict(Goal(min_elongation_pct=20, phase="FCC"), values, [phase], is_bound)
    assert (verdict.breaks()[0], verdict.is_open[0]) == (breaks, is_open)
