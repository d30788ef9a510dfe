"""Workbooks are read as they are shown, and data frames as their files would be."""

import zipfile

import numpy as np
import pandas as pd
import pytest
from openpyxl.cell.rich_text import CellRichText, TextBlock
from openpyxl.cell.text import InlineFont
from openpyxl.comments import Comment
from openpyxl.styles import Font

import hea_design as hd
from hea_design import InputError, read_table


@pytest.mark.parametrize(
    ("header", "value", "code", "field", "meant"),
    [
        ("YS", 100, '0" ksi"', "yield_mpa", 689.4757),
        ("YS", 1.125, r"0.000\ \G\P\a", "yield_mpa", 1125),
        ("YS", 4.5e8, '0,," MPa"', "yield_mpa", 450),
        ("YS", 1500, "#,##0_);[Red](#,##0)", "yield_mpa", 1500),
        ("YS", 1500, '_-* #,##0_-;\\-* #,##0_-;_-* "-"_-;_-@_-', "yield_mpa", 1500),
        ("Test temp", 1073.15, 'General" K"', "test_temp_c", 800),
        ("Test temp", -196, '0"°C";\\-0"°C"', "test_temp_c", -196),
        ("Anneal time", 30, '0" min"', "route", "anneal 30min"),
        ("El", 12.5, "0.0_%", "elongation_pct", 12.5),
        ("El", 0.125, "0.0%", "elongation_pct", 12.5),
        ("El", 50, '">"0', "lower_bounds", ["elongation_pct"]),
        ("Sample", 3, '"S-"00', "Sample", "S-03"),
    ],
)
def test_a_number_is_what_its_format_shows(workbook, header, value, code, field, meant):
    def edit(book):
        book.active["B2"].number_format = code

    (record,) = read_table(workbook([["Formula", header], ["CoCrNi", value]], edit)).records()
    assert record[field] == (meant if isinstance(meant, str | list) else pytest.approx(meant))


def test_a_hidden_row_is_left_out_with_a_note(workbook):
    def edit(book):
        book.active.row_dimensions[3].hidden = True

    rows = read_table(workbook([["Alloy", "YS"], ["CoCrNi", 400], ["CoCrNi", 4000]], edit))
    assert [row.yield_mpa for row in rows] == [400]
    assert "Left out 1 row (hidden): 3" in rows.notes


def test_a_struck_out_or_uncalculated_result_is_refused(workbook):
    def edit(book):
        book.active["B2"].font = Font(strike=True)

    with pytest.raises(InputError, match=r"(?s)400 \(struck out\).*'=A9'"):
        read_table(workbook([["Alloy", "YS"], ["CoCrNi", 400], ["CoCrNi", "=A9"]], edit))


def test_a_cells_comment_stops_only_a_row_that_it_would_change(workbook):
    def noted(cell, text):
        rows = [["Alloy", "YS"], ["CoCrNi", 400]]
        return workbook(rows, lambda book: setattr(book.active[cell], "comment", Comment(text, "")))

    assert hd.read_table(noted("B2", "Lab:\nmean of three, see notebook"))[0].yield_mpa == 400
    for cell, text in (("B2", "Lab:\ntested at 800 °C"), ("B1", "stresses in ksi"), ("A1", "wt%")):
        with pytest.raises(hd.InputError, match=f"the comment on cell {cell}"):
            hd.read_table(noted(cell, text))


def test_a_raised_footnote_mark_is_no_digit(workbook):
    marked = CellRichText("400", TextBlock(InlineFont(vertAlign="superscript"), "1"))
    assert read_table(workbook([["Alloy", "YS"], ["CoCrNi", marked]]))[0].yield_mpa == 400


def test_merged_cells_are_seen_in_a_workbook_of_any_size(workbook):
    rows = [["Alloy", "YS", "Test temp"], ["CoCrNi", 300, 800], ["CoNi", 200]]
    path = workbook(rows, lambda book: book.active.merge_cells("C2:C3"))
    with zipfile.ZipFile(path, "a", zipfile.ZIP_DEFLATED) as archive:
        archive.writestr("padding", bytes(50_000_000))
    assert [row.condition.test_temp_c for row in read_table(path)] == [800, 800]


