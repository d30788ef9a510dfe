"""The one reader of users' tables."""

import os
import re
from collections.abc import Callable, Iterator, Mapping, Sequence
from contextlib import contextmanager
from functools import cache, cached_property
from itertools import islice, zip_longest
from pathlib import Path

from hea_design.alloys import Condition, Route
from hea_design.alloys.route import UNKNOWN_ROUTE
from hea_design.alloys.step import HEAT_TREATMENTS, StepKind
from hea_design.errors import InputError, Message, Option
from hea_design.tables.dataset import Dataset, Measurement
from hea_design.tables.reading.cells import Cell, decimal_mark_of, is_number
from hea_design.tables.reading.columns.column import SOURCES, Column
from hea_design.tables.reading.columns.headers import meaning_of
from hea_design.tables.reading.columns.layout import OwnField, key_of, name_columns, settle
from hea_design.tables.reading.columns.process import STAGES
from hea_design.tables.reading.context import Context
from hea_design.tables.reading.free_text import stated, stated_by_name
from hea_design.tables.reading.notes import Findings, column_notes, passed_over_notes
from hea_design.tables.reading.remarks import Remarks
from hea_design.tables.reading.row import Blocks, Row, RowReader
from hea_design.tables.reading.sheets.body import SAMPLE_SIZE, Body, text_of
from hea_design.tables.reading.sheets.header_row import SEARCHED_ROWS, HeaderRow, find_header
from hea_design.tables.reading.sheets.long_form import widened
from hea_design.tables.reading.sheets.opening import Source, sheets_of
from hea_design.tables.reading.sheets.sheet import Sheet
from hea_design.tables.reading.summaries import Summaries

_NO_ALLOY = "it names no alloy. No empty cell stands for the one above, so fill in its process too"
_READ_ME = re.compile(
    r"read ?_?me|notes?|info\w*|about|legend|key|meta ?data|description"
    r"|(test(ing)?[ _]?)?(conditions?|methods?|set-?up|parameters)",
    re.IGNORECASE,
)


def read_table(
    path: Source,
    columns: Mapping[str, str] | None = None,
    skip_bad_rows: bool = False,
    sheet: str | None = None,
    test: str = "tension",
    test_temp_c: float = 25.0,
    route: str | Route | None = None,
    check: Callable[[Measurement], object] | None = None,
) -> Dataset:
    """Read alloys from a CSV, TSV or xlsx file, a data frame or a list of records.

    `columns` maps headers to fields, as in `{"Stress": "yield_mpa"}`. `test`, `test_temp_c` and
    `route` stand in where the table states none. `check` may refuse a row by raising `InputError`.
    The result's `notes` say how the table was understood.
    """
    table = Table(path, columns, skip_bad_rows, sheet)
    rows = list(table.measurements(Condition(test, test_temp_c), route, check))
    return Dataset(rows, table.notes)


