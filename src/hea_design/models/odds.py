"""The chance that one melt meets several limits at once."""

import numpy as np

from hea_design.models.encoding import Array
from hea_design.models.outputs import Z_90, Outputs, library_of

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
    xp = library_of(*outputs, lower_latent, allowed_phases, error_loadings)
    limit = xp.maximum(lower_latent, NO_LIMIT)
    mean = outputs.mean[:, None] + outputs.phase_shift
    margin = (mean - limit) / outputs.sd[:, None]  # (n, phases, properties)
    shared = _NODES[:, None, None, None] * error_loadings
    passes = (1 + xp.tanh(_SLOPE / 2 * (margin + shared) / xp.sqrt(1 - error_loadings**2))) / 2
    all_pass = passes[..., 0] * passes[..., 1] * passes[..., 2] * passes[..., 3]
    given_phase = xp.tensordot(_NODE_WEIGHTS / _NODE_WEIGHTS.sum(), all_pass, axes=1)
    return (given_phase * outputs.phase_probability) @ allowed_phases
