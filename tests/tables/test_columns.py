"""Headers and cells as people type them."""

import contextlib
import math
import re

import pytest
from hypothesis import given
from hypothesis import strategies as st

from hea_design import Composition, InputError
from hea_design.cli.wording import with_flags
from hea_design.tables.reading.cells import read_number
from hea_design.tables.reading.columns.headers import meaning_of


@pytest.mark.parametrize(
    ("header", "cell", "field", "value"),
    [
        ("YS (MPa)", "1198 ± 27", "yield_mpa", 1198),
        ("Yield Strength (GPa)", "1.2", "yield_mpa", 1200),
        ("σy", "~450", "yield_mpa", 450),
        ("σ0.2 / MPa", "450(12)", "yield_mpa", 450),
        ("0.2% proof stress [N/mm²]", "1 198", "yield_mpa", 1198),
        ("YieldStrength", "0.45 GPa", "yield_mpa", 450),
        ("yield_ksi", "100", "yield_mpa", 689.4757),
        ("Tensile strength, MPa", "1.2E+03", "uts_mpa", 1200),
        ("El(%)", "35.5%", "elongation_pct", 35.5),
        ("% elongation", "35 +/- 2 %", "elongation_pct", 35),
        ("Elongation to failure (fraction)", "0.35", "elongation_pct", 35),
        ("HV", "210", "hardness_hv", 210),
        ("Hardness (HV0.5)", "210 HV", "hardness_hv", 210),
        ("Hardness (GPa)", "4.903325", "hardness_hv", 500),
        ("Grain size (µm)", "12", "grain_size_um", 12),
        ("Test temp (K)", "77", "test_temp_c", -196.15),
        ("Test temperature", "−196", "test_temp_c", -196),
        ("T_test", "RT", "test_temp_c", 25),
        ("Test", "Compr.", "test", "compression"),
        ("Test type", "Compressive", "test", "compression"),
        ("Compressive yield strength (MPa)", "1500", "test", "compression"),
        ("Compressive strength", "1500", "test", "compression"),
        ("PROPERTY: grain size ($\\mu$m)", "12", "grain_size_um", 12),
        ("Yield (%)", "95", "yield_mpa", None),
        ("Stress at fracture (MPa)", "900", "uts_mpa", None),
        ("Microstructure", "equiaxed grains", "phase", None),
        ("State", "polished", "route", "unknown"),
        ("Crystal structure", "fcc + L12", "phase", "FCC+IM"),
        ("DOI", "10.1000/x", "source", "10.1000/x"),
        ("El (%)", ">50", "lower_bounds", ["elongation_pct"]),
        *(("YS", cell, "yield_mpa", None) for cell in ("", "n/a", "-", "—", "NaN", "#N/A", "n.d.")),
    ],
)
def test_properties(read, header, cell, field, value):
    (row,) = read(f"formula\t{header}", f"CoCrNi\t{cell}")
    assert row.record()[field] == (pytest.approx(value) if isinstance(value, float) else value)


@pytest.mark.parametrize(
    ("other", "cell", "value"),
    [
        ("35.5", "1,500", 1500),
        ("35,5", "1.500", 1500),
        ("35,5", "1.500,5", 1500.5),
        ("35", "1,500.5", 1500.5),
    ],
)
def test_the_file_settles_what_a_comma_is(read, other, cell, value):
    assert read("formula;YS;El", f"CoCrNi;{cell};1", f"CoCrNi;300;{other}")[0].yield_mpa == value


@pytest.mark.parametrize("cell", ["1,500", "450-470", "<100", "4 50", "450 kg", "1,50,0", "45%"])
def test_an_unclear_cell_is_named(read, cell):
    with pytest.raises(InputError, match=f"row 2: YS is '{cell}'"):
        read("formula;YS;El", f"CoCrNi;{cell};35")


@given(st.text("0123456789.,eE+-±~<>() %MPa") | st.text())
def test_any_cell_is_a_number_or_a_clear_refusal(cell):
    with contextlib.suppress(InputError):
        assert not math.isnan(read_number(cell, lambda: None).value)


@given(st.floats(0, 1e6), st.integers(0, 5), st.booleans(), st.sampled_from(".,"))
def test_a_printed_number_reads_back(value, decimals, is_grouped, mark):
    text = f"{value:{',' * is_grouped}.{decimals}f}"
    text = text.translate(str.maketrans(".,", ",.")) if mark == "," else text
    assert read_number(text, lambda: mark).value == round(value, decimals)


