"""Taking rows of results into a ledger, so that each measurement counts once."""

from collections import defaultdict
from collections.abc import Iterator, Sequence
from itertools import count, islice

from hea_design.alloys import Route
from hea_design.alloys.properties import APART_FROM_TEST, RANGES, TESTED
from hea_design.errors import InputError, Option
from hea_design.planning.settings import Settings
from hea_design.planning.store.experiment import Experiment
from hea_design.planning.store.ledger import Ledger, Specimen, reference
from hea_design.planning.store.migrations import stored_values
from hea_design.planning.store.recording.edits import Edits
from hea_design.planning.store.recording.entries import Entry, EntryReader
from hea_design.planning.store.recording.matching import match
from hea_design.planning.store.recording.results_file import (
    MAX_RESULTS,
    stated_values,
)
from hea_design.planning.store.result import (
    APART_TEMP,
    COMPLETE,
    FAILED,
    LOST,
    MEASURED,
    Result,
)
from hea_design.tables.reading.reader import Table
from hea_design.tables.sameness import is_vaguer, may_be_one_route, name_key
from hea_design.tables.tabular import Record


class Recorder:
    """Applies the rows of one table to a ledger. `notes` tells of whatever was not taken as is."""

    def __init__(self, ledger: Ledger, settings: Settings, elements: Sequence[str], table: Table):
        self._ledger, self._table = ledger, table
        self._reader = EntryReader(ledger, settings, elements, table)
        self._file = table.path.name if table.path else ""
        self._new_ids = (id for number in count(1) if (id := f"X{number}") not in ledger)
        self._numbers: dict[Experiment, Iterator[int]] = defaultdict(lambda: count(1))
        self.unchanged = 0
        self.notes = self._reader.notes

    def take(self) -> None:
        """Raises one error that lists every row that cannot be taken."""
        table, entries = self._table, list[Entry]()
        rows = list(islice(table.rows(), MAX_RESULTS + 1))
        if len(rows) > MAX_RESULTS:
            raise InputError(f"{table.name}: record at most {MAX_RESULTS:,} rows at a time")
        for row in rows:
            try:
                entries += filter(None, [self._reader.entry(row)])
            except InputError as error:
                table.reject(row, error)
        unstated = match(self._ledger, entries)
        Edits(unstated, entries, self._file, self._reader.blank).mark()
        for entry in entries:
            try:
                self._take(entry)
            except InputError as error:
                table.reject(entry.row, error)
        table.conclude()
        for each in self._ledger.changed:
            route, results = each.made().route, each.standing.values()
            if not all(may_be_one_route(route, each.made(result).route) for result in results):
                text = f"{each.id} is shown as {route}. Its other routes are learned apart from it."
                self.notes[text] = None
        figures = [c.name for c in table.columns if c.is_unknown and c.sample and not c.holds_text]
        if figures and not entries and not table.fields & {*MEASURED}:
            raise InputError(
                f"{table.name}: nothing was recorded, as no result is known by the name "
                f"{', '.join(map(repr, figures))}. Use {', '.join(MEASURED)}, "
                "or map it with ",
                Option("columns"),
            )

    def _take(self, entry: Entry) -> None:
        row, stated = entry.row, stated_values(entry.row)
        experiment = (
            entry.experiment
            if entry.experiment.history
            else self._reader.experiment(entry.row, entry.id, stated)
        )
        found: Specimen | None
        if entry.match:
            found = self._renamed(self._ledger.place_of(entry.match.result), entry, experiment)
        elif entry.id or entry.specimen:
            found = self._ledger.specimen(experiment, entry.specimen)
        else:
            found = None
        if found:
            self._add_to(found, values := self._reader.as_kept(found.experiment, row, stated))
            self._note_unused(found, values)
            return
        values = self._reader.as_kept(experiment, row, stated)
        _check_complete(values)
        if entry.refusal:
            raise InputError(entry.refusal)
        is_open = "route" not in values and values.keys() & {*MEASURED}
        if is_open and (route := experiment.changed_route()):
            raise InputError(
                f"{experiment.id} was planned as {experiment.planned.route}, but made as {route}: "
                "give this specimen's route under `actual_route`"
            )
        experiment = self._entered(experiment)
        name = entry.specimen if entry.id or entry.specimen else self._free_name(experiment)
        if namesake := self._ledger.specimen(experiment, name):
            raise InputError(
                f"{namesake} once had that name. Give this row its id, or correct that result "
                "with `hea-design campaign amend`"
            )
        details: Record = stored_values(values) | {"file": self._file}
        details |= {"unnamed": True} if name and not entry.specimen else {}
        details |= {"twins": len(self._ledger.twins(experiment, entry.specimen, values))}
        self._ledger.enter("recorded", experiment, name, details)
        self._note_unused(self._ledger.specimen(experiment, name), values)

    def _note_unused(self, specimen: Specimen | None, values: Record) -> None:
        if specimen and not specimen.result.withdrawn and specimen.result.unused & values.keys():
            self.notes[
                f"{specimen} is {specimen.result.values['status']}, so its figures are not "
                "learned. If they are sound, set its status with `hea-design campaign amend`."
            ] = None

    def _entered(self, experiment: Experiment) -> Experiment:
        """The experiment, added to the ledger if it is new."""
        if experiment.history:
            return experiment
        added = {
            "event": "added",
            "id": experiment.id or next(self._new_ids),
            "round": experiment.round,
        }
        recipe = {"formula": experiment.planned.formula, "route": str(experiment.planned.route)}
        return self._ledger.apply(added | recipe | {"unnamed": not experiment.id})

    def _free_name(self, experiment: Experiment) -> str:
        names = ("" if number == 1 else str(number) for number in self._numbers[experiment])
        return next(name for name in names if not self._ledger.specimen(experiment, name))

    def _renamed(self, found: Specimen, entry: Entry, experiment: Experiment) -> Specimen:
        """The result, under the id or the specimen's name that its row has gained."""
        gains_id = entry.id and experiment is not found.experiment and not found.experiment.is_named
        gains_name = (
            entry.specimen
            and not found.result.is_named
            and name_key(entry.specimen) != name_key(found.name)
        )
        target = self._entered(experiment) if gains_id else found.experiment
        name = entry.specimen or (found.name if found.result.is_named else "")
        if not (gains_id or gains_name) or (name and self._ledger.specimen(target, name)):
            return found
        details: Record = {"to": reference(target, name or self._free_name(target))}
        self._ledger.enter(
            "renamed", found.experiment, found.name, details | ({} if name else {"unnamed": True})
        )
        self.notes[
            "Results that were recorded before now have the id or specimen of their rows."
        ] = None
        return self._ledger.place_of(found.result)

    def _add_to(self, specimen: Specimen, values: Record) -> None:
        """Enter what `values` add to a result. They never replace a measurement."""
        experiment, name, result = specimen
        if "route" in values and _is_vaguer(
            Route(values["route"]), experiment.made(result).route, experiment
        ):
            del values["route"]
        is_kept = not (result.is_void or result.unknown(values).keys() & {*APART_FROM_TEST})
        if is_kept and values.keys() & {*TESTED}:
            values.pop(APART_TEMP, None)  # the row's temperature is now that of its test
        new, was = result.unknown(values), {} if result.withdrawn else result.values
        held = Result.holding(was)
        stale = [key for key in held.unknown(values) if key in MEASURED and key not in new]
        if result.withdrawn and new.keys() & result.values.keys() & {*RANGES}:
            stale = []  # a retest, in which some values may well come out the same
        if stale:
            self.notes[f"{specimen}: {', '.join(stale)} stays as amended or withdrawn."] = None
        is_remade = result.withdrawn or (result.is_void and values.get("status") != LOST)
        change: Record
        if is_remade and new.keys() & {"status", *MEASURED}:
            change = {"values": {k: v for k, v in values.items() if k not in stale}, "afresh": True}
        elif result.withdrawn:
            change = {"values": {}}
        elif not result.clashes(values) and (route := experiment.other_state(result, values)):
            raise InputError(
                f"{specimen} has results as {route}, and this row is for other steps. Give it a "
                "name under `specimen`. If both are for one route, state it under `actual_route`, "
                "and correct the other with `hea-design campaign amend`"
            )
        elif was.get("status") == FAILED and "status" not in values and new.keys() & {*TESTED}:
            raise InputError(
                f"{specimen} has failed. Give a second melt a name under `specimen`, or correct "
                "its status with `hea-design campaign amend`"
            )
        elif both := result.differences(values):
            raise InputError(
                f"{specimen} already has {both}. To correct that, use `hea-design campaign amend`; "
                "for a repeat or another test, keep its row and add one with a new name under "
                "`specimen`"
            )
        else:
            if was.get("status") == COMPLETE:
                new.pop("status", None)
            change = {
                "values": new | ({"status": LOST} if new and values.get("status") == LOST else {})
            }
        _check_complete(result.values | values)
        if change["values"]:
            self._ledger.enter(
                "recorded",
                experiment,
                name,
                change | stored_values(change["values"]) | {"file": self._file},
            )
        else:
            self.unchanged += 1


def _is_vaguer(route: Route, made: Route, experiment: Experiment) -> bool:
    """Whether it has the steps of the route that is known, with fewer of their settings."""
    return not experiment.issued and route != made and is_vaguer(route, made)


def _check_complete(values: Record) -> None:
    if values.get("status") == COMPLETE and not values.keys() & {*MEASURED}:
        raise InputError("it is complete, but holds no result: add one, or clear its status")
