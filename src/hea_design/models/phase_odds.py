"""One distribution over the lists of phases that an alloy may show. All phase odds come from it.

An alloy falls in a class. Unless that is a single phase, each second phase is there with its own
chance; in a class that needs a second phase, lists that have none are struck out.
"""

import numpy as np

from hea_design.alloys.phase import MATRICES, PHASES, Phase, Phases
from hea_design.models.arrays import Array, library_of

SINGLE_PHASE = np.array([phase in (Phase.FCC, Phase.BCC) for phase in PHASES], np.float32)
_HAS_MATRIX = np.array([[m in Phases.parse(p).names for m in MATRICES] for p in PHASES], np.float32)
_MAY_HAVE_SECOND = np.array([phase == Phase.FCC_BCC for phase in PHASES], np.float32)
_NEEDS_SECOND = 1 - SINGLE_PHASE - _MAY_HAVE_SECOND
_LEAST_HAZARD = 1e-12


def any_of(second_log_odds: Array) -> Array:
    """The chance (...,) of at least one of these second phases, if each came alone."""
    xp = library_of(second_log_odds)
    return -xp.expm1(-xp.logaddexp(0, second_log_odds).sum(axis=-1) - _LEAST_HAZARD)


def presence_of(phase_probability: Array, second_log_odds: Array) -> Array:
    """The chance (..., 9) that each of NAMED_PHASES is there."""
    xp = library_of(phase_probability, second_log_odds)
    share = phase_probability @ _MAY_HAVE_SECOND
    share += phase_probability @ _NEEDS_SECOND / any_of(second_log_odds)
    second = share[..., None] * xp.exp(-xp.logaddexp(0, -second_log_odds))
    return xp.concatenate([phase_probability @ _HAS_MATRIX, second], axis=-1)
