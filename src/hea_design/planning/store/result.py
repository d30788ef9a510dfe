"""What is known of one specimen, and when two statements are of the same measurement."""

from collections.abc import Sequence
from dataclasses import dataclass, field
from typing import Any

from hea_design.alloys.phase import Phases
from hea_design.alloys.properties import RANGES
from hea_design.planning.store.migrations import Values
from hea_design.tables.sameness import is_same
from hea_design.tables.tabular import Record

STATUSES = COMPLETE, PARTIAL, FAILED, LOST = "complete", "partial", "failed", "lost"
PENDING = "pending"
MEASURED = (*RANGES, "phase")
TEST = ("test", "test_temp_c")
APART_TEMP = "hardness_temp_c"  # where what is measured apart from the test was measured
CONDITIONS = (*TEST, APART_TEMP)
FIELDS = ("status", "formula", "route", *TEST, *MEASURED, APART_TEMP, "note")
_NEXT_STATUSES = {PARTIAL: (COMPLETE, FAILED, LOST), COMPLETE: (PARTIAL,)}


def numbers_in(values: Record) -> list[tuple[str, Any]]:
    """The measured figures among these values."""
    return [(name, values[name]) for name in RANGES if name in values]


def _refines(phases: str | None, other: str | None) -> bool:
    return bool(phases and other and Phases.parse(phases).refines(Phases.parse(other)))


@dataclass(eq=False)
class Result:
    """One specimen. A lower bound is held as text, as in `>50`.

    `values` has keys from FIELDS, and an `OwnColumn` for each of the user's. `earlier` holds every
    value that each key ever had, so that recording an old file again undoes no correction.
    """

    values: Values = field(default_factory=dict)
    earlier: dict[str, list[Any]] = field(default_factory=dict)
    withdrawn: bool = False
    is_named: bool = False  # by its user, and not just numbered
    history: list[Record] = field(default_factory=list)
    number: int = 0  # in order of arrival
    file: str = ""  # that it first came from
    lines: dict[str, int] = field(default_factory=dict)  # of the journal, that last set each key

    def status(self, wanted: Sequence[str]) -> str:
        """The stated status, but a result with all that the goal needs is complete."""
        stated = self.values.get("status", PARTIAL)
        if stated != PARTIAL:
            return stated
        if not any(name in self.values for name in MEASURED):
            return PENDING
        return COMPLETE if all(name in self.values for name in wanted) else PARTIAL

    @property
    def is_void(self) -> bool:
        """Whether a new measurement may take its place."""
        return self.withdrawn or self.values.get("status") == LOST

    @property
    def unused(self) -> set[str]:
        """What was measured, but is not learned as the result is lost, failed or withdrawn."""
        is_failed = self.values.get("status") == FAILED
        return self.values.keys() & {*(MEASURED if self.is_void else RANGES if is_failed else ())}

    @property
    def figures(self) -> list[tuple[str, Any]]:
        """Every measured figure that it ever had."""
        return [(name, value) for name in RANGES for value in self.earlier.get(name, ())]

    @classmethod
    def holding(cls, values: Values) -> Result:
        """A result that never held other values than these."""
        return cls(values, {key: [value] for key, value in values.items()})

    def unknown(self, values: Record) -> Record:
        """Those of `values` that it has never held."""
        return {key: value for key, value in values.items() if not self._has_held(key, value)}

    def _has_held(self, key: str, value: Any) -> bool:
        earlier = self.earlier.get(key, ())
        if any(is_same(value, old) for old in earlier):
            return True
        if key != "phase" or self._is_named_by(key, value):
            return False
        corrected = [old for old in earlier if not _refines(self.values.get(key), old)]
        return any(_refines(old, value) or _refines(value, old) for old in corrected)

    def _is_named_by(self, key: str, value: Any) -> bool:
        """Whether `value` gives the names of the phases whose class it holds."""
        return key == "phase" and _refines(value, self.values.get(key))

    def clashes(self, values: Record) -> list[str]:
        """The fields in which these values would replace what it holds."""
        return [
            key
            for key, value in self.unknown(values).items()
            if key in FIELDS and key != "note" and key in self.values
            if not self._is_named_by(key, value)
            if key != "status" or value not in _NEXT_STATUSES.get(self.values[key], ())
        ]

    def differences(self, values: Record) -> str:
        """The clashes in words."""
        return "; ".join(f"{k} {self.values[k]}, not {values[k]}" for k in self.clashes(values))

    def is_stated_by(self, values: Record) -> bool:
        """Whether `values` are of this measurement: they share a figure, and differ in none."""
        unknown = {k for k, v in self.unknown(values).items() if not self._is_named_by(k, v)}
        if any(key in unknown and key in self.earlier for key in (*MEASURED, *CONDITIONS)):
            return False
        shared = RANGES if numbers_in(values) else ("phase", "status", "note")
        has_more = not numbers_in(values) and numbers_in(self.values)
        return not has_more and any(key in values and key not in unknown for key in shared)
