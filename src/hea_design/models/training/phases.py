"""Training the phase networks: on measurements, on what trees make of them, and on equilibria."""

from collections import Counter
from collections.abc import Iterator
from typing import Any, NamedTuple

import jax
import jax.numpy as jnp
import numpy as np
import optax
from sklearn.ensemble import ExtraTreesRegressor

from hea_design.alloys import Cooling, Origin, StepKind
from hea_design.alloys.phase import MATRICES
from hea_design.alloys.step import ZERO_CELSIUS_K
from hea_design.models.arrays import Array, Weights
from hea_design.models.compiling import compiled
from hea_design.models.inputs import (
    COOLING_CODES,
    NO_STEP,
    ORIGIN_CODES,
    STEP_CODES,
    TEMP,
    TIME,
    Inputs,
)
from hea_design.models.network.features import features_of
from hea_design.models.network.phases import PhaseNetwork, odds_of
from hea_design.models.network.support import distances_from
from hea_design.models.phase_odds import presence_of
from hea_design.models.physics.descriptors import Features
from hea_design.models.physics.kinetics import FROZEN_IN_CASTING
from hea_design.models.physics.laws import CONSTITUENTS
from hea_design.models.thermodynamics.teaching import Equilibria
from hea_design.models.training.distillation import LEAST_ROWS, alloys_between, flat_features
from hea_design.models.training.labels import Labels
from hea_design.models.training.loop import minimised, resampled
from hea_design.models.training.teachers import Teachers
from hea_design.tables.dataset import Dataset

# Of each kind of example, against all measured rows.
_TREES_WEIGHT, _EQUILIBRIA_WEIGHT, _SOLVUS_WEIGHT = 1.8, 2.5, 0.08
_BY_ORIGIN = {Origin.CAST: 1, Origin.FILM: 0.03}
_WITHOUT_ROUTE = 0.4
_GIVING_WAY, _LEAST_SAY = 0.25, 0.05  # a database near measurements: how near, and what is left
_LONG_HOLD_H, _SETTLED_ABOVE, _AS_CAST_WITHIN = 300, 0.5, 0.05  # the last two of the melting point
_BETWEEN = 20_000
_NAMES_WEIGHT, _AMOUNTS_WEIGHT = 0.7, 2.0
_WEIGHT_DECAY, _PAPER_VARIANCE = 0.25, 0.15


class PhaseExamples(NamedTuple):
    """Rows to train on."""

    inputs: Inputs
    phase: Array  # (n, 6): probabilities, or zeros
    presence: Array  # (n, NAMED_PHASES): probabilities, or NaN
    is_equilibrium: Array  # (n,): it is of the temperature of the first step
    amounts: Array  # (n, CONSTITUENTS): at that equilibrium, or NaN


def phase_loss(params: Weights, batch: tuple[Features, PhaseExamples]) -> Array:
    """A measurement is of the end of its route, and an equilibrium of its one temperature."""
    features, examples = batch
    states: Any = PhaseNetwork().apply({"params": params}, features, examples.inputs)
    state = jnp.where(examples.is_equilibrium[:, None], states.equilibrium[0], states.after[-1])
    amounts = optax.sigmoid_binary_cross_entropy(
        states.amounts_at_equilibrium[0], jnp.nan_to_num(examples.amounts)
    )
    return jnp.mean(
        cross_entropy(*odds_of(state), examples.phase, examples.presence)
        + _AMOUNTS_WEIGHT * (amounts * jnp.isfinite(examples.amounts)).sum(axis=1)
    )


def cross_entropy(classes: Array, log_odds: Array, phase: Array, presence: Array) -> Array:
    """Of each row's class, and of the presence of each named phase that is known."""
    chance = presence_of(classes, log_odds) * (1 - 2e-5) + 1e-5
    seen, is_known = jnp.nan_to_num(presence), jnp.isfinite(presence)
    named = is_known * (seen * jnp.log(chance) + (1 - seen) * jnp.log1p(-chance))
    return -(phase * jnp.log(classes + 1e-6)).sum(axis=1) - _NAMES_WEIGHT * named.sum(axis=1)


def beside_class(second: np.ndarray) -> np.ndarray:
    """The presence of each named phase, less that of FCC and BCC, which the class tells."""
    return np.pad(second, ((0, 0), (len(MATRICES), 0)), constant_values=np.nan)


def observation_weights(dataset: Dataset) -> np.ndarray:
    """Each alloy counts once, however often it was tested, and a long series counts for less."""
    tests = Counter((row.source, row.alloy) for row in dataset if row.phase)
    alloys = Counter(source for source, _ in tests)
    return np.array(
        [
            _BY_ORIGIN.get(row.alloy.route.origin, 1 if row.alloy.route.steps else _WITHOUT_ROUTE)
            / (tests[row.source, row.alloy] * alloys[row.source] ** 0.2)
            if row.phase
            else 0
            for row in dataset
        ]
    )


