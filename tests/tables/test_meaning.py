"""Whatever could change what a row means is used or stops the reader. ` / ` ends a line."""
# ruff: noqa: E501

import contextlib
import re

import pytest
from hypothesis import given
from hypothesis import strategies as st

from hea_design import Composition, InputError, read_table
from hea_design.cli.wording import with_flags
from hea_design.tables.phrases import measured_alloy
from hea_design.tables.reading.free_text import remarks_in, stated

BY_WEIGHT = Composition("Al8Co23Cr21Fe23Ni25 wt%").formula
USUAL = "CoCrNi, roll 80% > anneal 700C 1h"
HOT = "compression at 1000C: yield 548 MPa"
ANNEAL = "Anneal temp (C),Anneal time (h)"


@pytest.fixture
def said(read):
    """Each row of a table, in words."""

    def said(text, **options):
        rows = read(*text.split(" / "), **options)
        return " | ".join(measured_alloy(r).replace(", unknown", "") for r in rows.records())

    return said


PROCESS = {
    f"Alloy,Working,{ANNEAL} / CoCrNi,cold rolled 80%,700,1": USUAL,
    f"Alloy,{ANNEAL},Deformation / CoCrNi,700,1,cold rolled 80%": USUAL,
    f"Alloy,Umformung,{ANNEAL} / CoCrNi,CR 80%,700,1 / CoCrNi,none,700,1": f"{USUAL} | CoCrNi, anneal 700C 1h",
    f"Alloy,,{ANNEAL} / CoCrNi,80% cold rolling,700,1": USUAL,
    "Alloy,Hot-Cold_Working / CoCrNi,CW / CoCrNi,HW": "CoCrNi, roll | CoCrNi, forge",
    "Alloy,Step 1,Step 2 / CoCrNi,rolled 80%,annealed at 700 °C for 1 h": USUAL,
    "Alloy,Working,HT temp (C),HT time (h) / CoCrNi,rolled 80%,700,1": USUAL,
    "Alloy,Working,Heat treatment / CoCrNi,rolled 80%,700C 1h": USUAL,
    "Alloy,Cold work,Anneal / CoCrNi,cold rolled 80%,700C 1h": USUAL,
    "Alloy,CW (%),Annealing temp (1 h) / CoCrNi,80,700": USUAL,
    "Alloy,Comment / CoCrNi,rolled 80% then annealed 700C 1h": USUAL,
    "Cold rolled 80 % and annealed at 700 °C for 1 h / Alloy,No / CoCrNi,1": USUAL,
    f"Annealing of cold-rolled alloys / Alloy,CR (%),{ANNEAL} / CoCrNi,80,700,1": USUAL,
    "As-cast alloys / Alloy,No / CoCrNi,1": "CoCrNi, as-cast",
    "Formula,Processing,Recrystallization / CoCrNi,Cold Rolled,900C for 20min/ water quench": "CoCrNi, roll > anneal 900C 20min WQ",
    "Formula,Processing,Recrystallization / CoCrNi,Cold Rolled,No Treatment": "CoCrNi, roll",
    "Formula,Synthesis method,Type of phases / AlCoCrFeNi,as-cast,BCC + B2": "Al20Co20Cr20Fe20Ni20, as-cast: BCC+B2",
    "Formula,Synthesis route,Anneal / CoCrNi,AC,700C 1h / CoCrNi,SPS,": "CoCrNi, anneal 700C 1h | CoCrNi, powder",
    "Formula,Processing / CoCrNi,CR + A / CoCrNi,A": "CoCrNi, roll > anneal | CoCrNi, anneal",
    "Formula,Anneal,Quenching / CoCrNi,700C,AQ / CoCrNi,700C,10 K/min": "CoCrNi, anneal 700C AC | CoCrNi, anneal 700C FC",
    "Formula,Route,Cooling rate (°C/min) / CoCrNi,anneal 700C,5": "CoCrNi, anneal 700C FC",
    "Formula,Anneal temp (C),Anneal time / CoCrNi,700,1h 30min": "CoCrNi, anneal 700C 1.5h",
    "Formula,Anneal / CoCrNi,700C 1h 30min": "CoCrNi, anneal 700C 1.5h",
    "Alloy,As-cast,,Annealed 700C 1h, / ,YS,El,YS,El / CoCrNi,200,50,300,40": "CoCrNi, as-cast: yield 200 MPa, elongation 50 % | CoCrNi, anneal 700C 1h: yield 300 MPa, elongation 40 %",
}  # fmt: skip
TESTS = {
    "Alloy,Route,Compression at 1000 °C, / ,,YS (MPa),Fracture strain (%) / CoCrNi,,548,25": f"CoCrNi, {HOT}, elongation 25 %",
    ",Properties in compression (1273.15 K), / Alloy,YS,El / ,MPa,% / CoCrNi,548,25": f"CoCrNi, {HOT}, elongation 25 %",
    "Compression tests at 1000 °C / Alloy,YS / CoCrNi,548": f"CoCrNi, {HOT}",
    "Compressive properties of as-cast alloys at 1000 °C / Alloy,YS / CoCrNi,548": f"CoCrNi, as-cast, {HOT}",
    "Test,compression / Test temperature (°C),1000 / Alloy,YS,Note / CoCrNi,548,": f"CoCrNi, {HOT}",
    "Alloy,Compressive YS @ 1000°C (MPa) / CoCrNi,548": f"CoCrNi, {HOT}",
    "Alloy,Mode,Test temp,YS / CoCrNi,compression,1000,548": f"CoCrNi, {HOT}",
    "Alloy,Condition,YS / CoCrNi,compression at 1000 °C,548": f"CoCrNi, {HOT}",
    "Alloy,Test,YS / CoCrNi,compression 1000C,548": f"CoCrNi, {HOT}",
    "Alloy,How,YS / CoCrNi,tested at 77 K,548": "CoCrNi, tension at -196.15C: yield 548 MPa",
    "Alloy,YS at 800C (MPa) / CoCrNi,548": "CoCrNi, tension at 800C: yield 548 MPa",
    "Alloy,YS (MPa) at 23 C,YS_800C_MPa / CoCrNi,548,300 / CoCrNi,,200": "CoCrNi: yield 548 MPa | CoCrNi, tension at 800C: yield 300 MPa | CoCrNi, tension at 800C: yield 200 MPa",
    "Alloy,YS at 800C,HV / CoCrNi,548,200": "CoCrNi, tension at 800C: yield 548 MPa | CoCrNi: hardness 200 HV",
    "Compression at 1000 °C / Alloy,YS,HV / CoCrNi,548,200": f"CoCrNi, {HOT} | CoCrNi, compression at 25C: hardness 200 HV",
    "Alloy,Tension,Compression / ,YS,YS / CoCrNi,500,600": "CoCrNi: yield 500 MPa | CoCrNi, compression at 25C: yield 600 MPa",
    "Alloy,Measured,Predicted / ,YS,YS / CoCrNi,500,600": "CoCrNi: yield 500 MPa",
}  # fmt: skip
UNITS = {
    **{
        f"{title}{header},Al,Co,Cr,Fe,Ni{basis} / A,8,23,21,23,25{cell}": BY_WEIGHT
        for title, header, basis, cell in [
            ("", "Alloy (wt%)", "", ""),
            ("In weight percent / ", "Alloy", "", ""),
            ("Table 2 (wt.-%) / ", "Alloy", "", ""),
            ("# mass fractions / ", "Alloy", "", ""),
            (",% by weight,,,, / ", "Alloy", "", ""),
            ("", "Alloy", ",Basis", ",wt.-%"),
            ("", "Alloy", ",Given as", ",weight percent"),
            ("", "Alloy", ",Total (wt%)", ",100"),
        ]
    },
    "Compositions in wt% / Formula,No / Al8Co23Cr21Fe23Ni25,1": BY_WEIGHT,
    "Formula,Basis / Al8Co23Cr21Fe23Ni25,wt% / CoCrNi,at%": f"{BY_WEIGHT} | CoCrNi",
    "Metals of 99.9 wt% purity / Co,Cr,Ni / 50,25,25": "Co50Cr25Ni25",
    "all stresses in ksi / Alloy,YS,UTS (MPa) / CoCrNi,100,900": "CoCrNi: yield 689 MPa, UTS 900 MPa",
    "Modulus in GPa; hardness in GPa / Alloy,YS,Hardness / CoCrNi,100,4.9": "CoCrNi: yield 100 MPa, hardness 500 HV",
    "Alloy,YS,UTS,Unit / CoCrNi,100,200,ksi / CoCrNi,100,200,MPa": "CoCrNi: yield 689 MPa, UTS 1379 MPa | CoCrNi: yield 100 MPa, UTS 200 MPa",
    "Alloy,Anneal temp,Unit,Anneal time,Unit / CoCrNi,973.15,K,60,min": "CoCrNi, anneal 700C 1h",
    "Temperatures in K and times in minutes / Alloy,Anneal temp,Anneal time / CoCrNi,973.15,60": "CoCrNi, anneal 700C 1h",
}  # fmt: skip
ORDINARY = {
    "Mo(at%),Nb(at%),Ta(at%),Ti(at%),dHmix,V,YS / 25,25,25,25,-3.1,0.62,1190": "Mo25Nb25Ta25Ti25: yield 1190 MPa",
    "Mo,Nb,Ta,W,x,y,HV / 25,25,25,25,1.5,0.5,400 / 25,25,25,25,3,12.5,410": "Mo25Nb25Ta25W25: hardness 400 HV | Mo25Nb25Ta25W25: hardness 410 HV",
    "Co,Cr,Ni,B,F,PD,K,D,S,H / 50,25,25,190.5,0.3,0.74,180,2.5,11.5,-4.2": "Co50Cr25Ni25",
    "Legierung,Zustand,C content (wppm) / CoCrNi,BCC,80": "CoCrNi",
    "Formula,B,F,PD,y / CoCrNi,190.5,0.3,0.74,2.5": "CoCrNi",
    "Co,Cr,Ni,C / 50,25,25,0.5": Composition({"Co": 50, "Cr": 25, "Ni": 25, "C": 0.5}).formula,
    "Co,Cr,Ni,EDS Measured Atomic % Co,EDS Measured Atomic % Cr,EDS Measured Atomic % Ni / 50,25,25,49,25,26": "Co49Cr25Ni26",
    "Al,Co,Cr,Ni / 1.1E-16,0.5,0.25,0.25 / -2e-17,0.5,0.25,0.25": "Co50Cr25Ni25 | Co50Cr25Ni25",
    r"Alloy,YS,El,UTS / CoCrNi,231 $\pm$ 14,over45,400¹": "CoCrNi: yield 231 MPa, elongation >45 %, UTS 400 MPa",
    "Alloy,YS¹ (MPa),El / CoCrNi²,1.2×10³,45+": "CoCrNi: yield 1200 MPa, elongation >45 %",
    "Formula,Route,YS (MPa),Comment, / CoCrNi,as-cast,170,second melt,see notebook": "CoCrNi, as-cast: yield 170 MPa",
    "Formula,HV1,HV2,HV3 / CoCrNi,200,210,235 / CoCrNi,200,,210": "CoCrNi: hardness 215 HV | CoCrNi: hardness 205 HV",
    "Formula,HV1,HV2,HV avg,HV SD / CoCrNi,200,210,204,7": "CoCrNi: hardness 204 HV",
    "Formula,YS 1 (MPa),YS 2 (MPa) / CoCrNi,200,210": "CoCrNi: yield 205 MPa",
    "Formula,YS,Yield (MPa),Test temp,Test temperature / CoCrNi,,300,,800": "CoCrNi, tension at 800C: yield 300 MPa",
    "Sample,Alloy,YS / S1,CoCrNi,400 / # S2,CoCrNi,4000 / #S3,CoCrNi,roll 80%": "CoCrNi: yield 400 MPa",
    "Sample,Alloy,YS / #1,CoCrNi,400 / #2,CoCrNi,410": "CoCrNi: yield 400 MPa | CoCrNi: yield 410 MPa",
    "No,Alloy,YS / 1,CoCrNi,400 / #2,CoCrNi,410 / Prepared for the March meeting": "CoCrNi: yield 400 MPa",
    "Alloy,Specimen,YS / CoCrNi,1,400 / CoCrNi,2,420 / CoCrNi,mean,410 / ,SD,14": "CoCrNi: yield 400 MPa | CoCrNi: yield 420 MPa",
    "Alloy,Specimen,YS / CoCrNi,mean,410 / CoCrNi,SD,14": "CoCrNi: yield 410 MPa",
    "Operator,Alloy,YS / SD,CoCrNi,410 / CR,CoCrNi,400": "CoCrNi: yield 410 MPa | CoCrNi: yield 400 MPa",
    "Alloy,Route,Comment / CoCrNi,roll 80%,cracked during rolling / CoCrNi,roll 80%,cold rolled": "CoCrNi, roll 80% | CoCrNi, roll 80%",
    "Alloy,Title,Shift,Grade,Added / CoCrNi,Alloys annealed at 800 °C,PM,C,Cr": "CoCrNi",
    "Alloy,Test date,Strain rate (1/s),Tm (K),Density (g/cm3),Yield ratio,Cost ($/kg),Time stamp / CoCrNi,3 May,0.001,1690,8.3,0.5,30,1700": "CoCrNi",
    "Alloy,Deformation mechanism,Work hardening rate (MPa),Uniform elongation (%),Gauge length (mm) / CoCrNi,twinning,2000,30,25": "CoCrNi",
    "High-entropy alloys for the 2024 ageing study, Co-Cr-Ni system (Table 2C) / Alloy,YS / CoCrNi,400": "CoCrNi: yield 400 MPa",
    "Tension and compression at 25 to 800 °C / Alloy,Test,Test temp,YS / CoCrNi,T,25,400": "CoCrNi: yield 400 MPa",
}  # fmt: skip
READ = PROCESS | TESTS | UNITS | ORDINARY


