"""One alloy of a campaign, and the results on its specimens."""

from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass, field, replace
from functools import lru_cache
from statistics import fmean

from hea_design.alloys import Alloy, Condition, Route
from hea_design.alloys.properties import APART_FROM_TEST, PROPERTIES, RANGES, TESTED
from hea_design.errors import InputError
from hea_design.planning.store.result import (
    APART_TEMP,
    COMPLETE,
    FAILED,
    LOST,
    MEASURED,
    PARTIAL,
    PENDING,
    STATUSES,
    TEST,
    Result,
)
from hea_design.tables.dataset import NAMED, Measurement
from hea_design.tables.reading.summaries import MEAN
from hea_design.tables.sameness import may_be_one_route, name_key
from hea_design.tables.tabular import Record

_SAME_TEST_C = 10
alloy_of = lru_cache(maxsize=8192)(Alloy)


@dataclass(eq=False)
class Experiment:
    """An alloy that was suggested, or made outside the campaign, which `issued` is empty for."""

    id: str
    round: int
    planned: Alloy
    issued: Record = field(default_factory=dict)
    is_named: bool = True  # its id is a round's or a user's, and not just a number
    results: dict[str, Result] = field(default_factory=dict)  # by the specimen's name
    history: list[Record] = field(default_factory=list)
    is_analysed: bool = False  # some result has, or had, a measured composition

    def __post_init__(self) -> None:
        self.key = name_key(self.id)  # of the id as it was given, which a merge may lengthen

    @property
    def standing(self) -> dict[str, Result]:
        """The results that are not withdrawn, less a mean of the others."""
        kept = {name: result for name, result in self.results.items() if not result.withdrawn}
        means = {name for name in kept if MEAN.fullmatch(name)}
        singles = (r for name, r in kept.items() if means and name not in means and not r.is_void)
        known = {field for result in singles for field in result.values}
        return {
            name: result
            for name, result in kept.items()
            if not (name in means and known and known >= result.values.keys() & {*RANGES})
        }

    @property
    def note(self) -> str | None:
        """The notes of all its specimens."""
        results = self.standing.values()
        return "; ".join(r.values["note"] for r in results if "note" in r.values) or None

    @property
    def has_results(self) -> bool:
        """Whether any result that stands holds a measurement."""
        return any(not r.is_void and r.values.keys() & {*MEASURED} for r in self.results.values())

    def status(self, wanted: Sequence[str]) -> str:
        """The best status of any specimen. Tests on several specimens add up to complete."""
        results = self.standing.values()
        found = {result.status(wanted) for result in results}
        known = {name for r in results if r.status(wanted) == PARTIAL for name in r.values}
        if known and known.issuperset(wanted):
            return COMPLETE
        if not found and not self.issued:
            return LOST  # an outside alloy whose results were all withdrawn
        return next((s for s in (COMPLETE, PARTIAL, FAILED, PENDING, LOST) if s in found), PENDING)

    def usual_test(self, condition: Condition) -> Record:
        """The test that it was suggested for, or else `condition`."""
        return {name: self.issued.get(name, getattr(condition, name)) for name in TEST}

    def made(self, result: Result | None = None) -> Alloy:
        """The measured composition and actual route: a specimen's own, or else the main one's."""
        own = (result or self._main_result()).values
        formula = own.get("formula")
        if formula is None and self.is_analysed:
            results = (r for r in self.results.values() if not r.is_void)
            formula = next((r.values["formula"] for r in results if "formula" in r.values), None)
        if formula is None and "route" not in own:
            return self.planned
        return alloy_of(formula or self.planned.composition, own.get("route", self.planned.route))

    def _main_result(self) -> Result:
        """The one that stands for the alloy: a tested one first, and then one made as planned."""
        plan = str(self.planned.route)
        return min(
            (result for result in self.results.values() if not result.is_void),
            key=lambda r: (r.values.keys().isdisjoint(TESTED), r.values.get("route", plan) != plan),
            default=Result(),
        )

    def changed_route(self) -> Route | None:
        """The planned steps with other settings, if no specimen so far was made as planned."""
        plan, results = self.planned.route, (r for r in self.results.values() if not r.is_void)
        if not self.issued or any("route" not in result.values for result in results):
            return None
        route = self.made().route
        return route if route != plan and _have_same_steps(route, plan) else None

    def other_state(self, result: Result, values: Record) -> Route | None:
        """The result's route, if these values are all new measurements, made after other steps."""
        measured, held = (each.keys() & {*MEASURED} for each in (values, result.values))
        if not (measured and held) or measured & held or result.is_void:
            return None
        if "route" not in values and not held.isdisjoint(TESTED):
            return None  # the tested state is the alloy's own, however it was made
        old, new = self.made(result).route, self.made(Result(values)).route
        return None if _have_same_steps(old, new) or may_be_one_route(old, new) else old

    def may_be_on(self, route: Route, result: Result) -> bool:
        """Whether a result's route may be this one, with more or less of it known."""
        return route == self.planned.route or may_be_one_route(route, self.made(result).route)

    def measurement(self, result: Result, condition: Condition) -> Measurement:
        """One result as a measurement, under `condition` unless it names its own test."""
        values = result.values
        if values.get("status", PARTIAL) not in STATUSES:
            raise InputError(f"the status is {values['status']!r}: use {', '.join(STATUSES)}")
        bounds = {name for name in RANGES if isinstance(values.get(name), str)}
        measured: Record = {name: values.get(name) for name in MEASURED}
        measured |= {name: float(values[name].removeprefix(">")) for name in bounds}
        return Measurement(
            self.made(result),
            Condition(*(values.get(name, getattr(condition, name)) for name in TEST)),
            **measured,
            lower_bounds=frozenset(bounds),
            source=self.id,
            collection="campaign",
        )

    def training_rows(self, condition: Condition) -> list[Measurement]:
        """What the model may learn. A failed melt's phase is real, but its strength is not."""
        rows = []
        for result in self.standing.values():
            row, status = self.measurement(result, condition), result.values.get("status")
            if status == FAILED:
                row = Measurement(row.alloy, row.condition, phase=row.phases, source=self.id)
            if status != LOST:
                rows += _by_temperature(row, result.values.get(APART_TEMP))
        return [row for row in rows if row.has_properties or row.phase]

    def summary(self, condition: Condition, wanted: Sequence[str]) -> Record:
        """The mean of the specimens on its route and under `condition`, and their commonest phase.

        What is measured apart from the test, and not asked for, is given at room temperature.
        """
        route = self.made().route
        rows = [r for r in self.training_rows(condition) if may_be_one_route(r.alloy.route, route)]
        phases = Counter(str(row.phase) for row in rows if row.phase)
        phase = max(phases, key=phases.__getitem__, default=None)
        named = Counter(str(row.phases) for row in rows if row.phase and row.phase == phase)
        tested = [row for row in rows if _compares("", row.condition, condition)]
        summary: Record = {}
        for name in PROPERTIES:
            usual = condition if name not in APART_FROM_TEST or name in wanted else Condition()
            alike = (row for row in rows if _compares(name, row.condition, usual))
            values = [value for row in alike if (value := getattr(row, name)) is not None]
            summary[name] = round(fmean(values), 2) if values else None
        return summary | {
            "phase": phase,
            NAMED: max(named, key=named.__getitem__, default=None),
            "lower_bounds": sorted({name for row in tested for name in row.lower_bounds}),
        }


def _have_same_steps(first: Route, second: Route) -> bool:
    return [step.kind for step in first] == [step.kind for step in second]


def _compares(name: str, first: Condition, second: Condition) -> bool:
    same_kind = first.test == second.test or name in APART_FROM_TEST
    return same_kind and abs(first.test_temp_c - second.test_temp_c) <= _SAME_TEST_C


def _by_temperature(row: Measurement, apart_c: float | None) -> list[Measurement]:
    """The row, with what was measured apart from its test in a row of its own."""
    if apart_c is None or all(getattr(row, name) is None for name in APART_FROM_TEST):
        return [row]
    apart: Record = dict.fromkeys(APART_FROM_TEST)
    others: Record = dict.fromkeys(name for name in MEASURED if name not in apart)
    condition = replace(row.condition, test_temp_c=apart_c)
    return [replace(row, **apart), replace(row, condition=condition, **others)]
