"""The optimiser loop, which trains one network."""

from collections.abc import Callable
from functools import cache
from typing import Any, NamedTuple

import jax
import jax.numpy as jnp
import numpy as np
import optax

from hea_design.models.arrays import Array, Weights, by_property
from hea_design.models.compiling import compiled
from hea_design.models.inputs import Inputs
from hea_design.models.network.matrix import Matrix
from hea_design.models.network.member import Member
from hea_design.models.training.labels import Labels

_BATCH = 192
_STEPS_AT_ONCE = 100
_LEARNING_RATE = 0.012
_WEIGHT_DECAY = 0.4
_TAIL = 4.0  # degrees of freedom of the Student-t loss
_PROPERTY_WEIGHTS = by_property(yield_mpa=1, elongation_pct=0.7, uts_mpa=0.4, hardness_hv=0.4)
_GRAIN_WEIGHT, _L12_SIZE_WEIGHT = 1.0, 1.0
_OFFSET_SD = by_property(
    yield_mpa=0.08, elongation_pct=0.4, uts_mpa=0.08, hardness_hv=0.08
)  # of a whole paper, on the latent scale
OFFSET_SLOTS = 2048
_OFFSET_GAIN = 4  # offsets learn faster than the networks
_FOLDS = 5
_WARM_UP = 0.05  # of the steps


class Examples(NamedTuple):
    """Rows to train on."""

    matrix: Matrix
    inputs: Inputs
    labels: Labels
    log_l12_nm: Array  # (n,): its measured size, or NaN
    paper: Array  # (n,): under OFFSET_SLOTS
    paper_share: Array  # (n,): one over the paper's rows; 0 for a model-labelled row


def member_loss(params: Weights, batch: Examples) -> Array:
    """Student-t loss on properties, with stopped tests as lower bounds.

    Each paper has an offset of its own, so that its habits are not put down to its alloys.
    """
    labels, is_real = batch.labels, batch.paper_share[:, None] > 0
    predicted: Any = Member().apply({"params": params["member"]}, batch.matrix, batch.inputs)
    offset = _OFFSET_GAIN * params["offsets"].reshape(OFFSET_SLOTS, -1)[batch.paper] * is_real
    log_scale = jnp.where(is_real, predicted.log_scale, jax.lax.stop_gradient(predicted.log_scale))
    error = (labels.latent - predicted.mean - offset * _OFFSET_SD) * jnp.exp(-log_scale)
    exact = (_TAIL + 1) / 2 * jnp.log1p(error**2 / _TAIL) + log_scale
    properties = jnp.where(labels.is_bound, jax.nn.softplus(1.5 * error), exact) * labels.measured
    last = jax.tree.map(lambda field: field[-1], predicted.structure.states)
    grain_error = labels.log_grain_um + 2 * jnp.log(last.fineness)
    # The size that a paper gives for worked metal is not that of whole grains.
    has_grain = labels.has_grain * jax.lax.stop_gradient(1 - last.deformed)
    size_error = (jnp.nan_to_num(batch.log_l12_nm) - last.log_l12_nm) * jnp.isfinite(
        batch.log_l12_nm
    )
    return jnp.mean(
        properties @ _PROPERTY_WEIGHTS
        + _GRAIN_WEIGHT * jnp.log1p(grain_error**2) * has_grain
        + _L12_SIZE_WEIGHT * jnp.log1p(size_error**2)
        + jnp.sum(offset**2, axis=1) / 2 * batch.paper_share
    )


def train_member(examples: Examples, row_weights: np.ndarray, steps: int, seed: int) -> Weights:
    """The parameters of one `Member`."""
    first = jax.tree.map(lambda column: column[:1], examples)
    start = compiled(_initial, quick=True)(jax.random.key(seed), first)
    return minimised(member_loss, start, examples, row_weights, steps, seed, varied=_given_grains)[
        "member"
    ]


