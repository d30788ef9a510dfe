"""Which experiment each row of results is about, and what it adds to the plan."""

import re
from collections import defaultdict
from collections.abc import Sequence
from dataclasses import dataclass

from hea_design.alloys import Alloy, Composition, Condition
from hea_design.alloys.alloy import element_refusal, is_room_temperature
from hea_design.alloys.properties import APART_FROM_TEST, PROPERTIES, TESTED
from hea_design.alloys.route import UNKNOWN_ROUTE
from hea_design.errors import InputError
from hea_design.planning.settings import Settings
from hea_design.planning.store.experiment import Experiment, alloy_of
from hea_design.planning.store.ledger import Ledger, Specimen
from hea_design.planning.store.recording.results_file import (
    AS_MADE,
    ROUND_ID,
    on_plan,
    own_cell,
    stated_values,
)
from hea_design.planning.store.result import (
    APART_TEMP,
    LOST,
    MEASURED,
    PENDING,
    TEST,
    Result,
    numbers_in,
)
from hea_design.tables.dataset import NAMED
from hea_design.tables.reading.reader import Table
from hea_design.tables.reading.row import Row
from hea_design.tables.reading.summaries import MEAN, SPREAD
from hea_design.tables.tabular import Record

_MOST_DRIFT_AT_PCT = 15  # a measured composition further than this from the plan is another alloy
_OUTCOMES = {"status", "formula", "route", "note", *MEASURED}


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
    refusal: str = ""  # why it cannot be taken as a new result


class EntryReader:
    """Reads the rows of one table against a ledger, which it never changes."""

    def __init__(self, ledger: Ledger, settings: Settings, elements: Sequence[str], table: Table):
        self._ledger, self._settings = ledger, settings
        self._elements, self._table = elements, table
        self._issued: dict[Composition, list[Experiment]] = defaultdict(list)
        for each in ledger:
            self._issued[each.planned.composition] += [each] * bool(each.issued)
        self._as_made = {
            s.experiment.made(s.result): s.experiment
            for s in ledger.specimens()
            if not s.experiment.is_named
        }
        self.blank: set[Experiment] = set()  # those that have a row with no outcome
        self.notes: dict[str, None] = {}

    def entry(self, row: Row) -> Entry | None:
        """The row checked, or None if it holds no outcome."""
        stated, id, name = (
            stated_values(row),
            own_cell(row, "id") or "",
            own_cell(row, "specimen") or "",
        )
        experiment = self.experiment(row, id, stated)
        values = self.as_kept(experiment, row, stated)
        if not (values.keys() if id else values.keys() - {"route"}) & _OUTCOMES:
            self.blank.add(experiment)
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
        if not name and self._is_summary(experiment, values):
            self.notes["Rows that give the mean of an alloy's specimens were passed over."] = None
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

    def experiment(self, row: Row, id: str, stated: Record) -> Experiment:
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
        known = [] if id else [e for e in self._ledger.with_recipe(alloy) if e.issued or e.results]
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

    def _is_summary(self, experiment: Experiment, values: Record) -> bool:
        """Whether they say no more than `campaign status` does of several specimens."""
        if len(experiment.standing) < 2 or not numbers_in(values):
            return False
        goal, wanted = self._settings.goal, self._settings.wanted
        shown = experiment.summary(goal.condition, wanted) | experiment.usual_test(goal.condition)
        shown |= {name: f">{shown[name]:.10g}" for name in shown["lower_bounds"] if shown.get(name)}
        shown |= {
            "phase": shown[NAMED],
            "status": experiment.status(wanted),
            "note": experiment.note,
        }
        known = Result.holding({name: value for name, value in shown.items() if value is not None})
        return known.unknown(values).keys().isdisjoint([*shown, *MEASURED])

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

    def as_kept(self, experiment: Experiment, row: Row, stated: Record) -> Record:
        """The values without what only repeats the plan, and with the test that was assumed."""
        planned, goal, values = experiment.planned, self._settings.goal, dict(stated)
        if row.route and experiment.issued and not own_cell(row, AS_MADE["route"]):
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
