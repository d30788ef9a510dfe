"""Solid-solution strength from atomic misfit, with no fitted constant.

The laws are those of Varvenne, Luque and Curtin (2016) for FCC and of Maresca and Curtin (2020) for
edge dislocations in BCC. The network fits an offset and a slope to each.
"""

from collections.abc import Sequence
from typing import NamedTuple

import jax.numpy as jnp
import numpy as np

from hea_design.models.arrays import Array
from hea_design.models.physics.element_table import ElementTable

_BOLTZMANN_GPA_A3 = 1.380649e-2  # per kelvin, in GPa Å³
_LOG_RATE = np.log(1e4 / 1e-3)  # a test at 1e-3 per second


class Lattice(NamedTuple):
    """The constants of one law. `burgers_cubed` is b³ over the atomic volume."""

    stress: Array
    barrier: Array
    line_tension: Array
    taylor: Array
    burgers_cubed: Array


FCC = Lattice(0.01785, 1.5618, 0.123, 3.06, 4 / 2**1.5)
BCC = Lattice(0.040, 2.00, 1 / 12, 3.067, 2 * (3**0.5 / 2) ** 3)
BOTH = Lattice(*np.array([FCC, BCC], np.float32).T)  # gives the two laws side by side

# Apparent atomic volumes in Å³. Other elements take theirs from the metallic radius.
_FCC_VOLUMES = {
    "Ni": 10.94, "Co": 11.12, "Fe": 12.09, "Cr": 12.27, "Mn": 12.60, "V": 13.91, "Al": 14.0,
    "Cu": 11.81, "C": 12.0, "Ti": 15.3, "Mo": 14.9, "W": 15.0, "Nb": 17.0, "Ta": 17.4, "Hf": 20.5,
    "Zr": 20.0,
}  # fmt: skip
_BCC_VOLUMES = {
    "Mo": 15.524, "Nb": 17.952, "Ta": 17.985, "W": 15.807, "V": 14.02, "Cr": 12.32, "Ti": 17.39,
    "Zr": 23.02, "Hf": 22.53, "C": 14.0, "Al": 14.1,
}  # fmt: skip


def atomic_volumes(elements: Sequence[str], table: ElementTable) -> np.ndarray:
    """Each element's volume in FCC and in BCC, (elements, 2)."""
    packed = dict(zip(elements, 2**2.5 * (table.radius_pm / 100) ** 3, strict=True))
    return np.array(
        [[(packed | known)[s] for known in (_FCC_VOLUMES, _BCC_VOLUMES)] for s in elements],
        np.float32,
    )


def misfit_strength_mpa(
    lattice: Lattice,
    fractions: Array,
    volumes: Array,
    shear_gpa: Array,
    poisson: Array,
    temp_k: Array = 298.0,
) -> Array:
    """Yield strength of a coarse-grained solid solution, with a smooth thermal factor."""
    volume = fractions @ volumes
    cubed = lattice.burgers_cubed * volume
    misfit = jnp.maximum(fractions @ volumes**2 - volume**2, 0) / cubed**2 + 1e-6
    elastic = ((1 + poisson) / (1 - poisson)) ** (2 / 3) * misfit ** (1 / 3)
    tension = lattice.line_tension ** (1 / 3)
    at_zero_kelvin = lattice.stress / tension * shear_gpa * elastic**2
    barrier = lattice.barrier * tension * shear_gpa * cubed * elastic
    thermal = _BOLTZMANN_GPA_A3 * temp_k / barrier * _LOG_RATE
    return 1000 * lattice.taylor * at_zero_kelvin * jnp.exp(-(thermal**0.91) / 0.55)
