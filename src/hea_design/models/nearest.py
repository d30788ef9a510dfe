"""The measured alloys that are closest to a predicted one."""

from dataclasses import dataclass
from functools import lru_cache

import numpy as np

from hea_design.alloys.properties import PROPERTIES
from hea_design.models.inputs import Inputs, encode
from hea_design.models.model import Model
from hea_design.models.similarity import recipe_points
from hea_design.tables.dataset import NAMED, Dataset
from hea_design.tables.tabular import Record

_SHOWN = 3
_CHUNK = 2048
_ROUTE_WEIGHT = 0.07  # a large change of route counts as 7 at% of one element
_NO_YIELD_DISTANCE = 0.08  # a row with a yield says more than one without
_FIELDS = (
    "formula",
    "route",
    "test",
    "test_temp_c",
    *PROPERTIES,
    "phase",
    NAMED,
    "lower_bounds",
    "source",
)


@dataclass(frozen=True, eq=False)
class NearestMeasured:
    """A model's evidence, laid out for looking up neighbours."""

    model: Model
    rows: Dataset
    points: np.ndarray

    @staticmethod
    @lru_cache(maxsize=4)
    def of(model: Model) -> "NearestMeasured":
        """The look-up for the rows of `model.evidence` that hold only the model's elements."""
        rows = model.evidence.within(model.elements)
        return NearestMeasured(
            model, rows, _points(model, encode(rows.alloys, model.elements, rows.conditions))
        )

    def records(self, inputs: Inputs) -> list[list[Record]]:
        """For each alloy the nearest few measurements, nearest first. Records are shared."""
        if not self.rows:
            return [[] for _ in inputs.fractions]
        no_yield = np.array([row.yield_mpa is None for row in self.rows])
        offsets = ((self.points**2).sum(axis=1) + no_yield * _NO_YIELD_DISTANCE**2).astype("f4")
        found = np.zeros((len(inputs.fractions), min(_SHOWN, len(self.rows))), int)
        for start in range(0, len(found), _CHUNK):
            chunk = slice(start, start + _CHUNK)
            distances = _points(self.model, inputs.take(chunk)) @ (-2 * self.points.T)
            distances += offsets
            for rank in range(found.shape[1]):
                found[chunk, rank] = distances.argmin(axis=1)
                distances[np.arange(len(distances)), found[chunk, rank]] = np.inf
        shown = {index: self._record(index) for index in np.unique(found).tolist()}
        return [[shown[index] for index in row] for row in found.tolist()]

    def _record(self, index: int) -> Record:
        record = self.rows[index].record()
        return {name: record[name] for name in _FIELDS}


def _points(model: Model, inputs: Inputs) -> np.ndarray:
    return recipe_points(model.table, inputs, 1, _ROUTE_WEIGHT).astype(np.float32)