def test_a_heading_spans_only_its_merged_cells(workbook):
    rows = [
        [None, "Compression at 800 °C"],
        ["Alloy", "YS", "El", "YS", "HV"],
        ["CoNi", 9, 8, 70, 60],
    ]
    hot, cold = read_table(workbook(rows, lambda book: book.active.merge_cells("B1:C1")))
    assert (hot.condition, hot.yield_mpa, hot.elongation_pct) == (
        hd.Condition("compression", 800),
        9,
        8,
    )
    assert (cold.condition, cold.yield_mpa, cold.hardness_hv) == (hd.Condition(), 70, 60)


@pytest.mark.parametrize(
    ("name", "field", "meant"),
    [
        ("weight percent", "formula", hd.Composition("Co50Ni50 wt%").formula),
        ("Compression", "test", "compression"),
        ("tensile_77K", "test_temp_c", -196.15),
        ("As cast", "route", "as-cast"),
        ("Batch 2", "route", "unknown"),
    ],
)
def test_a_sheets_name_is_read(workbook, name, field, meant):
    path = workbook([["Co", "Ni", "YS"], [50, 50, 300]], lambda b: setattr(b.active, "title", name))
    assert read_table(path).records()[0][field] == meant


def test_other_formats_are_named(tmp_path):
    with zipfile.ZipFile(tmp_path / "lab.ods", "w") as archive:
        archive.writestr("mimetype", "application/vnd.oasis.opendocument.spreadsheet")
    (tmp_path / "lab.xls").write_bytes(b"\xd0\xcf\x11\xe0\xa1\xb1\x1a\xe1" + bytes(500))
    for suffix in ("ods", "xls"):
        with pytest.raises(InputError, match=rf"\(\.{suffix}\).*save it as"):
            read_table(tmp_path / f"lab.{suffix}")


def test_a_frames_index_and_summaries_are_read():
    frame = pd.DataFrame({"Alloy": ["CoCrNi"] * 2, "YS": [390, 410]})
    rows = hd.read_table(pd.concat({"tension": frame, "compression": frame}))
    assert [row.condition.test for row in rows] == ["tension"] * 2 + ["compression"] * 2
    means = frame.groupby("Alloy").agg({"YS": ["mean", "std", "count"]})
    assert [row.yield_mpa for row in hd.read_table(means)] == [400]


def test_a_data_frame_or_records_give_what_their_file_gives(tmp_path):
    path = tmp_path / "lab.csv"
    lines = [f"Al0.{x}CoCrNi,rolled 80%,1.{x}25,{'>50' * (x == 1)},S{x}" for x in range(1, 6)]
    path.write_text("\n".join(["Alloy,Working,YS (GPa),El,Sample", *lines]))
    meant, frame = read_table(path).records(), pd.read_csv(path)
    narrow = frame.astype({"YS (GPa)": np.float32, "El": "string"})
    for source in (frame, narrow, frame.set_index("Alloy"), frame.to_dict("records")):
        assert read_table(source).records() == meant
    assert hd.evaluate(frame).summary == hd.evaluate(path).summary
    assert hd.train(frame).identity == hd.train(path).identity


@pytest.mark.parametrize(
    ("source", "message"),
    [
        (pd.DataFrame({"Fe": [25], "Ni": [50], "Fe.1": [25]}), "holds Fe"),
        (pd.DataFrame({"formula": []}), "no rows"),
        ([{"formula": "CoCrNi"}, {"formula": "cocrni"}], "the table: 1 of 2 rows"),
        ([], "empty"),
        ([1, 2], "a data frame, or maps"),
        (None, "a data frame, or maps"),
    ],
)
def test_a_bad_frame_or_list_is_refused(source, message):
    with pytest.raises(InputError, match=message):
        read_table(source)
