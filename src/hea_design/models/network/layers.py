"""What the networks have in common."""

from functools import partial
from typing import Any, NamedTuple

import flax.linen as nn
import jax
import jax.numpy as jnp
import numpy as np

from hea_design.alloys import Origin
from hea_design.models.arrays import Array
from hea_design.models.inputs import ORIGIN_CODES
from hea_design.models.physics.constitution import Constitution
from hea_design.models.physics.descriptors import Features
from hea_design.models.physics.laws import Prior

zeros = nn.initializers.zeros
Correction = partial(nn.Dense, kernel_init=zeros)  # starts as no change to the prior


def silu(values: Array) -> Array:
    """`jax.nn.silu` without its own `jit`, which costs time to trace."""
    return values * jax.lax.logistic(values)


class Context(NamedTuple):
    """What a member knows of n alloys before it follows their routes."""

    features: Features
    phases: Constitution
    hidden: Array  # (n, width): of what is dissolved, and of the cast lattice
    fcc: Array  # the share of the casting's matrix that is FCC
    origins: Array  # (n, origins): 1 for the alloy's own

    @property
    def is_cast(self) -> Array:
        return self.origins[:, ORIGIN_CODES[Origin.CAST]]

    @property
    def is_powder(self) -> Array:
        return self.origins[:, ORIGIN_CODES[Origin.POWDER]]

    @property
    def histories(self) -> Array:
        """The origins but for casting."""
        return self.origins[:, 1:]


def by_phase(module: nn.Module, name: str, prior: Prior) -> Array:
    """A constant for each of laws.CONSTITUENTS, shared by every alloy."""
    return prior.bounded(2 * module.param(name, zeros, prior.value.shape))


class Constants(nn.Module):
    """The constants of some laws. A shared one is a parameter under its own name."""

    priors: Any  # a tuple of laws that holds a `Prior` for each

    @nn.compact
    def __call__(self, context: Context) -> Any:
        priors = self.priors._asdict()
        shared = {name: prior for name, prior in priors.items() if prior.is_shared}
        own = {name: prior for name, prior in priors.items() if not prior.is_shared}
        values = _bounded(2 * jnp.stack([self.param(name, zeros, ()) for name in shared]), shared)
        if own:
            near = jnp.concatenate([context.hidden, context.features.family], axis=1)
            starts = np.array([prior.without_fcc for prior in own.values()], np.float32)
            raw = Correction(len(own), name="by_composition")(near)
            values |= _bounded(raw + (1 - context.fcc[:, None]) * starts, own)
        return type(self.priors)(**values)


def _bounded(raw: Array, priors: dict[str, Prior]) -> dict[str, Array]:
    value, unit = np.array([(p.value, p.unit) for p in priors.values()], np.float32).T
    columns = jnp.unstack(Prior(value, unit).bounded(raw), axis=-1)
    return dict(zip(priors, columns, strict=True))
