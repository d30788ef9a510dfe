"""Tables that could be read in more than one way. ` / ` ends a line."""
# ruff: noqa: E501

import re
from datetime import timedelta

import pytest

from hea_design import Composition, InputError, read_table
from hea_design.cli.wording import with_flags
from hea_design.tables.phrases import measured_alloy

BY_WEIGHT = Composition("Co35Cr30Ni35 wt%").formula
PLAIN = "CoCrNi: yield 400 MPa"
HOT = "CoCrNi, tension at 800C: yield 400 MPa"
COLD = "CoCrNi, tension at -196.15C: yield 400 MPa"
COMPRESSED = "CoCrNi, compression at 25C: yield 400 MPa"
KSI = "CoCrNi: yield 689 MPa"

ROLLING = {
    "Alloy,Process,Reduction (%) / CoCrNi,HR,50 / CoCrNi,CR,50 / CoCrNi,forged,50": "CoCrNi, hot-roll 50% | CoCrNi, roll 50% | CoCrNi, forge 50%",
    "Alloy,Route,Rolling reduction (%) / CoCrNi,hot-roll 1000C 50%,50 / CoCrNi,hot-roll 50% > roll,80": "CoCrNi, hot-roll 1000C 50% | CoCrNi, hot-roll 50% > roll 80%",
    "Alloy,Forging temp (C),Thickness reduction (%) / CoCrNi,1000,50": "CoCrNi, forge 1000C 50%",
    "Alloy,Rolling temperature (C),Reduction (%) / CoCrNi,1000,50 / CoCrNi,RT,50": "CoCrNi, hot-roll 1000C 50% | CoCrNi, roll 50%",
    "Alloy,Rolling type,Reduction (%) / CoCrNi,hot,50 / CoCrNi,cold,50": "CoCrNi, hot-roll 50% | CoCrNi, roll 50%",
    "Alloy,Hot/cold,Reduction (%) / CoCrNi,Hot,50": "CoCrNi, hot-roll 50%",
    "Alloy,Hot rolling (%),Rolling (%) / CoCrNi,50,80": "CoCrNi, hot-roll 50% > roll 80%",
    "Alloy,Forging (%),Rolling (%) / CoCrNi,50,50": "CoCrNi, forge 50% > roll 50%",
    "Annealing temperature (°C),800 / Annealing time (h),1 / Alloy,YS / CoCrNi,": "CoCrNi, anneal 800C 1h",
    "Annealed in argon at 800 °C for 1 h / Alloy,No / CoCrNi,1": "CoCrNi, anneal 800C 1h",
    "Alloy,No,,Annealed at 800 °C for 1 h / CoCrNi,1,,": "CoCrNi, anneal 800C 1h",
    "Alloy,Route / CoCrNi,as-rolled / CoCrNi,as-homogenized": "CoCrNi, roll | CoCrNi, homogenize",
    "Alloy,Route / CoCrNi,1200C/24h + CR80% + 800C/1h": "CoCrNi, anneal 1200C 24h > roll 80% > anneal 800C 1h",
    "Alloy,Route / CoCrNi,rolled 80% at room temperature > annealed at 800 °C for 1 h in vacuum": "CoCrNi, roll 80% > anneal 800C 1h",
    "Alloy,Route,Cooling / CoCrNi,anneal 800C under argon,in furnace / CoCrNi,anneal 800C in air,ice water": "CoCrNi, anneal 800C FC | CoCrNi, anneal 800C WQ",
    "Alloy,Solution treatment,Cold rolling (%) / CoCrNi,1150C 2h,80": "CoCrNi, homogenize 1150C 2h > roll 80%",
    "formula,route,actual_route / CoCrNi,roll 70%,roll 60% / CoCrNi,roll 70%,": "CoCrNi, roll 60% | CoCrNi, roll 70%",
    "Co,Cr,Ni,CR（％） / 1,1,1,80": "CoCrNi, roll 80%",
    "Alloy,Manufacturing / CoCrNi,SPS": "CoCrNi, powder",
    "Alloy,Route / CoCrNi,annealed at 800 °C for 1 h followed by water quenching": "CoCrNi, anneal 800C 1h WQ",
    "Alloy,Route / CoCrNi,CR 80% + 700C/1h": "CoCrNi, roll 80% > anneal 700C 1h",
    "Alloy,Route / CoCrNi,annealed at 700C for 1 h after cold rolling 80%": "CoCrNi, roll 80% > anneal 700C 1h",
}  # fmt: skip
TESTS = {
    "Alloy,Test,YS / CoCrNi,800 °C in air,400": HOT,
    'Alloy,Test conditions,YS / CoCrNi,"800 °C, 1e-3 /s",400 / CoCrNi,"77 K, 10⁻³ s⁻¹",400': f"{HOT} | {COLD}",
    "Alloy,Environment,YS / CoCrNi,air,400 / CoCrNi,LN2,400": f"{PLAIN} | CoCrNi, tension at -196C: yield 400 MPa",
    "Alloy,YS,,Tested at 800 °C / CoCrNi,400,,": HOT,
    "Alloy,Compression?,YS / CoCrNi,no,400 / CoCrNi,yes,400": f"{PLAIN} | {COMPRESSED}",
    "Alloy,is_compression,YS / CoCrNi,0,400 / CoCrNi,1,400": f"{PLAIN} | {COMPRESSED}",
    "Alloy,Test method,YS / CoCrNi,ASTM E8,400 / CoCrNi,ASTM E9,400": f"{PLAIN} | {COMPRESSED}",
    "Alloy,Mode,YS / CoCrNi,Tens.,400 / CoCrNi,Comp.,400": f"{PLAIN} | {COMPRESSED}",
    **{f"Alloy,YS {cold} / CoCrNi,400": "CoCrNi, tension at -196C: yield 400 MPa" for cold in ("(−196 °C)", "[–196°C]", "(− 196 °C)")},
    **{f"Tensile tests at {hot} / Alloy,YS / CoCrNi,400": HOT for hot in ("800 ± 5 °C", "1073.15 +/- 2 K")},
    "Tensile tests at − 196 °C / Alloy,YS / CoCrNi,400": "CoCrNi, tension at -196C: yield 400 MPa",
    "Tension – 800 °C / Alloy,YS / CoCrNi,400": HOT,
    "室温压缩性能 / Alloy,YS / CoCrNi,400": COMPRESSED,
    "Zugversuch bei 800 °C / Alloy,YS / CoCrNi,400": HOT,
    "Alloy,试验类型,YS / CoCrNi,压缩,400": COMPRESSED,
    ",,YS / Test temperature (K),,77 / Alloy,No, / CoCrNi,1,400": COLD,
    "Alloy,T/C,YS / CoCrNi,C,400": COMPRESSED,
    "Alloy,Specimen,YS / CoCrNi,compression cylinder,400": COMPRESSED,
    "Alloy,YS (comp.) / CoCrNi,400": COMPRESSED,
    "Alloy,YS (MPa), / ,RT,800 °C / CoCrNi,400,400": f"{PLAIN} | {HOT}",
    "Alloy,YS (MPa), / ,Mean,SD / CoCrNi,400,10": PLAIN,
    "Alloy,YS (MPa),, / ,1,2,3 / CoCrNi,380,400,420": PLAIN,
}  # fmt: skip
UNITS = {
    **{
        f"{title} / Co,Cr,Ni / 35,30,35": BY_WEIGHT
        for title in ("w/w %", "% m/m", "w/%", "成分（质量分数）", "масс. %", "Masses in grams")
    },
    "w(Co),w(Cr),w(Ni) / 35,30,35": BY_WEIGHT,
    "Alloy,YS,,All stresses in ksi / CoCrNi,100,,": KSI,
    "Alloy,YS,Notes (all stresses in ksi) / CoCrNi,100,good": KSI,
    "Alloy,YS,Density,Rate / ,ksi,g/cm3,1/s / CoCrNi,100,8.3,0.001": KSI,
    "Alloy,YS (10³ psi) / CoCrNi,100": KSI,
    "Yield strength and modulus (GPa) / Alloy,YS / CoCrNi,0.4": PLAIN,
}  # fmt: skip
OWN_COLUMNS = [
    "Microstructure=recrystallized", "Starting material=powder", "Residual stress=compressive",
    "Dept=HR", "Tester=HR", "To do=anneal", "Ambient temperature (C)=22", "Mould temperature (C)=200",
    "Oxidation temperature (C)=900", "Polishing time (min)=20", "Page=12", "Annealing twins=yes",
    "Cooling water=on", "Solution=3.5% NaCl", "Room=204C", "Notes=to be annealed at 800C",
    "Oxidation test=900 °C", "Wear test conditions=600 °C", "Other tests=compression",
    "Time at Break [s]=600", "UTS × El (GPa%)=30", "Degree of recrystallization (%)=90",
    "Rollability=good", "Keywords=cryogenic", "Notes=tested at 23 ± 2 °C", "Mass loss (wt%)=0.2",
    "Thickness after rolling (mm)=2", "Rolling passes=8", "Charpy test temperature (°C)=-196",
    "Casting temperature (°C)=1600", "Planned anneal=800C 1h", "Planned anneal temp (C)=800",
    "Etching temperature=60 °C", "Größe=3", "Observações=3",
    "Notes=compression test pending", "Additional notes=in box B", "Compression strain (%)=",
]  # fmt: skip
TITLES = [
    "Corrosion in 3.5 wt% NaCl", "Target: YS > 1 GPa", "Yield strength and modulus (GPa)",
    "Screening for cryogenic applications", "Heat 304C", "Nominal comp. (at%)",
    "Strength and mass loss (wt%)", "Phase fractions (wt%) by Rietveld", "Electropolished at -20 °C",
    "DSC was run to 1450 °C", "Tensile tests at room temperature (25 ± 2 °C)",
]  # fmt: skip
LAST_LINES = ["Abbreviations: CR = cold rolled; C = compression", "1 ksi = 6.895 MPa", "Total,400"]
ORDINARY = {
    **{
        "Alloy,Route,YS,{} / CoCrNi,as-cast,400,{}".format(*own.split("=")): "CoCrNi, as-cast: yield 400 MPa"
        for own in OWN_COLUMNS
    },
    **{f"{title} / Alloy,YS / CoCrNi,400": PLAIN for title in TITLES},
    **{f"Alloy,YS / CoCrNi,400 / {line}": PLAIN for line in LAST_LINES},
    "Co,Cr,Ni,N,YS,B / 1,1,1,5,400,190": PLAIN,
    "Alloy,YS / CoCrNi [12],400 [3-5]": PLAIN,
    "Specimen,Alloy,YS / 1,CoCrNi,400 / x̄,CoCrNi,400 / s,CoCrNi,14": PLAIN,
    "Specimen,Alloy,YS / r,CoCrNi,400 / s,CoCrNi,400": f"{PLAIN} | {PLAIN}",
    "Nominal composition,Measured composition / CoCrNi,Co30Cr35Ni35 / CoNi,": "Co30Cr35Ni35 | Co50Ni50",
    "Sample,EDS composition / A1,Co30Cr35Ni35": "Co30Cr35Ni35",
    "Alloy,Lower yield (MPa),XRD / CoCrNi,400,fcc+bcc": f"{PLAIN}, FCC+BCC",
    "Alloy,Test,YS / CoCrNi,T,400 / Test type: tension or compression": PLAIN,
    "ID,Co,Cr,Ni,Test temperature (C),YS / 1,1,1,1,25,400 / Total,1,1,1,25,400": PLAIN,
    "Alloy,YS,XRD / CoCrNi,400,done": PLAIN,
    **{
        f"{title} / Alloy,YS / CoCrNi,400": "CoCrNi, roll 80% > anneal 800C 1h: yield 400 MPa"
        for title in (
            "Annealed at 800 °C for 1 h after cold rolling 80%",
            "Annealed at 800 °C for 1 h following 80% cold rolling",
            "Cold rolled 80% before annealing at 800 °C for 1 h",
            "After cold rolling 80% they were annealed at 800 °C for 1 h",
        )
    },
    "Alloy,CR (%),Anneal temp (C),Anneal time (h) / CoCrNi,80,800,0": "CoCrNi, roll 80%",
    "Alloy,Route / CoCrNi,CR 70% + 900C/1h + 700C/4h": "CoCrNi, roll 70% > anneal 900C 1h > anneal 700C 4h",
    "Alloy,Route,Notes / CoCrNi,roll 80%,not annealed": "CoCrNi, roll 80%",
    "Alloy,Rp0.2 [MPa] / CoCrNi,400": PLAIN,
    "Alloy,Tensile stress at Yield (Offset 0.2 %) (MPa) / CoCrNi,400": PLAIN,
    "Alloy,Strain rate (1/s),YS / CoCrNi,0.001,400": PLAIN,
    "Alloy,Test temp (C),YS / CoCrNi,,400 / CoCrNi,800,400 / CoCrNi,,400": f"{PLAIN} | {HOT} | {PLAIN}",
    "Alloy,El,Notes / CoCrNi,>50,test stopped": "CoCrNi: elongation >50 %",
    "Co,Cr,Ni,Rm (MPa),Ag (%) / 30,30,40,800,35": "Co30Cr30Ni40: UTS 800 MPa",
    "Alloy,Rm (MPa),Ag (%) / CoCrNi,800,35": "CoCrNi: UTS 800 MPa",
    "Co (%),Ni (%),Ag (%),Rm (MPa) / 50,45,5,800": "Ag5Co50Ni45: UTS 800 MPa",
    "Alloy,Recrystallization temp (C),Time (h) / CoCrNi,800,1": "CoCrNi, anneal 800C 1h",
    "Alloy,Anneal temp (C),Recrystallization temp (C) / CoCrNi,800,600": "CoCrNi, anneal 800C",
    "Alloy,Polishing and annealing / CoCrNi,annealed 800C 1h": "CoCrNi, anneal 800C 1h",
    "Alloy,Name,Value,Unit / CoCrNi,density,8300,kg/m3 / CoCrNi,porosity,1,%": "CoCrNi | CoCrNi",
    "Alloy,Dopant / Co33Cr33Ni33C1,1 at% C": "C1Co33Cr33Ni33",
}  # fmt: skip
READ = ROLLING | TESTS | UNITS | ORDINARY
STOPPED = {
    "Alloy,Route,Reduction (%) / CoCrNi,hot-roll > roll,80": "which step the reduction",
    "Alloy,Forged,Rolling reduction (%) / CoCrNi,yes,80": "which step the reduction",
    "Alloy,Medium,YS / CoCrNi,LN2,400": "Medium=test_temp_c",
    "Alloy,Test details,YS / CoCrNi,800 °C in helium,400": "Test details=ignore",
    "Alloy,YS,Notes / CoCrNi,400,All tests at 800 °C / CoNi,300,": "above the header",
    "Alloy,Tensile?,YS / CoCrNi,no,400": "may tell the test",
    "Alloy,Code / CoCrNi,HR": "Code=route",
    "Alloy,Route,Form / CoCrNi,as-cast,film": "Form=ignore",
    "Alloy,Working / CoCrNi,rolled 80% / CoCrNi,rolled 60% / CoCrNi,rolled 800%": "Working=ignore",
    "Rockwell C hardness / Alloy,Hardness / CoCrNi,52": "only Vickers",
    ",Brinell / Alloy,Hardness / CoCrNi,200": "only Vickers",
    "Alloy,Hardness,Method / CoCrNi,45,Rockwell C": "only Vickers",
    "Alloy,HV / Al0.3,170 / Al0.5,250": "no whole alloy",
    "Alloy,Phase,Precipitates / CoCrNi,FCC,Cr-rich": "Precipitates=ignore",
    "Tension,,,Compression, / Alloy,YS,,Alloy,YS / CoCrNi,200,,MoNbTaW,1000": "a sheet of its own",
    "Alloy,Cold rolling (%),Solution treatment / CoCrNi,80,1150C 2min": "Solution treatment=anneal",
    "Alloy,Anneal temp (C),Subsequent cold rolling (%) / CoCrNi,1000,30": "write it in a route",
    "Alloy,Pre-annealing temp (C),CR (%) / CoCrNi,1000,30": "write it in a route",
    "Alloy,ECAP passes / CoCrNi,4": "write it in a route",
    "Alloy,Initial thickness (mm),Final thickness (mm) / CoCrNi,10,2": "write it in a route",
    "Alloy,Taux de laminage (%) / CoCrNi,80": "=cold_roll_pct",
    "Alloy,Температура испытания,YS / CoCrNi,600,400": "=test_temp_c",
    "Alloy,Route / CoCrNi,rolled 50% at 1000 °C": "write hot-roll",
    ",,YS,YS / Test temperature (K),,77,293 / Alloy,Route,, / CoCrNi,as-cast,400,200": "holds yield_mpa",
    "Alloy,El / CoCrNi,1.05 / CoNi,0.55": "looks like fractions",
    "Alloy,YS,Status / CoCrNi,100,invalid": "rows to leave out",
    "Alloy,YS,Data type / CoCrNi,100,measured / CoNi,90,predicted": "rows to leave out",
    "Alloy,YS,YS at 1300C / CoCrNi,400,0.1": "its result at 1300C: yield_mpa is 0.1",
    **{f"Alloy / {name}": "addition or a molar ratio" for name in ("CoCrFeMnNi-C1", "CoCrNi C", "CoCrFeNi-Al5")},
    "Alloy / CoCrFeNi_2": "write CoCrFeNi2",
    "Yield strength (77 K data in Table S3) / Alloy,YS / CoCrNi,400": "the title speaks of",
    "Compression data excluded / Alloy,YS / CoCrNi,400": "the title speaks of compression",
    "Compositions and phase fractions (wt%) / Alloy,YS / Co35Cr30Ni35,400": "in doubt",
    "Alloy,Annealing (°C × h) / CoCrNi,800 × 1": "Annealing",
    "Alloy,Anneal temp (C),YS / CoCrNi,700,800 / All samples were cold rolled 80% and held for 1 or 2 h": "speaks of roll 80%",
    "Alloy,Test,YS / CoCrNi,T,400 / Rods or cubes were tested in compression": "speaks of compression",
    "Alloy,Hardness,Scale / CoCrNi,85,HRB": "only Vickers",
    "Alloy,Hardness (HRC) / CoCrNi,45": 'convert it to HV, or give --column "Hardness .HRC.=ignore"$',
    "Co,Cr,Ni,HV,V / 1,1,1,200,0.5": "molar ratios",
    "Alloy,Dopant / CoCrNi,0.5 at% C": "put the C in the composition",
    "Alloy,SPD / CoCrNi,ECAP 4 passes": "no such step",
    "Alloy,Test,YS / CoCrNi,T,400* / CoNi,C,500 / * tested in compression": "row 2, which has its mark",
    "Alloy,Type,YS / CoCrNi,C,400 / Legend: T = tension; C = compression": "speaks of compression",
    "Alloy,HV,HV,HV / CoCrNi,200,210,220": "number them from 1",
    "Alloy,Recrystallization temperature (C) / CoCrNi,600": "a property of the alloy",
    "Alloy,Planned anneal / CoCrNi,800C 1h": "Planned anneal=",
    "Polished samples, 800 °C / Alloy,YS / CoCrNi,400": "speaks of 800 °C",
    "Polished samples at 800 °C / Alloy,YS / CoCrNi,400": "speaks of 800 °C",
    **{
        f"Alloy,Route,YS,Notes / CoCrNi,roll 80% > anneal 800C 1h,400,{note}": "Notes=ignore"
        for note in ("not annealed", "anneal skipped", "HV on as-cast button", "furnace only reached 750 C")
    },
    "Homogenized and rolled 80% after forging 50% / Alloy,YS / CoCrNi,400": "done after others",
    "Co,Cr,Ni,Notes / 30,30,40,composition given in wt%": "Notes=ignore",
    "Alloy,El,Notes / CoCrNi,50,no fracture": "as a lower bound",
    "Alloy,El,Fractured? / CoCrNi,50,no": "as a lower bound",
    "Alloy,YS,Compression ratio (%) / CoCrNi,400,25": "speaks of compression",
    "Alloy,Strain rate (1/s),YS / CoCrNi,3000,400": "impact tests",
    "Alloy,YS,Notes / CoCrNi,400,SHPB 3000/s": "no such step",
    "Alloy,H charging,El / CoCrNi,yes,25": "H charging=ignore",
    "Alloy,Irradiation dose (dpa),HV / CoCrNi,5,300": "no column can state",
    "Alloy,Test temp (C),YS / CoCrNi,800,400 / CoNi,,300": "that of the row above",
    "Alloy,Heat treatment,Temperature (°C) / CoCrNi,aged,700": "=age_temp_c",
    "Alloy,Temp / CoCrNi,600": "Temp=test_temp_k",
    "Alloy,Ambient temperature (C) / CoCrNi,600": "=test_temp_c",
    "Test temperature,800 / Alloy,YS / CoCrNi,400": "add °C or K",
}  # fmt: skip


