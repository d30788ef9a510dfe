"""Finding the recorded result that a row states again, whatever became of its names."""

import re
from collections import defaultdict, deque
from collections.abc import Iterator, Sequence
from dataclasses import dataclass

from hea_design.alloys import Alloy
from hea_design.planning.store.experiment import Experiment
from hea_design.planning.store.ledger import Ledger, Specimen
from hea_design.planning.store.migrations import OwnColumn, Values
from hea_design.planning.store.result import CONDITIONS, MEASURED, Result, name_key, numbers_in
from hea_design.tables.reading.row import Row
from hea_design.tables.tabular import Record

_NAMING = re.compile(r"sample|specimen|name|melt|heat|batch|button|\b(id|no|number)\b", re.I)
_MOST_COMPARED = 20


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


class Matcher:
    """Gives each recorded result to one row at most: by its name, or else by its values."""

    def __init__(self, ledger: Ledger, entries: Sequence[Entry]) -> None:
        self._ledger, self._claimed = ledger, set[Result]()
        recorded = ledger.specimens()
        for entry in entries:
            self._claim(entry, self._by_name(entry))
        equal: dict[tuple, deque[Specimen]] = defaultdict(deque)
        for specimen in recorded:
            if specimen.result not in self._claimed:
                equal[_signature(specimen.experiment.planned, specimen.result.values)].append(
                    specimen
                )
        for entry in entries:
            if not entry.match and (waiting := equal.get(_signature(entry.alloy, entry.values))):
                self._claim(entry, self._first_equal(entry, waiting))
        for entry in entries:
            if not entry.match:
                found = ledger.stating(entry.experiment.planned.composition, entry.values)
                self._claim(entry, next((s for s in found if self._may_be(entry, s)), None))
        self._left: dict[Alloy, dict[tuple, deque[Specimen]]] = defaultdict(dict)
        for specimen in recorded:
            if specimen.result not in self._claimed:
                made = specimen.experiment.made(specimen.result)
                for alloy in {specimen.experiment.planned, made}:
                    self._left[alloy].setdefault(_kind(specimen.result), deque()).append(specimen)

    def unnamed(self, entry: Entry) -> Specimen | None:
        """The result that a row with no name and new values contradicts, or else fills in."""
        fills = None
        for specimen in self._unclaimed(entry.alloy):
            held = specimen.result.values
            if specimen.result.withdrawn or _are_named_apart(entry.values, held):
                continue
            is_same_test = not set(specimen.result.clashes(entry.values)) & {*CONDITIONS}
            if is_same_test and (entry.values.keys() & held.keys()) & {*MEASURED}:
                self._claim(entry, specimen)
                return specimen
            if is_same_test and not specimen.result.clashes(entry.values):
                fills = fills or specimen
        self._claim(entry, fills)
        return fills

    def under_another_route(self, entry: Entry, file: str) -> Specimen | None:
        """A result from the same file that no row states now, and that has this row's figures."""
        for specimen in self._ledger.stating(entry.alloy.composition, entry.values):
            result = specimen.result
            is_gone = result not in self._claimed and not result.withdrawn and result.file == file
            if (
                file
                and is_gone
                and not specimen.experiment.is_named
                and not _are_named_apart(entry.values, result.values)
            ):
                return specimen
        return None

    def keep(self, result: Result) -> None:
        """Mark a result as that of a row in this table."""
        self._claimed.add(result)

    def _claim(self, entry: Entry, specimen: Specimen | None) -> None:
        if specimen:
            entry.match = specimen
            self.keep(specimen.result)

    def _unclaimed(self, alloy: Alloy) -> Iterator[Specimen]:
        for waiting in self._left.get(alloy, {}).values():
            while waiting and waiting[0].result in self._claimed:
                waiting.popleft()
            some = (waiting[at] for at in range(min(len(waiting), _MOST_COMPARED)))
            yield from [specimen for specimen in some if specimen.result not in self._claimed]

    def _by_name(self, entry: Entry) -> Specimen | None:
        """A name that the user gave is always meant. A mere number is, if the values agree."""
        found = self._ledger.specimen(entry.experiment, entry.specimen)
        if found is None or not (entry.id or entry.specimen):
            return None
        is_meant = found.result.is_named and entry.specimen
        return found if is_meant or not found.result.clashes(entry.values) else None

    def _first_equal(self, entry: Entry, waiting: deque[Specimen]) -> Specimen | None:
        for _ in range(min(len(waiting), _MOST_COMPARED)):
            if self._may_be(entry, specimen := waiting.popleft()):
                return specimen
            waiting.append(specimen)
        return None

    def _may_be(self, entry: Entry, specimen: Specimen) -> bool:
        named = entry.experiment if entry.id else None
        is_free = specimen.result not in self._claimed
        return is_free and specimen.may_be(named, entry.specimen, entry.alloy.route)


def _signature(alloy: Alloy, values: Record) -> tuple:
    others = () if numbers_in(values) else (values.get("status"), values.get("note"))
    return alloy.composition, *(values.get(key) for key in (*MEASURED, *CONDITIONS)), *others


def _kind(result: Result) -> tuple:
    held = result.values
    return result.withdrawn, *(key in held for key in MEASURED), *map(held.get, CONDITIONS)


def _are_named_apart(first: Values, second: Values) -> bool:
    """Whether a column of the user's own, such as `Sample`, tells the two apart."""
    names = (
        key
        for key in first.keys() & second.keys()
        if isinstance(key, OwnColumn) and _NAMING.search(key.name)
    )
    return any(name_key(first[key]) != name_key(second[key]) for key in names)
