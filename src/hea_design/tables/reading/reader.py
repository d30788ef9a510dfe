"""The one reader of users' tables."""

import os
from collections.abc import Callable, Iterator, Mapping, Sequence
from contextlib import contextmanager
from functools import cache
from itertools import islice
from pathlib import Path

from hea_design.alloys import Condition, Route
from hea_design.errors import InputError
from hea_design.tables.dataset import Dataset, Measurement
from hea_design.tables.reading import grid
from hea_design.tables.reading.cells import decimal_mark_of
from hea_design.tables.reading.header_row import SEARCHED_ROWS, HeaderRow, NumberedRow, find_header
from hea_design.tables.reading.layout import SOURCES, key_of, settle, understand
from hea_design.tables.reading.notes import Findings, column_notes
from hea_design.tables.reading.row import Row, RowReader

_SAMPLE_ROWS = 200


def read_table(
    path: str | os.PathLike[str],
    columns: Mapping[str, str] | None = None,
    skip_bad_rows: bool = False,
    sheet: str | None = None,
    test: str = "tension",
    test_temp_c: float = 25.0,
    route: str | Route | None = None,
    check: Callable[[Measurement], object] | None = None,
) -> Dataset:
    """Read a CSV, TSV or xlsx table of alloys. The result's `notes` say how it was understood.

    `columns` maps headers to fields, as in `{"Rp0.2": "yield_mpa"}`. `test`, `test_temp_c` and
    `route` stand in where a row states none. `check` may refuse a row by raising `InputError`.
    """
    table = Table(path, columns, skip_bad_rows, sheet)
    rows = list(table.measurements(Condition(test, test_temp_c), route, check))
    return Dataset(rows, table.notes)