@pytest.mark.parametrize("text", READ)
def test_it_is_read_as_it_is_meant(said, text):
    assert said(text) == READ[text]


STOPPED = {
    "Alloy,Route,Comment / CoCrNi,roll 80%,annealed at 700C for 1 h in argon / CoCrNi,roll 80%,ok": "'Comment' says",
    "Alloy,YS,Note / CoCrNi,400,fine / CoCrNi,900,tested at 77 K": "'Note' says .* row 3",
    "Alloy,YS,Note / CoCrNi,400,fine / CoCrNi,60,in ksi": "'Note' says",
    "Alloy,Route,Then / CoCrNi,roll 80%,700C 1h": "Then=anneal",
    f"Alloy,Processing,{ANNEAL} / CoCrNi,swaged 60%,700,1": "swaged",
    f"Alloy,Pre,{ANNEAL} / CoCrNi,HPT,700,1": "'Pre' says",
    "Alloy,Heat treatment,Working / CoCrNi,annealed 700C 1h,rolled 80%": "before or after",
    f"Cold rolled 80 % / Alloy,{ANNEAL} / CoCrNi,700,1": "the title speaks of roll 80%",
    "As-cast and annealed alloys / Alloy,YS / CoCrNi,400": "the title speaks of anneal",
    "Tensile and compressive results / Alloy,YS / CoCrNi,400": "the title speaks of compression",
    "High-temperature tensile tests / Alloy,YS / CoCrNi,400": "a hot or cold test",
    "Strength after 1 h at 800 °C / Alloy,YS / CoCrNi,400": "800 °C",
    "Tensile tests of annealed alloys at 800 °C / Alloy,YS / CoCrNi,400": "800 °C",
    "In at%, from wt% / Co,Cr,Ni / 50,25,25": "in doubt",
    "Alloy,YS / CoCrNi,400 / Compression tests / CoCrNi,500": "row 3 speaks of compression",
    "Alloy,YS / CoCrNi,60 / * stresses in ksi": "row 3 speaks of ksi",
    "Alloy,YS (MPa) / CoCrNi,400 / Alloy,YS (ksi) / CoCrNi,60": "row 3 is another header",
    "Alloy,YS,Modulus,Unit / CoCrNi,400,200,GPa": "may or may not be the unit",
    "Alloy,YS (MPa),Unit / CoCrNi,60,ksi": "two units",
    "Alloy,YS at 800C,El / CoCrNi,400,30": "El=elongation_pct at 800C",
    "Alloy,HV 700C,HV 800C / CoCrNi,400,300": "looks like hardness_hv",
    "Alloy,Yield strength (kg/cm2) / CoCrNi,4000": "looks like yield_mpa",
    "Alloy,yeild_mpa / CoCrNi,400": "'yeild_mpa' looks like yield_mpa",
    "Alloy,T,YS / CoCrNi,800,400": "T=test_temp_c",
    "Alloy,Glödgningstid (h) / CoCrNi,2": "anneal_time_h",
    "Alloy,Test temperature / CoCrNi,293": "looks like kelvin",
    "Alloy,Test temperature / CoCrNi,295": "looks like kelvin",
    "Co(at%),Cr(at%),Ni(at%),YS,Al / 50,25,25,400,5": "already make a whole",
    "Co,Cr,Ni,Al / 50,25,25,5": "sum to 105",
    "Alloy,El, / CoCrNi,12,5,": "more cells than the header",
    "Alloy,YS / CoCrNi,10³": "give one number",
    "Alloy,Swaging (%) / " + "CoCrNi, / " * 1500 + "CoCrNi,60": "Swaging",
}  # fmt: skip


