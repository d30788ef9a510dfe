"""Telling a corrected table from a table of new measurements."""

from collections.abc import Callable, Iterable
from dataclasses import replace
from itertools import pairwise
from typing import NamedTuple

from hea_design.alloys.properties import RANGES
from hea_design.errors import InputError
from hea_design.tables.dataset import Dataset, Measurement
from hea_design.tables.phrases import measured_alloy
from hea_design.tables.sameness import (
    LEAST_AGREEING,
    Figure,
    Traits,
    are_named_apart,
    is_most,
    is_same,
    is_vaguer,
    may_be_one_route,
    names_in,
    pair_off,
)

_MEASURED = (*RANGES, "phase")

Pair = tuple[Measurement, Measurement]
Agreement = Callable[[Measurement, Measurement], object]


class Revision(NamedTuple):
    """What a later table does to earlier rows."""

    untouched: Dataset  # the earlier rows that it does not state
    restated: list[Pair]  # each earlier row that it states again or corrects, with its own
    is_again: bool  # it is an earlier table again
    doubtful: list[Pair]  # of one name with other values, which may correct or repeat


def revision(earlier: Iterable[Measurement], later: Iterable[Measurement]) -> Revision:
    """Match a table's rows to earlier ones.

    Other values for a known recipe and test are a repeat, unless most of such rows agree with the
    earlier ones: then it is the same table again, and the rest are its corrections.
    """
    order, new = list(earlier), list(later)
    old, has_new_names = list(order), False

    def paired(traits: Callable[[Measurement], Traits], agree: Agreement) -> list[Pair]:
        def agrees(a: Measurement, b: Measurement) -> object:
            return agree(a, b) and (has_new_names or not are_named_apart(a.extra, b.extra))

        return pair_off(old, new, traits, traits, agrees)

    same = paired(lambda row: ([(row.bare(), _names(row))], ()), _always)
    same += paired(lambda row: ([row.bare()], ()), _always)
    same += paired(_composition_and_figures, _is_stated_by)
    old, new = new, old  # the earlier rows may be the rounded ones
    same += [(a, b) for b, a in paired(_composition_and_figures, _is_stated_by)]
    old, new = new, old
    rest, others = list(old), list(new)
    renamed = pair_off(
        rest, others, _composition_and_figures, _composition_and_figures, _is_stated_by
    )
    if has_new_names := is_most(len(renamed), len(new)):
        same, old, new = same + renamed, rest, others

    rest = list(old)
    agreeing = paired(lambda row: ([(row.alloy, row.condition)], _figures(row)), _shares_a_figure)
    gaps = _beside(order, same + agreeing)  # where a row is missing from a run of known ones
    differing = paired(_recipe, lambda a, _: id(a) in gaps) + paired(_recipe, _always)
    if len(same) + len(agreeing) < max(len(differing), LEAST_AGREEING):
        named = [(a, b) for a, b in agreeing + differing if _names(a) & _names(b)]
        corrected = [pair for pair in named if _is_one_specimen(*pair)]
        doubtful = [pair for pair in named if not _is_one_specimen(*pair)]
        gone = {id(row) for row, _ in corrected}
        return Revision(
            Dataset(r for r in rest if id(r) not in gone), same + corrected, False, doubtful
        )

    restated = same + agreeing + differing
    restated += paired(_figures_alone, _has_a_corrected_recipe)
    if len(restated) > len(new):  # in a table of known rows, less will do
        gaps = _beside(order, restated)
        restated += paired(_figures_alone, lambda a, b: id(a) in gaps and _agrees(a, b))
        restated += paired(
            lambda row: ([(row.alloy.composition, row.condition)], ()),
            lambda a, b: id(a) in gaps and may_be_one_route(a.alloy.route, b.alloy.route),
        )
    return Revision(Dataset(old), restated, True, [])