def in_words(rows):
    return " | ".join(measured_alloy(row).replace(", unknown", "") for row in rows.records())


def refused(pattern):
    return pytest.raises(InputError, check=lambda error: re.search(pattern, with_flags(error)))


@pytest.mark.parametrize("text", READ)
def test_it_is_read_as_it_is_meant(read, text):
    assert in_words(read(*text.split(" / "))) == READ[text]


@pytest.mark.parametrize("text", STOPPED)
def test_it_stops_with_advice(read, text):
    with refused(STOPPED[text]):
        read(*text.split(" / "))


@pytest.mark.parametrize(("header", "meant"), [("YS_800", HOT), ("YS800", HOT), ("YS_77", COLD)])
def test_a_number_in_a_header_is_never_dropped(read, header, meant):
    lines = (f"Alloy,YS_RT,{header}", "CoCrNi,400,400")
    for columns in ({}, {header: "yield_mpa"}):
        with refused("does not say what") as refusal:
            read(*lines, columns=columns)
    advice = re.search(r'--column ".*?=(.*?)"', with_flags(refusal.value))[1]
    assert in_words(read(*lines, columns={header: advice})) == f"{PLAIN} | {meant}"


@pytest.mark.parametrize("header", ["Secondary phase", "Minor phases", "Precipitates", "Phase 2"])
def test_a_column_of_further_phases_joins_the_class(read, header):
    cells = ("FCC,sigma", "FCC,BCC", "FCC,none", "BCC,", ",L12")
    rows = read(f"Alloy,Phase,{header}", *(f"CoCrNi,{each}" for each in cells))
    assert [row.phase for row in rows] == ["FCC+IM", "FCC+BCC", "FCC", "BCC", None]


