"""What the reader tells its user about columns and rows."""

from collections.abc import Collection, Mapping, Sequence
from dataclasses import dataclass, field
from itertools import islice

from hea_design.alloys.properties import PROPERTIES
from hea_design.errors import InputError, Message, Option
from hea_design.tables.reading.columns.column import COMPUTED, SOURCES, Column
from hea_design.tables.reading.columns.elements import element_groups
from hea_design.tables.reading.columns.lookalikes import hints
from hea_design.tables.reading.columns.process import STAGES
from hea_design.tables.reading.columns.results import Test
from hea_design.tables.reading.units import GRAMS, is_converted, unit_text

MAX_LISTED_ROWS = 200
_MOST_NUMBERED = 12


@dataclass
class RowList:
    """Remarks on rows: all are counted, and the first are kept."""

    count: int = 0
    remarks: dict[int, tuple[str, InputError]] = field(default_factory=dict)
    _last: int = 0

    def add(self, number: int, name: str, remark: object) -> None:
        if number == self._last or number in self.remarks:  # another test in the same row
            return
        self.count, self._last = self.count + 1, number
        if self.count <= MAX_LISTED_ROWS:
            self.remarks[number] = name, InputError(remark, row=number)

    def under(self, heading: str) -> Message:
        lines = [Message(f"  {name}: ", text) for _, (name, text) in sorted(self.remarks.items())]
        more = [f"  and {self.count - len(lines):,} more"] * (self.count > len(lines))
        return Message.joined("\n", [heading, *lines, *more])


@dataclass
class Findings:
    """What one pass over a table found."""

    count: int = 0
    without_route: int = 0
    assumed: str = ""  # the test of measured rows that state none
    problems: list[str] = field(default_factory=list)
    bad: RowList = field(default_factory=RowList)
    disagreeing: RowList = field(default_factory=RowList)

    def conclude(self, problems: list[str], skip_bad_rows: bool, column_notes: list[str]) -> None:
        """Refuse the table if it has a problem, no rows, or bad rows that may not be skipped."""
        if not self.count:
            raise InputError("there are no rows under the header")
        problems = [*problems, *self.problems][:MAX_LISTED_ROWS]
        lines = [f"{len(problems)} things are not clear:", *(Message("  ", p) for p in problems)]
        lines = lines if len(problems) > 1 else problems
        is_any_left = self.bad.count < self.count
        if self.bad.count and not (skip_bad_rows and is_any_left):
            listed = self.bad.under(f"{self.bad.count:,} of {self.count:,} rows cannot be used")
            skip = Message(", or go on with ", Option("skip_bad_rows", True)) if is_any_left else ""
            lines = [
                *lines,
                listed,
                "The columns were understood so:",
                *column_notes,
                Message("Mend those rows", skip, "."),
            ]
        if lines:
            causes = (error for _, error in self.bad.remarks.values())
            raise InputError(Message.joined("\n", lines), causes=causes)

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


def column_notes(
    columns: Sequence[Column], kept: Mapping[str, Column], taken: list[str]
) -> list[str]:
    """One line for each use that columns are put to, and hints on those that may be results."""
    uses = []
    for index, group in enumerate(element_groups(columns)):
        basis = "weight" if group[0].unit in ("wt%", GRAMS) else "atom"
        basis = f"{units.name}" if (units := group[0].unit_column) else basis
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
        ("taken where a row or header does not say", ["; ".join(taken)] * bool(taken)),
        (
            "ignored, but kept in the output",
            [n for n, c in kept.items() if not (c.meaning or c.problem)],
        ),
        ("ignored, as an earlier run's predictions", [*named, "and so on"] if named else computed),
    ]
    lines = [f"  {use}: {', '.join(names)}" for use, names in uses if names]
    return [*lines, *hints(columns)]


def passed_over_notes(passed_over: Mapping[str, Collection[int]]) -> list[str]:
    """One line for each reason that rows were left out, with their numbers."""
    return [
        f"Left out {len(numbers):,} row{'s' * (len(numbers) > 1)} ({reason}): "
        + ", ".join(map(str, islice(numbers, _MOST_NUMBERED)))
        + " and so on" * (len(numbers) > _MOST_NUMBERED)
        for reason, numbers in passed_over.items()
    ]


def _mapping(column: Column) -> str:
    meaning = column.meaning
    assert meaning
    name = column.field.replace(".", "_").removeprefix("own:").removesuffix("_step")
    name = "source" if name in SOURCES else name
    test = Test(meaning.test, meaning.test_temp_c, meaning.route)
    details = [str(test)] * (test != Test())
    if meaning.unit and is_converted(meaning.unit, meaning.quantity or "amount"):
        details.append(f"from {unit_text(meaning.unit)}")
    text = name if column.header == name else f"{column.name} = {name}"
    return f"{text} ({', '.join(details)})" if details else text
