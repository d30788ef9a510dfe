"""The measured alloys that are like a predicted one in composition, route and test."""

from dataclasses import dataclass
from functools import lru_cache
from typing import NamedTuple

import numpy as np

from hea_design.alloys import Origin
from hea_design.alloys.properties import PROPERTIES
from hea_design.alloys.step import COLD_WORK, HOT_WORK, ZERO_CELSIUS_K
from hea_design.models.inputs import ORIGIN_CODES, REDUCTION, TEMP, Inputs, encode
from hea_design.models.model import Model
from hea_design.models.physics.kinetics import is_heating
from hea_design.models.physics.route_summary import filled_settings, is_kind
from hea_design.models.similarity import squared_distances
from hea_design.tables.dataset import NAMED, Dataset
from hea_design.tables.published.evidence import with_downloaded
from hea_design.tables.tabular import Record

_SHOWN = 3
_OTHER_ORIGINS = [code for origin, code in ORIGIN_CODES.items() if origin != Origin.CAST]
_CHUNK = 1024
MOST_AT_PCT = 20  # of the atoms are other ones
_TEST_GAP_SHARE = 0.13  # of the temperature in kelvin
# Each of these alone makes another route: reductions, °C, and log hours.
_FINAL_ROLLING, _EARLIER_ROLLING, _LAST_HEAT_C, _LOG_HOURS = 0.2, 0.6, 130, 7
# Of the melting point. Above the second, one heat is like another for metal that was not rolled.
_RECRYSTALLISING, _SETTLED = 0.56, 0.68
_HOT_WORKED, _VAGUE = 0.6, 0.6  # the route distance for hot work, and for a setting left out
_AT_PCT_PER_ROUTE = 15  # in ranking, what another route is worth
_NO_YIELD_AT_PCT = 8  # a row with a yield says more than one without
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


class EndStates(NamedTuple):
    """What n routes leave behind."""

    points: np.ndarray  # (n, d): routes over 1 apart leave unlike states
    is_vague: np.ndarray  # a setting that decides it is left out

    @classmethod
    def of(cls, model: Model, inputs: Inputs) -> EndStates:
        """From the last heating, and the rolling before and after it."""
        melting_k = inputs.fractions @ model.table.melting_k
        homologous, log_hours, reduction = filled_settings(inputs, melting_k)
        rolls, heats = is_kind(inputs.steps, *COLD_WORK), is_heating(inputs.steps)
        later = np.tri(inputs.steps.shape[1], k=-1, dtype=np.float32)
        is_final = heats @ later == 0
        last = heats * is_final
        recrystallises = (heats - last) * (homologous > _RECRYSTALLISING)
        is_kept = ~is_final & (recrystallises @ later == 0)
        final, earlier, kept = (
            1 - np.prod(1 - rolls * reduction * when, axis=1)
            for when in (is_final, ~is_final, is_kept)
        )
        # A casting counts as left at a high heat, and later rolling hides the heat before it.
        heat = np.where(last.any(axis=1), (last * homologous).sum(axis=1), _SETTLED)
        heat = np.minimum(heat, _SETTLED + earlier)
        weight, is_settled = 1 - final, np.minimum(heat / _SETTLED, 1) ** 8
        columns = [
            (final / _FINAL_ROLLING) ** 0.5,
            weight * np.maximum(earlier - kept, 0) / _EARLIER_ROLLING,
            weight * kept / _EARLIER_ROLLING,
            weight * (heat - _SETTLED) * melting_k / _LAST_HEAT_C,
            weight * (last * log_hours).sum(axis=1) * (1 - is_settled) / _LOG_HOURS,
            weight * _HOT_WORKED * is_kind(inputs.steps, *HOT_WORK).any(axis=1),
            *(inputs.origin == code for code in _OTHER_ORIGINS),
        ]
        missing = last * (1 - inputs.known[..., TEMP]) + rolls * (1 - inputs.known[..., REDUCTION])
        return cls(np.stack(columns, axis=1, dtype=np.float32), missing.any(axis=1))


@dataclass(frozen=True, eq=False)
class NearestMeasured:
    """A model's evidence, laid out for looking up neighbours."""

    model: Model
    rows: Dataset
    inputs: Inputs
    states: EndStates
    has_yield: np.ndarray
    is_tested: np.ndarray  # not for a hardness or a phase alone, which hold for either test

    @staticmethod
    @lru_cache(maxsize=4)
    def of(model: Model) -> NearestMeasured:
        """The look-up for the model's rows and the downloaded ones, if they are of its elements."""
        rows = with_downloaded(model.evidence).within(model.elements)
        inputs = encode(rows.alloys, model.elements, rows.conditions)
        has_yield = np.array([row.yield_mpa is not None for row in rows], bool)
        is_tested = has_yield | np.array([bool(r.elongation_pct or r.uts_mpa) for r in rows], bool)
        states = EndStates.of(model, inputs)
        return NearestMeasured(model, rows, inputs, states, has_yield, is_tested)

    def records(self, inputs: Inputs) -> list[list[Record]]:
        """For each alloy the nearest few measurements, nearest first, or none."""
        found: list[list[Record]] = [[] for _ in inputs.fractions]
        known: dict[int, Record] = {}
        for start in range(0, len(found) if self.rows else 0, _CHUNK):
            pairs = self._nearest(inputs.take(slice(start, start + _CHUNK)))
            for alloy, row, at_pct, route in zip(*(part.tolist() for part in pairs), strict=True):
                if row not in known:
                    record = self.rows[row].record()
                    known[row] = {name: record[name] for name in _FIELDS}
                distances = {"distance_at_pct": at_pct, "route_distance": route}
                found[start + alloy].append(known[row] | distances)
        return found

    def _nearest(self, inputs: Inputs) -> tuple[np.ndarray, ...]:
        """Pairs of an alloy and a row, with their distances in composition and in route."""
        from scipy.spatial.distance import cdist

        own, states = self.inputs, EndStates.of(self.model, inputs)
        routes = squared_distances(states.points, self.states.points)
        routes += _VAGUE**2 * (states.is_vague[:, None] | self.states.is_vague)
        is_like = (routes < 1) & (
            (inputs.compression[:, None] == own.compression) | ~self.is_tested
        )
        test_c = inputs.test_temp_c[:, None]
        is_like &= abs(test_c - own.test_temp_c) <= _TEST_GAP_SHARE * (test_c + ZERO_CELSIUS_K)
        rows = np.flatnonzero(is_like.any(axis=0))
        at_pct = 50 * cdist(inputs.fractions, own.fractions[rows], "cityblock")
        alloy, place = np.nonzero(is_like[:, rows] & (at_pct <= MOST_AT_PCT))
        row, at_pct = rows[place], at_pct[alloy, place]
        route = routes[alloy, row].astype(float) ** 0.5
        rank = np.hypot(at_pct, _AT_PCT_PER_ROUTE * route) + _NO_YIELD_AT_PCT * ~self.has_yield[row]
        order = np.argsort(alloy * 1e3 + rank, kind="stable")
        kept = order[np.arange(len(order)) - np.searchsorted(alloy, alloy) < _SHOWN]
        return alloy[kept], row[kept], at_pct[kept].round(1), route[kept].round(2)
