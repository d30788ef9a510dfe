"""Only alloys with a like test and a like route are shown as evidence."""

from dataclasses import replace

import pytest

from hea_design import Alloy, Condition, Dataset, Measurement

ANNEALED = "roll 80% > anneal 900C 1h"


def nearest(model, rows, alloy, **test):
    return replace(model, evidence=Dataset(rows)).predict(alloy, **test)[0].nearest


@pytest.mark.parametrize(
    ("formula", "route", "test", "is_shown"),
    [
        ("CoCrNi", ANNEALED, Condition(), True),
        ("Co30Cr30Fe10Ni30", "homogenize 1200C 2h > roll 70% > anneal 850C 2h", Condition(), True),
        ("CoCrNi", ANNEALED, Condition("compression"), False),
        ("CoCrNi", ANNEALED, Condition("tension", -196), False),
        ("CoCrNi", "roll 80%", Condition(), False),
        ("CoCrNi", "roll 80% > anneal 600C 1h", Condition(), False),
        ("CoCrNi", "roll 80% > anneal 1100C 1h > anneal 900C 1h", Condition(), False),
        ("CoCrNi", "roll 80% > anneal 1200C 1h", Condition(), False),
        ("CoCrNi", "as-cast", Condition(), False),
        ("CoCrNi", "wrought", Condition(), False),
        ("CrFeMnNi", ANNEALED, Condition(), False),
    ],
)
def test_a_row_is_shown_only_if_it_is_like(model, formula, route, test, is_shown):
    row = Measurement(Alloy(formula, route), test, yield_mpa=400)
    assert len(nearest(model, [row], Alloy("CoCrNi", ANNEALED))) == is_shown


def test_the_nearest_come_first_and_say_how_near(model):
    rolled = f"{ANNEALED} > roll 7%"
    rows = [
        Measurement(Alloy(f"Co{50 - x}Fe{x}Ni50" if x else "CoNi", route), yield_mpa=200)
        for x, route in [
            (12, ANNEALED),
            (0, ANNEALED),
            (18, ANNEALED),
            (3, rolled),
        ]
    ]
    found = nearest(model, rows, Alloy("CoNi", ANNEALED))
    assert [row["distance_at_pct"] for row in found] == [0, 3, 12]
    assert [row["route_distance"] > 0.1 for row in found] == [False, True, False]


def test_a_hardness_holds_for_either_test(model):
    row = Measurement(Alloy("MoNbTaW"), hardness_hv=450)
    assert nearest(model, [row], row.alloy, test="compression")[0]["hardness_hv"] == 450


def test_the_table_says_when_nothing_is_like_it(cli):
    assert "nearest: none" in cli("predict", "Cu50W50", "--route", "roll 50%").out
    assert "nearest (same composition, close route)" in cli("predict", "CoCrFeMnNi").out
