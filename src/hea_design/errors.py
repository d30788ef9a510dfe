"""The error that bad input raises, and the check that most numbers need."""

from numbers import Real


class InputError(ValueError):
    """Input that cannot be used. The message says where, what was found and what to do."""


def checked_number(name: str, value: object, low: float, high: float) -> float:
    """Return `value` as a float, if it is a number from `low` to `high`. NaN never is."""
    if isinstance(value, bool) or not isinstance(value, Real) or not low <= float(value) <= high:
        shown = f"{value:g}" if isinstance(value, float) else repr(value)
        raise InputError(f"{name} is {shown}: give a number from {low:g} to {high:g}")
    return float(value)