class Table:
    """A file whose columns are understood. Its rows are read anew each time that it is iterated.

    Bad rows are passed over, and listed together when the iteration ends: in an `InputError`, or
    with `skip_bad_rows` in `notes`. `own` names further columns that the caller reads itself.
    """

    def __init__(
        self,
        path: str | os.PathLike[str],
        columns: Mapping[str, str] | None = None,
        skip_bad_rows: bool = False,
        sheet: str | None = None,
        own: Sequence[str] = (),
        alloy_required: bool = True,
    ) -> None:
        self.path = Path(path)
        self._skip_bad_rows, self._alloy_required = skip_bad_rows, alloy_required
        self._findings = Findings()
        self._current: NumberedRow = (0, [])
        mapping = dict(columns or {})
        named = {*map(key_of, mapping), *own}
        with self._naming_the_file():
            self._sheet, self._header, self._opening = self._find(sheet, named)
            sample = [cells for _, cells in islice(self._body(), _SAMPLE_ROWS)]
            self.columns = understand(self._header, sample, mapping, own, cache(self._decimal_mark))
            settle(self.columns, sample, self._header.title)
            self._check_alloy_is_named()
        self._reader = RowReader(self.columns, own)

    @property
    def notes(self) -> list[str]:
        """How the columns were understood, and what the last iteration found."""
        columns = column_notes(self.columns, self._reader.kept)
        return [self._opening, *columns, *self._findings.notes()]

    @property
    def fields(self) -> set[str]:
        """The fields that the table has a column for."""
        return {"source" if column.field in SOURCES else column.field for column in self.columns}

    def reject(self, number: int, reason: object) -> None:
        """Count a row as bad."""
        self._findings.bad.add(self._row_name(number), reason)

    def __iter__(self) -> Iterator[Row]:
        findings = self._findings = Findings()
        width = len(self._header.headers)
        with self._naming_the_file():
            for number, cells in self._body():
                findings.count += 1
                self._current = (number, cells)
                try:
                    if len(cells) > width:
                        raise InputError("it has more cells than the header: check its separators")
                    row = self._reader.read(number, cells)
                    if self._alloy_required and row.composition is None:
                        raise InputError("it names no alloy")
                except InputError as error:
                    self.reject(number, error)
                    continue
                if row.disagreement:
                    findings.disagreeing.add(self._row_name(number), row.disagreement)
                yield row
            findings.conclude(self._skip_bad_rows, column_notes(self.columns, self._reader.kept))

    def measurements(
        self,
        condition: Condition | None = None,
        route: str | Route | None = None,
        check: Callable[[Measurement], object] | None = None,
    ) -> Iterator[Measurement]:
        """The rows as measurements. A row with no route has `route`, or else an unknown one."""
        default = Route(route) if isinstance(route, str) else route
        for row in self:
            row.route = row.route or default
            try:
                measurement = row.measurement(condition=condition)
                if check:
                    check(measurement)
            except InputError as error:
                self.reject(row.number, error)
                continue
            self._findings.without_route += row.route is None
            if "test" not in row.values and measurement.has_properties:
                self._findings.assumed = (condition or Condition()).test
            yield measurement

    def _row_name(self, number: int) -> str:
        """The row's number in a spreadsheet, and the name or number that its user gave it."""
        first, (current, cells) = self.columns[0], self._current
        is_name = first.header and (not first.meaning or first.field.startswith("own:"))
        if is_name and current == number and cells[0] != "":
            return f"row {number} ({first.header} {str(cells[0])[:30]})"
        return f"row {number}"

    def _find(self, name: str | None, named: set[str]) -> tuple[grid.Sheet, HeaderRow, str]:
        """The sheet asked for, or else the one with most known headers."""
        sheets = grid.read_sheets(self.path)
        chosen = [s for s in sheets if name is None or key_of(s.name) == key_of(name)]
        if not chosen:
            names = ", ".join(sheet.name for sheet in sheets) or "none"
            raise InputError(f"there is no sheet {name!r}; its sheets are: {names}")
        found = [
            (sheet, find_header(rows, lambda header: key_of(header) in named))
            for sheet in chosen
            if (rows := list(islice(_filled_rows(sheet), SEARCHED_ROWS + 1)))
        ]
        if not found:
            raise InputError("it is empty")
        sheet, header = max(found, key=lambda pair: pair[1].known)
        if sheet.name:  # in a workbook, a cell beside the table shifts nothing
            widest = max(len(row) for _, row in islice(_filled_rows(sheet), _SAMPLE_ROWS))
            header = header._replace(headers=(header.headers + [""] * widest)[:widest])
        opening = f"Reading {self.path}" + (f", sheet {sheet.name!r}" if len(sheets) > 1 else "")
        opening += f", from the header on row {header.number}" if header.title else ""
        if others := [repr(s.name) for s, h in found if s is not sheet and h.known > 1]:
            opening += f" (not {', '.join(others)}: choose with --sheet)"
        return sheet, header, opening

    def _body(self) -> Iterator[NumberedRow]:
        """The rows under the header, none shorter than it."""
        headers = self._header.headers
        for number, cells in _filled_rows(self._sheet):
            is_comment = len(cells) == 1 and str(cells[0]).startswith("#") and len(headers) > 1
            if number > self._header.number and cells != headers and not is_comment:
                padded = cells + [""] * (len(headers) - len(cells))
                yield number, padded[: len(headers)] if self._sheet.name else padded

    def _decimal_mark(self) -> str | None:
        numeric = [c.index for c in self.columns if c.meaning and c.meaning.quantity]
        return decimal_mark_of(cells[index] for _, cells in self._body() for index in numeric)

    def _check_alloy_is_named(self) -> None:
        is_named = any(column.is_element or column.field == "formula" for column in self.columns)
        if self._alloy_required and not is_named:
            headers = ", ".join(repr(header[:30]) for header in self._header.headers[:12])
            raise InputError(
                f"no column names the alloys; row {self._header.number} has {headers}. Head one "
                'column "formula", or each with its element, or give --column "HEADER=formula"'
            )

    @contextmanager
    def _naming_the_file(self) -> Iterator[None]:
        try:
            yield
        except InputError as error:
            raise InputError(f"{self.path}: {error}") from None


def _filled_rows(sheet: grid.Sheet) -> Iterator[NumberedRow]:
    """Rows that hold something, numbered as a spreadsheet shows them, without trailing blanks."""
    for number, cells in enumerate(sheet.rows(), start=1):
        while cells and cells[-1] == "":
            cells.pop()
        if len(cells) > grid.MAX_COLUMNS or number > grid.MAX_ROWS:
            raise InputError(
                f"a table has at most {grid.MAX_ROWS:,} rows and {grid.MAX_COLUMNS:,} columns"
            )
        if cells:
            yield number, cells
