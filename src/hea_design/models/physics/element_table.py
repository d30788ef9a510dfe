"""Element properties as arrays, frozen in a model when it is trained."""

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np

from hea_design.alloys.elements import pair_enthalpy_kj_mol, tabulated_properties
from hea_design.models.arrays import Array


class ElementTable(NamedTuple):
    """One value an element, in the order of the model's fractions."""

    radius_pm: Array
    melting_k: Array
    valence: Array
    electronegativity: Array
    price_usd_kg: Array
    mass_g_mol: Array
    density_g_cm3: Array
    shear_gpa: Array
    bulk_gpa: Array
    pair_enthalpy_kj_mol: Array  # (elements, elements)

    @classmethod
    def of(cls, elements: Sequence[str]) -> ElementTable:
        """Today's tabulated values for these elements."""
        rows = [tabulated_properties(symbol) for symbol in elements]
        pairs = [[pair_enthalpy_kj_mol(a, b) for b in elements] for a in elements]
        return cls(
            **{name: np.array([row[name] for row in rows], np.float32) for name in rows[0]},
            pair_enthalpy_kj_mol=np.array(pairs, np.float32),
        )

    def density(self, fractions: Array) -> Array:
        """Rule-of-mixtures density, g/cm³."""
        return (fractions @ self.mass_g_mol) / (fractions @ (self.mass_g_mol / self.density_g_cm3))

    def cost(self, fractions: Array) -> Array:
        """Cost of the raw elements, USD/kg."""
        return (fractions @ (self.mass_g_mol * self.price_usd_kg)) / (fractions @ self.mass_g_mol)
