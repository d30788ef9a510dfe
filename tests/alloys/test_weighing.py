import json

import pytest
from hypothesis import given
from hypothesis import strategies as st

import hea_design as hd
from hea_design.alloys.elements import PAPER_ELEMENTS

FORMULA = "Al5Cr12Fe35Mn18Ni30"
MASSES_G = {"Al": 0.741, "Cr": 3.426, "Fe": 10.733, "Mn": 5.593, "Ni": 9.669}


def test_the_excess_is_added_on_top_of_the_button(cli):
    assert hd.weigh(hd.Alloy(FORMULA), 30, {"Mn": 3}) == MASSES_G
    run = cli("weigh", FORMULA, "--mass", 30, "--excess", "Mn=3", "--format", "json")
    assert json.loads(run.out)["masses_g"] == MASSES_G
    assert "5.593  with 3 % extra" in cli("weigh", FORMULA, "--excess", "Mn=3%").out


def test_masses_fall_on_the_balances_steps():
    assert hd.weigh("Fe-20Cr wt%", 10.1, resolution_g=0.05) == {"Cr": 2.0, "Fe": 8.1}


@given(st.dictionaries(st.sampled_from(PAPER_ELEMENTS), st.floats(1, 50), min_size=1, max_size=8))
def test_what_is_weighed_melts_to_the_composition(amounts):
    masses_g = hd.weigh(amounts, 30, resolution_g=1e-4)
    assert sum(masses_g.values()) == pytest.approx(30, abs=1e-3)
    melted = hd.Composition.from_wt_pct(masses_g)
    assert dict(melted) == pytest.approx(dict(hd.Composition(amounts)), abs=0.01)


@pytest.mark.parametrize(
    ("options", "message"),
    [
        (["--mass", "0"], "mass"),
        (["--mass", "nan"], "mass"),
        (["--excess", "Mn"], "ELEMENT=PERCENT"),
        (["--excess", "Mn=2,5"], "ELEMENT=PERCENT"),
        (["--excess", "mn=3"], "did you mean Mn"),
        (["--excess", "Mn=-3"], "from 0 to 100"),
        (["--excess", "Mn=3", "--excess", "Mn=4"], "twice"),
        (["--mass", "1", "--resolution", "0.1"], "g of Al"),
    ],
)
def test_bad_settings_are_refused(cli, options, message):
    run = cli("weigh", FORMULA, *options)
    assert run.status == 2 and message in run.err
