import csv
import json

import openpyxl
import pytest

from hea_design import Alloy, Condition, Dataset, InputError, Measurement, read_table
from hea_design.tables.writing import write_table

NOTES = [
    "=SUM(A1:A9)",
    "+cmd|x",
    "-2+3",
    "@home",
    "'=quoted",
    "<script>x</script>",
    "Müller, 2\nlines",
    "-5",
]
DATASET = Dataset(
    Measurement(
        Alloy("(CoCrNi)94Al3Ti3", "roll 80% > anneal 800C 90s WQ"),
        Condition("compression", -196),
        yield_mpa=1198.125,
        elongation_pct=50,
        phase="FCC+L12",
        lower_bounds=frozenset(["elongation_pct"]),
        source="10.1000/x",
        extra={"=note": note},
    )
    for note in NOTES
)


@pytest.mark.parametrize("name", ["out.csv", "out.xlsx"])
def test_what_is_written_reads_back(tmp_path, name):
    write_table(DATASET, tmp_path / name)
    assert read_table(tmp_path / name).records() == DATASET.records()


def test_text_stays_text(tmp_path):
    for name in ("out.csv", "out.xlsx", "out.json"):
        write_table(DATASET, tmp_path / name)
    with (tmp_path / "out.csv").open(encoding="utf-8-sig", newline="") as file:
        cells = [row[0] for row in csv.reader(file)]
    assert [cell for cell in cells if cell[0] in "=+-@"] == ["-5"]
    column = openpyxl.load_workbook(tmp_path / "out.xlsx").active["A"]
    assert [(cell.value, cell.data_type) for cell in column[1:]] == [(note, "s") for note in NOTES]
    alloys = json.loads((tmp_path / "out.json").read_text(encoding="utf-8"))["alloys"]
    assert [alloy["=note"] for alloy in alloys] == NOTES


@pytest.mark.parametrize(("note", "is_marked"), [("plain", False), ("800 °C", True)])
def test_a_csv_is_marked_as_utf8_only_where_excel_needs_it(tmp_path, note, is_marked):
    write_table([{"note": note}], tmp_path / "out.csv")
    assert (tmp_path / "out.csv").read_bytes().startswith(b"\xef\xbb\xbf") == is_marked


@pytest.mark.parametrize("name", ["out.csv", "out.xlsx", "out.json"])
def test_a_failed_write_leaves_the_old_file(tmp_path, name):
    def records():
        yield {"formula": "CoCrNi"}
        raise InputError("stopped")

    (tmp_path / name).write_text("old")
    with pytest.raises(InputError):
        write_table(records(), tmp_path / name)
    assert [(path.name, path.read_text()) for path in tmp_path.iterdir()] == [(name, "old")]


def test_a_class_and_its_names_in_an_output_must_agree():
    row = {"formula": "CoCrNi", "measured_named_phases": "FCC+sigma"}
    rows = read_table([row | {"measured_phase": phase} for phase in ("FCC+IM", None)])
    assert [str(each.phases) for each in rows] == ["FCC+sigma"] * 2
    with pytest.raises(InputError, match="clear one"):
        read_table([row | {"measured_phase": "FCC"}])
