"""Training stacks of the paper's networks, of one size or many, with Adam on squared error."""

from collections.abc import Sequence
from itertools import pairwise
from typing import NamedTuple

import jax
import numpy as np
import optax

from hea_design.models.arrays import Array, Weights
from hea_design.models.paper.network import run_network, run_networks

# The paper gives neither. The rate is Adam's usual one.
LEARNING_RATE = 1e-3
STEPS = 2000

Size = tuple[int, ...]  # the nodes of each hidden layer


class Task(NamedTuple):
    """Scaled rows to learn from. Every row is predicted; those in `trains` are fitted."""

    inputs: Array  # (rows, inputs)
    targets: Array  # (rows, outputs)
    trains: Array  # (rows,): True for a training row


def initial_networks(
    rng: np.random.Generator, task: Task, sizes: Sequence[Size], padded_to: Size
) -> Weights:
    """A stack of networks of these sizes, with Glorot's uniform weights and no biases.

    Nodes past a network's own size are masked to zero. A ReLU node with no weights in or out gets
    no gradient, so it stays masked through training.
    """
    ends = task.inputs.shape[1], task.targets.shape[1]
    own = np.array([(ends[0], *size, ends[1]) for size in sizes])[..., None, None]
    networks = {}
    for layer, (ins, outs) in enumerate(pairwise((ends[0], *padded_to, ends[1]))):
        fan_in, fan_out = own[:, layer], own[:, layer + 1]
        mask = (np.arange(outs)[:, None] < fan_out) & (np.arange(ins) < fan_in)
        kernel = rng.uniform(-1, 1, mask.shape) * np.sqrt(6 / (fan_in + fan_out)) * mask
        networks[f"kernel{layer}"] = kernel.astype(np.float32)
        networks[f"bias{layer}"] = np.zeros((len(sizes), outs, 1), np.float32)
    return networks


def train_networks(networks: Weights, task: Task, steps: int = STEPS) -> tuple[Weights, np.ndarray]:
    """The stack after `steps` full-batch steps, and its predictions (networks, rows, outputs)."""
    # Rows that do not train are cut off, down to a multiple of 12 so that folds share a program.
    count = task.trains.sum()
    kept = np.argsort(~task.trains, kind="stable")[: count + -count % 12]
    trained = _train(networks, Task(*(column[kept] for column in task)), steps)
    return jax.device_get((trained, _predict(trained, task.inputs)))


def squared_error(predicted: Array, task: Task) -> Array:
    """The mean over training rows, for predictions (..., rows, outputs)."""
    return ((predicted - task.targets) ** 2).sum(axis=-1) @ (task.trains / task.trains.sum())


@jax.jit
def _train(networks: Weights, task: Task, steps: int) -> Weights:
    adam = optax.adam(LEARNING_RATE)

    def loss(network: Weights) -> Array:
        return squared_error(run_network(network, task.inputs), task)

    def step(_: int, state: tuple) -> tuple:
        network, moments = state
        updates, moments = adam.update(jax.grad(loss)(network), moments)
        return optax.apply_updates(network, updates), moments

    def train(network: Weights) -> Weights:
        return jax.lax.fori_loop(0, steps, step, (network, adam.init(network)))[0]

    return jax.vmap(train)(networks)


_predict = jax.jit(run_networks)
