"""How alike two recipes are: what counts as a repeat, and what a failed melt warns against."""

import numpy as np

from hea_design.models.element_table import ElementTable
from hea_design.models.encoding import Array, Inputs
from hea_design.models.outputs import ELONGATION, YIELD, Outputs, library_of
from hea_design.models.posterior.process import squared_distances
from hea_design.models.route_summary import route_summary

# Recipes are 1 apart when 4 at% of one element is swapped for another, or, at one composition,
# when the anneal differs by about 90 °C or the rolling by 12 %.
_SWAP_AT_PCT = 4.0
_ROUTE_CHANGE = 0.25
_OUTCOME_CHANGE = (0.25, 1.0)  # in log yield and root elongation
_FAILURE_RADIUS = 1.6
_ROUTE_BLAME = 0.3  # a melt that cracked is likely to crack on another route too
_DOUBT = 0.08


def recipe_points(table: ElementTable, inputs: Inputs) -> Array:
    """Coordinates (n, d) of composition and route."""
    route = route_summary(inputs, inputs.fractions @ table.melting_k) / _ROUTE_CHANGE
    composition = _composition_points(inputs)
    return library_of(route, composition).concatenate([composition, route], axis=1)


def outcome_points(inputs: Inputs, outputs: Outputs) -> np.ndarray:
    """Coordinates in which one composition on two routes is one point, if both do the same."""
    outcome = outputs.mean[:, [YIELD, ELONGATION]] / _OUTCOME_CHANGE
    return np.hstack([_composition_points(inputs), outcome], dtype=float)


def _composition_points(inputs: Inputs) -> Array:
    return inputs.fractions * 100 / (_SWAP_AT_PCT * 2**0.5)


def nearest_distance(points: np.ndarray, others: np.ndarray) -> np.ndarray:
    """From each point to the nearest of `others`."""
    return squared_distances(points.astype(float), others).min(axis=1, initial=np.inf) ** 0.5


def failure_risk(points: Array, failed: Array, made: Array, elements: int) -> Array:
    """The chance (n,) that a recipe fails as the `failed` did, unlike those `made`."""
    xp = library_of(points, failed, made)
    blame = np.where(np.arange(points.shape[1]) < elements, 1, _ROUTE_BLAME) / _FAILURE_RADIUS

    def closeness(others: Array) -> Array:
        return xp.exp(-squared_distances(points * blame, others * blame) / 2).sum(axis=1)

    warned = closeness(failed)
    return warned / (warned + closeness(made) + _DOUBT)
