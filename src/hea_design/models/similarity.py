"""How alike two recipes are, whatever a model says of them."""

import numpy as np

from hea_design.models.arrays import Array, library_of
from hea_design.models.inputs import REDUCTION, TEMP, TIME, Inputs
from hea_design.models.physics.element_table import ElementTable
from hea_design.models.physics.route_summary import route_summary

# What makes a recipe another one to a reader: atomic fraction moved, °C, % and log hours.
_OTHER_FRACTION, _OTHER_TEMP_C, _OTHER_REDUCTION_PCT, _OTHER_LOG_TIME = 0.12, 100, 25, 3


def recipe_points(
    table: ElementTable, inputs: Inputs, composition_weight: float, route_weight: float
) -> Array:
    """Coordinates (n, d) of composition, then of route and test."""
    route = route_summary(inputs, inputs.fractions @ table.melting_k)
    parts = [composition_weight * inputs.fractions, route_weight * route]
    return library_of(*parts).concatenate(parts, axis=1)


def squared_distances(first: Array, second: Array) -> Array:
    """Between each of `first` (..., n, d) and each of `second` (..., m, d)."""
    lengths = (first**2).sum(-1)[..., None] + (second**2).sum(-1)[..., None, :]
    return library_of(first, second).maximum(lengths - 2 * first @ second.mT, 0)


def nearest_distance(points: np.ndarray, others: np.ndarray) -> np.ndarray:
    """From each point to the nearest of `others`."""
    return squared_distances(points.astype(float), others).min(axis=1, initial=np.inf) ** 0.5


def written_distance(inputs: Inputs, row: int) -> np.ndarray:
    """How unlike one row each recipe reads, step by step, and not by what its route does.

    1 is 6 at% exchanged, 100 °C, 25 % of reduction, twenty times as long, or other steps.
    """
    settings = inputs.settings
    times = np.log(settings[..., TIME] + 1e-3)
    by_setting = (
        abs(settings[..., TEMP] - settings[row, :, TEMP]) / _OTHER_TEMP_C
        + abs(settings[..., REDUCTION] - settings[row, :, REDUCTION]) / _OTHER_REDUCTION_PCT
        + abs(times - times[row]) / _OTHER_LOG_TIME
    )
    same_steps = (inputs.steps == inputs.steps[row]).all(axis=1)
    by_composition = abs(inputs.fractions - inputs.fractions[row]).sum(axis=1) / _OTHER_FRACTION
    return np.maximum(by_composition, np.where(same_steps, by_setting.max(axis=1), 1))
