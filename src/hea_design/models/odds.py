"""The chance that one melt meets several limits at once."""

import math

import numpy as np

from hea_design.models.arrays import Array, library_of
from hea_design.models.outputs import Z_90, Outputs

NO_LIMIT = -1e3  # a lower limit, on the latent scale, that everything passes

# Measured errors have heavier tails than the normal law, so odds use the logistic law with the same
# 90 % interval. The error that properties share is summed over by Gauss-Hermite quadrature.
_SLOPE = np.log(19) / Z_90
_NODES, _NODE_WEIGHTS = np.polynomial.hermite_e.hermegauss(9)
_ANY_PHASE, _EACH_PHASE = 0, slice(1, None)  # the chance of passing, whatever the phase and in each


def goal_probability(
    outputs: Outputs, lower_latent: Array, allowed_phases: Array, error_loadings: Array
) -> Array:
    """P(every property is above its limit and the phase is an allowed one), shape (n,).

    `lower_latent` (4,) is on the latent scale, with NO_LIMIT or -inf where there is none.
    `allowed_phases` (6,) holds ones and zeros. The chance of passing the limits agrees with the
    intervals; it is then shared among the phases by how likely each is to have been that strong.
    """
    xp = library_of(*outputs, lower_latent, allowed_phases, error_loadings)
    limit = xp.maximum(lower_latent, NO_LIMIT)
    shifts = xp.pad(outputs.phase_shift, ((0, 0), (1, 0), (0, 0)))
    margin = (outputs.mean[:, None] + shifts - limit) / outputs.sd[:, None]
    shared = _NODES[:, None, None, None] * error_loadings
    passes = (1 + xp.tanh(_SLOPE / 2 * (margin + shared) / xp.sqrt(1 - error_loadings**2))) / 2
    all_pass = math.prod(passes[..., each] for each in range(passes.shape[-1]))
    chance = xp.tensordot(_NODE_WEIGHTS / _NODE_WEIGHTS.sum(), all_pass, axes=1)
    by_phase = (chance[:, _EACH_PHASE] + 1e-12) * outputs.phase_probability
    allowed_if_passed = by_phase @ allowed_phases / by_phase.sum(axis=1)
    passing = chance[:, _ANY_PHASE]
    return xp.minimum(passing * allowed_if_passed, outputs.phase_probability @ allowed_phases)
