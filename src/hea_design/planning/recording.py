"""Taking rows of results into a ledger, so that taking them again changes nothing."""

import re
from itertools import count

from hea_design.alloys import Alloy, Composition
from hea_design.alloys.alloy import is_room_temperature
from hea_design.errors import InputError
from hea_design.planning.experiment import (
    COMPLETE,
    FAILED,
    FIELDS,
    LOST,
    MEASURED,
    PARTIAL,
    TEST,
    TESTED,
    Experiment,
    Result,
)
from hea_design.planning.ledger import Ledger
from hea_design.planning.results_file import MAX_RESULTS, own_cell, stated_values
from hea_design.planning.settings import Settings
from hea_design.tables.reading.reader import Table
from hea_design.tables.reading.row import UNKNOWN_ROUTE, Row
from hea_design.tables.tabular import Record

_ROUND_ID = re.compile(r"r\d+-\d+", re.IGNORECASE)
_MOST_DRIFT_AT_PCT = 15  # a measured composition further than this from the plan is another alloy
_NEXT_STATUSES = {PARTIAL: (COMPLETE, FAILED, LOST), COMPLETE: (PARTIAL,)}


class Recorder:
    """Applies the rows of one table to a ledger. `notes` tells of whatever was not taken as is."""

    def __init__(self, ledger: Ledger, settings: Settings) -> None:
        self._ledger, self._settings = ledger, settings
        self._by_alloy: dict[Alloy, Experiment] = {}
        for each in sorted(ledger, key=lambda e: bool(e.issued) and e.status(()) == LOST):
            self._by_alloy.setdefault(each.planned, each)
        self._new_ids = (id for number in count(1) if (id := f"X{number}") not in ledger)
        self._taken: set[tuple[str, str]] = set()
        self.unchanged = 0
        self.notes: dict[str, None] = {}

    def take(self, table: Table) -> None:
        """Raises, when the table ends, one error that lists every row that cannot be taken."""
        for position, row in enumerate(table):
            if position == MAX_RESULTS:
                raise InputError(f"{table.path}: record at most {MAX_RESULTS:,} rows at a time")
            try:
                self._take(row, table.path.name)
            except InputError as error:
                table.reject(row.number, error)

    def _take(self, row: Row, file: str) -> None:
        values, id = stated_values(row), own_cell(row, "id")
        experiment = self._experiment(row, id, values)
        values = self._as_kept(experiment, values)
        if not values.keys() & {"status", "formula", "route", "note", *MEASURED}:
            if experiment.id not in self._ledger:
                self.notes["Rows with an alloy but no result were passed over."] = None
            return
        experiment.measurement(Result(values), self._settings.goal.condition)
        specimen = own_cell(row, "specimen") or (
            "" if id else self._free_specimen(experiment, values)
        )
        result = experiment.results.get(specimen, Result())
        change = self._change(f"{experiment.id} {specimen}".strip(), result, values)
        if values.get("status") == COMPLETE and not (result.values | values).keys() & {*MEASURED}:
            raise InputError("it is complete, but holds no result: add one, or clear its status")
        self._taken.add((experiment.id, specimen))
        if not change["values"]:
            self.unchanged += 1
            return
        if experiment.id not in self._ledger:
            recipe = {"formula": experiment.planned.formula, "route": str(experiment.planned.route)}
            added = {"event": "added", "id": experiment.id, "round": experiment.round} | recipe
            self._by_alloy.setdefault(experiment.planned, self._ledger.apply(added))
        named = {"event": "recorded", "id": experiment.id, "specimen": specimen}
        self._ledger.apply(named | change | {"file": file})

    def _experiment(self, row: Row, id: str | None, values: Record) -> Experiment:
        """The experiment that a row is about. One that is new is not yet in the ledger."""
        if id and (id in self._ledger or _ROUND_ID.fullmatch(id) or "formula" not in values):
            return self._ledger[id]
        if "formula" not in values:
            raise InputError("it has neither an id nor a formula")
        alloy = Alloy(
            row.composition or values["formula"], row.route or values.get("route", UNKNOWN_ROUTE)
        )
        if not id and alloy in self._by_alloy:
            return self._by_alloy[alloy]
        if not id and "route" not in values:
            alike = [
                e for e in self._ledger if e.issued and e.planned.composition == alloy.composition
            ]
            if alike:
                raise InputError(f"it may be {alike[0].id}: give its id, or else its route")
        return Experiment(id or next(self._new_ids), self._ledger.rounds, alloy)

    def _as_kept(self, experiment: Experiment, values: Record) -> Record:
        """The values without what only repeats the plan, and with the test that was assumed."""
        planned, goal = experiment.planned, self._settings.goal
        for name, plan in (("formula", planned.formula), ("route", str(planned.route))):
            if values.get(name) == plan:
                del values[name]
        if "formula" in values:
            _check_drift(experiment, Composition(values["formula"]))
        usual = experiment.usual_test(goal.condition)
        test = {name: values.pop(name, usual[name]) for name in TEST}
        if "hardness_hv" in values:
            values["hardness_temp_c"] = temp_c = test["test_temp_c"]
            is_usual = temp_c == usual["test_temp_c"] and "hardness_hv" not in self._settings.wanted
            if is_usual and not is_room_temperature(temp_c):
                values["hardness_temp_c"] = 25.0
                self.notes["Hardness is taken as measured at room temperature."] = None
        return values | test if values.keys() & {*TESTED} else values

    def _free_specimen(self, experiment: Experiment, values: Record) -> str:
        """For a row with no id: the specimen that it repeats or fills in, or else a new one."""
        free = {
            name: result
            for name, result in experiment.results.items()
            if (experiment.id, name) not in self._taken
        }
        for name, result in free.items():
            if result.earlier.issuperset(values.items()):
                return name
        for name, result in free.items():
            if not result.withdrawn and all(
                result.values.get(k, v) == v for k, v in values.items()
            ):
                return name
        names = ("" if number == 1 else str(number) for number in count(1))
        return next(name for name in names if name not in experiment.results)

    def _change(self, name: str, result: Result, values: Record) -> Record:
        """What `values` adds to a result. They never replace a measurement."""
        new = {key: value for key, value in values.items() if (key, value) not in result.earlier}
        was = {} if result.withdrawn else result.values
        if stale := [
            key
            for key in MEASURED
            if key in values.keys() - new.keys() and was.get(key) != values[key]
        ]:
            self.notes[f"{name}: {', '.join(stale)} stays as amended or withdrawn."] = None
        remade = was.get("status") == LOST and values.get("status") != LOST
        if (result.withdrawn or remade) and new.keys() & {"status", *MEASURED}:
            return {"values": {k: v for k, v in values.items() if k not in stale}, "afresh": True}
        if result.withdrawn:
            return {"values": {}}
        for key in new.keys() & was.keys() & {*FIELDS} - {"note"}:
            if key != "status" or new[key] not in _NEXT_STATUSES.get(was[key], ()):
                raise InputError(
                    f"{name} already has {key} {was[key]}, not {new[key]}. For a repeat or another "
                    "test, give the row a new name under `specimen`; to correct the first value, "
                    "use `hea-design campaign amend`"
                )
        if was.get("status") == COMPLETE:
            new.pop("status", None)
        return {"values": new}


def _check_drift(experiment: Experiment, measured: Composition) -> None:
    """Catch an id that has slipped onto another alloy's row."""
    plan = experiment.planned.composition
    drift = sum(max(at_pct - plan.get(symbol, 0), 0) for symbol, at_pct in measured.items())
    if drift > _MOST_DRIFT_AT_PCT:
        raise InputError(
            f"{experiment.id} was planned as {plan}, which is far from {measured}: check the id, "
            "or leave it out to record this as an alloy of its own"
        )
