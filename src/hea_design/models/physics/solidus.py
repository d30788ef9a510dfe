"""A cautious estimate of the temperature at which an alloy starts to melt.

The mean melting point is lowered for each pair of elements, then pulled down to the coolest
eutectic or segregated liquid that the alloy can form. The constants are this project's round
estimates from the general shape of binary phase diagrams. They are not published values, and the
result is a guard for heat treatments, not a thermodynamic calculation.
"""

from collections.abc import Iterator, Sequence
from typing import NamedTuple

import jax
import jax.numpy as jnp
import numpy as np

from hea_design.alloys.elements import DEFAULT_ELEMENTS
from hea_design.alloys.step import ZERO_CELSIUS_K
from hea_design.models.arrays import Array
from hea_design.models.physics.element_table import ElementTable

# Aluminium bound in aluminides melts far above the metal; dissolved carbon far below graphite.
_DISSOLVED_MELTING_C = {"Al": 1350.0, "C": 1200.0}
# The solidus of equal parts, °C, where size and melting points alone would misjudge it.
_HALF_AND_HALF_C = {
    "Co-Cr": 1420, "Co-Fe": 1480, "Co-Mn": 1170, "Co-Ni": 1470, "Co-V": 1340, "Cr-Fe": 1600,
    "Cr-Mn": 1440, "Cr-Ni": 1370, "Fe-Mn": 1290, "Fe-Ni": 1440, "Fe-V": 1480, "Mn-Ni": 1020,
    "Ni-V": 1230, "Cu-Mn": 880, "Al-Mn": 1150, "Al-Fe": 1250, "Cr-Ti": 1400,
}  # fmt: skip
_SIZE_DEPRESSION = 3.0  # per unit of relative difference in radius, times the melting point in K
_SOFTNESS_C = 10.0

_LATE = dict.fromkeys(("Fe", "Co", "Ni", "Mn"), 1.0)
_EARLY = dict.fromkeys(("Ti", "Zr", "Hf"), 1.0)
_REFRACTORY = _EARLY | dict.fromkeys(("V", "Nb", "Ta", "Mo", "W", "Cr"), 1.0)
_ANY = {"*": 1.0}


class _Liquid(NamedTuple):
    """A melt that appears at `temp_c` once two weighted sums of fractions both pass their onsets.

    A negative weight marks an element that binds or dissolves the others; `*` is all the rest.
    """

    temp_c: float
    first: dict[str, float]
    first_onset: float
    second: dict[str, float] = _ANY
    second_onset: float = 0.01


_LIQUIDS = (
    _Liquid(1085, {"Cu": 1, "Ni": -0.15}, 0.05),
    _Liquid(870, {"Cu": 1, "Ni": -0.15}, 0.08, {"Mn": 1}, 0.15),
    _Liquid(880, {"Cu": 1}, 0.04, _EARLY | {"Ni": -0.3, "Co": -0.3}, 0.04),
    _Liquid(640, {"Al": 1, "*": -0.6}, 0.3),
    _Liquid(545, {"Al": 1, "Cu": -0.3, "*": -0.8}, 0.2, {"Cu": 1}, 0.03),
    _Liquid(930, _EARLY | dict.fromkeys(_LATE, -0.5), 0.08, _LATE, 0.025),
    _Liquid(1130, {"Zr": 1, "Hf": 0.6}, 0.005, _LATE, 0.025),
    _Liquid(1170, {"Nb": 1}, 0.025, _LATE, 0.04),
    _Liquid(1170, {"Ti": 1}, 0.08, _LATE, 0.05),
    _Liquid(1270, {"Ta": 1}, 0.03, _LATE, 0.04),
    _Liquid(1270, {"Mo": 1, "W": 0.5}, 0.08, _LATE, 0.08),
    _Liquid(1260, {"Zr": 1, "Hf": 0.4}, 0.15, {"V": 1, "Cr": 1}, 0.2),
    _Liquid(1150, {"C": 1}, 0.03, _LATE, 0.1),
    _Liquid(1550, {"C": 1}, 0.01, _REFRACTORY, 0.1),
)