def updated(earlier: Dataset, later: Dataset) -> tuple[Dataset, Dataset, list[Pair]]:
    """The earlier rows that stay; `later`, with what only they knew; and the pairs that differ."""
    untouched, restated, is_again, doubtful = revision(earlier, later)
    for old, new in doubtful:
        raise InputError(
            f"the model has learned {measured_alloy(old.record(), False)}, and a row of the same "
            f"name says {measured_alloy(new.record(), False)}. To correct it, train a new model on "
            "the whole corrected table; for a repeat, give the row a new name, or keep both rows "
            "in the table"
        )
    # An empty cell takes a value back only in a table that had it before.
    stated = {n for n in _MEASURED if is_again and any(getattr(r, n) is not None for r in later)}
    whole = {id(new): _completed(new, old, stated) for old, new in restated}
    changed = [(old, whole[id(new)]) for old, new in restated]
    rows = Dataset(whole.get(id(row), row) for row in later)
    return untouched, rows, [(old, new) for old, new in changed if old.bare() != new.bare()]


def _completed(new: Measurement, old: Measurement, stated: set[str]) -> Measurement:
    """The new row, with the old one's digits, route and names, and the columns that it lacks."""
    absent = {name for name in _MEASURED if name not in stated and getattr(new, name) is None}
    kept = absent | {n for n in _MEASURED if is_same(getattr(new, n), getattr(old, n))}
    is_alike = new.alloy.composition == old.alloy.composition
    return replace(
        new,
        alloy=old.alloy if is_alike and is_vaguer(new.alloy.route, old.alloy.route) else new.alloy,
        **{name: getattr(old, name) for name in kept},
        phases=old.phases if "phase" in kept and not _names_more(new, old) else new.phases,
        lower_bounds=new.lower_bounds | (old.lower_bounds & absent),
        extra={**old.extra, **new.extra},
    )


def _names_more(new: Measurement, old: Measurement) -> bool:
    """Whether the new row gives phases that are no mere class of the old one's."""
    return bool(new.phases and not (old.phases and old.phases.refines(new.phases)))


def _figures(row: Measurement) -> list[Figure]:
    return [(name, value) for name in RANGES if (value := getattr(row, name)) is not None]


def _names(row: Measurement) -> frozenset[tuple[str, str]]:
    return frozenset(names_in(row.extra).items())


def _composition_and_figures(row: Measurement) -> Traits:
    return [(row.alloy.composition, row.condition)], _figures(row)


def _figures_alone(row: Measurement) -> Traits:
    return [None], _figures(row)


def _recipe(row: Measurement) -> Traits:
    return [(row.alloy, row.condition)], ()


def _beside(order: list[Measurement], pairs: list[Pair]) -> set[int]:
    """The `id` of each earlier row that lies next to a paired one."""
    known = {id(row) for row, _ in pairs}
    return {id(row) for two in pairwise(order) if known & {*map(id, two)} for row in two}


def _is_one_specimen(old: Measurement, new: Measurement) -> bool:
    """Whether both name the same specimen of the same melt."""
    columns = [column for column, _ in _names(old) & _names(new)]
    return len(columns) > 1 and any("specimen" in column for column in columns)


def _compared(old: Measurement, new: Measurement, names: Iterable[str] = RANGES) -> list[bool]:
    """For each value that both rows have, whether it is the same."""
    values = ((getattr(new, name), getattr(old, name)) for name in names)
    return [is_same(*both) for both in values if None not in both]


def _always(old: Measurement, new: Measurement) -> bool:
    return True


def _shares_a_figure(old: Measurement, new: Measurement) -> bool:
    return any(_compared(old, new))


def _agrees(old: Measurement, new: Measurement) -> bool:
    return _shares_a_figure(old, new) and all(_compared(old, new, _MEASURED))


def _is_stated_by(old: Measurement, new: Measurement) -> bool:
    is_equal = _agrees(old, new) if _figures(old) else old.phase == new.phase
    return is_equal and may_be_one_route(old.alloy.route, new.alloy.route)


def _has_a_corrected_recipe(old: Measurement, new: Measurement) -> bool:
    """One figure alone says too little, unless the composition or a name stays too."""
    stays = old.alloy.composition == new.alloy.composition or bool(_names(old) & _names(new))
    return _agrees(old, new) and (stays or len(_compared(old, new)) >= LEAST_AGREEING)
