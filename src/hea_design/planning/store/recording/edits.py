"""New rows that may be recorded results with something changed, and so are refused."""

from collections import defaultdict
from collections.abc import Callable, Iterator, Sequence
from statistics import fmean

from hea_design.planning.store.experiment import Experiment
from hea_design.planning.store.ledger import Specimen
from hea_design.planning.store.recording.entries import Entry
from hea_design.planning.store.recording.matching import (
    contradicts,
    is_named_otherwise,
    may_be,
    recorded_composition,
    recorded_figures,
    stated_figures,
)
from hea_design.planning.store.result import CONDITIONS, Result, numbers_in
from hea_design.tables.sameness import (
    LEAST_AGREEING,
    Traits,
    is_most,
    name_key,
    pair_off,
)
from hea_design.tables.tabular import Record

_MOST_SCATTER = 2  # the ratio of two repeats
_ANALYSIS_AT_PCT = 2.5  # a measured or rounded composition may lie this far from the nominal
_IF_NEW = "If it is another measurement, keep the earlier row in the table too"
_WITHDRAW = f"withdraw it with `hea-design campaign amend`. {_IF_NEW}"


class Edits:
    """Pairs the results that a table lacks with the new rows that they may have become."""

    def __init__(
        self, left: list[Specimen], entries: Sequence[Entry], file: str, blank: set[Experiment]
    ) -> None:
        self._blank, self._count = blank, len(entries)
        self._left = [specimen for specimen in left if not specimen.result.is_void]
        self._new, self._file = [entry for entry in entries if not entry.match], file
        matched = [(entry.match, entry) for entry in entries if entry.match]
        self._files = {specimen.result.file for specimen, _ in matched} - {""}
        self._is_relabelled = any(_gains_a_name(*pair) for pair in matched)

    def mark(self) -> None:
        """Give each such row its `refusal`."""
        amend = "To correct that {}, use `hea-design campaign amend`. " + _IF_NEW
        renamed = pair_off(
            [*self._left], [*self._new], recorded_figures, stated_figures, _is_renamed
        )
        for specimen, entry in renamed:
            has_new_id = bool(entry.id) and not entry.experiment.history
            is_likely = has_new_id or is_most(len(renamed), len(self._new))
            if is_likely or self._is_edited(specimen, entry):
                entry.refusal = (
                    f"it has the results of {specimen} under another name. If it is the same "
                    f"measurement, give it that name again, or withdraw the earlier one with "
                    f"`hea-design campaign amend`. {_IF_NEW}"
                )
        for specimen, entry in self._paired(recorded_figures, stated_figures, _has_another_test):
            entry.refusal = (
                f"{specimen} has the same results in another test. {amend.format('test')}"
            )
        remade = self._paired(_any_recorded, _any_stated, self._has_another_recipe)
        for specimen, entry in [*remade, *self._restated()]:
            made = specimen.experiment.made(specimen.result)
            what = "route" if made.composition == entry.alloy.composition else "formula"
            entry.refusal = f"{specimen} has the same results, as {made}. {amend.format(what)}"
        for specimen, entry in self._paired(_any_recorded, _any_stated, self._is_moved):
            entry.refusal = f"{specimen} has the same results. If they were moved here, {_WITHDRAW}"
        for specimen, entry in self._averaged():
            entry.refusal = (
                f"{specimen} has the mean of these specimens. If it is that, {_WITHDRAW}"
            )
        finer = pair_off(self._new, self._left, stated_figures, recorded_figures, _has_more_digits)
        edited = [(specimen, entry) for entry, specimen in finer]
        edited += self._paired(recorded_figures, stated_figures, self._is_corrected)
        edited += self._paired(recorded_composition, _stated_composition, self._is_corrected)
        for specimen, entry in edited:
            both = specimen.result.differences(entry.values)
            entry.refusal = f"it may be {specimen}, which has {both}. {amend.format('value')}"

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
        if is_named_otherwise(specimen, entry) or not specimen.may_be(
            None, entry.specimen, planned.route
        ):
            return False
        if planned.composition == entry.alloy.composition and result.file == self._file != "":
            return True
        is_akin = set(planned.composition) == set(entry.alloy.composition)
        is_much = _equal_figures(specimen, entry) >= LEAST_AGREEING
        return (is_akin and is_much) or self._is_edited(specimen, entry)

    def _restated(self) -> list[tuple[Specimen, Entry]]:
        """Rows whose amounts alone have changed, if that is so of most of the table."""
        pairs = pair_off([*self._left], [*self._new], _any_recorded, _any_stated, self._is_restated)
        return pairs if 2 * len(pairs) > self._count else []

    def _is_restated(self, specimen: Specimen, entry: Entry) -> bool:
        own, new = specimen.experiment.planned.composition, entry.alloy.composition
        if specimen.experiment.is_named or own == new or set(own) != set(new):
            return False
        is_near = max(abs(own[symbol] - new[symbol]) for symbol in own) < _ANALYSIS_AT_PCT
        is_corrected = self._count == 1 and specimen.result.file == self._file != ""
        return (
            (is_near or is_corrected)
            and _is_renamed(specimen, entry)
            and may_be(specimen, entry)
            and not is_named_otherwise(specimen, entry)
        )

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
        if not (clashes and may_be(specimen, entry) and contradicts(specimen, entry)):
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


def _any_recorded(specimen: Specimen) -> Traits:
    return [None], specimen.result.figures


def _any_stated(entry: Entry) -> Traits:
    return [None], numbers_in(entry.values)


def _stated_composition(entry: Entry) -> Traits:
    return [entry.alloy.composition], ()


def _has_more_digits(entry: Entry, specimen: Specimen) -> bool:
    is_rounded = Result.holding(entry.values).is_stated_by(specimen.result.values)
    return is_rounded and bool(specimen.result.clashes(entry.values)) and may_be(specimen, entry)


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
    return is_equal and may_be(specimen, entry) and not is_named_otherwise(specimen, entry)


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
