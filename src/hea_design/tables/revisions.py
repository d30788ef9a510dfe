"""Telling a corrected table from a table of new measurements."""

from collections import defaultdict
from collections.abc import Callable, Hashable, Iterable
from dataclasses import replace
from typing import NamedTuple

from hea_design.alloys.properties import RANGES
from hea_design.tables.dataset import Dataset, Measurement

_LEAST_AGREEING = 2  # rows that show a table to be an earlier one again; one may be chance

Pair = tuple[Measurement, Measurement]


class Revision(NamedTuple):
    """What a later table does to earlier rows."""

    untouched: Dataset  # the earlier rows that it does not state
    replaced: list[Pair]  # each earlier row that it corrects or fills in, with its own


def revision(earlier: Iterable[Measurement], later: Iterable[Measurement]) -> Revision:
    """Match a table's rows to earlier ones.

    Other values for a known recipe and test are a repeat, unless most of such rows agree with the
    earlier ones: then it is the same table again, and the rest are its corrections.
    """
    old, new = list(earlier), list(later)
    same = _pair_off(old, new, Measurement.bare)
    agreeing: list[Pair] = []
    for name in RANGES:
        agreeing += _pair_off(old, new, _recipe_and_value(name))
    rest, others = list(old), list(new)
    differing = _pair_off(rest, others, lambda row: (row.alloy, row.condition))
    if len(same) + len(agreeing) < max(len(differing), _LEAST_AGREEING):
        filled = [pair for pair in agreeing if _numbers(pair[0]) <= _numbers(pair[1])]
        repeated = [pair[0] for pair in agreeing if not _numbers(pair[0]) <= _numbers(pair[1])]
        return Revision(Dataset([*repeated, *old]), filled)
    renamed = _pair_off(rest, others, _values_and_composition)
    return Revision(Dataset(rest), [*agreeing, *differing, *renamed])


def updated(earlier: Dataset, later: Dataset) -> tuple[list[Pair], Dataset]:
    """The earlier rows that `later` replaces, and `later` with their values for absent columns."""
    replaced = revision(earlier, later).replaced
    absent = [n for n in (*RANGES, "phase") if all(getattr(row, n) is None for row in later)]
    whole = {
        id(new): replace(
            new,
            **{name: getattr(old, name) for name in absent},
            lower_bounds=new.lower_bounds | old.lower_bounds.intersection(absent),
        )
        for old, new in replaced
    }
    pairs = [(old, whole[id(new)]) for old, new in replaced]
    return pairs, Dataset(whole.get(id(row), row) for row in later)


def _pair_off(
    old: list[Measurement], new: list[Measurement], key: Callable[[Measurement], Hashable]
) -> list[Pair]:
    """Take out of both lists, one for one, the rows that have the same key, unless it is None."""
    waiting = defaultdict(list)
    for index in reversed(range(len(old))):
        waiting[key(old[index])].append(index)
    waiting.pop(None, None)
    partners = {waiting[k].pop(): at for at, row in enumerate(new) if waiting.get(k := key(row))}
    pairs = [(old[index], new[at]) for index, at in partners.items()]
    taken = set(partners.values())
    old[:] = [row for index, row in enumerate(old) if index not in partners]
    new[:] = [row for at, row in enumerate(new) if at not in taken]
    return pairs


def _numbers(row: Measurement) -> frozenset[tuple[str, float]]:
    return frozenset((name, value) for name in RANGES if (value := getattr(row, name)) is not None)


def _recipe_and_value(name: str) -> Callable[[Measurement], Hashable]:
    return lambda row: getattr(row, name) and (row.alloy, row.condition, getattr(row, name))


def _values_and_composition(row: Measurement) -> Hashable:
    """What stays when a recipe is corrected. One number alone says too little."""
    numbers = _numbers(row)
    return numbers if len(numbers) > 1 else (numbers, row.alloy.composition) if numbers else None
