"""The descriptors that papers report. The networks take smoother ones, from `descriptors`."""

from collections.abc import Sequence

import numpy as np

from hea_design.alloys.elements import CARBON
from hea_design.alloys.step import ZERO_CELSIUS_K
from hea_design.models.arrays import Array
from hea_design.models.physics.element_table import ElementTable

_GAS_CONSTANT = 8.314462618  # J/(mol K)
DECIMALS = {
    "vec": 3,
    "delta_pct": 2,
    "mixing_enthalpy_kj_mol": 2,
    "mixing_entropy_j_mol_k": 2,
    "omega": 2,
    "melting_c": 0,
    "youngs_modulus_gpa": 0,
}


def reported_descriptors(
    table: ElementTable, elements: Sequence[str], fractions: Array
) -> dict[str, np.ndarray]:
    """Each of DECIMALS, for atomic fractions (n, elements). One that is undefined is NaN."""
    fractions = np.asarray(fractions, float)
    relative = table.radius_pm / (fractions @ table.radius_pm)[:, None]
    enthalpy = 2 * np.sum(fractions @ table.pair_enthalpy_kj_mol * fractions, axis=1)
    entropy = -_GAS_CONSTANT * np.sum(fractions * np.log(fractions + (fractions == 0)), axis=1)
    melting_k = fractions @ table.melting_k
    moduli = 9 * table.bulk_gpa * table.shear_gpa / (3 * table.bulk_gpa + table.shear_gpa)
    metals = fractions * np.not_equal(elements, CARBON)  # whose moduli are those of diamond
    return {
        "vec": fractions @ table.valence,
        "delta_pct": 100 * np.sqrt(np.sum(fractions * (1 - relative) ** 2, axis=1)),
        "mixing_enthalpy_kj_mol": enthalpy,
        "mixing_entropy_j_mol_k": entropy,
        "omega": _ratio(melting_k * entropy, 1000 * abs(enthalpy)),
        "melting_c": melting_k - ZERO_CELSIUS_K,
        "youngs_modulus_gpa": _ratio(metals @ moduli, metals.sum(axis=1)),
    }


def _ratio(above: np.ndarray, below: np.ndarray) -> np.ndarray:
    return above / np.where(below > 0, below, np.nan)
