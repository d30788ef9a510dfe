"""Tables that are laid out or worded in other ways than the usual. ` / ` ends a line."""
# ruff: noqa: E501

import re

import pytest
from hypothesis import given
from hypothesis import strategies as st

from hea_design import Composition, InputError, Route
from hea_design.cli.wording import with_flags
from hea_design.tables.phrases import measured_alloy

WEIGHED = Composition("Co35Cr30Ni35 wt%").formula
ANNEALED = "CoCrNi, roll 80% > anneal 800C 1h: yield 300 MPa, elongation 50 %"
READ = {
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
    "Alloy,Property,Value,Unit / CoCrNi,Yield strength,0.3,GPa / CoCrNi,Elongation,50,% / CoCrNi,Density,8.3,g/cm3": "CoCrNi: yield 300 MPa | CoCrNi: elongation 50 % | CoCrNi",
    "Alloy,Test,Result (ksi) / CoCrNi,YS at 800C,100": "CoCrNi, tension at 800C: yield 689 MPa",
    "Alloy,Notes,Result,YS / CoCrNi,hardness,pass,300": "CoCrNi: yield 300 MPa",
    "합금,압하율 (%),열처리 온도 (℃),열처리 시간 (h),항복강도 (MPa),연신율 (%) / CoCrNi,80,800,1,300,50": ANNEALED,
    "合金,冷轧压下量 (%),退火温度 (℃),退火时间 (h),屈服强度 (MPa),延伸率 (%) / CoCrNi,80,800,1,300,50": ANNEALED,
    "合金,圧延率 (%),焼鈍温度 (℃),焼鈍時間 (h),耐力 (MPa),伸び (%) / CoCrNi,80,800,1,300,50": ANNEALED,
    "Legierung,Walzgrad (%),Glühtemperatur (°C),Glühdauer (h),Streckgrenze (MPa),Bruchdehnung (%) / CoCrNi,80,800,1,300,50": ANNEALED,
}  # fmt: skip
STOPPED = {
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
