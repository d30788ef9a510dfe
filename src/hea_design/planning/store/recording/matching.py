"""Finding the recorded result that a row states again, whatever became of its names."""

from collections.abc import Sequence

from hea_design.alloys import Alloy
from hea_design.planning.store.ledger import Ledger, Specimen
from hea_design.planning.store.migrations import OwnColumn, Values
from hea_design.planning.store.recording.entries import Entry
from hea_design.planning.store.result import CONDITIONS, MEASURED, numbers_in
from hea_design.tables.sameness import (
    Traits,
    are_named_apart,
    pair_off,
)
from hea_design.tables.tabular import Record


def match(ledger: Ledger, entries: Sequence[Entry]) -> list[Specimen]:
    """Give each recorded result to one row at most, by name or else by value. Gives the rest."""
    for entry in entries:
        entry.match = _by_name(ledger, entry)
    claimed = {entry.match.result for entry in entries if entry.match}
    left = [specimen for specimen in ledger.specimens() if specimen.result not in claimed]
    new = [entry for entry in entries if not entry.match]
    pairs = pair_off(left, new, _all_recorded, _all_stated, may_be)
    pairs += pair_off(left, new, recorded_figures, stated_figures, _is_stated_by)
    left = [specimen for specimen in left if not specimen.result.withdrawn]
    unnamed = [entry for entry in new if not (entry.id or entry.specimen)]
    pairs += pair_off(left, unnamed, _recorded_recipes, _stated_recipe, contradicts)
    pairs += pair_off(left, unnamed, _recorded_recipes, _stated_recipe, _fills_in)
    for specimen, entry in pairs:
        entry.match = specimen
    return left


def _by_name(ledger: Ledger, entry: Entry) -> Specimen | None:
    """A name that the user gave is always meant. A mere number is, if the values agree."""
    found = ledger.specimen(entry.experiment, entry.specimen)
    if found is None or not (entry.id or entry.specimen):
        return None
    is_meant = found.result.is_named and entry.specimen
    return found if is_meant or not found.result.clashes(entry.values) else None


def _alloys(specimen: Specimen) -> list[Alloy]:
    return [
        *dict.fromkeys([specimen.experiment.planned, specimen.experiment.made(specimen.result)])
    ]


def _signature(alloy: Alloy, values: Record) -> tuple:
    others = () if numbers_in(values) else (values.get("status"), values.get("note"))
    return alloy.composition, *(values.get(key) for key in (*MEASURED, *CONDITIONS)), *others


def _all_recorded(specimen: Specimen) -> Traits:
    return [_signature(specimen.experiment.planned, specimen.result.values)], ()


def _all_stated(entry: Entry) -> Traits:
    return [_signature(entry.alloy, entry.values)], ()


def recorded_figures(specimen: Specimen) -> Traits:
    """What `pair_off` finds a result by."""
    return recorded_composition(specimen)[0], specimen.result.figures


def stated_figures(entry: Entry) -> Traits:
    """What `pair_off` finds a row by."""
    return [entry.alloy.composition], numbers_in(entry.values)


def recorded_composition(specimen: Specimen) -> Traits:
    """The compositions that a result goes by: as planned, and as measured."""
    return {alloy.composition for alloy in _alloys(specimen)}, ()


def _recorded_recipes(specimen: Specimen) -> Traits:
    """Each recipe with the test too, so that a row meets results of its own test first."""
    test = tuple(map(specimen.result.values.get, CONDITIONS))
    return [group for alloy in _alloys(specimen) for group in ((alloy, test), alloy)], ()


def _stated_recipe(entry: Entry) -> Traits:
    return [(entry.alloy, tuple(map(entry.values.get, CONDITIONS))), entry.alloy], ()


def may_be(specimen: Specimen, entry: Entry) -> bool:
    """Whether no id, name or route tells the two apart."""
    named = entry.experiment if entry.id else None
    return specimen.may_be(named, entry.specimen, entry.alloy.route)


def _is_stated_by(specimen: Specimen, entry: Entry) -> bool:
    return (
        bool(numbers_in(entry.values))
        and specimen.result.is_stated_by(entry.values)
        and may_be(specimen, entry)
    )


def contradicts(specimen: Specimen, entry: Entry) -> bool:
    """Whether the row gives a property of the result, in the same test."""
    result = specimen.result
    is_same_test = not set(result.clashes(entry.values)) & {*CONDITIONS}
    is_shared = bool(entry.values.keys() & result.values.keys() & {*MEASURED})
    return is_same_test and is_shared and not is_named_otherwise(specimen, entry)


def _fills_in(specimen: Specimen, entry: Entry) -> bool:
    return not (specimen.result.clashes(entry.values) or is_named_otherwise(specimen, entry))


def is_named_otherwise(specimen: Specimen, entry: Entry) -> bool:
    """Whether the user's own columns, such as `Sample`, tell the two apart."""
    return are_named_apart(_own(specimen.result.values), _own(entry.values))


def _own(values: Values) -> Record:
    return {key.name: value for key, value in values.items() if isinstance(key, OwnColumn)}