def solidus_weights(elements: Sequence[str]) -> dict[str, np.ndarray]:
    """The arrays that `solidus_c` needs for fractions in the order of `elements`."""
    table = ElementTable.of(elements)
    melting_c = np.array(
        [
            _DISSOLVED_MELTING_C.get(symbol, melting_k - ZERO_CELSIUS_K)
            for symbol, melting_k in zip(elements, table.melting_k, strict=True)
        ]
    )
    misfit = (
        2 * abs(np.subtract.outer(*[table.radius_pm] * 2)) / np.add.outer(*[table.radius_pm] * 2)
    )
    liquids = [*_LIQUIDS, *_liquids_of_other_elements(elements, table, misfit)]
    arrays = {
        "melting_c": melting_c,
        "depression_c": _pair_depressions_c(elements, melting_c, misfit),
        "liquid_c": [liquid.temp_c for liquid in liquids],
        "first": [_column(elements, liquid.first) / liquid.first_onset for liquid in liquids],
        "second": [_column(elements, liquid.second) / liquid.second_onset for liquid in liquids],
    }
    return {name: np.asarray(values, np.float32) for name, values in arrays.items()}


def solidus_c(weights: dict[str, Array], fractions: Array) -> Array:
    """The solidus in °C of atomic fractions (..., elements). Pure, with continuous gradients."""
    solution_c = (
        fractions @ weights["melting_c"]
        - jnp.sum(fractions @ weights["depression_c"] * fractions, axis=-1) / 2
    )[..., None]
    present = _onset(fractions @ weights["first"].T) * _onset(fractions @ weights["second"].T)
    drops_c = (
        present * _SOFTNESS_C * jax.nn.softplus((solution_c - weights["liquid_c"]) / _SOFTNESS_C)
    )
    deepest_c = jnp.sum(jax.nn.softmax(drops_c / _SOFTNESS_C) * drops_c, axis=-1)
    return solution_c[..., 0] - deepest_c


def _onset(amount: Array) -> Array:
    return 1 - jnp.exp(-(jnp.maximum(amount, 0) ** 2))


def _column(elements: Sequence[str], weights: dict[str, float]) -> np.ndarray:
    return np.array([weights.get(symbol, weights.get("*", 0.0)) for symbol in elements])


def _pair_depressions_c(elements: Sequence[str], melting_c: Array, misfit: Array) -> np.ndarray:
    """Four times the fall of each pair's solidus below its mean melting point, at equal parts."""
    mean_c = np.add.outer(melting_c, melting_c) / 2
    dissolved = np.isin(elements, list(_DISSOLVED_MELTING_C))
    by_size = _SIZE_DEPRESSION * (mean_c + ZERO_CELSIUS_K) * np.minimum(misfit, 0.25)
    by_segregation = abs(np.subtract.outer(melting_c, melting_c))
    depressions = by_segregation + np.where(np.logical_or.outer(dissolved, dissolved), 0, by_size)
    for pair, temp_c in _HALF_AND_HALF_C.items():
        if set(symbols := pair.split("-")) <= set(elements):
            i, j = map(list(elements).index, symbols)
            depressions[i, j] = depressions[j, i] = 4 * (mean_c[i, j] - temp_c)
    return depressions


def _liquids_of_other_elements(
    elements: Sequence[str], table: ElementTable, misfit: Array
) -> Iterator[_Liquid]:
    """With no rule of its own, an element is taken to form a eutectic with any unlike partner."""
    for i, symbol in enumerate(elements):
        if symbol in DEFAULT_ELEMENTS:
            continue
        if table.melting_k[i] < 1400:
            yield _Liquid(table.melting_k[i] - ZERO_CELSIUS_K, {symbol: 1}, 0.01)
        for j, partner in enumerate(elements):
            if i != j and (misfit[i, j] > 0.12 or abs(table.pair_enthalpy_kj_mol[i, j]) > 20):
                eutectic_k = 0.75 * min(table.melting_k[i], table.melting_k[j])
                onset = 0.005 if misfit[i, j] > 0.2 else 0.05
                yield _Liquid(eutectic_k - ZERO_CELSIUS_K, {symbol: 1}, onset, {partner: 1}, 0.05)
