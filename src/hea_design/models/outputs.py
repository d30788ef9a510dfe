"""What a model says of a batch of alloys, and the scale that it says it on."""

from typing import Any, NamedTuple

import jax.numpy as jnp
import numpy as np

from hea_design.models.encoding import Array

YIELD, ELONGATION, UTS, HARDNESS = range(4)  # the order of tables.dataset.PROPERTIES
Z_90 = 1.6448536  # half-width of a 90 % interval, in standard deviations
_IS_ROOT = np.arange(4) == ELONGATION


class Outputs(NamedTuple):
    """Predictions for n alloys.

    Properties are normal on the latent scale: log MPa, root per cent, log MPa and log HV.
    A property that the model does not predict holds a finite filler.
    """

    mean: Array  # (n, 4): the median, once `from_latent` is applied
    model_sd: Array  # (n, 4): what more data on this alloy would remove
    noise_sd: Array  # (n, 4): scatter between labs on one recipe
    phase_probability: Array  # (n, 6), in the order of alloys.phase.PHASES
    phase_shift: Array  # (n, 6, 4): added to `mean` if the alloy turns out to be that phase
    support: Array  # (n,): 0 or more where training data support the alloy, route and test
    ductility_pct: Array  # (n, s): room-temperature tensile elongation on entering each step
    solidus_c: Array  # (n,): a cautious estimate
    embedding: Array  # (n, d): alloys much under 1 apart behave alike and share the model's error

    @property
    def sd(self) -> Array:
        """Standard deviation of one new measurement."""
        return (self.model_sd**2 + self.noise_sd**2) ** 0.5

    def take(self, rows: Any) -> "Outputs":
        """The outputs of these rows."""
        return Outputs(*(column[rows] for column in self))


def library_of(*arrays: Array) -> Any:
    """NumPy for NumPy arrays, which spares JAX compiling each operation; else `jax.numpy`."""
    return np if all(isinstance(array, np.ndarray) for array in arrays) else jnp


def to_latent(values: Array) -> Array:
    """Properties (..., 4) in their units, on the latent scale. NaN stays NaN."""
    xp = library_of(values)
    positive = xp.maximum(values, 1e-6)
    return xp.where(_IS_ROOT, xp.sqrt(positive), xp.log(positive))


def from_latent(latent: Array) -> Array:
    """Latent values (..., 4) in MPa, per cent, MPa and HV."""
    xp = library_of(latent)
    return xp.where(_IS_ROOT, xp.maximum(latent, 0) ** 2, xp.exp(xp.minimum(latent, 12)))
