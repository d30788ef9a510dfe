"""Physical descriptors of a composition. Every gradient is finite at absent elements."""

from typing import NamedTuple

import jax.numpy as jnp
import numpy as np

from hea_design.models.arrays import Array
from hea_design.models.physics.element_table import ElementTable
from hea_design.models.physics.solid_solution import BOTH, misfit_strength_mpa

_MIXED = ("valence", "melting_k", "radius_pm", "electronegativity", "shear_gpa", "bulk_gpa")
DESCRIPTORS = (
    *_MIXED,
    *(f"{name}_mismatch" for name in _MIXED),  # relative standard deviations
    "enthalpy_kj_mol",
    "repulsion_kj_mol",  # the part of the enthalpy from pairs that do not mix
    "enthalpy_spread",
    "mixedness",  # 1 - sum of squared fractions: unlike entropy, not steep at a trace of anything
    "inverse_omega",  # signed; Omega itself is singular at zero enthalpy
    "log_fcc_strength",
    "log_bcc_strength",
)
_POISSON = np.array([0.28, 0.36], np.float32)
_STRENGTH_FLOOR_MPA = np.array([50, 200], np.float32)
_STIFFEST = {"shear_gpa": 170, "bulk_gpa": 380}  # carbon's moduli would swamp the mean
_CEILINGS = np.array([_STIFFEST.get(name, np.inf) for name in _MIXED], np.float32)


class Features(NamedTuple):
    """A batch of compositions, as the networks and the laws take it."""

    vector: Array  # (n, k): scaled descriptors, then two curves of each element's fraction
    family: Array  # (n, families): nearness to each family of measured alloys, for local effects
    melting_k: Array
    log_fcc_strength: Array
    log_bcc_strength: Array
    solutes: Array  # (n, 2): how much they drive precipitation, and fill an FCC matrix


def describe(fractions: Array, table: ElementTable, volumes: Array) -> Array:
    """The DESCRIPTORS, in columns, of atomic fractions (n, elements)."""
    columns = jnp.minimum(jnp.stack([getattr(table, name) for name in _MIXED], axis=1), _CEILINGS)
    means = fractions @ columns
    mismatch = jnp.sqrt(
        jnp.sum(fractions[..., None] * (columns / means[:, None] - 1) ** 2, 1) + 1e-6
    )
    pairs = table.pair_enthalpy_kj_mol
    matrices = jnp.stack([2 * pairs, 2 * jnp.maximum(pairs, 0), pairs**2, 1 - jnp.eye(len(pairs))])
    mixing = jnp.sum(jnp.einsum("ne,kef->nkf", fractions, matrices) * fractions[:, None], axis=2)
    enthalpy, repulsion, squared, mixedness = jnp.split(mixing, 4, axis=1)
    mean = {name: means[:, column : column + 1] for column, name in enumerate(_MIXED)}
    strengths = misfit_strength_mpa(BOTH, fractions, volumes, mean["shear_gpa"], _POISSON)
    return jnp.concatenate(
        [
            means,
            mismatch,
            enthalpy,
            repulsion,
            jnp.sqrt(squared + 25),
            mixedness,
            60 * enthalpy / (mean["melting_k"] * (mixedness + 0.1)),
            jnp.log(strengths + _STRENGTH_FLOOR_MPA),
        ],
        axis=1,
    )
