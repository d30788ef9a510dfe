"""The rows of a table that hold a measurement."""

from typing import Any

from hea_design.alloys.properties import PROPERTIES
from hea_design.errors import InputError, Option
from hea_design.tables.dataset import Dataset, Measurement
from hea_design.tables.reading.sheets.opening import Source


def measured_rows(data: Source) -> Dataset:
    """The rows of a dataset, or of whatever `read_table` takes, that give a property or a phase."""
    given: Any = data
    is_read = isinstance(data, list | tuple) and all(isinstance(row, Measurement) for row in data)
    if not (is_read or isinstance(data, Dataset)):
        from hea_design.tables.reading.reader import read_table

        given = read_table(data)
    rows = Dataset(row for row in given if row.has_properties or row.phase)
    if not rows:
        raise InputError(
            f"no row holds a measurement: give a column for {', '.join(PROPERTIES)} or phase, or "
            "name yours, as in ",
            Option("columns", {"Stress": "yield_mpa"}),
        )
    return rows