class Table:
    """A table whose columns are understood. Its rows are read anew by each iteration.

    Bad rows are passed over. When the iteration ends, one `InputError` lists them with every other
    problem; with `skip_bad_rows`, `notes` lists them instead. `own` names further columns that the
    caller reads itself.
    """

    def __init__(
        self,
        source: Source,
        columns: Mapping[str, str] | None = None,
        skip_bad_rows: bool = False,
        sheet: str | None = None,
        own: Sequence[OwnField] = (),
        alloy_required: bool = True,
    ) -> None:
        self.path = Path(source) if isinstance(source, str | os.PathLike) else None
        self._skip_bad_rows, self._alloy_required = skip_bad_rows, alloy_required
        self._findings, self._blocks = Findings(), Blocks()
        mapping, names = dict(columns or {}), [field.name for field in own]
        with self._naming_the_table():
            named = {*(key_of(str(header)) for header in mapping), *names}
            sheets = sheets_of(source)
            chosen, self._header, self._opening = self._find(sheets, sheet, named)
            asides = _read_me(sheets, chosen)
            asides |= {f"the comment on cell {cell}": text for cell, text in chosen.comments}
            chosen, self._header = widened(chosen, self._header)
            self._body = Body(chosen, self._header)
            self.columns = self._columns()
            name_columns(self.columns, mapping, own)
            headings = {
                "the title": stated(self._header.title),
                "the sheet's name": stated_by_name(chosen.name),
            }
            first_rows = [cells for _, cells in islice(self._body, SAMPLE_SIZE)]
            taken = settle(self.columns, first_rows, headings, own)
            self._check_alloy_is_named()
        self._context = Context(headings, self._body.asides | asides, self.columns)
        self._taken = [*taken, *self._context.notes]
        self._reader = RowReader(self.columns, names, self._context.values)
        self._summaries = Summaries(self.columns, self._body)
        self._remarks = Remarks(self.columns)

    @property
    def name(self) -> str:
        """What messages call it."""
        return str(self.path or "the table")

    @property
    def notes(self) -> list[str]:
        """How the columns were understood, and what the last iteration found."""
        return [self._opening, *self._column_notes(), *self.row_notes]

    @property
    def row_notes(self) -> list[str]:
        """The notes on rows that were left out, or for which something was assumed."""
        return [*passed_over_notes(self._body.passed_over), *self._findings.notes()]

    @property
    def fields(self) -> set[str]:
        """The fields that the table has a column for."""
        return {"source" if column.field in SOURCES else column.field for column in self.columns}

    @cached_property
    def step_kinds(self) -> set[StepKind] | None:
        """The steps that it has columns of settings for; None if it can state any route."""
        if not (stages := {c.field.partition(".")[0] for c in self.columns} & STAGES.keys()):
            return None
        kinds = ([kind] if (kind := STAGES[stage]) else HEAT_TREATMENTS for stage in stages)
        return None if "route" in self.fields else {kind for each in kinds for kind in each}

    @property
    def route(self) -> Route | None:
        """The process that its title or its sheet's name gives to every row."""
        return self._context.route

    def measurements(
        self,
        condition: Condition | None = None,
        route: str | Route | None = None,
        check: Callable[[Measurement], object] | None = None,
    ) -> Iterator[Measurement]:
        """The rows as measurements. A row with no route has `route`, or else an unknown one."""
        condition = condition or Condition()
        default = self.route if route is None else Route(route)
        for row in self.rows():
            try:
                measurement = row.measurement(row.route or default or UNKNOWN_ROUTE, condition)
                self.accept(row, measurement.alloy.route, measurement.condition)
                if check:
                    check(measurement)
            except InputError as error:
                self.reject(row, error)
                continue
            self._findings.without_route += not (row.route or default or row.part)
            if "test" not in row.values and measurement.has_properties:
                self._findings.assumed = condition.test
            yield measurement
        self.conclude()

    def only_row(self) -> Row:
        """The first row, or the plain error of its cells."""
        number, cells = next(iter(self._body))
        return self._reader.read(number, cells)[0]

    def rows(self) -> Iterator[Row]:
        """Every readable row. The caller should `accept` or `reject` each, and then `conclude`."""
        findings = self._findings = Findings()
        self._blocks = Blocks()
        with self._naming_the_table():
            for number, cells in self._body:
                if cells in self._summaries:
                    self._body.passed_over["a mean or spread of other rows"][number] = None
                    continue
                findings.count += 1
                try:
                    if self._body.is_overlong(cells):
                        raise InputError("it has more cells than the header: check its separators")
                    rows = self._reader.read(number, cells)
                    if self._alloy_required and rows[0].composition is None:
                        raise InputError(_NO_ALLOY)
                except InputError as error:
                    self._reject(number, cells, error)
                    continue
                if rows[0].disagreement:
                    findings.disagreeing.add(
                        number, self._row_name(number, cells), rows[0].disagreement
                    )
                yield from rows

    def accept(self, row: Row, route: Route, condition: Condition) -> None:
        """Hold the text in and around the table against a row's final route and test."""
        self._blocks.check(row, condition)
        if self.route and not route.covers(self.route):
            raise InputError(f"its route is {route}, but the table's heading says {self.route}")
        self._context.agree(row.number, row.cells, route, condition)
        self._remarks.check(row, route, condition)

    def reject(self, row: Row, reason: object) -> None:
        """Count a row as bad."""
        told = InputError(f"its result {row.part}: ", reason) if row.part else reason
        self._reject(row.number, row.cells, told)

    def conclude(self) -> None:
        """Raise one error for all the problems and, unless they may be skipped, the bad rows."""
        problems = [*self._column_problems(), *self._context.problems(), *self._remarks.problems()]
        with self._naming_the_table():
            self._findings.conclude(problems, self._skip_bad_rows, self._column_notes())

    def _reject(self, number: int, cells: list[Cell], reason: object) -> None:
        """A heading or a second header may not be skipped, as it governs the rows under it."""
        self._findings.bad.add(number, self._row_name(number, cells), reason)
        if (statement := stated(text_of(cells))) and statement.is_all:
            self._context.add_aside(f"row {number}", text_of(cells))
        is_header = (
            not any(is_number(c) for c in cells)
            and sum(bool(meaning_of(str(c))) and not stated(str(c)).names_process for c in cells)
            > 1
        )
        if is_header:
            self._findings.problems.append(
                f"row {number} is another header: give each table a sheet of its own"
            )

    def _row_name(self, number: int, cells: list[Cell]) -> str:
        """The row's number in a spreadsheet, and the name or number that its user gave it."""
        first = self.columns[0]
        if (
            first.header
            and (not first.meaning or first.field.startswith("own:"))
            and cells[0] != ""
        ):
            return f"row {number} ({first.header} {str(cells[0])[:30]})"
        return f"row {number}"

    def _find(
        self, sheets: list[Sheet], name: str | None, named: set[str]
    ) -> tuple[Sheet, HeaderRow, str]:
        """The sheet asked for, or else the one with most known headers."""
        chosen = [s for s in sheets if name is None or key_of(s.name) == key_of(name)]
        if not chosen:
            names = ", ".join(sheet.name for sheet in sheets) or "none"
            raise InputError(f"there is no sheet {name!r}; its sheets are: {names}")
        found = [
            (sheet, find_header(rows, lambda header: key_of(header) in named))
            for sheet in chosen
            if (rows := list(islice(sheet.filled_rows(), SEARCHED_ROWS + 1)))
        ]
        if not found:
            raise InputError("it is empty")
        sheet, header = max(found, key=lambda pair: pair[1].known)
        opening = f"Reading {self.name}" + (f", sheet {sheet.name!r}" if len(sheets) > 1 else "")
        opening += f", from the header on row {header.number}" if header.title else ""
        if others := [repr(s.name) for s, h in found if s is not sheet and h.known > 1]:
            opening = Message(
                opening, f" (not {', '.join(others)}: choose with ", Option("sheet"), ")"
            )
        return sheet, header, opening

    def _columns(self) -> list[Column]:
        @cache
        def decimal_mark() -> str | None:
            numeric = [c.index for c in self.columns if c.meaning and c.meaning.quantity]
            return decimal_mark_of(cells[index] for _, cells in self._body for index in numeric)

        described = zip_longest(self._header.headers, self._header.groups, self._body.samples())
        return [
            Column(index, str(header or ""), sample or [], decimal_mark, group or "")
            for index, (header, group, sample) in enumerate(described)
        ]

    def _column_notes(self) -> list[str]:
        return column_notes(self.columns, self._reader.kept, self._taken)

    def _column_problems(self) -> list[str]:
        return list(dict.fromkeys(column.problem for column in self.columns if column.problem))

    def _check_alloy_is_named(self) -> None:
        is_named = any(column.is_element or column.field == "formula" for column in self.columns)
        if self._alloy_required and not is_named:
            headers = ", ".join(repr(header[:30]) for header in self._header.headers[:12] if header)
            unnamed = Message(
                f"no column names the alloys; row {self._header.number} has {headers}. Each alloy "
                'needs a row, with a column "formula" or one for each element. Else give ',
                Option("columns", {"HEADER": "formula"}),
            )
            raise InputError(Message.joined("\n", [*self._column_problems(), unnamed]))

    @contextmanager
    def _naming_the_table(self) -> Iterator[None]:
        try:
            yield
        except InputError as error:
            raise InputError(f"{self.name}: ", error) from None


def _read_me(sheets: list[Sheet], chosen: Sheet) -> dict[str, str]:
    """The first lines of a workbook's sheets of notes, less those that are about another sheet."""
    notes = [s for s in sheets if s is not chosen and _READ_ME.fullmatch(s.name.strip())]
    others = [s.name.lower() for s in sheets if s is not chosen and s not in notes]
    return {
        f"row {number} of sheet {sheet.name!r}": text
        for sheet in notes
        for number, cells in islice(sheet.filled_rows(), SAMPLE_SIZE)
        if chosen.name in (text := text_of(cells))
        or not any(name in text.lower() for name in others)
    }
