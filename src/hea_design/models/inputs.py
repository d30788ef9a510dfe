"""Alloys as arrays."""

import math
from collections.abc import Sequence
from typing import Any, NamedTuple

import numpy as np

from hea_design.alloys import Alloy, Condition, Cooling, Origin, Route, StepKind
from hea_design.alloys.alloy import element_refusal
from hea_design.alloys.step import SETTINGS
from hea_design.errors import InputError
from hea_design.models.arrays import Array

NO_STEP = 0
_SLOT_MULTIPLE = 4
STEP_CODES = {kind: code for code, kind in enumerate(StepKind, start=1)}
COOLING_CODES: dict[Cooling | None, int] = {None: 0} | {c: i for i, c in enumerate(Cooling, 1)}
ORIGIN_CODES = {origin: code for code, origin in enumerate(Origin)}
TEMP, TIME, REDUCTION, PRESSURE = range(len(SETTINGS))


class Inputs(NamedTuple):
    """A batch of n alloys with s step slots. A slot holding NO_STEP is skipped, wherever it is."""

    fractions: Array  # (n, elements): atomic fractions that sum to 1
    origin: Array  # (n,): ORIGIN_CODES
    steps: Array  # (n, s): STEP_CODES
    settings: Array  # (n, s, 4): °C, h, % and MPa
    known: Array  # (n, s, 4): 1.0 where the setting is given, else 0.0
    cooling: Array  # (n, s): COOLING_CODES
    compression: Array  # (n,): 1.0 in compression, 0.0 in tension
    test_temp_c: Array  # (n,)
    grain_size_um: Array  # (n,): as measured at the end of the route, or 0 to predict it

    def take(self, rows: Any) -> Inputs:
        """The batch of these rows."""
        return Inputs(*(column[rows] for column in self))


def padded_slots(steps: int) -> int:
    """The slots for a route of so many steps. Each shape compiles anew, so few are used."""
    return _SLOT_MULTIPLE * max(math.ceil(steps / _SLOT_MULTIPLE), 1)


def encode(
    alloys: Sequence[Alloy],
    elements: Sequence[str],
    conditions: Condition | Sequence[Condition],
    min_slots: int = 1,
    grain_sizes_um: Sequence[float | None] | None = None,
) -> Inputs:
    """Arrays for `alloys`, with one column of fractions for each of `elements`."""
    columns = {symbol: column for column, symbol in enumerate(elements)}
    fractions = np.zeros((len(alloys), len(elements)), np.float32)
    routes: dict[Route, int] = {}
    route_of = np.zeros(len(alloys), int)
    for row, alloy in enumerate(alloys):
        for symbol, at_pct in alloy.composition.items():
            if symbol not in columns:
                raise InputError(f"{alloy.formula}: {element_refusal(alloy, elements)}")
            fractions[row, columns[symbol]] = at_pct / 100
        route_of[row] = routes.setdefault(alloy.route, len(routes))
    each = [conditions] * len(alloys) if isinstance(conditions, Condition) else conditions
    if len(each) != len(alloys):
        raise InputError(f"there are {len(alloys)} alloys but {len(each)} test conditions")
    origin, steps, settings, known, cooling = (
        column[route_of] for column in _encode_routes(list(routes), min_slots)
    )
    compression = np.array([c.test == "compression" for c in each], np.float32)
    test_temp_c = np.array([c.test_temp_c for c in each], np.float32)
    grains = np.array([size or 0 for size in grain_sizes_um or [0] * len(alloys)], np.float32)
    return Inputs(
        fractions, origin, steps, settings, known, cooling, compression, test_temp_c, grains
    )


def _encode_routes(routes: list[Route], min_slots: int) -> tuple[np.ndarray, ...]:
    shape = (len(routes), max([min_slots, *(len(route.steps) for route in routes)]))
    steps, cooling = np.zeros(shape, np.int32), np.zeros(shape, np.int32)
    settings = np.full((*shape, len(SETTINGS)), np.nan, np.float32)
    for row, route in enumerate(routes):
        for slot, step in enumerate(route):
            steps[row, slot] = STEP_CODES[step.kind]
            cooling[row, slot] = COOLING_CODES[step.cooling]
            settings[row, slot] = [getattr(step, name) for name in SETTINGS]
    origin = np.array([ORIGIN_CODES[route.origin] for route in routes], np.int32)
    known = np.isfinite(settings).astype(np.float32)
    return origin, steps, np.nan_to_num(settings), known, cooling
