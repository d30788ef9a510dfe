"""Tables that are laid out or worded in other ways than the usual. ` / ` ends a line."""
# ruff: noqa: E501

import re

import pytest
from hypothesis import given
from hypothesis import strategies as st

from hea_design import Composition, InputError, Route, read_table
from hea_design.cli.wording import with_flags
from hea_design.tables.phrases import measured_alloy

WEIGHED = Composition("Co35Cr30Ni35 wt%").formula
ANNEALED = "CoCrNi, roll 80% > anneal 800C 1h: yield 300 MPa, elongation 50 %"
READ = {
    "Alloy,Name,Source,Value [SI],Unit [SI] / CoCrNi,tensile yield strength,EXP,3e8,Pa": "CoCrNi: yield 300 MPa",
    "Alloy,Tension,Compression / ,YS,YS / ,MPa,GPa / CoCrNi,300,0.32": "CoCrNi: yield 300 MPa | CoCrNi, compression at 25C: yield 320 MPa",
    "Alloy,Route,Compression, / ,,RT,77 K / ,,YS (MPa),YS (MPa) / CoCrNi,as-cast,300,520": "CoCrNi, as-cast, compression at 25C: yield 300 MPa | CoCrNi, as-cast, compression at -196.15C: yield 520 MPa",
    "Alloy,Annealing,,Yield strength, / ,Temperature,Time,Mean,SD / ,(K),(min),(GPa),(GPa) / CoCrNi,973.15,60,0.8,0.03": "CoCrNi, anneal 700C 1h: yield 800 MPa",
    "Co (g),Cr (g),Ni (g),Total (g) / 7,6,7,20": WEIGHED,
    "Sample,mass Co,mass Cr,mass Ni / a,7,6,7": WEIGHED,
    "Weights in g / Co,Cr,Ni / 7,6,7": WEIGHED,
    "Alloy,Co (g),Cr (g),Ni (g) / CoCrNi,7,6,7": "CoCrNi",
    "Alloy,x / AlxCoCrFeNi,0.3 / AlxCoCrFeNi,0 / CoCrNi,": "Al0.3CoCrFeNi | Co25Cr25Fe25Ni25 | CoCrNi",
    "Alloy,Al content / AlxCoCrFeNi,0.5": "Al0.5CoCrFeNi",
    "Alloy,x,y / (CoCrNi)100-x-yAlxTiy,4,2": Composition("(CoCrNi)94Al4Ti2").formula,
    "Alloy,x (wt%) / Co-30Cr-xNi,35": WEIGHED,
    "Alloy,ST temp (C),ST time (h),CR (%) / CoCrNi,1100,1,50": "CoCrNi, homogenize 1100C 1h > roll 50%",
    "Alloy,ST / CoCrNi,1.8": "CoCrNi",
    "Alloy,Property,Value,Unit / CoCrNi,Yield strength,0.3,GPa / CoCrNi,Elongation,50,% / CoCrNi,Density,8.3,g/cm3": "CoCrNi: yield 300 MPa, elongation 50 %",
    "Alloy,Test,Result (ksi) / CoCrNi,YS at 800C,100": "CoCrNi, tension at 800C: yield 689 MPa",
    "Alloy,Notes,Result,YS / CoCrNi,hardness,pass,300": "CoCrNi: yield 300 MPa",
    "합금,압하율 (%),열처리 온도 (℃),열처리 시간 (h),항복강도 (MPa),연신율 (%) / CoCrNi,80,800,1,300,50": ANNEALED,
    "合金,冷轧压下量 (%),退火温度 (℃),退火时间 (h),屈服强度 (MPa),延伸率 (%) / CoCrNi,80,800,1,300,50": ANNEALED,
    "合金,圧延率 (%),焼鈍温度 (℃),焼鈍時間 (h),耐力 (MPa),伸び (%) / CoCrNi,80,800,1,300,50": ANNEALED,
    "Legierung,Walzgrad (%),Glühtemperatur (°C),Glühdauer (h),Streckgrenze (MPa),Bruchdehnung (%) / CoCrNi,80,800,1,300,50": ANNEALED,
    "Alloy,Annealing temperature, / ,700 °C,900 °C / ,YS,YS / CoCrNi,800,400": "CoCrNi, anneal 700C: yield 800 MPa | CoCrNi, anneal 900C: yield 400 MPa",
    "Alloy,Homogenized, / ,RT,800 °C / ,YS,YS / CoCrNi,250,120": "CoCrNi, homogenize: yield 250 MPa | CoCrNi, homogenize, tension at 800C: yield 120 MPa",
    "Alloy,Compressive yield (MPa), / ,Temperature (°C), / ,25,600 / CoCrNi,1058,561": "CoCrNi, compression at 25C: yield 1058 MPa | CoCrNi, compression at 600C: yield 561 MPa",
    "Alloy,Hardness (HV), / ,Aging time at 700 °C (h), / ,0,2 / CoCrNi,200,220": "CoCrNi: hardness 200 HV | CoCrNi, age 700C 2h: hardness 220 HV",
    "Alloy,YS (MPa),,, / ,Experiment,,Model, / ,RT,800 °C,RT,800 °C / CoCrNi,600,500,400,300": "CoCrNi: yield 600 MPa | CoCrNi, tension at 800C: yield 500 MPa",
    "Alloy,Cold rolled 80%, / ,800 °C/1 h, / ,YS (MPa),El (%) / CoCrNi,300,50": ANNEALED,
    "Alloy,Aged 24 h, / ,600 °C,700 °C / ,HV,HV / CoCrNi,400,300": "CoCrNi, age 600C 24h: hardness 400 HV | CoCrNi, age 700C 24h: hardness 300 HV",
    "液氮温度拉伸性能 / 合金,状态,屈服强度/MPa / CoCrNi,铸态,620": "CoCrNi, as-cast, tension at -196C: yield 620 MPa",
    "合金,工艺,屈服强度/MPa,环境温度/℃,断裂应变(%) / CoCrNi,冷轧80%+800℃退火1h,300,23,50": ANNEALED,
    "Alloy,Rm (MPa),A (%) / CoCrNi,900,40": "CoCrNi: elongation 40 %, UTS 900 MPa",
    "Sample,Weighed mass (g),, / ,Co,Cr,Ni / A,35,30,35": WEIGHED,
    "Sample,Co,Cr,Ni / ,g,g,g / A,35,30,35": WEIGHED,
    "Alloy,Property,Value,Note / CoCrNi,YS,300,a / CoCrNi,YS,320, / CoCrNi,El,55,b / CoCrNi,El,50,": "CoCrNi: yield 300 MPa, elongation 55 % | CoCrNi: yield 320 MPa, elongation 50 %",
    "合金,性能,数值,单位 / CoCrNi,屈服强度,300,MPa": "CoCrNi: yield 300 MPa",
    "Alloy,x,YS,ANN,Note / AlxCoCrFeNi,x = 0.3,400,412,softer than SLM material": "Al0.3CoCrFeNi: yield 400 MPa",
    "Alloy,Hardness after aging at 700 °C (HV), / ,0 h,10 h / CoCrNi MEA,160,260": "CoCrNi: hardness 160 HV | CoCrNi, age 700C 10h: hardness 260 HV",
    "Alloy,Environment,YS / CoCrNi,liquid helium,560": "CoCrNi, tension at -269C: yield 560 MPa",
    "Alloy,Aging temp (C),Aging time (weeks) / CoCrNi,500,2": "CoCrNi, age 500C 336h",
    "CO (G),CR (G),NI (G) / 7,6,7": WEIGHED,
    "Alloy,No,Property,Value / CoCrNi,1,Yield strength,300 / CoCrNi,1.0,El,50 / CoCrNi,2,yield\xa0strength,320": "CoCrNi: yield 300 MPa, elongation 50 % | CoCrNi: yield 320 MPa",
}  # fmt: skip
STOPPED = {
    "Alloy,Source,YS / CoCrNi,EXP,300 / CoCrFeNi,DFT,900": "marks rows to leave out",
    "Alloy,Route,Forging (%) / CoCrNi,anneal 800C 1h,50": "came before or after",
    "Co (g),Cr (g),Ni (g) / 7 g,6,7": "give one number",
    "Co (g),Cr (g),Ni (g) / ?,6,7 / 7,6,7": "give its mass",
    "Alloy,Anneal temp (C),Anneal time (hh:mm) / CoCrNi,800,1:30": "write it as 1h 30min",
    "Alloy,Data type,YS / CoCrNi,MD simulation,3200": "marks rows to leave out",
    "Base alloy,Ti addition (at.%) / CoCrFeNi,4": "put it in each formula",
    "Alloy,Route,Exposure / CoCrNi,anneal 900C 1h,700 °C for 1000 h": "add that step to the route",
    "ID,Element 1,Share 1,Element 2,Share 2,Element 3,Share 3 / A,Co,0.33,Cr,0.33,Ni,0.34": "no column names the alloys",
    "Co,Cr,Ni,Total (g) / 35,30,35,100": "is the elements' sum",
    "合金的低温拉伸性能 / 合金,屈服强度/MPa / CoCrNi,620": "a hot or cold test",
    "Alloy,El,비고 / CoCrNi,50,파단 없음": "파단 없음",
    "Alloy,Laser power (W),YS / CoCrNi,200,450": "start the route with unknown",
    "Alloy,SPS temperature (C),YS / CoCrNi,1000,450": "start the route with powder",
    "Alloy,Property,Value / CoCrNi,YS,900 / CoCrNi,UTS,700": "cannot be used",
    "Co (g),Cr (g),NiAl (g) / 7,6,7": "may be a part of the charge",
    "Co (g),Cr (g),C (mg) / 7,6,7": "both g and mg",
    "Alloy,YS / AlxCoCrFeNi,300": "x has no value",
    "Alloy,x / AlxCoCrFeNi,2 / AlxCoCrFeNi,8": r"2 of 2 rows(?s:.*)\(CoCrFeNi\)100-xAlx",
    "Alloy,x (at%) / AlxCoCrFeNi,2": "seems to be in per cent",
    "Alloy,Property,Value / CoCrNi,Test temperature (C),800 / CoCrNi,YS,300": "give it a column of its own",
    "Alloy,Property,Value / CoCrNi,YS,300 / CoCrNi,,310": "has no 'Property'",
    "Alloy,Property,Value / CoCrNi,El,50 / CoCrNi,Yeild strength,300": "looks like yield_mpa",
    "Alloy,Обжатие (%) / CoCrNi,80": "=cold_roll_pct",
    "Alloy,Process / CoCrNi,LPBF + annealed 800C 1h": "'LPBF': write unknown",
    "Alloy,Process / CoCrNi,swaged 60%": "the nearest is roll",
}  # fmt: skip


