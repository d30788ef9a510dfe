"""A table of results, as the values that the journal keeps."""

import os
import re
import tempfile
from collections.abc import Iterable, Iterator, Mapping
from contextlib import contextmanager
from pathlib import Path
from typing import Any

from hea_design.alloys import Composition, Route
from hea_design.errors import InputError
from hea_design.planning.experiment import MEASURED, STATUSES, TEST
from hea_design.tables.reading.cells import is_missing
from hea_design.tables.reading.reader import Table
from hea_design.tables.reading.row import Row
from hea_design.tables.tabular import Record, Tabular
from hea_design.tables.writer import write_table

MAX_RESULTS = 20_000
_OWN = ("id", "specimen", "status", "note", "measured_formula", "actual_route")
_STATUS_NAMES = {status: status for status in STATUSES} | {
    **dict.fromkeys(("completed", "done", "ok"), "complete"),
    "fail": "failed",
}

# A file, or rows with the same column names: records, a `Dataset` or a data frame.
Results = str | os.PathLike[str] | Tabular | Iterable[Mapping[str, Any]]


@contextmanager
def results_table(results: Results, **options: Any) -> Iterator[Table]:
    """The results, behind the one reader. `options` are those of `Table`."""
    if isinstance(results, str | os.PathLike):
        yield Table(results, own=_OWN, alloy_required=False, **options)
        return
    if isinstance(results, Tabular):
        rows: list = results.records()
    elif isinstance(results, Mapping):
        rows = [results]
    else:
        rows = results.to_dict("records") if hasattr(results, "to_dict") else list(results)
    if not all(isinstance(row, Mapping) for row in rows):
        raise InputError("give results as a file, a data frame, or maps of column to value")
    with tempfile.TemporaryDirectory() as scratch:
        path = Path(scratch, "results.csv")
        write_table([dict(row) for row in rows], path)
        try:
            yield Table(path, own=_OWN, alloy_required=False, **options)
        except InputError as error:
            raise InputError(str(error).replace(str(path), "the results")) from None


def own_cell(row: Row, name: str) -> str | None:
    """The text in one of the campaign's own columns, unless it says that there is none."""
    text = row.own[name]
    return None if text is None or is_missing(text) else text


def stated_values(row: Row) -> Record:
    """What a row says, under the names of `experiment.FIELDS`, and the user's own columns."""
    values: Record = {}
    if status := own_cell(row, "status"):
        if status.lower() not in _STATUS_NAMES:
            raise InputError(f"the status is {status!r}: use {', '.join(STATUSES)}, or none")
        values["status"] = _STATUS_NAMES[status.lower()]
    formula, route = own_cell(row, "measured_formula"), own_cell(row, "actual_route")
    if composition := Composition(formula) if formula else row.composition:
        values["formula"] = composition.formula
    if actual := Route(route) if route else row.route:
        values["route"] = str(actual)
    for name in (*TEST, *MEASURED):
        if (value := row.values.get(name)) is not None:
            value = str(value) if isinstance(value, str) else float(f"{value:.10g}")
            values[name] = f">{value:.10g}" if name in row.lower_bounds else value
    if note := own_cell(row, "note"):
        values["note"] = note
    columns = {**row.extra, "source": row.values.get("source")}
    return values | {
        name: re.sub(r"^(-?\d+)\.0$", r"\1", str(cell))  # the same from a workbook and from text
        for name, cell in columns.items()
        if cell is not None and not is_missing(cell) and name not in values
    }
