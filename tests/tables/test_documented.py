"""The tables of docs/files.md are read from the page and tried, with the page's other promises."""

import json
import re
from pathlib import Path

import pytest

from hea_design import Composition, InputError, Phase, Route, read_table
from hea_design.alloys.phase import Phases
from hea_design.reporting.text import predict as predicted_rows
from hea_design.tables import writing
from hea_design.tables.reading.columns.headers import meaning_of
from hea_design.tables.reading.columns.process import STAGES

PAGE = (Path(__file__).parents[2] / "docs/files.md").read_text("utf-8")


def table(heading):
    """For each row of the table with this first heading, the code in each of its cells."""
    lines = re.search(rf"^\| {heading} \|.*\n.*\n((?:\|.*\n)+)", PAGE, re.MULTILINE)[1]
    return [
        [re.findall("`(.*?)`", cell) for cell in line.split(" | ")] for line in lines.splitlines()
    ]


@pytest.mark.parametrize("text", [text for row in table("you write") for text in row[0]])
def test_a_formula_that_you_may_write_parses_and_prints_back(text):
    composition = Composition(text.replace("Co1 …", "…").replace("…", "CoCrFeNi"))
    assert Composition(composition.formula) == composition
    assert "…" not in text or composition == Composition("Al0.3CoCrFeNi")


@pytest.mark.parametrize("text", [text for row in table("refused") for text in row[0]])
def test_a_refused_formula_exits_2(cli, text):
    assert cli("predict", text).status == 2


@pytest.mark.parametrize("text", [text for row in table("step") for text in row[0]])
def test_a_step_prints_as_it_is_written(text):
    assert str(Route(text)) == text


@pytest.mark.parametrize(
    ("text", "meant"),
    [
        *((f"anneal {end}", "anneal WQ") for end in ("oil quenched", "30 K/s")),
        *((f"anneal {end}", "anneal AC") for end in ("AQ", "1 K/s", "29 °C/s")),
        ("anneal 59 K/min", "anneal FC"),
        ("HR + CR + CW + HW", "hot-roll > roll > roll > forge"),
        *((f"{start} > anneal", f"{start} > anneal") for start in ("wrought", "powder", "film")),
    ],
)
def test_the_codes_of_routes(text, meant):
    assert str(Route(text)) == meant


def test_each_phase_falls_in_its_class():
    for classes, examples in table("class"):
        assert {Phase.parse(text) for text in (*classes, *examples)} == set(classes)


def test_each_spelling_of_a_phase_gives_its_name():
    for names, spellings in table("name"):
        named = {frozenset(Phases.parse(f"FCC+BCC+{name}").names) for name in names}
        assert {frozenset(Phases.parse(f"FCC+BCC+{text}").names) for text in spellings} == named


@pytest.mark.parametrize("row", table("field"), ids=str)
def test_each_header_names_its_field(row):
    field = row[0][0] if row[0] else "Al"
    alike = {"formula": "label", "source": "doi url reference", "test": "yield_mpa"}
    for header in (field, *row[1]):
        assert meaning_of(header).field in (field, *alike.get(field, "").split())


def test_the_first_source_that_a_row_has_is_taken(read):
    rows = read("formula,Ref.,URL,DOI", "CoNi,r,u,d", "CoNi,r,u,", "CoNi,r,,")
    assert [row.source for row in rows] == ["d", "u", "r"]


@pytest.mark.parametrize(
    ("header", "cell", "field", "meant"),
    [
        ("YS (Pa)", "4e8", "yield_mpa", 400),
        ("Grain size (nm)", "500", "grain_size_um", 0.5),
        ("Grain size (mm)", "0.5", "grain_size_um", 500),
        ("Test temp (°F)", "1472", "test_temp_c", 800),
        ("HV as-cast", "200", "route", "as-cast"),
    ],
)
def test_units_and_states_in_headers(read, header, cell, field, meant):
    assert read(f"formula,{header}", f"CoNi,{cell}").records()[0][field] == meant