def _given_grains(batches: Examples, random: np.random.Generator) -> Examples:
    """With half of the measured grain sizes given, so that both uses of the model are trained."""
    labels = batches.labels
    is_given = labels.has_grain & (random.random(labels.has_grain.shape) < 0.5)
    sizes_um = is_given * np.exp(labels.log_grain_um)
    return batches._replace(inputs=batches.inputs._replace(grain_size_um=sizes_um))


def _initial(key: Array, example: Examples) -> Weights:
    member = Member().init(key, example.matrix, example.inputs)["params"]
    return {"member": member, "offsets": jnp.zeros(len(_OFFSET_SD) * OFFSET_SLOTS)}


def folds_of(groups: np.ndarray, counted: np.ndarray, seed: int) -> np.ndarray:
    """A fold for each row: groups stay whole, and those with `counted` rows are dealt evenly."""
    names = np.random.default_rng(seed).permutation(np.unique(groups))
    order = names[np.argsort(~np.isin(names, groups[counted]), kind="stable")]
    fold_of = {name: place % _FOLDS for place, name in enumerate(order)}
    return np.array([fold_of[group] for group in groups])


def resampled(
    weights: np.ndarray, papers: np.ndarray, random: np.random.Generator, variance: float = 1
) -> np.ndarray:
    """The rows' weights for one member, which sum to 1. `papers` numbers each row's paper.

    Each paper's weight is drawn with this `variance`; 1 is the Bayesian bootstrap.
    """
    drawn = weights * random.gamma(1 / variance, size=papers.max() + 1)[papers]
    return drawn / max(drawn.sum(), 1e-9)


def minimised(
    loss: Callable[[Weights, Any], Array],
    params: Weights,
    examples: Any,
    row_weights: np.ndarray,
    steps: int,
    seed: int,
    weight_decay: float = _WEIGHT_DECAY,
    varied: Callable[[Any, np.random.Generator], Any] = lambda batches, _: batches,
) -> Weights:
    """`params` after AdamW on batches of `examples`, drawn in proportion to `row_weights`."""
    random, chance = np.random.default_rng(seed), row_weights / row_weights.sum()
    carry = params, compiled(_OPTIMISER.init, quick=True)(params)
    count = np.arange(steps + -steps % _STEPS_AT_ONCE)
    warm_up = optax.linear_schedule(0, 1, _WARM_UP * count[-1])
    rates = np.asarray(
        warm_up(count) * optax.cosine_decay_schedule(_LEARNING_RATE, count[-1])(count)
    )
    for part in rates.reshape(-1, _STEPS_AT_ONCE):
        rows = random.choice(len(chance), (_STEPS_AT_ONCE, _BATCH), p=chance)
        batches = varied(jax.tree.map(lambda column, rows=rows: column[rows], examples), random)
        carry = jax.block_until_ready(
            _descent(loss)(carry, batches, part, np.float32(weight_decay))
        )
    return jax.device_get(carry[0])


_OPTIMISER = optax.chain(optax.clip_by_global_norm(1.0), optax.scale_by_adam())


def _is_kernel(params: Weights) -> Weights:
    return jax.tree.map_with_path(lambda path, _: path[-1].key == "kernel", params)


@cache
def _descent(loss: Callable[[Weights, Any], Array]) -> Callable[..., Any]:
    def descent(carry: tuple, batches: Any, rates: Array, weight_decay: Array) -> tuple:
        def step(carry: tuple, draw: tuple) -> tuple[tuple, None]:
            (params, state), (batch, rate) = carry, draw
            updates, state = _OPTIMISER.update(jax.grad(loss)(params, batch), state, params)
            decay = optax.add_decayed_weights(weight_decay, _is_kernel)
            updates, _ = decay.update(updates, decay.init(params), params)
            return (optax.tree.add_scale(params, -rate, updates), state), None

        return jax.lax.scan(step, carry, (batches, rates))[0]

    return compiled(descent, quick=False)