@given(st.text())
def test_any_header_has_a_unit_that_fits_or_no_meaning(header):
    meaning = meaning_of(header)
    assert meaning is None or meaning.takes(meaning.unit)


@pytest.mark.parametrize(
    ("lines", "formula"),
    [
        (["Al,Co,Cr,Ni", ",50,25,25"], "Co50Cr25Ni25"),
        (["Al,Co,Cr,Ni", "0,0.5,0.25,0.25"], "Co50Cr25Ni25"),
        (["Co (wt%),Ni (wt%)", "%,%", "50,50"], "Co50Ni50 wt%"),
        (["CO,CR,NI", "2,1,1"], "Co50Cr25Ni25"),
        (["x_Co,Cr (at.%),at% Ni", "50,25,25"], "Co50Cr25Ni25"),
        (["Cobalt,Chromium,Nickel", "50,25,25"], "Co50Cr25Ni25"),
        (["No,Co,Cr,Ni,Tm,HV,N", "1,50,25,25,1690,200,3"], "Co50Cr25Ni25"),
        (["Co,Cr,Ni,n", "50,25,25,1"], "Co50Cr25Ni25"),
        (["Co,Cr,Ni,N", "50,25,24.5,0.5"], "Co50Cr25N0.5Ni24.5"),
        (["Co,Cr,Pd", "50,25,25"], "Co50Cr25Pd25"),
        (["Fe wt%,Cr wt%,Ni wt%", "60,20,20"], "Fe-20Cr-20Ni wt%"),
        (["Compositions in wt%", "Fe,Cr,Ni,C", "Bal.,20,20,<0.01"], "Fe-20Cr-20Ni wt%"),
        (["Alloy (wt%),HV", "Fe-20Cr-20Ni,150"], "Fe-20Cr-20Ni wt%"),
        (["Alloy,Composition", "B2,CoCrNi"], "CoCrNi"),
        (["Al (wt%),Ni (wt%),Al (at%),Ni (at%)", "31,69,50,50"], "AlNi"),
        (["Co,Ni,Measured Co,Measured Ni", "50,50,49,51"], "Co49Ni51"),
        (["Co,Ni,Measured Co,Measured Ni", "50,50,,"], "CoNi"),
        (["formula,Co,Ni", "CoCrNi,,"], "CoCrNi"),
        (["formula,Tm,n", "CoCrNi,1690,3"], "CoCrNi"),
    ],
)
def test_alloys(read, lines, formula):
    assert read(*lines)[0].alloy.composition == Composition(formula)


def test_element_columns_outrank_a_name_and_a_disagreement_is_reported(read):
    dataset = read("name,Co,Cr,Ni", "CoCrNi,33.3,33.3,33.4", "CoCrNi,50,25,25", "Melt 7,50,25,25")
    assert dataset[1].alloy.formula == "Co50Cr25Ni25"
    assert dataset[2].extra == {"name": "Melt 7"}
    assert dataset.notes[-1].splitlines()[1:] == [
        "  row 3: CoCrNi is Co50Cr25Ni25 by its element columns, which are used"
    ]


WANG = "Hom_Temp(K),CR(%),Anneal_Temp(K),Anneal_Time(h)"


@pytest.mark.parametrize(
    ("headers", "cells", "route"),
    [
        (WANG, "1473.15,75,1173.15,0.16666666", "homogenize 1200C > roll 75% > anneal 900C 10min"),
        (WANG, "0,75,0,0", "roll 75%"),
        (WANG, ",75,-,n/a", "roll 75%"),
        (WANG, "0,0,0,0", "as-cast"),
        (WANG, ",,,", "unknown"),
        (WANG, "?,75,,", "homogenize > roll 75%"),
        ("route", "", "unknown"),
        ("note", "x", "unknown"),
        ("route,water_quench", ",no", "unknown"),
        (
            "Annealing temp (°C),Time (min),Cold rolling,Cooling",
            "800,30,80,water",
            "roll 80% > anneal 800C 30min WQ",
        ),
        (
            "Cold rolling reduction (%),Anneal,Forged",
            "80,800C 1h,yes",
            "forge > roll 80% > anneal 800C 1h",
        ),
        ("Anneal temperature,Anneal time", "800,10 min", "anneal 800C 10min"),
        ("Ageing T (C),Ageing t (h),Rolling date", "700,4,2024-03-01", "age 700C 4h"),
        ("Condition,CR (%)", "A800,80", "roll 80%"),
        ("route,CR (%)", "roll 80% > anneal 800C 1h,80", "roll 80% > anneal 800C 1h"),
    ],
)
def test_routes(read, headers, cells, route):
    assert str(read(f"formula,{headers}", f"CoCrNi,{cells}")[0].alloy.route) == route


