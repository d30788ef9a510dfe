import re

import pytest

from hea_design import Alloy, DesignSpace, InputError
from hea_design.cli.wording import with_flags
from hea_design.design.grid.compositions import CompositionGrid


@pytest.mark.parametrize(
    ("values", "cause"),
    [
        ({"require": "Co", "exclude": "Co"}, "Co is both required and excluded"),
        ({"ranges": {"Co": (5, 9)}, "exclude": "Co"}, "Co is both required and excluded"),
        ({"require": "Co", "ranges": {"Co": (0, 0)}}, "Co is both required and excluded"),
        ({"elements": "Co,Cr,Ni", "require": "Al"}, "--require names Al"),
        ({"ranges": {"Co": (60, 70), "Ni": (50, 60)}}, "sum to 110"),
        ({"ranges": {"Co": (50, 70), "Ni": (49, 60)}}, "lower bounds of 3 elements .* 101"),
        ({"ranges": {"Co": (9, 5)}}, "backwards"),
        ({"ranges": {"Co": (5.1, 5.2)}}, "no amount of Co"),
        ({"elements": "Co,Ni"}, "upper bounds of 2 elements sum to at most 90"),
        ({"max_elements": 2}, "upper bounds of 2 elements"),
        ({"elements": "Co,Cr,Ni", "min_elements": 4}, "leave 3"),
        ({"elements": "Co", "exclude": "Co"}, "no element"),
        ({"min_elements": 5, "max_elements": 4}, "above --max-elements"),
        ({"require": "Al,Co,Cr,Ni", "max_elements": 3}, "--max-elements is 3"),
        ({"step_at_pct": 3}, "does not divide 100"),
        ({"elements": "Co,cr"}, "did you mean Cr"),
        ({"steps": "roll,melt"}, "no process step"),
        ({"route": "anneal 1300C 1h", "max_temp_c": 1200}, "past --max-temp 1200"),
        ({"route": "roll 50%", "steps": "anneal"}, "roll is not among --steps"),
    ],
)
def test_a_clash_is_refused_by_name(values, cause):
    with pytest.raises(InputError, check=lambda error: re.search(cause, with_flags(error))):
        CompositionGrid.of(DesignSpace(**values))


def test_none_takes_the_default():
    assert DesignSpace(exclude=None, require=None, ranges=None) == DesignSpace()


def test_carbon_is_searched_only_when_named():
    assert "C" not in CompositionGrid.of(DesignSpace()).symbols
    assert "C" in CompositionGrid.of(DesignSpace(ranges={"C": (0, 1)})).symbols
    assert "C" in CompositionGrid.of(DesignSpace(require="C")).symbols


def test_default_counts_give_way_to_what_is_given():
    assert CompositionGrid.of(DesignSpace()).counts == (3, 6)
    assert CompositionGrid.of(DesignSpace(min_elements=8)).counts == (8, 8)
    assert CompositionGrid.of(DesignSpace(require="Al,Co,Cr,Fe,Ni,Cu,Mn")).counts == (7, 7)
    assert CompositionGrid.of(DesignSpace(max_elements=2, ranges={"Ni": (50, 90)})).counts == (2, 2)


@pytest.mark.parametrize(
    ("values", "reason"),
    [
        ({}, None),
        ({"ranges": {"Ni": (0, 60), "Al": (0, 5)}}, None),
        ({"ranges": {"Ni": (0, 50)}}, "outside --range Ni=0:50"),
        ({"require": "Al"}, "lacks Al"),
        ({"exclude": "Co"}, "holds Co"),
        ({"elements": "Cr,Fe,Ni"}, "holds Co"),
        ({"min_elements": 3}, "under --min-elements"),
        ({"max_elements": 1}, "over --max-elements"),
        ({"max_roll_pct": 70}, "past --max-roll"),
        ({"route": "as-cast"}, "its route is not"),
    ],
)
def test_any_alloy_is_held_to_the_given_limits_alone(values, reason):
    found = DesignSpace(**values).refusal(Alloy("Co40Ni60", "roll 95%"))
    found = found and with_flags(found)
    assert found is None if reason is None else reason in found
