"""When two rows state one measurement, whatever a spreadsheet did to their names and figures."""

import math
import re
from collections import defaultdict, deque
from collections.abc import Callable, Hashable, Iterable, Mapping, Sequence
from decimal import Decimal
from functools import lru_cache
from typing import Any

from hea_design.alloys import Route
from hea_design.alloys.route import UNKNOWN_ROUTE, Origin

MOST_COMPARED = 20  # of the rows that share a key, which keeps the work linear
LEAST_AGREEING = 2  # rows or figures that show a table or a row to be an earlier one again
_MOST_ROUNDING = 0.005  # of a value, by a spreadsheet that saves it as it is shown
_NAMING = re.compile(r"sample|specimen|name|melt|heat|batch|button|\b(id|no|number)\b", re.I)

Figure = tuple[str, Any]  # a property and its value
# The groups that a row is compared within, such as its composition, and its figures.
Traits = tuple[Iterable[Hashable], Sequence[Figure]]


def name_key(name: str) -> str:
    """An id or a specimen's name, less what a spreadsheet changes: `01`, `1` and `1.0` are one."""
    name = " ".join(name.split()).casefold()
    if re.fullmatch(r"\+?\d{1,20}([.,]\d*)?(e\+?\d\d?)?", name):
        return f"{Decimal(name.replace(',', '.')).normalize():f}"
    return name


def names_in(cells: Mapping[str, Any]) -> dict[str, str]:
    """Those of a user's own cells that name a row, such as `Sample`."""
    return {
        column.casefold(): name_key(str(cell))
        for column, cell in cells.items()
        if cell not in (None, "") and _NAMING.search(column)
    }


def are_named_apart(first: Mapping[str, Any], second: Mapping[str, Any]) -> bool:
    """Whether the user's own cells give two rows different names."""
    others = names_in(second)
    return any(others.get(column, name) != name for column, name in names_in(first).items())


def is_vaguer(route: Route, other: Route) -> bool:
    """Whether `route` may be `other`, with no more of it known."""
    unstated = Origin.CAST if route.steps else Origin.UNKNOWN
    is_alike = route.origin in (other.origin, unstated, Origin.UNKNOWN) and len(route.steps) == len(
        other.steps
    )
    return route == UNKNOWN_ROUTE or (is_alike and other.covers(route))


def may_be_one_route(first: Route, second: Route) -> bool:
    """Whether the two differ only in how much of them is known."""
    return is_vaguer(first, second) or is_vaguer(second, first)


def is_same(value: Any, old: Any) -> bool:
    """Whether the two are equal, or `value` is `old` shown with fewer decimals."""
    if not (isinstance(value, float) and isinstance(old, float)):
        return bool(value == old)
    gap = abs(value - old)
    return gap <= _MOST_ROUNDING * abs(old) and gap <= 0.5001 * 10.0 ** -_decimals(value)


def as_shown(figures: Iterable[Figure]) -> list[Figure]:
    """The figures, and each rounding of them that is still the same."""
    shown: dict[Figure, None] = {}
    for name, value in figures:
        scales = (10**places for places in range(_decimals(value)))
        near = [to(value * scale) / scale for scale in scales for to in (math.floor, math.ceil)]
        shown |= {(name, each): None for each in (value, *near) if is_same(each, value)}
    return list(shown)


def is_most(count: int, total: int) -> bool:
    """Whether so many agree that it is not by chance."""
    return count >= LEAST_AGREEING and 2 * count > total


def pair_off[Old, New](
    old: list[Old],
    new: list[New],
    of_old: Callable[[Old], Traits],
    of_new: Callable[[New], Traits],
    agree: Callable[[Old, New], object],
) -> list[tuple[Old, New]]:
    """Take out of both lists, one for one, the rows that share a group and a figure, and agree.

    The new row's figure may be rounded. A row that is given no figures needs to share only a group
    with another such row.
    """
    if not (old and new):
        return []
    waiting: dict[Hashable, deque[int]] = defaultdict(deque)
    # Rounding keeps the order of figures, and the finest have the fewest that they may stand for.
    for index, (groups, figures) in sorted(enumerate(map(of_old, old)), key=_by_size):
        for key in _keys(groups, figures, as_shown(figures)):
            waiting[key].append(index)
    partners: dict[int, int] = {}
    for at, (groups, figures) in sorted(enumerate(map(of_new, new)), key=_finest_first):
        for queue in filter(None, map(waiting.get, _keys(groups, figures, figures))):
            passed: list[int] = []
            while queue and len(passed) < MOST_COMPARED:
                if (index := queue.popleft()) in partners:
                    continue
                if agree(old[index], new[at]):
                    partners[index] = at
                    break
                passed.append(index)
            else:
                queue.extend(passed)  # the next row meets others first
                continue
            queue.extendleft(reversed(passed))
            break
    pairs = [(old[index], new[at]) for index, at in sorted(partners.items())]
    taken = set(partners.values())
    old[:] = [row for index, row in enumerate(old) if index not in partners]
    new[:] = [row for at, row in enumerate(new) if at not in taken]
    return pairs


def _keys(groups: Iterable[Hashable], figures: Sequence[Figure], each: Sequence[Figure]) -> list:
    """All the figures roughly, which few rows share, and then each alone."""
    rough = tuple((name, round(v) if isinstance(v, float) else v) for name, v in figures)
    return [
        (group, key) for group in groups for key in (each if len(figures) == 1 else (rough, *each))
    ]


def _by_size(row: tuple[int, Traits]) -> list[float]:
    return [value for _, value in row[1][1] if isinstance(value, float)]


def _finest_first(row: tuple[int, Traits]) -> tuple[int, list[float]]:
    return -sum(map(_decimals, _by_size(row))), _by_size(row)


@lru_cache(maxsize=4096, typed=True)
def _decimals(value: Any) -> int:
    return len(f"{value:.10g}".partition(".")[2]) if isinstance(value, float) else 0
