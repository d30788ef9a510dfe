"""Finding the recorded result that a row states again, whatever became of its names."""

from collections import defaultdict
from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass
from statistics import fmean

from hea_design.alloys import Alloy
from hea_design.planning.store.experiment import Experiment
from hea_design.planning.store.ledger import Ledger, Specimen
from hea_design.planning.store.migrations import OwnColumn, Values
from hea_design.planning.store.result import CONDITIONS, MEASURED, Result, numbers_in
from hea_design.tables.reading.row import Row
from hea_design.tables.sameness import (
    LEAST_AGREEING,
    Traits,
    are_named_apart,
    is_most,
    name_key,
    pair_off,
)
from hea_design.tables.tabular import Record

_MOST_SCATTER = 2  # the ratio of two repeats
_IF_NEW = "If it is another measurement, keep the earlier row in the table too"
_WITHDRAW = f"withdraw it with `hea-design campaign amend`. {_IF_NEW}"


@dataclass(eq=False)
class Entry:
    """A row of results, with the experiment that it names or would start."""

    row: Row
    id: str
    specimen: str
    experiment: Experiment
    alloy: Alloy  # as the row states it
    values: Record
    match: Specimen | None = None
    doubt: str = ""  # why it cannot be taken as a new result


def match(ledger: Ledger, entries: Sequence[Entry], file: str, blank: set[Experiment]) -> None:
    """Give each recorded result to one row at most, by its name or else by its values.

    A result that no row states may have become one of the other rows, which then gets a `doubt`.
    `blank` are the experiments that have an empty row in the table.
    """
    for entry in entries:
        entry.match = _by_name(ledger, entry)
    claimed = {entry.match.result for entry in entries if entry.match}
    left = [specimen for specimen in ledger.specimens() if specimen.result not in claimed]
    new = [entry for entry in entries if not entry.match]
    pairs = pair_off(left, new, _all_recorded, _all_stated, _may_be)
    pairs += pair_off(left, new, _recorded, _stated, _is_stated_by)
    left = [specimen for specimen in left if not specimen.result.withdrawn]
    unnamed = [entry for entry in new if not (entry.id or entry.specimen)]
    pairs += pair_off(left, unnamed, _recorded_recipes, _stated_recipe, _contradicts)
    pairs += pair_off(left, unnamed, _recorded_recipes, _stated_recipe, _fills_in)
    for specimen, entry in pairs:
        entry.match = specimen
    _Edits(left, entries, file, blank).mark()


