"""Training many members at once, each on its own draw of the measurements."""

from collections.abc import Callable
from functools import partial
from typing import NamedTuple

import jax
import jax.numpy as jnp
import numpy as np
import optax

from hea_design.alloys.phase import PHASES
from hea_design.models.encoding import Array, Inputs
from hea_design.models.network import Features, Member
from hea_design.models.outputs import to_latent
from hea_design.models.surrogate import Weights
from hea_design.tables.dataset import PROPERTIES, Dataset

_BATCH = 192
_STEPS_PER_REPORT = 100
_LEARNING_RATE = 8e-3
_WEIGHT_DECAY = 0.1
_TAIL = 4.0  # degrees of freedom of the Student-t loss
_PROPERTY_WEIGHTS = np.array([1, 0.7, 0.4, 0.4], np.float32)
_PHASE_WEIGHT = 0.7
_GRAIN_WEIGHT = 0.3


class Targets(NamedTuple):
    """Measurements as arrays. What was not measured is zero, with a weight of zero."""

    latent: Array  # (n, 4)
    measured: Array  # (n, 4)
    is_bound: Array  # (n, 4)
    phase: Array  # (n, 6), one-hot
    log_grain_um: Array  # (n,)
    has_grain: Array  # (n,)

    @classmethod
    def of(cls, dataset: Dataset) -> "Targets":
        """The targets of each row."""
        values = np.array([[getattr(r, name) for name in PROPERTIES] for r in dataset], np.float32)
        grain = np.array([row.grain_size_um for row in dataset], np.float32)
        return cls(
            latent=np.nan_to_num(to_latent(values)),
            measured=np.isfinite(values),
            is_bound=np.array([[name in r.lower_bounds for name in PROPERTIES] for r in dataset]),
            phase=np.array([[row.phase == phase for phase in PHASES] for row in dataset]),
            log_grain_um=np.nan_to_num(np.log(grain)),
            has_grain=np.isfinite(grain),
        )


Batch = tuple[Features, Inputs, Targets]


def member_loss(params: Weights, batch: Batch) -> Array:
    """Student-t loss on properties, with stopped tests as lower bounds; cross-entropy on phase."""
    features, inputs, targets = batch
    said = Member().apply({"params": params}, features, inputs)
    error = (targets.latent - said.mean) * jnp.exp(-said.log_scale)
    exact = (_TAIL + 1) / 2 * jnp.log1p(error**2 / _TAIL) + said.log_scale
    properties = jnp.where(targets.is_bound, jax.nn.softplus(1.5 * error), exact) * targets.measured
    phase = -jnp.sum(targets.phase * jax.nn.log_softmax(said.phase_logits), axis=1)
    grain = (
        jnp.log1p((targets.log_grain_um - said.states.log_grain_um[-1]) ** 2) * targets.has_grain
    )
    return jnp.mean(properties @ _PROPERTY_WEIGHTS + _PHASE_WEIGHT * phase + _GRAIN_WEIGHT * grain)


def train_members(
    data: Batch,
    row_weights: np.ndarray,
    steps: int,
    seed: int,
    progress: Callable[[int, int], None] | None = None,
) -> Weights:
    """One member for each row of `row_weights` (members, n), stacked along the first axis."""
    random = np.random.default_rng(seed)
    keys = jax.random.split(jax.random.key(seed), len(row_weights))
    params, state = _start(keys, jax.tree.map(lambda column: column[:1], data))
    chances = row_weights / row_weights.sum(axis=1, keepdims=True)
    rates = optax.warmup_cosine_decay_schedule(0, _LEARNING_RATE, steps // 20, steps)
    schedule = np.asarray(jax.jit(rates)(np.arange(steps)))
    data = jax.device_put(data)
    for done in range(0, steps, _STEPS_PER_REPORT):
        part = schedule[done : done + _STEPS_PER_REPORT]
        members = []
        for index, chance in enumerate(chances):
            rows = random.choice(len(chance), (len(part), _BATCH), p=chance)
            members.append(_descend(params[index], state[index], data, rows, part))
        params, state = zip(*jax.block_until_ready(members), strict=True)
        if progress:
            progress(done + len(part), steps)
    return jax.tree.map(lambda *leaves: np.stack(leaves), *params)


def _is_decayed(params: Weights) -> Weights:
    return jax.tree.map(lambda leaf: leaf.ndim == 2, params)


_OPTIMISER = optax.chain(
    optax.clip_by_global_norm(1.0),
    optax.scale_by_adam(),
    optax.add_decayed_weights(_WEIGHT_DECAY, _is_decayed),
)


@jax.jit
def _initial(key: Array, example: Batch) -> tuple[Weights, optax.OptState]:
    params = Member().init(key, *example[:2])["params"]
    return params, _OPTIMISER.init(params)


def _start(keys: Array, example: Batch) -> tuple:
    return tuple(zip(*(_initial(key, example) for key in keys), strict=True))


@partial(jax.jit, donate_argnums=(0, 1))
def _descend(
    params: Weights, state: optax.OptState, data: Batch, rows: Array, rates: Array
) -> tuple[Weights, optax.OptState]:
    def step(carry: tuple, draw: tuple[Array, Array]) -> tuple[tuple, None]:
        (params, state), (rows, rate) = carry, draw
        gradient = jax.grad(member_loss)(params, jax.tree.map(lambda column: column[rows], data))
        updates, state = _OPTIMISER.update(gradient, state, params)
        return (jax.tree.map(lambda value, move: value - rate * move, params, updates), state), None

    return jax.lax.scan(step, (params, state), (rows, rates))[0]
