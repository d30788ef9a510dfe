"""Predictions in the units and under the names that users see."""

from collections.abc import Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass, field, replace
from functools import cached_property
from itertools import compress
from typing import Any, Self

import numpy as np

from hea_design.alloys import Alloy, Condition
from hea_design.alloys.alloy import checked_alloy
from hea_design.alloys.phase import NAMED_PHASES, PHASES
from hea_design.alloys.properties import PROPERTIES, bound_names, index_of
from hea_design.errors import Message, Spelling
from hea_design.models.inputs import Inputs
from hea_design.models.model import Model
from hea_design.models.nearest import NearestMeasured
from hea_design.models.outputs import SUPPORTS, Z_90, Outputs, from_latent
from hea_design.models.physics.reported_descriptors import DECIMALS, reported_descriptors
from hea_design.tables.dataset import Dataset
from hea_design.tables.own_columns import carried
from hea_design.tables.tabular import Record, Tabular


class Prediction(Alloy):
    """An alloy whose predicted fields, such as `yield_mpa`, can be read as attributes."""

    record: Record

    def __init__(self, alloy: Alloy, record: Record) -> None:
        super().__init__(alloy.composition, alloy.route)
        object.__setattr__(self, "record", record)

    def __getattr__(self, name: str) -> Any:
        if name not in vars(self).get("record", ()):
            raise AttributeError(f"a prediction has no field {name!r}")
        return self.record[name]

    def __eq__(self, other: object) -> bool:
        same = isinstance(other, Alloy) and self.composition == other.composition
        return same and self.route == other.route  # type: ignore[attr-defined]

    __hash__ = Alloy.__hash__


