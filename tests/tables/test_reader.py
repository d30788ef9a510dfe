"""Files as people save them give the clean file's rows."""

import zipfile
from importlib.resources import files

import pytest

from hea_design import InputError, read_table
from hea_design.tables.reading.columns.layout import OwnField
from hea_design.tables.reading.reader import Table

CLEAN = (
    "Sample,Alloy,Route,YS (MPa),El (%)\n"
    "Müller 1,Al0.3CoCrFeNi,roll 80% > anneal 800°C 1h,620.5,35.5\n"
    "B2,CoCrNi,as-cast,1198 ± 27,60\n"
)
EXPECTED = [
    ("Müller 1", "Al0.3CoCrFeNi", "roll 80% > anneal 800C 1h", 620.5, 35.5),
    ("B2", "CoCrNi", "as-cast", 1198, 60),
]
GERMAN = CLEAN.replace(",", ";").replace(".", ",")


def summary(dataset):
    return [
        (
            next(iter(r.extra.values())),
            r.alloy.formula,
            str(r.alloy.route),
            r.yield_mpa,
            r.elongation_pct,
        )
        for r in dataset
    ]


@pytest.fixture
def saved(tmp_path):
    def save(content, name="lab.csv"):
        (tmp_path / name).write_bytes(content.encode() if isinstance(content, str) else content)
        return tmp_path / name

    return save


FORMS = {
    "clean": CLEAN,
    "decimal commas": GERMAN,
    "tabs": CLEAN.replace(",", "\t"),
    "byte-order mark": CLEAN.encode("utf-8-sig"),
    "windows": GERMAN.replace("\n", "\r\n").encode("cp1252"),
    "old mac lines": CLEAN.replace("\n", "\r"),
    "utf-16": CLEAN.replace(",", "\t").encode("utf-16"),
    "sep line": "sep=;\n" + GERMAN,
    "sep line over commas": "sep=,\r\n" + CLEAN,
    "title": "Tensile results, March\nOperator,JB\n\n" + CLEAN,
    "empty rows": CLEAN.replace("\n", "\n,,,,\n\n"),
    "trailing separators": CLEAN.replace("\n", ",,\n"),
    "padding": CLEAN.replace(",", "\u00a0, "),
    "header case": CLEAN.replace("Alloy,Route,YS (MPa)", "ALLOY,route,ys\u00a0(mpa)"),
    "units row": CLEAN.replace(" (MPa),El (%)", ",El\n,,,MPa,%"),
    "units again": CLEAN.replace("El (%)", "El (%)\n,-,,MPa,[%]"),
    "repeated header": CLEAN.replace("B2,", CLEAN.splitlines()[0] + "\n# second batch\nB2,"),
}


@pytest.mark.parametrize("form", FORMS)
def test_saved_forms_give_the_clean_rows(saved, form):
    assert summary(read_table(saved(FORMS[form]))) == EXPECTED


def test_a_lone_column_is_not_split(saved):
    dataset = read_table(saved("formula\nCoCrNi\nAl0.3CoCrFeNi\n"))
    assert [alloy.formula for alloy in dataset.alloys] == ["CoCrNi", "Al0.3CoCrFeNi"]


def test_an_accent_far_down_the_file_is_decoded(saved):
    text = "formula,note\n" + f"CoCrNi,{'x' * 200}\n" * 2000 + "CoCrNi,800 °C\n"
    assert read_table(saved(text.encode("cp1252")))[-1].extra == {"note": "800 °C"}


def test_a_workbook_is_read_as_it_is_shown(workbook):
    def edit(book):
        book.active["E3"].number_format = "0.0%"
        book.active["E4"].number_format = '0"%"'
        book.active.merge_cells("B3:B4")
        book.create_sheet("Read me", 0)["A1"] = "Nothing here"

    header = ["Sample", "Alloy", "Route", "YS (MPa)", "El (%)", "Note"]
    rows = [
        ["Results"],
        header,
        ["a", "CoCrNi", "forge", 620, 0.125, "=x"],
        ["b", None, "cast", "250", 60],
    ]
    dataset = read_table(workbook(rows, edit))
    assert summary(dataset) == [
        ("a", "CoCrNi", "forge", 620, 12.5),
        ("b", "CoCrNi", "as-cast", 250, 60),
    ]
    assert dataset[0].extra["Note"] == "=x"


def test_a_vast_merged_area_costs_nothing(workbook):
    path = workbook(
        [["formula"], ["CoCrNi"]], lambda book: book.active.merged_cells.add("C5:XFD1048576")
    )
    assert len(read_table(path)) == 1


def test_other_sheets_are_named_and_can_be_chosen(workbook):
    def edit(book):
        for row in (["formula", "HV"], ["MoNbTaW", 450]):
            (book["Hot"] if "Hot" in book else book.create_sheet("Hot")).append(row)

    path = workbook([["formula", "HV"], ["CoCrNi", 150]], edit)
    assert "not 'Hot'" in read_table(path).notes[0]
    assert read_table(path, sheet="hot")[0].hardness_hv == 450
    with pytest.raises(InputError, match="Sheet, Hot"):
        read_table(path, sheet="Cold")


