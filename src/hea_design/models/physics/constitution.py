"""How much of each phase an alloy holds along its route. Strength and ductility follow from it."""

from typing import NamedTuple

import jax
import numpy as np

from hea_design.alloys.phase import PHASES, Phase
from hea_design.models.arrays import Array

_FCC_SHARES = {Phase.FCC: 1, Phase.FCC_IM: 1, Phase.FCC_BCC: 0.5}
FCC_MATRIX = np.array([_FCC_SHARES.get(phase, 0) for phase in PHASES], np.float32)


class Constitution(NamedTuple):
    """Each is (slots + 1, n, ...), as made and then after each slot; `stable` lacks the first."""

    classes: Array  # the weight of each of PHASES
    fcc: Array  # the share of the matrix that is FCC
    amounts: Array  # the expected fraction of each of laws.CONSTITUENTS
    stable: Array  # the same at equilibrium, at the temperature of the step

    def swapped(self) -> Constitution:
        """With alloys along the first axis, or back again."""
        return Constitution(*(part.swapaxes(0, 1) for part in self))


def spacing_effect(fraction: Array, trace: Array | float = 0.05) -> Array:
    """The root of a fraction of particles, as their spacing goes, but linear under a `trace`."""
    return fraction * jax.lax.rsqrt(fraction + trace)
