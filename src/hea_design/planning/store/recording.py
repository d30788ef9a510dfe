"""Taking rows of results into a ledger, so that each measurement counts once."""

import re
from collections import defaultdict
from collections.abc import Iterator, Sequence
from itertools import count, islice

from hea_design.alloys import Alloy, Composition, Condition, Route
from hea_design.alloys.alloy import element_refusal, is_room_temperature
from hea_design.alloys.properties import APART_FROM_TEST, PROPERTIES, RANGES, TESTED
from hea_design.alloys.route import UNKNOWN_ROUTE
from hea_design.errors import InputError, Option
from hea_design.planning.settings import Settings
from hea_design.planning.store.experiment import Experiment, alloy_of
from hea_design.planning.store.ledger import Ledger, Specimen, reference
from hea_design.planning.store.matching import Entry, match
from hea_design.planning.store.migrations import stored_values
from hea_design.planning.store.result import (
    APART_TEMP,
    COMPLETE,
    FAILED,
    LOST,
    MEASURED,
    PENDING,
    TEST,
    Result,
)
from hea_design.planning.store.results_file import (
    AS_MADE,
    MAX_RESULTS,
    ROUND_ID,
    on_plan,
    own_cell,
    stated_values,
)
from hea_design.tables.reading.reader import Table
from hea_design.tables.reading.row import Row
from hea_design.tables.reading.summaries import MEAN, SPREAD
from hea_design.tables.sameness import is_vaguer, may_be_one_route, name_key
from hea_design.tables.tabular import Record

_MOST_DRIFT_AT_PCT = 15  # a measured composition further than this from the plan is another alloy
_OUTCOMES = {"status", "formula", "route", "note", *MEASURED}