class _Edits:
    """Pairs the results that a table lacks with the new rows that they may have become."""

    def __init__(
        self, left: list[Specimen], entries: Sequence[Entry], file: str, blank: set[Experiment]
    ) -> None:
        self._blank = blank
        self._left = [specimen for specimen in left if not specimen.result.is_void]
        self._new, self._file = [entry for entry in entries if not entry.match], file
        matched = [(entry.match, entry) for entry in entries if entry.match]
        self._files = {specimen.result.file for specimen, _ in matched} - {""}
        self._is_relabelled = any(_gains_a_name(*pair) for pair in matched)

    def mark(self) -> None:
        amend = "To correct that {}, use `hea-design campaign amend`. " + _IF_NEW
        renamed = pair_off([*self._left], [*self._new], _recorded, _stated, _is_renamed)
        for specimen, entry in renamed:
            has_new_id = bool(entry.id) and not entry.experiment.history
            is_likely = has_new_id or is_most(len(renamed), len(self._new))
            if is_likely or self._is_edited(specimen, entry):
                entry.doubt = (
                    f"it has the results of {specimen} under another name. If it is the same "
                    f"measurement, give it that name again, or withdraw the earlier one with "
                    f"`hea-design campaign amend`. {_IF_NEW}"
                )
        for specimen, entry in self._paired(_recorded, _stated, _has_another_test):
            entry.doubt = f"{specimen} has the same results in another test. {amend.format('test')}"
        for specimen, entry in self._paired(_any_recorded, _any_stated, self._has_another_recipe):
            made = specimen.experiment.made(specimen.result)
            what = "route" if made.composition == entry.alloy.composition else "formula"
            entry.doubt = f"{specimen} has the same results, as {made}. {amend.format(what)}"
        for specimen, entry in self._paired(_any_recorded, _any_stated, self._is_moved):
            entry.doubt = f"{specimen} has the same results. If they were moved here, {_WITHDRAW}"
        for specimen, entry in self._averaged():
            entry.doubt = f"{specimen} has the mean of these specimens. If it is that, {_WITHDRAW}"
        finer = pair_off(self._new, self._left, _stated, _recorded, _has_more_digits)
        edited = [(specimen, entry) for entry, specimen in finer]
        edited += self._paired(_recorded, _stated, self._is_corrected)
        edited += self._paired(_recorded_composition, _stated_composition, self._is_corrected)
        for specimen, entry in edited:
            both = specimen.result.differences(entry.values)
            entry.doubt = f"it may be {specimen}, which has {both}. {amend.format('value')}"

    def _paired(
        self,
        of_old: Callable[[Specimen], Traits],
        of_new: Callable[[Entry], Traits],
        agree: Callable[[Specimen, Entry], object],
    ) -> list[tuple[Specimen, Entry]]:
        return pair_off(self._left, self._new, of_old, of_new, agree)

    def _is_of_this_table(self, specimen: Specimen) -> bool:
        """Whether the table's other rows show it to be the one that held this result."""
        return self._is_relabelled or specimen.result.file in self._files

    def _is_edited(self, specimen: Specimen, entry: Entry) -> bool:
        """Whether so much speaks for the row being this result that it is not chance."""
        return self._is_of_this_table(specimen) or self._signs(specimen, entry) > LEAST_AGREEING

    def _signs(self, specimen: Specimen, entry: Entry) -> int:
        return _equal_figures(specimen, entry) + (specimen.result.file == self._file != "")

    def _has_another_recipe(self, specimen: Specimen, entry: Entry) -> bool:
        planned, result = specimen.experiment.planned, specimen.result
        if specimen.experiment.is_named or not result.is_stated_by(entry.values):
            return False
        if _are_named_apart(specimen, entry) or not specimen.may_be(
            None, entry.specimen, planned.route
        ):
            return False
        if planned.composition == entry.alloy.composition and result.file == self._file != "":
            return True
        is_akin = set(planned.composition) == set(entry.alloy.composition)
        is_much = _equal_figures(specimen, entry) >= LEAST_AGREEING
        return (is_akin and is_much) or self._is_edited(specimen, entry)

    def _is_moved(self, specimen: Specimen, entry: Entry) -> bool:
        """Whether the row holds what was entered under another id."""
        if specimen.experiment is entry.experiment or not specimen.experiment.is_named:
            return False
        least = 1 if specimen.experiment in self._blank else LEAST_AGREEING + 1
        return _equal_figures(specimen, entry) >= least and specimen.result.is_stated_by(
            entry.values
        )

    def _averaged(self) -> Iterator[tuple[Specimen, Entry]]:
        """Each result with no name whose figures are the means of its alloy's new specimens."""
        rows: dict[Experiment, list[Entry]] = defaultdict(list)
        for entry in self._new:
            rows[entry.experiment] += [entry] * bool(entry.specimen)
        for specimen in self._left:
            if not specimen.name and len(singles := rows[specimen.experiment]) > 1:
                figures = {
                    name: [v for each in singles if isinstance(v := each.values.get(name), float)]
                    for name, _ in numbers_in(specimen.result.values)
                }
                means = {name: fmean(values) for name, values in figures.items() if len(values) > 1}
                if means and Result.holding(dict(means)).is_stated_by(specimen.result.values):
                    yield specimen, singles[0]

    def _is_corrected(self, specimen: Specimen, entry: Entry) -> bool:
        """Whether a row with another value may be this result, with an id, route or name gained."""
        clashes = specimen.result.clashes(entry.values)
        if not (clashes and _may_be(specimen, entry) and _contradicts(specimen, entry)):
            return False
        experiment, result = specimen.experiment, specimen.result
        if self._is_of_this_table(specimen) or self._signs(specimen, entry) >= LEAST_AGREEING:
            return True
        if entry.experiment.issued and entry.experiment is not experiment:
            return False
        if not entry.specimen:  # which is how a repeat is told
            return result.file == self._file or experiment.planned == entry.alloy
        gains_more = entry.experiment is not experiment
        return result.file == self._file and (gains_more or _is_far(result, entry.values))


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


