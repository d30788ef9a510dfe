"""The error that bad input raises, and the checks that most numbers need."""

from numbers import Real

MAX_SEED = 2**31 - 1


class InputError(ValueError):
    """Input that cannot be used. The message says where, what was found and what to do."""


def checked_number(name: str, value: object, low: float, high: float) -> float:
    """Return `value` as a float, if it is a number from `low` to `high`. NaN never is."""
    if isinstance(value, bool) or not isinstance(value, Real) or not low <= float(value) <= high:
        shown = f"{value:g}" if isinstance(value, float) else repr(value)
        raise InputError(f"{name} is {shown}: give a number from {low:g} to {high:g}")
    return float(value)


def checked_count(name: str, value: object, low: int, high: int) -> int:
    """Return `value` as an int, if it is a whole number from `low` to `high`."""
    number = checked_number(name, value, low, high)
    if not number.is_integer():
        raise InputError(f"{name} is {number:g}: give a whole number")
    return int(number)
