"""Measured alloys."""

from collections import Counter
from collections.abc import Container, Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass, field, replace
from typing import Any, overload

from hea_design.alloys import Alloy, Condition, Phase
from hea_design.alloys.phase import Phases
from hea_design.alloys.properties import PROPERTIES, RANGES
from hea_design.errors import InputError, checked_number
from hea_design.tables.tabular import Record, Tabular

NAMED = "named_phases"  # `Measurement.phases` in a record


@dataclass(frozen=True)
class Measurement:
    """An alloy, how it was tested, and whatever was measured on it.

    Give `phase` as what was seen, such as `FCC+sigma`: it becomes the class, and `phases` keeps the
    names. `lower_bounds` names the properties whose test was stopped early. `source` is the paper
    or lab: rows that share one are held out together. `extra` holds a user's own columns.
    """

    alloy: Alloy
    condition: Condition = field(default_factory=Condition)
    yield_mpa: float | None = None
    elongation_pct: float | None = None
    uts_mpa: float | None = None
    hardness_hv: float | None = None
    grain_size_um: float | None = None
    phase: Phase | Phases | str | None = None
    lower_bounds: frozenset[str] = frozenset()
    source: str = ""
    collection: str = ""
    extra: Mapping[str, Any] = field(default_factory=dict, hash=False)
    phases: Phases | None = None

    def __post_init__(self) -> None:
        for name, limits in RANGES.items():
            if (value := getattr(self, name)) is not None:
                object.__setattr__(self, name, checked_number(name, value, *limits))
        if self.phase is not None:
            seen, named = (Phases.parse(str(x)) for x in (self.phase, self.phases or self.phase))
            object.__setattr__(self, "phases", seen.named_by(named))
            object.__setattr__(self, "phase", seen.phase)
        elif self.phases is not None:
            object.__setattr__(self, "phases", None)
        uts_is_exact = self.uts_mpa is not None and "uts_mpa" not in self.lower_bounds
        if uts_is_exact and (self.yield_mpa or 0) > (self.uts_mpa or 0):
            raise InputError(f"yield ({self.yield_mpa:g} MPa) is above UTS ({self.uts_mpa:g} MPa)")

    @property
    def has_properties(self) -> bool:
        """Whether any strength, strain or hardness was measured."""
        return any(getattr(self, name) is not None for name in PROPERTIES)

    def bare(self) -> Measurement:
        """The measurement alone, without where it came from or a user's own columns."""
        return replace(self, source="", collection="", extra={})

    def record(self) -> Record:
        """The row as plain JSON values, which `from_record` reads back."""
        return {
            **self.extra,
            "formula": self.alloy.formula,
            "route": str(self.alloy.route),
            "test": self.condition.test,
            "test_temp_c": self.condition.test_temp_c,
            **{name: getattr(self, name) for name in RANGES},
            "phase": self.phase and str(self.phase),
            NAMED: self.phases and str(self.phases),
            "lower_bounds": sorted(self.lower_bounds),
            "source": self.source,
            "collection": self.collection,
        }

    @classmethod
    def from_record(cls, record: Record, known: Container[str] | None = None) -> Measurement:
        """The inverse of `record`. A name that is not among the `known` fields is a user's own."""
        is_own = (name for name in record if known is not None and name not in known)
        own = {f"input_{name}": record[name] for name in is_own if name in (*RANGES, NAMED)}
        record = {name: v for name, v in record.items() if f"input_{name}" not in own} | own
        rest = dict(record)
        alloy = Alloy(rest.pop("formula"), rest.pop("route"))
        condition = Condition(rest.pop("test"), rest.pop("test_temp_c"))
        lower_bounds = frozenset(rest.pop("lower_bounds", ()))
        names = [name for name in (*RANGES, "phase", "source", "collection") if name in rest]
        fields = {name: rest.pop(name) for name in names}
        fields["phases"] = rest.pop(NAMED, None)
        return cls(alloy, condition, lower_bounds=lower_bounds, extra=rest, **fields)


def _as_class(row: Measurement) -> Measurement:
    return replace(row, source="", collection="", extra={}, phases=None)


class Dataset(Sequence[Measurement], Tabular):
    """An immutable sequence of measurements. `notes` says how its file was understood."""

    report = "measured"

    def __init__(self, rows: Iterable[Measurement] = (), notes: Iterable[str] = ()) -> None:
        self._rows = tuple(rows)
        self.notes = tuple(notes)

    @property
    def alloys(self) -> list[Alloy]:
        """The alloy of each row."""
        return [row.alloy for row in self]

    @property
    def conditions(self) -> list[Condition]:
        """The test conditions of each row."""
        return [row.condition for row in self]

    def within(self, elements: Iterable[str]) -> Dataset:
        """The rows whose alloys hold no element but these."""
        allowed = set(elements)
        return Dataset(row for row in self if allowed.issuperset(row.alloy.composition))

    def without(self, others: Iterable[Measurement]) -> Dataset:
        """The rows less one for each of `others`, wherever it came from or names its phases."""
        left, kept = Counter(map(_as_class, others)), []
        for row in self:
            if left and left[bare := _as_class(row)]:
                left[bare] -= 1
            else:
                kept.append(row)
        return Dataset(kept)

    def records(self) -> list[Record]:
        return [row.record() for row in self]

    @overload
    def __getitem__(self, index: int) -> Measurement: ...
    @overload
    def __getitem__(self, index: slice) -> Dataset: ...
    def __getitem__(self, index: int | slice) -> Measurement | Dataset:
        return Dataset(self._rows[index]) if isinstance(index, slice) else self._rows[index]

    def __iter__(self) -> Iterator[Measurement]:
        return iter(self._rows)

    def __len__(self) -> int:
        return len(self._rows)

    def __add__(self, other: Dataset) -> Dataset:
        return Dataset([*self, *other], [*self.notes, *other.notes])

    def __repr__(self) -> str:
        return f"<Dataset of {len(self)} measurements>"
