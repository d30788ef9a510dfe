"""What the reader tells its user about columns and rows."""

from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass, field

from hea_design.errors import InputError
from hea_design.tables.dataset import PROPERTIES
from hea_design.tables.phrases import NAMES
from hea_design.tables.reading.column import Column
from hea_design.tables.reading.element_columns import element_groups
from hea_design.tables.reading.headers import Meaning, unit_in
from hea_design.tables.reading.layout import COMPUTED, SOURCES
from hea_design.tables.reading.process_columns import STAGES
from hea_design.tables.reading.units import UNITS

MAX_LISTED_ROWS = 200
_SHOWN_UNITS = {"mpa": "MPa", "gpa": "GPa", "pa": "Pa", "k": "K", "f": "°F", "c": "°C", "hv": "HV"}


@dataclass
class RowList:
    """Remarks on rows: all are counted, and the first are kept."""

    count: int = 0
    lines: list[str] = field(default_factory=list)

    def add(self, row: str, remark: object) -> None:
        self.count += 1
        if self.count <= MAX_LISTED_ROWS:
            self.lines.append(f"  {row}: {remark}")

    def under(self, heading: str) -> str:
        more = [f"  and {self.count - len(self.lines):,} more"] * (self.count > len(self.lines))
        return "\n".join([heading, *self.lines, *more])


@dataclass
class Findings:
    """What one pass over a table found."""

    count: int = 0
    without_route: int = 0
    assumed: str = ""  # the test of measured rows that state none
    bad: RowList = field(default_factory=RowList)
    disagreeing: RowList = field(default_factory=RowList)

    def conclude(self, skip_bad_rows: bool, column_notes: Sequence[str]) -> None:
        """Refuse the table if it has no rows, or bad rows that may not be skipped."""
        if not self.count:
            raise InputError("there are no rows under the header")
        is_any_left = self.bad.count < self.count
        if self.bad.count and not (skip_bad_rows and is_any_left):
            listed = self.bad.under(f"{self.bad.count:,} of {self.count:,} rows cannot be used")
            advice = "Mend those rows" + ", or go on with --skip-bad-rows" * is_any_left
            lines = [listed, "The columns were understood so:", *column_notes, f"{advice}."]
            raise InputError("\n".join(lines))

    def notes(self) -> list[str]:
        """Remarks on the rows that were used, and then those that were not."""
        notes = []
        if self.without_route:
            notes.append(
                f"{self.without_route:,} of {self.count:,} rows state no process, so their route "
                "is unknown. Write as-cast where that is meant."
            )
        if self.assumed:
            notes.append(f"Where a row states no test, it is taken as {self.assumed}.")
        if self.disagreeing.count:
            notes.append(self.disagreeing.under("Names that disagree with their columns:"))
        if self.bad.count:
            notes.append(self.bad.under(f"Skipped {self.bad.count:,} of {self.count:,} rows:"))
        return notes


def column_notes(columns: Sequence[Column], kept: Mapping[str, Column]) -> list[str]:
    """One line for each use that columns are put to, and hints on those that may be results."""
    uses = []
    for index, group in enumerate(element_groups(columns)):
        basis = "weight" if group[0].unit == "wt%" else "atom"
        use = f"{'where those are empty' if index else 'elements'}, by {basis}"
        uses.append((use, [c.header if c.field in c.header else _mapping(c) for c in group]))
    order = [*STAGES, ""]
    process = [column for column in columns if column.is_process]
    process.sort(key=lambda column: order.index(column.field.rpartition(".")[0]))
    rest = [
        c for c in columns if c.field not in ("", COMPUTED) and not (c.is_element or c.is_process)
    ]
    computed = [column.header for column in columns if column.field == COMPUTED]
    named = [header for header in computed if header in (*PROPERTIES, "phase")]
    uses += [
        ("process, in this order", list(map(_mapping, process))),
        ("read", list(map(_mapping, rest))),
        ("ignored, but kept in the output", [name for name, c in kept.items() if not c.meaning]),
        ("ignored, as an earlier run's predictions", [*named, "and so on"] if named else computed),
    ]
    lines = [f"  {use}: {', '.join(names)}" for use, names in uses if names]
    return [*lines, *_hints(columns)]


def _hints(columns: Sequence[Column]) -> Iterator[str]:
    """The option for each ignored column that is in the unit of a result which the table lacks."""
    fields = {column.field for column in columns}
    lacking = [name for name in ("yield_mpa", "uts_mpa", "elongation_pct") if name not in fields]
    for column in columns:
        if column.meaning or column.is_mapped or not column.sample or column.holds_text:
            continue
        unit = unit_in(column.header)
        if unit and (name := next((n for n in lacking if Meaning(n).takes(unit)), None)):
            yield f'  if it is the {NAMES[name]}, give --column "{column.header}={name}"'


def _mapping(column: Column) -> str:
    name = column.field.replace(".", "_").removeprefix("own:").removesuffix("_step")
    name = "source" if name in SOURCES else name
    text = name if column.header == name else f"{column.header} = {name}"
    quantity = column.meaning and column.meaning.quantity
    if quantity and column.unit and UNITS[quantity][column.unit] != (1, 0):
        return f"{text} (from {_SHOWN_UNITS.get(column.unit, column.unit)})"
    return text
