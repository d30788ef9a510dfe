"""Table 1 of Metals 11, 1559 (2021), as printed and with the corrections of data/README.md."""

import csv
from functools import cache
from importlib.resources import files

from hea_design.alloys import Alloy, Condition, Cooling, Step, StepKind
from hea_design.tables.dataset import Dataset, Measurement
from hea_design.tables.published.reported import reported_phases
from hea_design.tables.reading.columns.process import LOWEST_HOMOGENIZING_C

PAPER_DOI = "10.3390/met11101559"
PROCESS_COLUMNS = (
    "ht1_temp_c", "ht1_time_h", "water_quench", "slow_cool", "cold_roll_pct",
    "hot_roll_temp_c", "hot_roll_pct", "ht2_temp_c", "ht2_time_h", "forge",
    "hip_temp_c", "hip_pressure_mpa", "hip_time_h", "ht3_temp_c", "ht3_time_h",
)  # fmt: skip

# Rows with no DOI of their own, by the reference that the paper cites for them.
_SOURCES = {
    "3": f"{PAPER_DOI} ref. 15",
    **dict.fromkeys(("11", "29"), f"{PAPER_DOI} ref. 23"),
    **dict.fromkeys(("15", "2t"), "10.1016/j.actamat.2013.06.018"),  # ref. 26, as row 22 is
    "24": f"{PAPER_DOI} ref. 29",
    "27": f"{PAPER_DOI} ref. 32",
}
_CORRECTED_CELLS = {
    "1t": {"ht2_temp_c": "0", "ht2_time_h": "0"},
    "25": {"elongation_pct": "10"},
}

Row = dict[str, str]


def printed_rows() -> list[Row]:
    """The 44 rows cell for cell, errors included."""
    return _read("table1_as_printed.csv")


@cache
def corrected_table() -> Dataset:
    """The 43 distinct rows, corrected. `extra` holds each one's `row` number and `split`."""
    return Dataset(
        _measurement(row | _CORRECTED_CELLS.get(row["id"], {}), correction)
        for row, correction in zip(printed_rows(), _read("table1_corrections.csv"), strict=True)
        if correction["match"] != "duplicate"
    )


def _read(name: str) -> list[Row]:
    text = (files("hea_design.tables.published") / "data" / name).read_text(encoding="utf-8")
    return list(csv.DictReader(text.splitlines()))


def _measurement(row: Row, correction: Row) -> Measurement:
    stopped = correction["strain_is_lower_bound"] != "no"
    return Measurement(
        Alloy(correction["formula"], _steps(row)),
        Condition(correction["test"]),
        yield_mpa=float(row["yield_mpa"]),
        elongation_pct=float(row["elongation_pct"]),
        phase=reported_phases([correction["phases"]]),
        lower_bounds=frozenset(["elongation_pct"] if stopped else []),
        source=correction["borg_doi"] or _SOURCES[row["id"]],
        collection="paper",
        extra={"row": row["id"], "split": row["split"]},
    )


def _steps(row: Row) -> list[Step]:
    """The steps in the order that they were done, which is not always that of the columns."""
    cell = {name: float(row[name]) for name in PROCESS_COLUMNS}
    steps = []
    if temp_c := cell["ht1_temp_c"]:
        kind = StepKind.HOMOGENIZE if temp_c >= LOWEST_HOMOGENIZING_C else StepKind.AGE
        cooling = Cooling.WQ if cell["water_quench"] else Cooling.FC if cell["slow_cool"] else None
        steps.append(Step(kind, temp_c, cell["ht1_time_h"], cooling=cooling))
    if temp_c := cell["hip_temp_c"]:
        pressure_mpa = cell["hip_pressure_mpa"]
        steps.append(Step(StepKind.HIP, temp_c, cell["hip_time_h"], pressure_mpa=pressure_mpa))
    if temp_c := cell["ht3_temp_c"]:
        steps.append(Step(StepKind.HOMOGENIZE, temp_c, cell["ht3_time_h"]))
    if cell["forge"]:
        steps.append(Step(StepKind.FORGE))
    if temp_c := cell["hot_roll_temp_c"]:
        steps.append(Step(StepKind.HOT_ROLL, temp_c, reduction_pct=cell["hot_roll_pct"]))
    if reduction_pct := cell["cold_roll_pct"]:
        steps.append(Step(StepKind.ROLL, reduction_pct=reduction_pct))
    if temp_c := cell["ht2_temp_c"]:
        steps.append(Step(StepKind.ANNEAL, temp_c, cell["ht2_time_h"]))
    return steps