def test_each_kind_of_cell(read):
    plain, time, bound, missing, _, refused = (row[0] for row in table("cell"))

    def row_of(cell, header="YS"):
        return read(f"formula\t{header}", f"CoNi\t{cell}")[0]

    assert {row_of(cell).yield_mpa for cell in plain} == {1198}
    assert str(row_of(time[0], "Anneal time").alloy.route) == "anneal 1.5h"
    assert all(row_of(cell).lower_bounds == {"yield_mpa"} for cell in bound)
    assert {row_of(cell).yield_mpa for cell in missing} == {None}
    for cell in refused:
        with pytest.raises(InputError, match="row 2"):
            row_of(cell)


def test_stages_are_done_in_the_stated_order(read):
    assert re.findall(r"`(\w+)`", re.search(r"^`ht1` >.*\n.*", PAGE, re.MULTILINE)[0]) == [*STAGES]
    rows = read(
        "formula,ht3_temp_c,ht2_temp_c,cold_roll_pct,ht1_temp_c,cooling",
        "CoNi,600,800,80,950,WQ",
        "CoNi,,949,,,AC",
    )
    assert [str(alloy.route) for alloy in rows.alloys] == [
        "homogenize 950C WQ > roll 80% > anneal 800C > anneal 600C",
        "age 949C AC",
    ]


@pytest.mark.parametrize(("separator", "encoding"), [("|", "utf-8"), (",", "gb18030")])
def test_the_rarer_text_files(tmp_path, separator, encoding):
    lines = ["formula,备注,YS", *["CoCrNi,第二次熔炼的样品，表面已经抛光,400"] * 3]
    (tmp_path / "lab.csv").write_bytes("\n".join(lines).replace(",", separator).encode(encoding))
    row = read_table(tmp_path / "lab.csv")[0]
    assert (row.yield_mpa, row.extra) == (400, {"备注": "第二次熔炼的样品，表面已经抛光"})


def test_a_hidden_column_is_read(workbook):
    def edit(book):
        book.active.column_dimensions["B"].hidden = True

    rows = read_table(workbook([["formula", "CR (%)"], ["CoNi", 80]], edit))
    assert str(rows[0].alloy.route) == "roll 80%"


def test_a_title_goes_before_the_options_and_a_row_before_the_title(read):
    lines = "Compression at 800 °C", "formula,Test temp,YS", "CoNi,,300", "CoNi,600,300"
    rows = read(*lines, test="tension", test_temp_c=100)
    assert [str(c) for c in rows.conditions] == ["compression at 800 °C", "compression at 600 °C"]


def test_an_output_has_the_listed_fields_and_takes_added_results(cli, tmp_path):
    lab, out = tmp_path / "lab.csv", tmp_path / "out.csv"
    lab.write_text("Sample,formula,HV,DOI\nS1,CoCrNi,200,10.1/x")
    run = cli("predict", "--input", lab, "--min-yield", 9000, "--format", "json", "--output", out)
    whole = json.loads(run.out)
    assert (run.status, whole["status"]) == (0, "unmet") and {"model", "seed"} <= whole.keys()
    names = list(whole["alloys"][0])
    listed = re.findall(
        "`(.*?)`",
        " ".join(
            re.findall(r"^\|(.*?)\|", PAGE.split("## Outputs")[1].split("## Limits")[0], re.M)
        ),
    )
    for name in listed:
        assert any(re.fullmatch(name.replace("*", r"\w+"), each) for each in names), name
    header, row = out.read_text("utf-8-sig").splitlines()
    assert header.split(",") == names and names[0] == "Sample"
    out.write_text(f"{header},measured_yield_mpa\n{row},333", "utf-8")
    assert [(r.yield_mpa, r.hardness_hv, r.uts_mpa) for r in read_table(out)] == [(333, 200, None)]


def test_the_limits_of_printed_tables_and_sheets(cli, tmp_path, monkeypatch):
    assert (
        f"prints {predicted_rows._PRINTED_ROWS:,} rows" in PAGE
        and f"{writing.MAX_SHEET_ROWS:,}" in PAGE
    )
    (lab := tmp_path / "lab.csv").write_text("formula\n" + "CoCrNi\n" * 3)
    monkeypatch.setattr(predicted_rows, "_PRINTED_ROWS", 2)
    monkeypatch.setattr(writing, "MAX_SHEET_ROWS", 2)
    assert "the first 2 rows" in cli("predict", "--input", lab).out
    assert len(cli("predict", "--input", lab, "--format", "csv").out.splitlines()) == 4
    assert "write a .csv" in cli("predict", "--input", lab, "--output", tmp_path / "o.xlsx").err