def named(name):
    return lambda book: setattr(book.active, "title", name)


@pytest.mark.parametrize(
    ("name", "meant"),
    [
        *[(name, COMPRESSED) for name in ("CompressionTests", "Compr.", "Comp. tests")],
        ("Tensile77K", COLD),
        ("Annealed800C1h", "CoCrNi, anneal 800C 1h: yield 400 MPa"),
        *[(name, PLAIN) for name in ("Composition", "Tensile2024", "Batch304C")],
    ],
)
def test_a_sheets_name_may_be_run_together_or_cut_short(workbook, name, meant):
    assert in_words(read_table(workbook([["Alloy", "YS"], ["CoCrNi", 400]], named(name)))) == meant


@pytest.mark.parametrize("name", ["HighTemp", "HT", "HT_2", "HT tensile", "comp", "compr_1000"])
def test_an_unclear_sheets_name_stops(workbook, name):
    with refused("the sheet's name speaks of"):
        read_table(workbook([["Alloy", "YS"], ["CoCrNi", 400]], named(name)))


@pytest.mark.parametrize(("header", "cell"), [("Route", "anneal 800C 1h"), ("Test temp (C)", 800)])
def test_a_column_settles_what_ht_stands_for(workbook, header, cell):
    path = workbook([["Alloy", "YS", header], ["CoCrNi", 400, cell]], named("HT"))
    assert read_table(path)[0].yield_mpa == 400


