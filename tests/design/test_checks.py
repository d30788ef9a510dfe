import pytest

from hea_design import Alloy, Goal
from hea_design.design.checks import check
from hea_design.design.scoring import Guards


@pytest.mark.parametrize(
    ("formula", "route", "fault"),
    [
        ("CoCrFeMnNi", "homogenize 1200C 24h > roll 90%", None),
        ("CoCrFeMnNi", "roll 90% > roll 90%", "too brittle"),
        ("MoNbTaW", "roll 50%", "too brittle"),
        ("MoNbTaW", "forge 1000C 50%", "too brittle"),
        ("MoNbTaW", "forge 1800C 50%", None),
        # Copper lowers the solidus, but does not make this temperature hot for the matrix.
        ("Al17Cu2Mo27.5Nb11.5Ti19.5V22.5", "hot-roll 940C 90%", "too brittle"),
        ("CoCrCuFeNi", "homogenize 1150C 24h", "solidus"),
        ("CoCrFeNi", "homogenize 1150C 24h", None),
    ],
)
def test_a_recipe_must_be_makeable(model, formula, route, fault):
    checked = check(model, [Alloy(formula, route)], Goal(), guards=Guards(min_support=None))
    assert [fault in miss for miss in checked.misses[0]] == ([True] if fault else [])
