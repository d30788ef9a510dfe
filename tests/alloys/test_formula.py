import contextlib

import pytest
from hypothesis import given
from hypothesis import strategies as st

from hea_design import Composition, InputError
from hea_design.alloys.elements import ALLOYING_ELEMENTS

AL03 = {"Al": 6.98, "Co": 23.26, "Cr": 23.26, "Fe": 23.26, "Ni": 23.26}
STEEL_BY_WEIGHT = {"Fe": 59.70, "Cr": 21.37, "Ni": 18.93}
SPELLINGS_OF_AL03 = [
    "Al0.3CoCrFeNi", "Al0.3 Co1 Cr1 Fe1 Ni1", "Al₀.₃CoCrFeNi", "Al0·3CoCrFeNi", "Al_{0.3}CoCrFeNi",
    "Al0,3CoCrFeNi", "Al$_{0.3}$CoCrFeNi", "Al<sub>0.3</sub>CoCrFeNi", " Al.3\u00a0CoCrFeNi\n",
    "Al0.3CoCrFeNi (at%)", "Al0.3-Co-Cr-Fe-Ni", "Al0.3(CoCrFeNi)", "Al:0.3, Co:1, Cr:1, Fe:1, Ni:1",
]  # fmt: skip


@pytest.mark.parametrize(
    ("text", "at_pct"),
    [
        *((text, AL03) for text in SPELLINGS_OF_AL03),
        ("(CoCrNi)94Al3Ti3", {"Co": 31.33, "Cr": 31.33, "Ni": 31.33, "Al": 3, "Ti": 3}),
        ("(CoCrNi)0.94Al0.03Ti0.03", {"Co": 31.33, "Cr": 31.33, "Ni": 31.33, "Al": 3, "Ti": 3}),
        (
            "(Ni2FeCoCr)17.65 Al5 Ti3 W1.5 Mo1.5 Nb0.75",
            {"Ni": 35.3, "Fe": 17.65, "Co": 17.65, "Cr": 17.65}
            | {"Al": 5, "Ti": 3, "W": 1.5, "Mo": 1.5, "Nb": 0.75},
        ),
        ("[(FeNi)80Cr20]95Al5", {"Fe": 38, "Ni": 38, "Cr": 19, "Al": 5}),
        ("(FeCoNi)86-Al7Ti7", {"Fe": 28.67, "Co": 28.67, "Ni": 28.67, "Al": 7, "Ti": 7}),
        (
            "(Fe50Mn30Co10Cr10)99.5C0.5",
            {"Fe": 49.75, "Mn": 29.85, "Co": 9.95, "Cr": 9.95, "C": 0.5},
        ),
        ("Fe-20Cr-20Ni at%", {"Fe": 60, "Cr": 20, "Ni": 20}),
        ("Fe-20Cr-20Ni wt%", STEEL_BY_WEIGHT),
        ("Fe–20Cr–20Ni (wt.%)", STEEL_BY_WEIGHT),
        ("Fe60Cr20Ni20 wt %", STEEL_BY_WEIGHT),
        ("60Fe-20Cr-20Ni, in wt%", STEEL_BY_WEIGHT),
        ("Ti-6Al-4V wt%", {"Ti": 86.2, "Al": 10.2, "V": 3.6}),
        ("Co33.3Cr33.3Ni33.3", {"Co": 33.33, "Cr": 33.33, "Ni": 33.33}),
        ("Co33.4Cr33.4Ni33.4 at%", {"Co": 33.33, "Cr": 33.33, "Ni": 33.33}),
        ("CoCrFeNiO0.5", {"Co": 22.22, "Cr": 22.22, "Fe": 22.22, "Ni": 22.22, "O": 11.11}),
    ],
)
def test_formulas_as_papers_write_them(text, at_pct):
    assert dict(Composition(text)) == pytest.approx(at_pct, abs=0.006)


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ("Fe-20Cr-20Ni", "wt%.*at%"),
        ("Ti-6Al-4V", "wt%.*at%"),
        ("COCrFeNi", r"did you mean CoCrFeNi\?"),
        ("cocrfeni", r"did you mean CoCrFeNi\?"),
        ("COCRFEMNNI", r"did you mean CoCrFeMnNi\?"),
        ("monbtaw", r"did you mean MoNbTaW\?"),
        ("CoCrFeNI", r"did you mean CoCrFeNi\?"),
        ("HFNbTaTiZr", r"did you mean HfNbTaTiZr\?"),
        ("MoNBTaW", r"did you mean MoNbTaW\?"),
        ("AlO.5CoCrFeNi", r"did you mean Al0\.5CoCrFeNi\?"),
        ("AI0.5CoCrFeNi", r"did you mean Al0\.5CoCrFeNi\?"),
        ("A10.5CoCrFeNi", r"did you mean Al0\.5CoCrFeNi\?"),
        ("CrCrFeMnNi", "Cr stands twice"),
        ("Fe40Mn40Co10Cr1", "sum to 91"),
        ("Fe40Mn40Co10Cr100", "sum to 190"),
        ("Cr20Ni20 wt%", "sum to 40"),
        ("(CoCrNi)90Al3Ti3", "sum to 96"),
        ("(CoCrNi)2Al", "share or a multiplier"),
        ("AlxCoCrFeNi", "x has no value"),
        ("(CoCr]Ni", "bracket"),
        ("(CoCrNi", "never closed"),
        ("Fe-60Cr-50Ni at%", "leave no Fe"),
        ("", "empty"),
        ("Co0Ni0", "empty"),
        ("(" * 9 + "Co" + ")" * 9, "nest at most 8"),
        ("Co" * 300, "at most 500"),
    ],
)
def test_refusals_say_why(text, message):
    with pytest.raises(InputError, match=message):
        Composition(text)