@pytest.mark.parametrize("text", READ)
def test_it_is_read_as_it_is_meant(read, text):
    rows = read(*text.split(" / ")).records()
    assert " | ".join(measured_alloy(row).replace(", unknown", "") for row in rows) == READ[text]


@pytest.mark.parametrize("text", STOPPED)
def test_it_stops_with_advice(read, text):
    with pytest.raises(InputError, check=lambda error: re.search(STOPPED[text], with_flags(error))):
        read(*text.split(" / "))


def test_a_sheet_named_for_a_cold_test(workbook):
    path = workbook([["Alloy", "YS"], ["CoCrNi", 400]], lambda b: setattr(b.active, "title", "77K"))
    assert read_table(path)[0].condition.test_temp_c == -196.15


def test_merged_cells_give_what_empty_ones_give(workbook):
    rows = [["Alloy", "Annealed"], [None, "700 °C", None, "900 °C"], [None, *["YS", "El"] * 2]]

    def merge(book):
        for cells in ("A1:A3", "B1:E1", "B2:C2", "D2:E2"):
            book.active.merge_cells(cells)

    read = read_table(workbook([*rows, ["CoCrNi", 800, 30, 400, 60]], merge))
    found = [(str(row.alloy.route), row.condition.test_temp_c, row.yield_mpa) for row in read]
    assert found == [("anneal 700C", 25, 800), ("anneal 900C", 25, 400)]


@pytest.mark.parametrize(
    ("text", "meant"),
    [
        (
            "HOM 1200C 24h + CR 80% + ANN 800C 1h",
            "homogenize 1200C 24h > roll 80% > anneal 800C 1h",
        ),
        ("ST 1100C 1h + aged 700C 4h", "anneal 1100C 1h > age 700C 4h"),
        ("STA", "anneal > age"),
        ("unknown + annealed 800C 1h", "unknown > anneal 800C 1h"),
    ],
)
def test_the_usual_abbreviations_of_steps(text, meant):
    assert str(Route(text)) == meant


@given(st.integers(0, 160), st.sampled_from(["x", "_x", "_{x}", "ₓ"]))
def test_a_series_gives_the_formula_that_has_its_numbers(quarters, x):
    named = Composition(f"Fe80-xMn{x}Co10Cr10 (x = {quarters / 4})")
    assert named == Composition(f"Fe{80 - quarters / 4}Mn{quarters / 4}Co10Cr10")
