"""The chance that one melt meets several limits at once."""

import jax.numpy as jnp
import numpy as np
from jax.nn import sigmoid

from hea_design.models.encoding import Array
from hea_design.models.outputs import Z_90, Outputs

NO_LIMIT = -1e3  # a lower limit, on the latent scale, that everything passes

# Measured errors have heavier tails than the normal law, so odds use the logistic law with the same
# 90 % interval. The error that properties share is summed over by Gauss-Hermite quadrature.
_SLOPE = np.log(19) / Z_90
_NODES, _NODE_WEIGHTS = np.polynomial.hermite_e.hermegauss(9)


def goal_probability(
    outputs: Outputs, lower_latent: Array, allowed_phases: Array, error_loadings: Array
) -> Array:
    """P(every property is above its limit and the phase is an allowed one), shape (n,).

    `lower_latent` (4,) is on the latent scale, with NO_LIMIT or -inf where there is none.
    `allowed_phases` (6,) holds ones and zeros. Each phase is judged at its own strength.
    """
    limit = jnp.maximum(lower_latent, NO_LIMIT)
    mean = outputs.mean[:, None] + outputs.phase_shift
    margin = (mean - limit) / outputs.sd[:, None]  # (n, phases, properties)
    shared = _NODES[:, None, None, None] * error_loadings
    passes = sigmoid(_SLOPE * (margin + shared) / jnp.sqrt(1 - error_loadings**2))
    all_pass = passes[..., 0] * passes[..., 1] * passes[..., 2] * passes[..., 3]
    given_phase = jnp.tensordot(_NODE_WEIGHTS / _NODE_WEIGHTS.sum(), all_pass, axes=1)
    return (given_phase * outputs.phase_probability) @ allowed_phases
