"""The paper's network: ReLU layers on min-max scaled inputs. Many of them run side by side."""

from typing import NamedTuple

import flax.linen as nn
import jax
import numpy as np

from hea_design.models.arrays import Array, Weights

PAPER_SIZE = (3, 47)


class MinMax(NamedTuple):
    """Scaling that takes each column of the training rows to the range 0 to 1."""

    low: Array
    span: Array

    @classmethod
    def of(cls, values: np.ndarray) -> MinMax:
        """The scaling of these rows. A constant column becomes 0."""
        span = np.ptp(values, axis=0)
        return cls(values.min(axis=0), np.where(span > 0, span, 1).astype(values.dtype))

    def scale(self, values: Array) -> Array:
        """From units to the scaled range."""
        return (values - self.low) / self.span

    def unscale(self, scaled: Array) -> Array:
        """From the scaled range to units."""
        return scaled * self.span + self.low


class Network(nn.Module):
    """Layers of these widths. Several outputs end in a softmax, and a single one is linear.

    Rows run along the last axis inside, which makes such small layers a third faster.
    """

    widths: tuple[int, ...]

    @nn.compact
    def __call__(self, rows: Array) -> Array:
        values = rows.T
        for layer, width in enumerate(self.widths):
            values = nn.relu(values) if layer else values
            shape = (width, len(values))
            kernel = self.param(f"kernel{layer}", nn.initializers.glorot_uniform(), shape)
            values = kernel @ values + self.param(f"bias{layer}", nn.initializers.zeros, (width, 1))
        return (nn.softmax(values, axis=0) if self.widths[-1] > 1 else values).T


def run_network(network: Weights, rows: Array) -> Array:
    """One network's outputs (rows, outputs) for scaled inputs (rows, inputs)."""
    widths = tuple(len(network[f"bias{layer}"]) for layer in range(len(network) // 2))
    return Network(widths).apply({"params": network}, rows)


def run_networks(networks: Weights, rows: Array) -> Array:
    """The outputs (networks, rows, outputs) of a stack of networks."""
    return jax.vmap(run_network, in_axes=(0, None))(networks, rows)