@pytest.mark.parametrize("text", STOPPED, ids=lambda text: text[:60])
def test_it_stops_and_skipping_rows_is_no_way_round(said, text):
    with pytest.raises(InputError, check=lambda error: re.search(STOPPED[text], with_flags(error))):
        said(text, skip_bad_rows=True)


@pytest.mark.parametrize(
    ("text", "meant"),
    [
        ("Alloy,Rp0.2 at 800C (MPa) / CoCrNi,548", "CoCrNi, tension at 800C: yield 548 MPa"),
        ("Stresses in ksi / Alloy,Yield (0.2 pc) / CoCrNi,100", "CoCrNi: yield 689 MPa"),
        ("Alloy,Temperature,YS / CoCrNi,1073.15,548", "CoCrNi, tension at 800C: yield 548 MPa"),
        ("Alloy,Annealing oven (K) / CoCrNi,973.15", "CoCrNi, anneal 700C"),
        ("Alloy,Route,Then / CoCrNi,roll 80%,700C 1h", USUAL),
        ("Alloy,Working (%),Anneal temp,Anneal time / CoCrNi,80,973.15,60", USUAL),
        (
            "Alloy,YS at 800C,El / CoCrNi,400,30",
            "CoCrNi, tension at 800C: yield 400 MPa, elongation 30 %",
        ),
    ],
)
def test_the_first_advice_of_one_run_gives_the_right_rows(read, said, text, meant):
    try:
        advice = map(with_flags, read(*text.split(" / ")).notes)
    except InputError as error:
        advice = with_flags(error).splitlines()
    options = filter(None, (re.search(r'--column "(.*?)=(.*?)"', line) for line in advice))
    assert said(text, columns=dict(option.groups() for option in options)) == meant


