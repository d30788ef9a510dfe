"""One column of a table, and the values in it."""

from collections.abc import Callable
from dataclasses import dataclass

from hea_design.alloys.elements import SYMBOLS
from hea_design.errors import InputError
from hea_design.tables.reading.cells import Cell, Number, is_missing, is_number, read_number
from hea_design.tables.reading.headers import Meaning
from hea_design.tables.reading.units import UNITS


@dataclass(eq=False)
class Column:
    """A header, its first filled cells, and what it is taken to mean: None for the user's own."""

    index: int
    header: str
    sample: list[Cell]
    decimal_mark: Callable[[], str | None]
    meaning: Meaning | None = None
    is_mapped: bool = False  # the user said what it means

    @property
    def field(self) -> str:
        return self.meaning.field if self.meaning else ""

    @property
    def unit(self) -> str | None:
        return self.meaning.unit if self.meaning else None

    @property
    def is_element(self) -> bool:
        return self.field in SYMBOLS

    @property
    def is_process(self) -> bool:
        return "." in self.field or self.field in ("cooling", "water_quench", "slow_cool")

    @property
    def holds_text(self) -> bool:
        """Whether the sample has cells, and no number among them."""
        return bool(self.sample) and not any(map(is_number, self.sample))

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
        return InputError(f"{self.header} is {str(cell)[:60]!r}: {reason}")

    def unclear(self, reason: str, *fields: str) -> InputError:
        """A complaint about the whole column, with the options that would settle it."""
        options = " or ".join(f'--column "{self.header}={field}"' for field in fields)
        return InputError(f"column {self.header!r} {reason}: rename it, or give {options}")
