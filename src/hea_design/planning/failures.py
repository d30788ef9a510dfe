"""What counts as a repeat of an experiment, and what a failed melt warns against."""

import numpy as np

from hea_design.models import similarity
from hea_design.models.arrays import Array, library_of
from hea_design.models.inputs import Inputs
from hea_design.models.outputs import ELONGATION, YIELD, Outputs
from hea_design.models.physics.element_table import ElementTable

# Recipes are 1 apart when 4 at% of one element is swapped for another, or, at one composition,
# when the anneal differs by about 90 °C or the rolling by 12 %.
_COMPOSITION_WEIGHT, _ROUTE_WEIGHT = 100 / (4 * 2**0.5), 4
_OUTCOME_CHANGE = (0.25, 1.0)  # in log yield and root elongation
_FAILURE_RADIUS = 1.6
_ROUTE_BLAME = 0.3  # a melt that cracked is likely to crack on another route too
_DOUBT = 0.08


def recipe_points(table: ElementTable, inputs: Inputs) -> Array:
    """Coordinates (n, d) in which a campaign's recipes are told apart."""
    return similarity.recipe_points(table, inputs, _COMPOSITION_WEIGHT, _ROUTE_WEIGHT)


def outcome_points(inputs: Inputs, outputs: Outputs) -> np.ndarray:
    """Coordinates in which one composition on two routes is one point, if both do the same."""
    outcome = outputs.mean[:, [YIELD, ELONGATION]] / _OUTCOME_CHANGE
    return np.hstack([_COMPOSITION_WEIGHT * inputs.fractions, outcome], dtype=float)


def failure_risk(points: Array, failed: Array, made: Array, elements: int) -> Array:
    """The chance (n,) that a recipe fails as the `failed` did, unlike those `made`."""
    xp = library_of(points, failed, made)
    blame = np.where(np.arange(points.shape[1]) < elements, 1, _ROUTE_BLAME) / _FAILURE_RADIUS

    def closeness(others: Array) -> Array:
        return xp.exp(-similarity.squared_distances(points * blame, others * blame) / 2).sum(axis=1)

    warned = closeness(failed)
    return warned / (warned + closeness(made) + _DOUBT)
