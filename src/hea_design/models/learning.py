"""Training one network with optax."""

from collections.abc import Callable
from functools import cache
from typing import Any, NamedTuple

import jax
import jax.numpy as jnp
import numpy as np
import optax

from hea_design.models.compiling import compiled
from hea_design.models.encoding import Array, Inputs
from hea_design.models.features import Features
from hea_design.models.network import Member
from hea_design.models.surrogate import Weights
from hea_design.models.targets import Targets

_BATCH = 192
_STEPS_AT_ONCE = 100
_LEARNING_RATE = 0.012
_WEIGHT_DECAY, _PHASE_WEIGHT_DECAY = 0.7, 0.2
_TAIL = 4.0  # degrees of freedom of the Student-t loss
_PROPERTY_WEIGHTS = np.array([1, 0.7, 0.4, 0.4], np.float32)
_PHASE_WEIGHT, _GRAIN_WEIGHT = 0.7, 0.3
_OFFSET_SD = np.array([0.08, 0.4, 0.08, 0.08], np.float32)  # of a whole paper, on the latent scale
OFFSET_SLOTS = 1024


class Examples(NamedTuple):
    """Rows to train on."""

    features: Features
    inputs: Inputs
    targets: Targets
    paper: Array  # (n,): under OFFSET_SLOTS
    paper_share: Array  # (n,): one over the paper's rows; 0 for a model-labelled row


def member_loss(params: Weights, batch: Examples) -> Array:
    """Student-t loss on properties, with stopped tests as lower bounds; cross-entropy on phase.

    Each paper has an offset of its own, so that its habits are not put down to its alloys.
    """
    targets, is_real = batch.targets, batch.paper_share[:, None] > 0
    said: Any = Member().apply({"params": params["member"]}, batch.features, batch.inputs)
    offset = 4 * params["offsets"].reshape(-1, 4)[batch.paper] * is_real
    log_scale = jnp.where(is_real, said.log_scale, jax.lax.stop_gradient(said.log_scale))
    error = (targets.latent - said.mean - offset * _OFFSET_SD) * jnp.exp(-log_scale)
    exact = (_TAIL + 1) / 2 * jnp.log1p(error**2 / _TAIL) + log_scale
    properties = jnp.where(targets.is_bound, jax.nn.softplus(1.5 * error), exact) * targets.measured
    grain_error = targets.log_grain_um + 2 * jnp.log(said.states.fineness[-1])
    return jnp.mean(
        properties @ _PROPERTY_WEIGHTS
        + _PHASE_WEIGHT * optax.softmax_cross_entropy(said.phase_logits, targets.phase)
        + _GRAIN_WEIGHT * jnp.log1p(grain_error**2) * targets.has_grain
        + jnp.sum(offset**2, axis=1) / 2 * batch.paper_share
    )


def train_member(examples: Examples, row_weights: np.ndarray, steps: int, seed: int) -> Weights:
    """The parameters of one `Member`."""
    first = jax.tree.map(lambda column: column[:1], examples)
    start = compiled(_initial, quick=True)(jax.random.key(seed), first)
    return minimised(member_loss, start, examples, row_weights, steps, seed)["member"]


def _initial(key: Array, example: Examples) -> Weights:
    member = Member().init(key, example.features, example.inputs)["params"]
    return {"member": member, "offsets": jnp.zeros(4 * OFFSET_SLOTS)}


def minimised(
    loss: Callable[[Weights, Any], Array],
    params: Weights,
    examples: Any,
    row_weights: np.ndarray,
    steps: int,
    seed: int,
) -> Weights:
    """`params` after AdamW on batches of `examples`, drawn in proportion to `row_weights`."""
    random, chance = np.random.default_rng(seed), row_weights / row_weights.sum()
    carry = params, compiled(_OPTIMISER.init, quick=True)(params)
    done = np.linspace(0, 1, steps + -steps % _STEPS_AT_ONCE, dtype=np.float32)
    rates = _LEARNING_RATE * np.minimum(20 * done, 1) * np.cos(np.pi / 2 * done) ** 2
    for part in rates.reshape(-1, _STEPS_AT_ONCE):
        rows = random.choice(len(chance), (_STEPS_AT_ONCE, _BATCH), p=chance)
        batches = jax.tree.map(lambda column, rows=rows: column[rows], examples)
        carry = jax.block_until_ready(_descent(loss)(carry, batches, part))
    return jax.device_get(carry[0])


def _kernels(of_phases: bool) -> Callable[[Weights], Weights]:
    def is_one(path: tuple, _: Array) -> bool:
        names = [part.key for part in path]
        return names[-1] == "kernel" and ("phases" in names) == of_phases

    return lambda params: jax.tree.map_with_path(is_one, params)


_OPTIMISER = optax.chain(
    optax.clip_by_global_norm(1.0),
    optax.scale_by_adam(),
    optax.add_decayed_weights(_WEIGHT_DECAY, _kernels(of_phases=False)),
    optax.add_decayed_weights(_PHASE_WEIGHT_DECAY, _kernels(of_phases=True)),
)


@cache
def _descent(loss: Callable[[Weights, Any], Array]) -> Callable[..., Any]:
    def step(carry: tuple, draw: tuple) -> tuple[tuple, None]:
        (params, state), (batch, rate) = carry, draw
        updates, state = _OPTIMISER.update(jax.grad(loss)(params, batch), state, params)
        return (optax.tree.add_scale(params, -rate, updates), state), None

    return compiled(lambda carry, *draws: jax.lax.scan(step, carry, draws)[0], quick=False)