@pytest.mark.parametrize(
    ("header", "encoding", "cause"),
    [
        ("온도", "cp949", "온도=test_temp_c"),
        ("温度", "gb18030", "温度=test_temp_c"),
        ("温度", "cp932", "is garbled"),
        ("Температура", "cp1251", "is garbled"),
    ],
)
def test_a_header_in_a_local_encoding_is_never_passed_over(tmp_path, header, encoding, cause):
    (path := tmp_path / "a.csv").write_bytes(f"Alloy,{header},YS\nCoCrNi,800,300".encode(encoding))
    with refused(cause):
        read_table(path)


@pytest.mark.parametrize("name", ["README", "Test conditions"])
def test_the_rows_must_bear_out_a_sheet_of_notes(workbook, name):
    path = workbook(
        [["Alloy", "YS"], ["CoCrNi", 400]],
        lambda book: book.create_sheet(name).append(["All tests were in compression"]),
    )
    with refused(f"row 1 of sheet '{name}' speaks of compression"):
        read_table(path)
    assert in_words(read_table(path, test="compression")) == COMPRESSED


def test_a_duration_and_a_unit_as_a_currency_symbol(workbook):
    path = workbook(
        [["Alloy", "YS", "Anneal time"], ["CoCrNi", 100, timedelta(hours=48)]],
        lambda book: setattr(book.active["B2"], "number_format", "0[$ ksi]"),
    )
    assert in_words(read_table(path)) == "CoCrNi, anneal 48h: yield 689 MPa"


@pytest.mark.parametrize(
    ("header", "harmless", "telling", "cause"),
    [
        ("Valid?", "yes", "no", "marks rows to leave out"),
        ("Exclude", "no", "x", "marks rows to leave out"),
        ("C (ppm)", "40", "2500", "more than a trace"),
        ("Carbon wppm", "40", "2500", "more than a trace"),
        ("Forging ratio", "60", "4", "ratio of sections"),
    ],
)
def test_a_column_stops_only_with_cells_that_matter(read, header, harmless, telling, cause):
    assert read(f"Alloy,YS,{header}", f"CoCrNi,400,{harmless}")[0].yield_mpa == 400
    with pytest.raises(InputError, match=cause):
        read(f"Alloy,YS,{header}", f"CoCrNi,400,{telling}")
    assert len(read(f"Alloy,YS,{header}", f"CoCrNi,400,{telling}", columns={header: "ignore"})) == 1