class Recorder:
    """Applies the rows of one table to a ledger. `notes` tells of whatever was not taken as is."""

    def __init__(self, ledger: Ledger, settings: Settings, elements: Sequence[str], table: Table):
        self._ledger, self._settings, self._elements, self._table = (
            ledger,
            settings,
            elements,
            table,
        )
        self._file = table.path.name if table.path else ""
        self._issued: dict[Composition, list[Experiment]] = defaultdict(list)
        for each in ledger:
            self._issued[each.planned.composition] += [each] * bool(each.issued)
        self._as_made = {
            s.experiment.made(s.result): s.experiment
            for s in ledger.specimens()
            if not s.experiment.is_named
        }
        self._new_ids = (id for number in count(1) if (id := f"X{number}") not in ledger)
        self._numbers: dict[Experiment, Iterator[int]] = defaultdict(lambda: count(1))
        self._blank: set[Experiment] = set()  # those that have a row with no outcome
        self.unchanged = 0
        self.notes: dict[str, None] = {}

    def take(self) -> None:
        """Raises one error that lists every row that cannot be taken."""
        table, entries = self._table, list[Entry]()
        rows = list(islice(table.rows(), MAX_RESULTS + 1))
        if len(rows) > MAX_RESULTS:
            raise InputError(f"{table.name}: record at most {MAX_RESULTS:,} rows at a time")
        for row in rows:
            try:
                entries += filter(None, [self._entry(row)])
            except InputError as error:
                table.reject(row, error)
        match(self._ledger, entries, self._file, self._blank)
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

    def _entry(self, row: Row) -> Entry | None:
        """The row checked, or None if it holds no outcome."""
        stated, id, name = (
            stated_values(row),
            own_cell(row, "id") or "",
            own_cell(row, "specimen") or "",
        )
        experiment = self._experiment(row, id, stated)
        values = self._as_kept(experiment, row, stated)
        if not (values.keys() if id else values.keys() - {"route"}) & _OUTCOMES:
            self._blank.add(experiment)
            if not experiment.history:
                self.notes["Rows with an alloy but no result were passed over."] = None
            self._table.accept(row, experiment.planned.route, self._settings.goal.condition)
            return None
        if (
            (MEAN.fullmatch(name) or SPREAD.fullmatch(name))
            and experiment.has_results
            and not self._ledger.specimen(experiment, name)
        ):
            self.notes[
                f"{experiment.id} {name} sums up its other specimens, and was passed over."
            ] = None
            return None
        measurement = experiment.measurement(Result(values), self._settings.goal.condition)
        self._table.accept(row, measurement.alloy.route, measurement.condition)
        is_learned = values.keys() & {*MEASURED} and values.get("status") != LOST
        if is_learned and (reason := element_refusal(measurement.alloy, self._elements)):
            raise InputError(reason)
        name = f"{name} {row.part}".strip() if id or name else ""
        return Entry(
            row,
            id,
            name,
            experiment,
            Alloy(experiment.planned.composition, measurement.alloy.route),
            values,
        )

    def _experiment(self, row: Row, id: str, stated: Record) -> Experiment:
        """The experiment that a row is about. One that is new is not yet in the ledger."""
        alloy = None
        if "formula" in stated:
            route = row.route or stated.get("route") or self._table.route or UNKNOWN_ROUTE
            alloy = alloy_of(row.composition or stated["formula"], route)
        if id in self._ledger:
            return (
                next((e for e in self._ledger.with_id(id) if e.planned == alloy), None)
                or self._ledger[id]
            )
        is_of_a_round = re.fullmatch(ROUND_ID, id, re.IGNORECASE)
        if id and not is_of_a_round:
            self._check_is_no_specimen(id, alloy)
        if id and (alloy is None or is_of_a_round):
            return self._ledger[id]
        if alloy is None:
            raise InputError("it has neither an id nor a formula")
        known = [e for e in self._ledger.with_recipe(alloy) if not id and (e.issued or e.results)]
        if known:
            return (
                next((e for e in known if not e.issued or e.status(()) != LOST), known[0])
                if len(known) > 1
                else known[0]
            )
        if not id and alloy in self._as_made:
            return self._as_made[alloy]
        if (
            not id
            and alloy.route == UNKNOWN_ROUTE
            and (alike := self._issued.get(alloy.composition))
        ):
            raise InputError(f"it may be {alike[0].id}: give its id, or else its route")
        return Experiment(id, self._ledger.rounds, alloy, is_named=bool(id))

    def _check_is_no_specimen(self, id: str, alloy: Alloy | None) -> None:
        """A new id may be a suggested one with a letter added, or stand for a pending alloy."""
        stem = re.match(r"r(\d+)[-_ .]0*(\d+)", id, re.IGNORECASE)
        named = self._ledger.with_id(f"R{int(stem[1])}-{int(stem[2]):02d}") if stem else []
        if alloy is None:
            suspects = named if stem and stem.end() < len(id) else []
        else:
            suspects = [
                each
                for each in self._issued.get(alloy.composition, ())
                if alloy.route in (each.planned.route, UNKNOWN_ROUTE)
                if each in named or each.status(()) == PENDING
            ]
        if suspects:
            raise InputError(
                f"is {id} a specimen of {suspects[0].id}? Then give {suspects[0].id} as its id, "
                "and its own name under `specimen`. A second melt is a specimen too"
            )

    def _as_kept(self, experiment: Experiment, row: Row, stated: Record) -> Record:
        """The values without what only repeats the plan, and with the test that was assumed."""
        planned, goal, values = experiment.planned, self._settings.goal, dict(stated)
        if row.route and experiment.issued and not own_cell(row, "actual_route"):
            values["route"] = str(on_plan(row.route, planned.route, self._table.step_kinds))
        for name, plan in (("formula", planned.formula), ("route", str(planned.route))):
            is_typed = experiment.issued and own_cell(row, AS_MADE[name])  # and not issued so
            if values.get(name) == str(UNKNOWN_ROUTE) or (
                values.get(name) == plan and not is_typed
            ):
                del values[name]
        if "formula" in values:
            _check_drift(experiment, Composition(values["formula"]))
        usual = experiment.usual_test(goal.condition)
        test = {name: values.pop(name, usual[name]) for name in TEST}
        for name in values.keys() & {*APART_FROM_TEST}:
            values[APART_TEMP] = temp_c = test["test_temp_c"]
            is_usual = temp_c == usual["test_temp_c"] and name not in self._settings.wanted
            if is_usual and not is_room_temperature(temp_c):
                values[APART_TEMP] = Condition().test_temp_c
                title = PROPERTIES[name].title
                self.notes[f"{title} is taken as measured at room temperature."] = None
        return values | test if values.keys() & {*TESTED} else values

    def _take(self, entry: Entry) -> None:
        row, stated = entry.row, stated_values(entry.row)
        experiment = (
            entry.experiment
            if entry.experiment.history
            else self._experiment(entry.row, entry.id, stated)
        )
        found: Specimen | None
        if entry.match:
            found = self._renamed(self._ledger.place_of(entry.match.result), entry, experiment)
        elif entry.id or entry.specimen:
            found = self._ledger.specimen(experiment, entry.specimen)
        else:
            found = None
        if found:
            self._add_to(found, values := self._as_kept(found.experiment, row, stated))
            self._note_unused(found, values)
            return
        values = self._as_kept(experiment, row, stated)
        _check_complete(values)
        if entry.doubt:
            raise InputError(entry.doubt)
        is_open = "route" not in values and values.keys() & {*MEASURED}
        if is_open and (route := experiment.changed_route()):
            raise InputError(
                f"{experiment.id} was planned as {experiment.planned.route}, but made as {route}: "
                "give this specimen's route under `actual_route`"
            )
        experiment = self._entered(experiment)
        name = entry.specimen if entry.id or entry.specimen else self._free_name(experiment)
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
        if values.keys() & {*TESTED} and not result.unknown(values).keys() & {*APART_FROM_TEST}:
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


def _check_drift(experiment: Experiment, measured: Composition) -> None:
    """Catch an id that has slipped onto another alloy's row."""
    plan = experiment.planned.composition
    drift = sum(max(at_pct - plan.get(symbol, 0), 0) for symbol, at_pct in measured.items())
    amended = (result.values.get("formula") for result in experiment.results.values())
    if drift > _MOST_DRIFT_AT_PCT and measured.formula not in amended:
        raise InputError(
            f"{experiment.id} was planned as {plan}, which is far from {measured}: check the id, "
            "or leave it out to record this as an alloy of its own"
        )
