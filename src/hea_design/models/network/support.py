"""Whether the training data support an alloy: three Gaussian mixtures, and no stored rows.

One mixture is over composition. Those over route and over test take only a coarse view of
composition, since what is known of annealing one 3d-metal alloy carries over to the next.
"""

from collections.abc import Sequence

import jax.numpy as jnp
import numpy as np
from jax.nn import logsumexp

from hea_design.models.arrays import Array, Weights, library_of
from hea_design.models.inputs import Inputs
from hea_design.models.physics.element_table import ElementTable
from hea_design.models.physics.route_summary import TEST_COLUMNS, route_summary, total_strain

_COMPONENTS = 96
_WIDTH = 0.15  # least spread of a component: about 5 at% of a main element, or 50 °C
_WIDTH_AT_ZERO = 0.08  # the same for an element or a step that it lacks: about 1.5 at%
# This share of alloys from unseen papers counts as supported.
_HELD_OUT_SHARE = {"composition": 0.88, "route": 0.96, "test": 0.98}
# But the edge lies this many widths out, at least and at most: with few sources, and with many.
_LEAST_REACH, _MOST_REACH = 1.5, (3.0, 5.5)
# All the working steps together reach this far past the strain of this share of the rows.
_MORE_STRAIN, _STRAINED_SHARE = 0.5, 0.995
_MANY_SOURCES = 200
_FOLDS = 5
_PLENTY = 5 * _COMPONENTS


def composition_view(fractions: Array) -> Array:
    """Fractions on a scale where small additions count for more, and 1 is a large change."""
    return 3 * ((fractions + 0.06) ** 0.5 - 0.06**0.5)


def distances_from(known: np.ndarray, fractions: np.ndarray) -> np.ndarray:
    """Each composition's distance, in `composition_view`, from the nearest of those `known`."""
    from sklearn.metrics import pairwise_distances_argmin_min

    return pairwise_distances_argmin_min(composition_view(fractions), composition_view(known))[1]


def _views(table: ElementTable, inputs: Inputs) -> dict[str, Array]:
    xp, fractions = library_of(*table, *inputs), inputs.fractions
    melting_k = fractions @ table.melting_k
    coarse = xp.stack([fractions @ table.valence / 2, melting_k / 1000], axis=1)
    summary = route_summary(inputs, melting_k)
    route, test = summary[:, :-TEST_COLUMNS], summary[:, -TEST_COLUMNS:]
    return {
        "composition": composition_view(fractions),
        "route": xp.concatenate([coarse, route], axis=1),
        "test": xp.concatenate([coarse, test], axis=1),
    }


def embedding(table: ElementTable, inputs: Inputs) -> Array:
    """Coordinates (n, d) in which alloys much under 1 apart behave alike."""
    composition, route, test = _views(table, inputs).values()
    return jnp.concatenate([route, test[:, -TEST_COLUMNS:], composition], axis=1)


def remoteness(support: Weights, table: ElementTable, inputs: Inputs) -> Array:
    """Distance from the data in each of `outputs.SUPPORTS` that was fitted; 1 is their edge."""
    found = {
        name: jnp.sqrt(1e-2 + jnp.maximum(-2 * logsumexp(_closeness(support[name], view), 1), 0))
        / support[name]["edge"]
        for name, view in _views(table, inputs).items()
        if name in support
    }
    if "most_strain" in support["route"]:  # the paper's model has limits of its own
        strained = total_strain(inputs) / support["route"]["most_strain"]
        found["route"] = jnp.maximum(found["route"], strained**4)
    return jnp.stack(list(found.values()), axis=1)


def _closeness(mixture: Weights, points: Array) -> Array:
    """Each component's log weight, less half the squared distance from it in its own widths."""
    # A stored paper model has its one test in the last columns of its routes.
    centre, precision = (mixture[name][:, : points.shape[1]] for name in ("centre", "precision"))
    squared = points**2 @ precision.T - 2 * points @ (centre * precision).T
    return mixture["log_weight"] - (squared + (centre**2 * precision).sum(axis=1)) / 2


def fit_support(table: ElementTable, inputs: Inputs, sources: Sequence[str]) -> Weights:
    """Fit the mixtures to measured alloys. Their edges are set on papers held out in turn."""
    folds = np.unique(sources, return_inverse=True)[1] % _FOLDS
    support = {}
    for name, view in _views(table, inputs).items():
        points = np.asarray(view, np.float64)
        held_out = [
            -2 * np.logaddexp.reduce(_closeness(_mixture(points[~out]), points[out]), axis=1)
            for out in (folds == fold for fold in range(_FOLDS))
            if out.any() and not out.all()
        ]
        edge = np.quantile(np.concatenate(held_out or [[0]]).clip(0), _HELD_OUT_SHARE[name]) ** 0.5
        edge = np.clip(edge, _LEAST_REACH, _MOST_REACH[len(set(sources)) >= _MANY_SOURCES])
        support[name] = _mixture(points) | {"edge": np.float32(edge)}
    most_strain = np.quantile(total_strain(inputs), _STRAINED_SHARE) + _MORE_STRAIN
    support["route"]["most_strain"] = np.float32(most_strain)
    return support


def clusters_of(points: np.ndarray) -> list[np.ndarray]:
    """The distinct points in groups of like ones, by Ward's method."""
    from scipy.cluster.hierarchy import fcluster, ward

    distinct = np.unique(points.round(2), axis=0)
    if len(distinct) > 4000:  # clustering is quadratic
        distinct = np.random.default_rng(0).permutation(distinct)[:4000]
    many = len(distinct) > _COMPONENTS
    labels = fcluster(ward(distinct), _COMPONENTS, "maxclust") if many else np.arange(len(distinct))
    clusters = [distinct[labels == label] for label in np.unique(labels)]
    # The centre of one or two points would give those measured alloys away.
    return [cluster for cluster in clusters if len(distinct) < _PLENTY or len(cluster) > 2]


def _mixture(points: np.ndarray) -> Weights:
    clusters = clusters_of(points)
    sizes = np.array([len(cluster) for cluster in clusters])
    mixture = {
        "centre": [cluster.mean(axis=0) for cluster in clusters],
        "precision": [1 / (c.var(axis=0) + _least_width(c.mean(axis=0)) ** 2) for c in clusters],
        "log_weight": np.log(sizes / (sizes + 2)),  # a lone alloy supports less than a family
    }
    return {name: np.array(values, np.float32) for name, values in mixture.items()}


def _least_width(centre: np.ndarray) -> np.ndarray:
    return np.interp(abs(centre), [0, 0.3], [_WIDTH_AT_ZERO, _WIDTH])


def support_with_elements(support: Weights, count: int) -> Weights:
    """The same support with `count` more elements, of which the data hold none."""
    mixture, columns = support["composition"], ((0, 0), (0, count))
    widened = {
        "centre": np.pad(mixture["centre"], columns),
        "precision": np.pad(mixture["precision"], columns, constant_values=_WIDTH_AT_ZERO**-2),
    }
    return support | {"composition": mixture | widened}
