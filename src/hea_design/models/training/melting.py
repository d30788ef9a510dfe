"""Learning the solidus from Thermo-Calc's tables, the databases and published heat treatments."""

from collections.abc import Mapping
from typing import Any, NamedTuple

import jax
import jax.numpy as jnp
import numpy as np
import pandas as pd

from hea_design.alloys import Alloy, Composition, Condition
from hea_design.alloys.elements import DEFAULT_ELEMENTS
from hea_design.alloys.step import SOLIDUS_GAP_C
from hea_design.models.arrays import Array, Weights
from hea_design.models.compiling import compiled
from hea_design.models.inputs import TEMP, Inputs, encode
from hea_design.models.network.features import features_of
from hea_design.models.network.melting import SolidusNetwork, learned_solidus
from hea_design.models.network.support import distances_from
from hea_design.models.physics.descriptors import Features
from hea_design.models.physics.solidus import solidus_c
from hea_design.models.thermodynamics.teaching import Equilibria
from hea_design.models.training.loop import folds_of, minimised

_OPEN_C = 1e4  # stands for no bound
_TABLE_ERROR_C, _RULE_ERROR_C = 10, 40
# Of each kind of example, against the tables'.
_DATABASE_WEIGHT, _TREATMENT_WEIGHT, _RULE_WEIGHT = 0.5, 0.25, 0.2
_CORNERS, _FAR = 4000, 0.6  # random alloys; those this far from all else keep the rule's value
_MEMBERS, _STEPS, _WEIGHT_DECAY = 4, 3000, 0.3
_CAUTION = 3.5  # scales under the median
_TOO_HOT_SHARE = 0.05  # of held-out alloys may melt under the hottest step that is allowed


class Bounds(NamedTuple):
    """The solidus of each composition lies between two temperatures."""

    fractions: Array
    low_c: Array
    high_c: Array


def solidus_loss(params: Weights, batch: tuple[Features, Array, Bounds]) -> Array:
    """The log chance that the solidus lies within its bounds, with a floor for gross errors."""
    features, rule_c, bounds = batch
    predicted: Any = SolidusNetwork().apply({"params": params}, features, rule_c)
    median_c, scale_c = predicted
    low, high = (jax.lax.logistic((end - median_c) / scale_c) for end in bounds[1:])
    return -jnp.mean(jnp.log(high - low + 1e-4))


def train_solidus(
    constants: Weights,
    tabulated_c: Mapping[Composition, float],
    equilibria: Equilibria | None,
    treated: Inputs,
    seed: int,
) -> Weights:
    """The `melting` weights. Their caution is set on alloy systems held out in turn."""
    fractions = encode(list(map(Alloy, tabulated_c)), DEFAULT_ELEMENTS, Condition()).fractions
    values_c = np.array(list(tabulated_c.values()), np.float32)
    kinds = [
        (Bounds(fractions, values_c - _TABLE_ERROR_C, values_c + _TABLE_ERROR_C), 1.0),
        (_survived(treated), _TREATMENT_WEIGHT),
        *([(_bracketed(equilibria), _DATABASE_WEIGHT)] if equilibria else []),
    ]
    known = np.vstack([bounds.fractions for bounds, _ in kinds])
    kinds.append((_empty_corners(constants, known, seed), _RULE_WEIGHT))
    bounds = Bounds(*map(np.concatenate, zip(*(bounds for bounds, _ in kinds), strict=True)))
    chances = np.concatenate([np.full(len(b.low_c), weight / len(b.low_c)) for b, weight in kinds])
    features, rule_c = jax.device_get(compiled(_seen, quick=True)(constants, bounds.fractions))
    first = jax.tree.map(lambda column: column[:1], (features, rule_c))

    def members(weights: np.ndarray) -> Weights:
        trained = []
        for own_seed in range(_MEMBERS * seed, _MEMBERS * (seed + 1)):
            start = compiled(_initial, quick=True)(jax.random.key(own_seed), *first)
            examples = (features, rule_c, bounds)
            trained.append(
                minimised(solidus_loss, start, examples, weights, _STEPS, own_seed, _WEIGHT_DECAY)
            )
        return jax.tree.map(lambda *leaves: np.stack(leaves), *trained)

    systems = np.array([composition.system for composition in tabulated_c])
    folds, excess_c = folds_of(systems, np.ones(len(systems), bool), seed), []
    for fold in np.unique(folds):
        held_out = np.flatnonzero(folds == fold)
        kept = chances * ~np.isin(np.arange(len(chances)), held_out)
        median_c, scale_c = compiled(learned_solidus, quick=True)(members(kept), features, rule_c)
        excess_c.append(np.asarray(median_c - _CAUTION * scale_c)[held_out] - values_c[held_out])
    shift_c = SOLIDUS_GAP_C - np.quantile(np.concatenate(excess_c), 1 - _TOO_HOT_SHARE)
    return {
        "members": members(chances),
        "caution": np.float32(_CAUTION),
        "shift_c": np.float32(shift_c),
        "is_unseen": np.zeros(len(DEFAULT_ELEMENTS), np.float32),
    }


def _seen(constants: Weights, fractions: Array) -> tuple[Features, Array]:
    return features_of(constants, fractions), solidus_c(constants["solidus"], fractions)


def _initial(key: Array, features: Features, rule_c: Array) -> Weights:
    return SolidusNetwork().init(key, features, rule_c)["params"]


def _by_composition(fractions: np.ndarray, low_c: np.ndarray, high_c: np.ndarray) -> Bounds:
    """The narrowest bounds that the rows of each composition give."""
    distinct, place = np.unique(fractions, axis=0, return_inverse=True)
    ends = pd.Series(low_c).groupby(place).max(), pd.Series(high_c).groupby(place).min()
    low, high = (end.to_numpy(np.float32) for end in ends)
    is_bounded = (low < high) & ((low > 0) | (high < _OPEN_C))
    return Bounds(distinct[is_bounded], low[is_bounded], high[is_bounded])


def _survived(treated: Inputs) -> Bounds:
    """An alloy did not melt in its hottest treatment, nor did its makers go to the very edge."""
    hottest_c = (treated.settings[..., TEMP] * treated.known[..., TEMP]).max(axis=1)
    low_c = np.where(hottest_c > 0, hottest_c + SOLIDUS_GAP_C, -_OPEN_C)
    return _by_composition(treated.fractions, low_c, np.full(len(low_c), _OPEN_C))


def _bracketed(equilibria: Equilibria) -> Bounds:
    low_c = np.where(equilibria.is_molten == 0, equilibria.temp_c, -_OPEN_C)
    high_c = np.where(equilibria.is_molten == 1, equilibria.temp_c, _OPEN_C)
    return _by_composition(equilibria.fractions, low_c, high_c)


def _empty_corners(constants: Weights, known: np.ndarray, seed: int) -> Bounds:
    random, shape = np.random.default_rng(seed), (_CORNERS, len(DEFAULT_ELEMENTS))
    is_in = random.random(shape).argsort(axis=1) < random.integers(1, 7, (_CORNERS, 1))
    amounts = is_in * random.gamma(1, size=shape)
    fractions = (amounts / amounts.sum(axis=1, keepdims=True)).astype(np.float32)
    fractions = fractions[distances_from(known, fractions) > _FAR]
    rule_c = np.asarray(compiled(solidus_c, quick=True)(constants["solidus"], fractions))
    return Bounds(fractions, rule_c - _RULE_ERROR_C, rule_c + _RULE_ERROR_C)
