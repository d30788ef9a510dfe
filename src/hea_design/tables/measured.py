"""The rows of a table that hold a measurement."""

import os

from hea_design.errors import InputError
from hea_design.tables.dataset import PROPERTIES, Dataset


def measured_rows(data: Dataset | str | os.PathLike[str]) -> Dataset:
    """The rows of a dataset, or of the file at a path, that give a property or a phase."""
    if isinstance(data, str | os.PathLike):
        from hea_design.tables.reading.reader import read_table

        data = read_table(data)
    rows = Dataset(row for row in data if row.has_properties or row.phase)
    if not rows:
        raise InputError(
            f"no row holds a measurement: give a column for {', '.join(PROPERTIES)} or phase, or "
            'name yours with --column, as in "Rp0.2=yield_mpa"'
        )
    return rows