def test_a_header_over_two_rows(workbook):
    rows = [
        ["No.", "Composition (wt%)", None, None, "Heat Treatment 1", None, "CR", "Yield strength"],
        [None, "Fe", "Cr", "Ni", "Temp (°C)", "h", "CR (%)", "(GPa)"],
        [1, "bal.", 20, 20, 1200, 24, 80, 1.1],
    ]
    (row,) = read_table(workbook(rows))
    assert row.alloy.composition["Cr"] == pytest.approx(21.37, abs=0.01)
    assert (str(row.alloy.route), row.yield_mpa) == ("homogenize 1200C 24h > roll 80%", 1100)


def test_the_papers_table_needs_no_editing():
    path = files("hea_design.tables.published") / "data" / "table1_as_printed.csv"
    with pytest.raises(InputError, match=r"row 30 \(id 29\): .* sum to 80"):
        read_table(path)
    dataset = read_table(path, skip_bad_rows=True)
    routes = {row.extra["id"]: str(row.alloy.route) for row in dataset}
    assert len(routes) == 43
    assert routes["2"] == "homogenize 1150C 5h WQ"
    assert routes["3"] == "as-cast"
    assert routes["21"] == "hip 1200C 207MPa 2h > homogenize 1200C 24h > roll 90% > anneal 1000C 2h"
    assert "NbTiVZr is Nb20Ti20V40Zr20" in "\n".join(dataset.notes)


def test_every_bad_row_is_listed_at_once(saved):
    path = saved(
        "formula,yield_mpa,uts_mpa\nCoCrNi,900,800\nCoCrNi,300,800\nCoCrNi,-5,\n"
        "cocrni,300,\n,300,\nCoCrNi,1,500,900\nCoCrNi,inf,\n"
    )
    with pytest.raises(InputError, match="6 of 7 rows") as refusal:
        read_table(path)
    dataset = read_table(path, skip_bad_rows=True)
    assert len(dataset) == 1
    for number in (2, 4, 5, 6, 7, 8):
        assert f"row {number}:" in str(refusal.value)
        assert f"row {number}:" in dataset.notes[-1]


@pytest.mark.parametrize(
    ("content", "message"),
    [
        ("", "empty"),
        ("formula,route\n", "no rows"),
        ("CoCrNi\nCoNi\n", "no column names the alloys"),
        ('formula,note\nCoCrNi,"open\nCoNi,x\n', "line 2.*quotes"),
        (b"\xd0\xcf\x11\xe0\xa1\xb1\x1a\xe1" + bytes(500), "save it as .csv or .xlsx"),
        ("formula,note\nCoCrNi,a\0b\nCoNi,c\n", "save it as CSV UTF-8 or .xlsx"),
        ("formula\nCoCrNi\n".encode("utf-16")[:-1], "save it"),
        (b"PK\x03\x04 and no more", "no sound xlsx"),
        ("formula" + ",x" * 1000 + "\nCoCrNi\n", "1,000 columns"),
    ],
    ids=lambda value: str(value)[:20],
)
def test_files_that_are_no_table_are_refused(saved, content, message):
    with pytest.raises(InputError, match=f"lab.csv: .*{message}"):
        read_table(saved(content))


def test_sizes_are_limited(saved, workbook, monkeypatch):
    path = workbook([["formula"], ["CoCrNi"]])
    with zipfile.ZipFile(path, "a", zipfile.ZIP_DEFLATED) as archive:
        archive.writestr("padding", bytes(2_000_000))
    for name in ("workbook.MAX_UNPACKED_MB", "opening.MAX_FILE_MB", "sheet.MAX_ROWS"):
        monkeypatch.setattr(f"hea_design.tables.reading.sheets.{name}", 1)
    with pytest.raises(InputError, match="unpacks to at most 1 MB"):
        read_table(path)
    with pytest.raises(InputError, match="at most 1 MB"):
        read_table(saved("formula\n" + "CoCrNi\n" * 200_000))
    with pytest.raises(InputError, match="at most 1 rows"):
        read_table(saved(CLEAN))


def test_a_caller_can_read_its_own_columns_and_rows_without_an_alloy(saved):
    table = Table(
        saved("ID,Status,HV\nR1-01,lost,\nR1-02,,210\n"),
        own=[OwnField("id"), OwnField("status")],
        alloy_required=False,
    )
    first, second = table.rows()
    assert (first.own, first.composition, first.values) == (
        {"id": "R1-01", "status": "lost"},
        None,
        {},
    )
    assert second.values == {"hardness_hv": 210}
    with pytest.raises(InputError, match=r"row 3 \(ID R1-02\): not planned"):
        table.reject(second, "not planned")
        table.conclude()
