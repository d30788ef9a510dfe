"""One column of a table, and the values in it."""

from collections.abc import Callable
from dataclasses import dataclass
from functools import cached_property

from hea_design.alloys.elements import SYMBOLS
from hea_design.alloys.properties import RANGES
from hea_design.alloys.typography import normalized
from hea_design.errors import InputError, Message, Option
from hea_design.tables.dataset import NAMED
from hea_design.tables.reading.cells import Cell, Number, is_missing, is_number, read_number
from hea_design.tables.reading.columns.headers import Meaning
from hea_design.tables.reading.units import UNITS

COMPUTED, UNIT, IGNORE = "computed", "unit", "ignore"
SOURCES = ("source", "doi", "url", "reference")  # the first that a row has is its source


@dataclass(eq=False)
class Column:
    """A header, some of its distinct cells, and its meaning: None for the user's own."""

    index: int
    typed_header: str
    sample: list[Cell]
    decimal_mark: Callable[[], str | None]
    group: str = ""  # the heading above its header
    meaning: Meaning | None = None
    is_mapped: bool = False  # the user said what it means
    is_adopted: bool = False  # its cells gave it its meaning, and its header did not
    has_own_unit: bool = False
    unit_column: Column | None = None  # gives the unit of each of its cells
    problem: str | None = None

    @cached_property
    def header(self) -> str:
        """In plain type: `CR（%）` is `CR(%)`."""
        return normalized(self.typed_header)

    @property
    def field(self) -> str:
        return self.meaning.field if self.meaning else ""

    @property
    def unit(self) -> str | None:
        return self.meaning.unit if self.meaning else None

    @property
    def name(self) -> str:
        """The header, or what stands in for an empty one."""
        return self.typed_header or f"column_{self.index + 1}"

    @property
    def is_unknown(self) -> bool:
        """Whether nothing has been settled about it yet."""
        return not (self.meaning or self.is_mapped or self.problem)

    @property
    def is_element(self) -> bool:
        return self.field in SYMBOLS

    @property
    def is_process(self) -> bool:
        return "." in self.field or self.field in ("cooling", "water_quench", "slow_cool")

    @property
    def names_its_class(self) -> bool:
        """Whether it is the column of named phases that our outputs put beside the class."""
        return self.field == "phase" and self.header.endswith(NAMED)

    @property
    def holds_text(self) -> bool:
        """Whether the sample has cells, and no number among them."""
        return bool(self.sample) and not any(map(is_number, self.sample))

    def share_read_by(self, parse: Callable[[str], object]) -> float:
        """The share of the sample that `parse` takes without an error."""
        count = 0
        for cell in self.sample:
            try:
                parse(str(cell))
            except InputError:
                continue
            count += 1
        return count / max(len(self.sample), 1)

    def bare_numbers(self) -> list[float]:
        """The sample's numbers that carry no unit of their own, other than zeros."""
        numbers = []
        for cell in self.sample:
            try:
                numbers.append(read_number(cell, self.decimal_mark))
            except InputError:
                continue  # reported with its row
        return [number.value for number in numbers if number.value and not number.unit]

    def number(self, cell: Cell) -> Number | None:
        """The cell's number as typed, with its own unit or else the column's."""
        if is_missing(cell):
            return None
        try:
            number = read_number(cell, self.decimal_mark)
        except InputError as error:
            raise self.error(cell, error) from None
        if self.meaning and not self.meaning.takes(number.unit):
            raise self.error(cell, f"that is no unit of {self.field}")
        return Number(number.value, number.unit or self.unit, number.bound)

    def converted(self, number: Number) -> float:
        """The value in the unit that the field's name ends in."""
        if number.unit is None or self.meaning is None:
            return number.value
        scale, offset = UNITS[self.meaning.quantity or ""][number.unit]
        return round(number.value * scale + offset, 10)

    def error(self, cell: Cell, reason: object) -> InputError:
        """A complaint about one of its cells."""
        return InputError(
            f"{self.name} is {str(cell)[:60]!r}: ",
            reason if isinstance(reason, Message) else str(reason),
            self.way_out,
            field=self.field or self.name,
        )

    @property
    def way_out(self) -> str:
        """Ends a complaint about a column that was read only because of its cells."""
        if not self.is_adopted:
            return ""
        return Message(f" (if {self.name!r} is your own, give ", self.mapped_to(IGNORE), ")")

    def mapped_to(self, *fields: str) -> Message:
        """The options that give it one of these fields."""
        return Message.joined(" or ", (Option("columns", {self.name: field}) for field in fields))

    def refuse_as_twin(self, first: Column) -> None:
        """Stop over a second column for one field. No option tells equal headers apart."""
        reason = f"holds {self.field}, as {first.header!r} does"
        if self.header.casefold() != first.header.casefold():
            self.refuse(reason, IGNORE)
        elif self.field in RANGES:
            self.refuse(f"{reason}: if they are repeats, number them from 1; else rename one")
        else:
            self.refuse(f"{reason}: rename one")

    def refuse(self, reason: str, *fields: str) -> None:
        """Stop the table over this column, and name the fields that would settle it."""
        advice = Message(": rename it, or give ", self.mapped_to(*fields)) if fields else ""
        self.meaning, self.problem = None, Message(f"column {self.name!r} ", reason, advice)