@pytest.mark.parametrize(
    "text",
    ["Al0.3CoCrFeNi", "CoCrNi", "(CoCrNi)94Al3Ti3", "Al5Cr12Fe35Mn18Ni30", "Fe0.009Ni99.991"],
)
def test_neat_formulas_print_as_typed(text):
    assert Composition(text).formula == text


@given(
    st.dictionaries(
        st.sampled_from(sorted(ALLOYING_ELEMENTS)),
        st.floats(0.002, 100) | st.integers(1, 40) | st.sampled_from([0.5, 1, 1, 1]),
        min_size=1,
        max_size=16,
    )
)
def test_whatever_is_printed_parses_back(amounts):
    composition = Composition(amounts)
    again = Composition(composition.formula)
    assert again == composition
    assert dict(again) == pytest.approx(dict(composition), abs=1e-3)


def test_carbon_beside_oxygen_is_not_taken_for_cobalt():
    assert Composition({"C": 1, "O": 1, "U": 1}).formula == "C1OU"


def test_a_trace_prints_without_an_exponent():
    composition = Composition("Fe0.00009Ni0.99991")
    assert Composition(composition.formula)["Fe"] == pytest.approx(0.009)


PIECES = [
    "Co",
    "Ni",
    "c",
    "O",
    "(",
    ")",
    "[",
    "]",
    "0",
    "1",
    "50",
    ".",
    ",",
    "-",
    " ",
    "wt%",
    "₂",
    "٣",
]


@given(st.lists(st.sampled_from(PIECES)).map("".join) | st.text())
def test_any_text_is_a_whole_alloy_or_a_clear_refusal(text):
    with contextlib.suppress(InputError):
        assert sum(Composition(text).values()) == pytest.approx(100)


@pytest.mark.parametrize(
    ("text", "symbol", "at_pct"),
    [("(CoCrFeNi)92Ni8", "Ni", 31), ("Co0.5Ni0.49995C5e-05", "C", 0.005), ("Co-Ni", "Co", 50)],
)
def test_an_element_in_a_bracket_and_beside_it_and_exponents(text, symbol, at_pct):
    assert Composition(text)[symbol] == pytest.approx(at_pct)


@pytest.mark.parametrize(
    "text", ["CoCrFeMnNi-C", "Al-CoCrNi", "CoCrNi-TiC", "CoCrNi(C)", "Fe50Mn30Co10Cr10-C"]
)
def test_an_addition_needs_its_amount(text):
    with pytest.raises(InputError, match="no amount is given"):
        Composition(text)