@pytest.mark.parametrize("header", ["Co,Cr,Ni,CR(%)", "co,cr,ni,cr(%)", "CO,CR,NI,CR"])
def test_cr_is_chromium_once_and_then_cold_rolling(read, header):
    assert str(read(header, "50,25,25,80")[0].alloy) == "Co50Cr25Ni25, roll 80%"


@pytest.mark.parametrize(
    ("lines", "message"),
    [
        (["Fe,Ni,Fe", "25,50,25"], "'Fe' holds Fe"),
        (["Co,Ni", "50,41"], "Co, Ni sum to 91"),
        (["Co at%,Ni wt%", "50,50"], "both at% and wt%"),
        (["formula,C (at%)", "CoCrNi,0.5"], "only element column"),
        (["formula,B", "CoCrNi,0.1"], "only element column"),
        (["formula,C (at%),N (at%)", "CoCrNi,0.5,0.5"], "hold nothing of CoCrNi"),
        (["formula,Deformation temp (K)", "CoCrNi,77"], "looks like"),
        (["formula,Mo content", "CoCrNi,3"], "only element column"),
        (["Co,Ni,Vanadum (at%)", "50,49.5,0.5"], "looks like an element"),
        (["formula,Swaging (%)", "CoCrNi,60"], "looks like .* process setting"),
        (["formula,Temperature (C)", "CoCrNi,800"], "=test_temp_c"),
        (["formula,Anneal time", "CoCrNi,30"], "no unit.*anneal_time_min"),
        (["formula,Anneal temp", "CoCrNi,1073"], "looks like kelvin"),
        (["formula,Elongation", "CoCrNi,0.35"], "looks like fractions"),
        (["formula,YS,Yield (MPa)", "CoCrNi,1,2"], "holds yield_mpa, as 'YS' does"),
        (["formula,anneal_temp_c,anneal_time_h", "CoCrNi,0,1"], "no heat"),
        (["formula,route,CR (%)", "CoCrNi,roll 50%,80"], "process columns say roll 80%"),
        (["formula,route,CR (%)", "CoCrNi,as-cast,80"], "process columns say roll 80%"),
        (["formula,route,CR (%)", "CoCrNi,roll 80% > aneal 800C,80"], "did you mean anneal"),
    ],
)
def test_what_cannot_be_told_is_refused(read, lines, message):
    with pytest.raises(InputError, check=lambda error: re.search(message, with_flags(error))):
        read(*lines)


def test_the_user_maps_the_rest_and_sees_the_mapping(read):
    lines = [
        "Legierung,Limite,Rest (GPa),Oven temp (K),Swaging,Owner",
        "CoCrNi,450,0.9,1073.15,60,JB",
    ]
    columns = {"legierung": "formula", "Limite": "yield_mpa", "Rest (GPa)": "uts_mpa"}
    dataset = read(
        *lines, columns=columns | {"Oven temp (K)": "anneal_temp_c", "Swaging": "ignore"}
    )
    (row,) = dataset
    assert (str(row.alloy), row.yield_mpa, row.uts_mpa) == ("CoCrNi, anneal 800C", 450, 900)
    notes = "\n".join(dataset.notes)
    assert "Rest (GPa) = uts_mpa (from GPa)" in notes
    assert "ignored, but kept in the output: Swaging, Owner" in notes
    with pytest.raises(InputError, match="names 'Rp02', but the columns are"):
        read(*lines, columns={"Rp02": "yield_mpa"})
    with pytest.raises(InputError, match="no such field"):
        read(*lines, columns={"Limite": "toughness"})


def test_an_ignored_column_in_the_unit_of_a_missing_result_gets_a_hint(read):
    lines = ("Sample,formula,Limite (MPa),UTS (MPa),A (%)", "7,CoCrNi,400,800,50")
    hints = [note for note in map(with_flags, read(*lines).notes) if "--column" in note]
    assert [hint.split('"')[1] for hint in hints] == [
        "Limite (MPa)=yield_mpa",
        "A (%)=elongation_pct",
    ]
    settled = read(*lines, columns={"Limite (MPa)": "yield_mpa", "A (%)": "ignore"})
    assert settled[0].yield_mpa == 400
    assert not any("columns" in note for note in settled.notes)
