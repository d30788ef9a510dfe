"""One alloy of a campaign, and the results on its specimens."""

from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass, field, replace
from functools import lru_cache
from statistics import fmean
from typing import Any

from hea_design.alloys import Alloy, Condition
from hea_design.errors import InputError
from hea_design.tables.dataset import PROPERTIES, RANGES, Measurement
from hea_design.tables.tabular import Record

STATUSES = COMPLETE, PARTIAL, FAILED, LOST = "complete", "partial", "failed", "lost"
PENDING = "pending"
MEASURED = (*RANGES, "phase")
TEST = ("test", "test_temp_c")
TESTED = ("yield_mpa", "elongation_pct", "uts_mpa")  # these come with the fields of TEST
FIELDS = ("status", "formula", "route", *TEST, *MEASURED, "hardness_temp_c", "note")
_SAME_TEST_C = 10
_alloy = lru_cache(maxsize=8192)(Alloy)


@dataclass
class Result:
    """What is known of one specimen. A lower bound is held as text, as in `>50`.

    `values` has keys from FIELDS, and the user's own columns. `earlier` holds every pair of key and
    value that it ever had, so that recording an old file again undoes no correction.
    """

    values: Record = field(default_factory=dict)
    earlier: set[tuple[str, Any]] = field(default_factory=set)
    withdrawn: bool = False

    def status(self, wanted: Sequence[str]) -> str:
        """The stated status, but a result with all that the goal needs is complete."""
        stated = self.values.get("status", PARTIAL)
        if stated != PARTIAL:
            return stated
        if not any(name in self.values for name in MEASURED):
            return PENDING
        return COMPLETE if all(name in self.values for name in wanted) else PARTIAL


@dataclass
class Experiment:
    """An alloy that was suggested, or made outside the campaign, which `issued` is empty for."""

    id: str
    round: int
    planned: Alloy
    issued: Record = field(default_factory=dict)
    results: dict[str, Result] = field(default_factory=dict)  # by the specimen's name
    history: list[Record] = field(default_factory=list)

    @property
    def standing(self) -> dict[str, Result]:
        """The results that are not withdrawn."""
        return {name: result for name, result in self.results.items() if not result.withdrawn}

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
        """The measured composition and actual route: a specimen's own, or else the button's."""
        kept = [r for r in self.standing.values() if r.values.get("status") != LOST]
        formula = next((r.values["formula"] for r in kept if "formula" in r.values), None)
        own = (result or next(iter(kept), Result())).values
        if formula is None and "formula" not in own and "route" not in own:
            return self.planned
        return _alloy(
            own.get("formula", formula or self.planned.composition),
            own.get("route", self.planned.route),
        )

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

    def lessons(self, condition: Condition) -> list[Measurement]:
        """What the model may learn. A failed melt's phase is real, but its strength is not."""
        rows = []
        for result in self.standing.values():
            row, status = self.measurement(result, condition), result.values.get("status")
            if status == FAILED:
                row = Measurement(row.alloy, row.condition, phase=row.phase, source=self.id)
            if status != LOST:
                rows += _with_hardness_apart(row, result.values.get("hardness_temp_c"))
        return [row for row in rows if row.has_properties or row.phase]

    def summary(self, condition: Condition, wanted: Sequence[str]) -> Record:
        """The mean of the specimens tested under `condition`, and their commonest phase.

        Hardness that the goal does not ask for is given as measured at room temperature.
        """
        rows = self.lessons(condition)
        phases = Counter(row.phase.value for row in rows if row.phase)
        tested = [row for row in rows if _compares("", row.condition, condition)]
        summary: Record = {}
        for name in PROPERTIES:
            usual = condition if name != "hardness_hv" or name in wanted else Condition()
            alike = (row for row in rows if _compares(name, row.condition, usual))
            values = [value for row in alike if (value := getattr(row, name)) is not None]
            summary[name] = round(fmean(values), 2) if values else None
        return summary | {
            "phase": max(phases, key=phases.__getitem__, default=None),
            "lower_bounds": sorted({name for row in tested for name in row.lower_bounds}),
        }


def _compares(name: str, first: Condition, second: Condition) -> bool:
    same_kind = first.test == second.test or name == "hardness_hv"
    return same_kind and abs(first.test_temp_c - second.test_temp_c) <= _SAME_TEST_C


def _with_hardness_apart(row: Measurement, temp_c: float | None) -> list[Measurement]:
    if temp_c is None or row.hardness_hv is None:
        return [row]
    blanks: Record = dict.fromkeys(name for name in MEASURED if name != "hardness_hv")
    condition = replace(row.condition, test_temp_c=temp_c)
    return [replace(row, hardness_hv=None), replace(row, condition=condition, **blanks)]