def phase_members(
    constants: Weights,
    measured: tuple[Inputs, Labels, np.ndarray],
    papers: np.ndarray,
    teachers: Teachers,
    steps: int,
    seed: int,
) -> Iterator[Weights]:
    """The parameters of one `PhaseNetwork` after another, each with its own weighting of papers."""
    (inputs, labels, weights), random = measured, np.random.default_rng(seed)
    own = _as_seen(inputs, labels.phase, beside_class(labels.second))
    in_bulk = weights * (inputs.origin != ORIGIN_CODES[Origin.FILM])
    given = (teachers.equilibria, _EQUILIBRIA_WEIGHT), (teachers.solvus, _SOLVUS_WEIGHT)
    taught = []
    for teacher, weight in given:
        if teacher:
            diagram = _at_equilibrium(teacher, inputs)
            melting_k = diagram.inputs.fractions @ constants["table"]["melting_k"]
            taught.append((diagram, np.full(len(melting_k), weight / len(melting_k))))
            made, say = _as_if_made(diagram, melting_k, inputs.fractions[in_bulk > 0])
            taught.append((made, weight * say / len(say)))
    if np.count_nonzero(in_bulk) >= LEAST_ROWS:
        taught.append(_from_trees(constants, own, in_bulk, random))
    examples = jax.tree.map(lambda *parts: np.concatenate(parts), own, *(e for e, _ in taught))
    features = jax.device_get(
        compiled(features_of, quick=True)(constants, examples.inputs.fractions)
    )
    first = jax.tree.map(lambda column: column[:1], (features, examples.inputs))
    while True:
        drawn = resampled(weights, papers, random, _PAPER_VARIANCE)
        chances = np.concatenate([drawn, *(w for _, w in taught)])
        member_seed = int(random.integers(2**31))
        start = compiled(_initial, quick=True)(jax.random.key(member_seed), *first)
        if chances.any():
            batches = (features, examples)
            start = minimised(
                phase_loss, start, batches, chances, steps, member_seed, _WEIGHT_DECAY
            )
        yield jax.device_get(start)


def _as_seen(inputs: Inputs, phase: np.ndarray, presence: np.ndarray) -> PhaseExamples:
    """At the ends of their routes, where papers give no amounts."""
    no_amounts = np.full((len(phase), len(CONSTITUENTS)), np.nan, np.float32)
    return PhaseExamples(inputs, phase, presence, np.zeros(len(phase), bool), no_amounts)


def _initial(key: Array, features: Features, inputs: Inputs) -> Weights:
    return PhaseNetwork().init(key, features, inputs)["params"]


def _from_trees(
    constants: Weights, own: PhaseExamples, weights: np.ndarray, random: np.random.Generator
) -> tuple[PhaseExamples, np.ndarray]:
    """What extra trees say of alloys between the measured ones. The trees are then thrown away."""
    between, _ = alloys_between(own.inputs, weights, random, _BETWEEN)
    known, new = flat_features(constants, own.inputs), flat_features(constants, between)

    def said(values: np.ndarray) -> np.ndarray:
        rows = (weights > 0) & np.isfinite(values).all(axis=1)
        if rows.sum() < LEAST_ROWS:
            return np.full((len(new), values.shape[1]), np.nan, np.float32)
        trees = ExtraTreesRegressor(100, max_features=0.3, min_samples_leaf=2, random_state=0)
        return trees.fit(known[rows], values[rows], weights[rows]).predict(new).astype(np.float32)

    second = said(own.presence[:, len(MATRICES) :])
    examples = _as_seen(between, said(own.phase), beside_class(second))
    return examples, np.full(len(new), _TREES_WEIGHT / len(new))


def _at_equilibrium(teacher: Equilibria, measured: Inputs) -> PhaseExamples:
    """A teacher's points, with as many slots as `measured` has."""
    teacher = teacher.take(np.isfinite(teacher.presence).any(axis=1))
    inputs = jax.tree.map(np.zeros_like, measured.take(np.zeros(len(teacher.temp_c), int)))
    inputs.steps[:, 0], inputs.known[:, 0, TEMP] = STEP_CODES[StepKind.ANNEAL], 1
    inputs.settings[:, 0, TEMP], inputs.fractions[:] = teacher.temp_c, teacher.fractions
    (fcc, bcc), second = (
        teacher.presence[:, : len(MATRICES)].T,
        teacher.presence[:, len(MATRICES) :],
    )
    none = np.prod(1 - second, axis=1)
    alone = np.stack([fcc * (1 - bcc), bcc * (1 - fcc)], axis=1)
    classes = [alone * none[:, None], fcc * bcc, alone * (1 - none[:, None]), (1 - fcc) * (1 - bcc)]
    phase = np.nan_to_num(np.column_stack(classes) * np.isfinite(none * fcc * bcc)[:, None])
    presence = np.where(phase.any(axis=1, keepdims=True), beside_class(second), teacher.presence)
    matrices, others = np.hsplit(teacher.amounts, [len(MATRICES)])
    amounts = np.column_stack([matrices[:, 1] / matrices.sum(axis=1), others])
    return PhaseExamples(inputs, phase, presence, np.ones(len(phase), bool), amounts)


def _as_if_made(
    diagram: PhaseExamples, melting_k: np.ndarray, measured: np.ndarray
) -> tuple[PhaseExamples, np.ndarray]:
    """What a lab would see after a long hold, or in a casting, and the say that this has.

    A database has next to none near the `measured` compositions.
    """
    homologous = (diagram.inputs.settings[:, 0, TEMP] + ZERO_CELSIUS_K) / melting_k
    held = np.flatnonzero(homologous > _SETTLED_ABOVE)
    cast = np.flatnonzero(abs(homologous - FROZEN_IN_CASTING) < _AS_CAST_WITHIN)
    chosen = jax.tree.map(lambda column: column[np.append(held, cast)], diagram)
    made = _as_seen(chosen.inputs, chosen.phase, chosen.presence)
    made.inputs.settings[:, 0, TIME], made.inputs.known[:, 0, TIME] = _LONG_HOLD_H, 1
    made.inputs.cooling[:, 0] = COOLING_CODES[Cooling.WQ]
    made.inputs.steps[len(held) :] = NO_STEP
    distance = distances_from(measured, made.inputs.fractions)
    return made, 1 - (1 - _LEAST_SAY) * np.exp(-((distance / _GIVING_WAY) ** 2) / 2)