@dataclass(frozen=True, eq=False, repr=False)
class Predictions(Tabular):
    """One model's predictions for a sequence of alloys. Indexing gives a `Prediction`."""

    report = "alloys"

    model: Model
    alloys: Sequence[Alloy]
    conditions: Sequence[Condition]
    inputs: Inputs
    outputs: Outputs
    added: Mapping[str, Sequence[Any]] = field(default_factory=dict)
    rows: Dataset | None = None  # the table that the alloys came from, whose columns come along

    @classmethod
    def of(
        cls,
        model: Model,
        alloys: Alloy | Iterable[Alloy] | Dataset,
        condition: Condition,
        grain_size_um: float | None = None,
    ) -> Predictions:
        """Predict alloys with this test and grain size, or a dataset's rows each with its own."""
        grain_size_um = model.checked_grain_size(grain_size_um)
        if isinstance(alloys, Dataset):
            each, conditions = alloys.alloys, alloys.conditions
            sizes = [row.grain_size_um or grain_size_um for row in alloys]
        else:
            many = isinstance(alloys, Iterable) and not isinstance(alloys, str | Mapping)
            each = list(alloys) if many else [alloys]  # type: ignore[arg-type,list-item]
            conditions, sizes = [condition] * len(each), [grain_size_um] * len(each)
        for alloy in each:
            checked_alloy(alloy)
        inputs = model.encode(each, conditions, sizes)
        return cls(model, each, conditions, inputs, model.run(inputs))

    @cached_property
    def median(self) -> np.ndarray:
        """One row an alloy, with a column for each property."""
        return from_latent(self.outputs.mean)

    @cached_property
    def low(self) -> np.ndarray:
        """The lower ends of the 90 % intervals for one new measurement."""
        return from_latent(self.outputs.mean - Z_90 * self.outputs.sd)

    @cached_property
    def high(self) -> np.ndarray:
        """The upper ends."""
        return from_latent(self.outputs.mean + Z_90 * self.outputs.sd)

    def with_columns(self, **columns: Sequence[Any] | np.ndarray) -> Predictions:
        """The same predictions with more fields, one value an alloy."""
        plain = {k: v.tolist() if isinstance(v, np.ndarray) else v for k, v in columns.items()}
        return replace(self, added={**self.added, **plain})

    def worded(self, spelling: Spelling) -> Self:
        def plain(value: Any) -> Any:
            return value.worded(spelling) if isinstance(value, Message) else value

        return replace(self, added={name: [*map(plain, v)] for name, v in self.added.items()})

    def take(self, rows: Sequence[int] | np.ndarray) -> Predictions:
        """The predictions of these rows, in this order."""
        index = np.asarray(rows, int)

        def pick(values: Sequence[Any]) -> list[Any]:
            return [values[row] for row in index.tolist()]

        return Predictions(
            self.model,
            pick(self.alloys),
            pick(self.conditions),
            self.inputs.take(index),
            self.outputs.take(index),
            {name: pick(values) for name, values in self.added.items()},
            self.rows and Dataset(pick(self.rows)),
        )

    def columns(self) -> dict[str, Sequence[Any]]:
        """Every field as a list of plain JSON values, rounded as they are shown."""
        table, fractions = self.model.table, self.inputs.fractions
        phases = [phase.value for phase in PHASES]
        probability = self.outputs.phase_probability
        columns: dict[str, Sequence[Any]] = {
            "formula": [alloy.formula for alloy in self.alloys],
            "composition": [dict(alloy.composition.items()) for alloy in self.alloys],
            "route": [str(alloy.route) for alloy in self.alloys],
            "test": [condition.test for condition in self.conditions],
            "test_temp_c": [condition.test_temp_c for condition in self.conditions],
        }
        for each in map(PROPERTIES.__getitem__, self.model.properties):
            names = (each.column, *bound_names(each.column))
            for name, values in zip(names, (self.median, self.low, self.high), strict=True):
                columns[name] = _rounded(values[:, index_of(each)], each.decimals)
        columns |= {
            "phase": [phases[index] for index in probability.argmax(axis=1)],
            "phase_probability": [
                dict(zip(phases, p, strict=True)) for p in _rounded(probability, 4)
            ],
            **(
                {"phase_presence": presence_maps(self.outputs)} if self.outputs.names_phases else {}
            ),
            **self.added,
            "density_g_cm3": _rounded(table.density(fractions), 3),
            "cost_usd_kg": _rounded(table.cost(fractions), 2),
            "descriptors": self._descriptors(),
            "solidus_c": _rounded(self.outputs.solidus_c, 0),
            "in_domain": (self.outputs.support >= 0).tolist(),
            "unsupported": [
                [*compress(SUPPORTS, row)] for row in (self.outputs.supports < 0).tolist()
            ],
            "nearest": NearestMeasured.of(self.model).records(self.inputs),
        }
        return carried(self.rows, columns) if self.rows else columns

    def _descriptors(self) -> list[Record]:
        found = reported_descriptors(self.model.table, self.model.elements, self.inputs.fractions)
        rounded = np.column_stack(
            [found[name].round(places) + 0.0 for name, places in DECIMALS.items()]
        )
        rows = np.where(np.isnan(rounded), None, rounded).tolist()  # type: ignore[call-overload]
        return [dict(zip(DECIMALS, row, strict=True)) for row in rows]

    def records(self) -> list[Record]:
        columns = self.columns()
        return [dict(zip(columns, row, strict=True)) for row in zip(*columns.values(), strict=True)]

    def to_dict(self) -> Record:
        return {"model": self.model.identity, "alloys": self.records()}

    def __len__(self) -> int:
        return len(self.alloys)

    def __getitem__(self, index: int | slice) -> Any:
        if isinstance(index, slice):
            return self.take(range(len(self))[index])
        return Prediction(self.alloys[index], self.take([index]).records()[0])

    def __iter__(self) -> Iterator[Prediction]:
        return map(Prediction, self.alloys, self.records(), strict=True)

    def __repr__(self) -> str:
        return f"<Predictions of {len(self)} alloys by {self.model.identity}>"


def presence_maps(outputs: Outputs) -> list[dict[str, float]]:
    """For each alloy, the chance of each named phase."""
    names = [name.value for name in NAMED_PHASES]
    return [dict(zip(names, row, strict=True)) for row in _rounded(outputs.phase_presence, 4)]


def _rounded(values: np.ndarray, decimals: int) -> list[Any]:
    return np.round(np.asarray(values, np.float64), decimals).tolist()
