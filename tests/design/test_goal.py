import math
import re

import pytest

from hea_design import DesignSpace, Goal, InputError
from hea_design.cli.wording import with_flags


def test_objectives_default_to_yield_and_elongation_and_given_ones_replace_them():
    assert [q.name for q in Goal().objectives] == ["yield", "elongation"]
    goal = Goal(maximize="UTS, hardness_hv", minimize=["cost"])
    assert [q.name for q in goal.objectives] == ["uts", "hardness", "cost"]


@pytest.mark.parametrize(
    "value",
    [
        Goal(),
        Goal(1500, 0, phase=["fcc", "bcc + FCC"], confidence=0.7, minimize="cost", test_temp_c=800),
        DesignSpace(),
        DesignSpace(elements="Al,Co,Cr Ni", ranges={"Al": (0, 10)}, steps=[], step_at_pct=1),
        DesignSpace(exclude="Co", require=["Ni"], max_roll_pct=0, route="anneal 800C"),
    ],
)
def test_plain_values_read_back(value):
    assert type(value).from_dict(value.to_dict()) == value


@pytest.mark.parametrize(
    ("values", "cause"),
    [
        ({"min_yield_mpa": math.nan}, "--min-yield is nan"),
        ({"min_yield_mpa": -1}, "--min-yield"),
        ({"max_cost_usd_kg": math.inf}, "--max-cost"),
        ({"min_uts_mpa": "900"}, "--min-uts"),
        ({"confidence": 90}, "--confidence"),
        ({"phase": "FFC"}, "no phase"),
        ({"phase": "HCP"}, "wider class other"),
        ({"phase": "FCC+L12"}, r"wider class FCC\+IM"),
        ({"phase": 3}, "--phase"),
        ({"maximize": "density"}, "choose from yield"),
        ({"minimize": "yield"}, "choose from density"),
        ({"test": "bending"}, "tension or compression"),
        ({"min_yeild_mpa": 1}, "no key 'min_yeild_mpa'"),
    ],
)
def test_a_bad_goal_is_refused_with_its_cause(values, cause):
    with pytest.raises(InputError, check=lambda error: re.search(cause, with_flags(error))):
        Goal.from_dict(values)