def _recorded(specimen: Specimen) -> Traits:
    return _recorded_composition(specimen)[0], specimen.result.figures


def _stated(entry: Entry) -> Traits:
    return [entry.alloy.composition], numbers_in(entry.values)


def _any_recorded(specimen: Specimen) -> Traits:
    return [None], specimen.result.figures


def _any_stated(entry: Entry) -> Traits:
    return [None], numbers_in(entry.values)


def _recorded_composition(specimen: Specimen) -> Traits:
    return {alloy.composition for alloy in _alloys(specimen)}, ()


def _stated_composition(entry: Entry) -> Traits:
    return [entry.alloy.composition], ()


def _recorded_recipes(specimen: Specimen) -> Traits:
    """Each recipe with the test too, so that a row meets results of its own test first."""
    test = tuple(map(specimen.result.values.get, CONDITIONS))
    return [group for alloy in _alloys(specimen) for group in ((alloy, test), alloy)], ()


def _stated_recipe(entry: Entry) -> Traits:
    return [(entry.alloy, tuple(map(entry.values.get, CONDITIONS))), entry.alloy], ()


def _may_be(specimen: Specimen, entry: Entry) -> bool:
    named = entry.experiment if entry.id else None
    return specimen.may_be(named, entry.specimen, entry.alloy.route)


def _is_stated_by(specimen: Specimen, entry: Entry) -> bool:
    return (
        bool(numbers_in(entry.values))
        and specimen.result.is_stated_by(entry.values)
        and _may_be(specimen, entry)
    )


def _contradicts(specimen: Specimen, entry: Entry) -> bool:
    """Whether the row gives a property of the result, in the same test."""
    result = specimen.result
    is_same_test = not set(result.clashes(entry.values)) & {*CONDITIONS}
    is_shared = bool(entry.values.keys() & result.values.keys() & {*MEASURED})
    return is_same_test and is_shared and not _are_named_apart(specimen, entry)


def _fills_in(specimen: Specimen, entry: Entry) -> bool:
    return not (specimen.result.clashes(entry.values) or _are_named_apart(specimen, entry))


def _has_more_digits(entry: Entry, specimen: Specimen) -> bool:
    is_rounded = Result.holding(entry.values).is_stated_by(specimen.result.values)
    return is_rounded and bool(specimen.result.clashes(entry.values)) and _may_be(specimen, entry)


def _is_renamed(specimen: Specimen, entry: Entry) -> bool:
    is_alike = specimen.experiment.may_be_on(entry.alloy.route, specimen.result)
    return (
        is_alike
        and _equal_figures(specimen, entry) > 0
        and specimen.result.is_stated_by(entry.values)
    )


def _has_another_test(specimen: Specimen, entry: Entry) -> bool:
    untested = {key: value for key, value in entry.values.items() if key not in CONDITIONS}
    is_equal = _equal_figures(specimen, entry) > 0 and specimen.result.is_stated_by(untested)
    return is_equal and _may_be(specimen, entry) and not _are_named_apart(specimen, entry)


def _gains_a_name(specimen: Specimen, entry: Entry) -> bool:
    gains_id = bool(entry.id) and entry.experiment is not specimen.experiment
    is_new = name_key(entry.specimen) not in ("", name_key(specimen.name))
    return gains_id or (is_new and not specimen.result.is_named)


def _equal_figures(specimen: Specimen, entry: Entry) -> int:
    figures = dict(numbers_in(entry.values))
    return len(figures) - len(specimen.result.unknown(figures))


def _is_far(result: Result, values: Record) -> bool:
    pairs = ((value, result.values.get(name)) for name, value in numbers_in(values))
    return any(
        max(new, old) > _MOST_SCATTER * min(new, old)
        for new, old in pairs
        if isinstance(new, float) and isinstance(old, float)
    )


def _are_named_apart(specimen: Specimen, entry: Entry) -> bool:
    return are_named_apart(_own(specimen.result.values), _own(entry.values))


def _own(values: Values) -> Record:
    return {key.name: value for key, value in values.items() if isinstance(key, OwnColumn)}
