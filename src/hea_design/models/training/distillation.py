"""Model-labelled examples that steady the networks where the laws are weak.

The laws describe FCC alloys in tension well. For the rest (BCC and multiphase alloys, compression
and hardness) the networks also learn from what extra trees and a Gaussian process say of
compositions between the measured ones. The teachers are then thrown away.
"""

import numpy as np
from sklearn.ensemble import ExtraTreesRegressor
from sklearn.gaussian_process import GaussianProcessRegressor
from sklearn.gaussian_process.kernels import Matern

from hea_design.alloys import Origin
from hea_design.alloys.properties import HARDNESS, index_of
from hea_design.alloys.step import COLD_WORK
from hea_design.models.arrays import Weights
from hea_design.models.compiling import compiled
from hea_design.models.inputs import Inputs
from hea_design.models.network.features import descriptors_of
from hea_design.models.physics.descriptors import DESCRIPTORS
from hea_design.models.physics.route_summary import is_kind, route_summary
from hea_design.models.training.labels import Labels

_EXAMPLES = 6000
LEAST_ROWS = 200  # with fewer, the laws know better than a teacher
_MOST_PROCESS_ROWS = 2500  # a Gaussian process is cubic
_FCC_VALENCE = 7.3
_ROLLED_WEIGHT = 0.3


def flat_features(constants: Weights, inputs: Inputs) -> np.ndarray:
    """Fractions, descriptors, the route's numbers and Larson-Miller terms, for generic models."""
    described = np.asarray(compiled(descriptors_of, quick=True)(constants, inputs.fractions))
    melting_k = described[:, DESCRIPTORS.index("melting_k")]
    route = route_summary(inputs, melting_k)
    rolled, heated, warmth, log_hours, *_ = route.T
    homologous = heated * (0.3 + 0.2 * warmth)
    larson_miller = homologous * (20 + 4 * log_hours / np.log(10))
    process = [homologous * melting_k, larson_miller, larson_miller * melting_k]
    origins = np.eye(len(Origin))[inputs.origin]
    as_rolled = rolled * (1 - heated)
    alloy = [inputs.fractions, described, inputs.fractions @ constants["priors"]]
    return np.column_stack([*alloy, route, origins, *process, as_rolled, inputs.test_temp_c])


def distilled_examples(
    constants: Weights, inputs: Inputs, labels: Labels, row_weights: np.ndarray, seed: int
) -> tuple[Inputs, Labels, np.ndarray]:
    """New alloys, their labels and their weights, from the rows whose weight is not zero."""
    random = np.random.default_rng(seed)
    examples, first = alloys_between(inputs, row_weights * labels.measured.any(axis=1), random)
    known, new = flat_features(constants, inputs), flat_features(constants, examples)
    valence = examples.fractions @ constants["table"]["valence"]
    laws_are_weak = (valence < _FCC_VALENCE) | (examples.compression > 0)
    made = Labels(*(np.zeros_like(column) for column in labels.take(first)))
    for index, rows in enumerate(labels.measured.T & (row_weights > 0)):
        asked = labels.measured[first, index] & (laws_are_weak | (index == index_of(HARDNESS)))
        if rows.sum() >= LEAST_ROWS and asked.any():
            values = labels.latent[rows, index]
            made.latent[asked, index] = _regressed(known[rows], values, new[asked], random)
            made.measured[asked, index] = True
    rolled = is_kind(examples.steps, *COLD_WORK).any(axis=1)
    return examples, made, made.measured.any(axis=1) * np.where(rolled, _ROLLED_WEIGHT, 1)


def alloys_between(
    inputs: Inputs, weights: np.ndarray, random: np.random.Generator, count: int = _EXAMPLES
) -> tuple[Inputs, np.ndarray]:
    """New alloys, and for each the row that gives its route, its test and most of its amounts."""
    parents = random.choice(len(weights), (count, 5), p=weights / weights.sum())
    first, *_ = parents.T
    return inputs.take(first)._replace(fractions=_crossed(inputs.fractions[parents], random)), first


def _crossed(parents: np.ndarray, random: np.random.Generator) -> np.ndarray:
    """Each first parent, with some amounts from the likest of the others, and all jittered."""
    first, others = parents[:, 0], parents[:, 1:]
    mate = others[np.arange(len(first)), abs(others - first[:, None]).sum(axis=2).argmin(axis=1)]
    swapped = random.random(first.shape) < 0.5 * random.random((len(first), 1))
    amounts = np.where(swapped, mate, first) * random.lognormal(0, 0.3, first.shape) + 1e-6 * first
    return (amounts / amounts.sum(axis=1, keepdims=True)).astype(np.float32)


def _regressed(
    known: np.ndarray, values: np.ndarray, new: np.ndarray, random: np.random.Generator
) -> np.ndarray:
    trees = ExtraTreesRegressor(60, max_features=0.4, random_state=0).fit(known, values)
    scale = np.sqrt(trees.feature_importances_) / (known.std(axis=0) + 1e-6)
    rows = random.permutation(len(known))[:_MOST_PROCESS_ROWS]
    process = GaussianProcessRegressor(Matern(1.5), alpha=0.05, optimizer=None, normalize_y=True)
    process.fit(known[rows] * scale, values[rows])
    return (trees.predict(new) + process.predict(new * scale)) / 2
