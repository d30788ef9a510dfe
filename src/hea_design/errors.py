"""The error that bad input raises, messages that name options, and the checks that numbers need."""

from collections.abc import Callable, Iterable
from numbers import Real
from typing import Any, NamedTuple

MAX_SEED = 2**31 - 1


class Option(NamedTuple):
    """Something that the user can set, by its name in Python, and perhaps with a value."""

    name: str
    value: Any = None

    def __str__(self) -> str:
        shown = f"{self.value:g}" if isinstance(self.value, float) else repr(self.value)
        return f"`{self.name}`" if self.value is None else f"{self.name}={shown}"


Spelling = Callable[[Option], str]  # how an interface writes an option


class Message(str):
    """Text that names options. It reads as for Python, and `worded` gives it for another interface.

    >>> Message("lower ", Option("max_temp_c")).worded(lambda option: option.name.upper())
    'lower MAX_TEMP_C'
    """

    parts: tuple[str | Option, ...]

    def __new__(cls, *parts: object) -> Message:
        flat: list[str | Option] = []
        for part in parts:
            part = part.message if isinstance(part, InputError) else part
            is_option = isinstance(part, Option)
            flat += part.parts if isinstance(part, Message) else [part if is_option else str(part)]  # type: ignore[list-item]
        message = super().__new__(cls, "".join(map(str, flat)))
        message.parts = tuple(flat)
        return message

    @classmethod
    def joined(cls, separator: str, items: Iterable[object]) -> Message:
        """`separator.join`, which keeps the options."""
        return cls(*[part for item in items for part in (separator, item)][1:])

    def worded(self, spelling: Spelling) -> str:
        """The text, with each option as `spelling` writes it."""
        return "".join(spelling(p) if isinstance(p, Option) else p for p in self.parts)


def any_of(*names: str) -> Message:
    """These options, as in `lock, add or step_at_pct`."""
    *first, last = map(Option, names)
    return Message(Message.joined(", ", first), " or " * bool(first), last)


class InputError(ValueError):
    """Input that cannot be used. The message says where, what was found and what to do.

    `field` is the option or column at fault and `row` the row of a table, where there is one. An
    error that lists several has them as its `causes`.
    """

    def __init__(
        self,
        *parts: object,
        field: str | None = None,
        row: int | None = None,
        causes: Iterable[InputError] = (),
    ) -> None:
        self.message = Message(*parts)
        super().__init__(str(self.message))
        inner = next((part for part in parts if isinstance(part, InputError)), None)
        named = (part.name for part in self.message.parts if isinstance(part, Option))
        self.field: str | None = field or (inner.field if inner else next(named, None))
        self.row: int | None = row or (inner.row if inner else None)
        self.causes: tuple[InputError, ...] = tuple(causes) or (inner.causes if inner else ())


class Notice(UserWarning):
    """Something that the user should know, though the work goes on."""


def checked_number(name: str | Option, value: object, low: float, high: float) -> float:
    """Return `value` as a float, if it is a number from `low` to `high`. NaN never is."""
    if isinstance(value, bool) or not isinstance(value, Real) or not low <= float(value) <= high:
        shown = f"{value:g}" if isinstance(value, float) else repr(value)
        raise InputError(name, f" is {shown}: give a number from {low:g} to {high:g}")
    return float(value)


def checked_count(name: str | Option, value: object, low: int, high: int) -> int:
    """Return `value` as an int, if it is a whole number from `low` to `high`."""
    number = checked_number(name, value, low, high)
    if not number.is_integer():
        raise InputError(name, f" is {number:g}: give a whole number")
    return int(number)