def test_one_run_names_every_problem(read):
    with pytest.raises(InputError) as refusal:
        read(
            "Tension and compression",
            "Alloy,Swaging (%),Anneal time,YS,El,Note",
            "CoCrNi,60,30,400,30,tested at 77 K",
            "cocrni,60,30,much,45-50,fine",
        )
    for cause in ("title", "Swaging", "Anneal time", "'Note'", "cocrni", "'much'", "'45-50'"):
        assert cause in str(refusal.value)


@pytest.mark.parametrize("encoding", ["gb18030", "cp949"])
def test_a_header_in_another_encoding_is_never_passed_over(tmp_path, encoding):
    text = "Alloy,Test temperature (℃),YS\n" + "CoCrNi,800,300\n" * 5
    (tmp_path / "lab.csv").write_bytes(text.encode(encoding))
    try:
        assert read_table(tmp_path / "lab.csv")[0].condition.test_temp_c == 800
    except InputError as error:
        assert "=test_temp_c" in with_flags(error)


def test_only_a_likely_result_gets_a_hint(read):
    lines = (
        'Alloy,σmax (MPa),Modulus (GPa),E (GPa),"SD, Elong%",Porosity (%)',
        "CoCrNi,900,200,200,2,1",
    )
    assert [
        note.split('"')[1] for note in map(with_flags, read(*lines).notes) if "--column" in note
    ] == ["σmax (MPa)=uts_mpa"]


def test_the_notes_say_what_was_taken_from_outside_the_header(read):
    notes = "\n".join(
        read("Compression at 800 °C, in ksi", "Alloy,YS", "CoCrNi,60", "# CoNi,5").notes
    )
    for text in (
        "ksi, from the title",
        "compression, from the title",
        "800, from",
        "(behind a #): 4",
    ):
        assert text in notes


WORDS = "rolled|annealed|aged|hip|at|for|800C|77 K|1 h|80%|0%|wt%|ksi|in K|RT|WQ|5 K/min|tension|hot|-|;|(|)|0|25-"


@given(st.lists(st.sampled_from(WORDS.split("|"))).map(" ".join) | st.text())
def test_any_text_is_a_statement(text):
    assert all(remarks_in(text))
    assert stated(text).route is None or stated(text).names_process


@given(
    st.lists(
        st.lists(
            st.sampled_from(
                [
                    *WORDS.split("|"),
                    "",
                    "Alloy",
                    "CoCrNi",
                    "YS",
                    "Unit",
                    "Co",
                    "Ni",
                    "Anneal",
                    "50",
                    "mean",
                ]
            ),
            min_size=1,
            max_size=5,
        ),
        min_size=1,
        max_size=5,
    )
)
def test_any_table_is_read_or_clearly_refused(tmp_path_factory, rows):
    path = tmp_path_factory.getbasetemp() / "any.csv"
    path.write_text("\n".join(map("\t".join, [["Alloy", *rows[0]], *rows[1:]])))
    with contextlib.suppress(InputError):
        assert len(read_table(path)) > 0
