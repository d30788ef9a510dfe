"""What the networks see of a composition. Every gradient is finite at absent elements."""

from typing import NamedTuple

import jax.numpy as jnp

from hea_design.models.element_table import ElementTable
from hea_design.models.encoding import Array
from hea_design.models.solid_solution import BCC, FCC, misfit_strength_mpa

GAS_CONSTANT = 8.314462


class Descriptors(NamedTuple):
    """Each has shape (n,)."""

    valence: Array
    melting_k: Array
    radius_pm: Array
    electronegativity: Array
    shear_gpa: Array
    bulk_gpa: Array
    valence_spread: Array
    melting_spread: Array
    size_mismatch: Array
    electronegativity_spread: Array
    shear_spread: Array
    enthalpy_kj_mol: Array
    enthalpy_spread: Array
    repulsion_kj_mol: Array  # the part of the enthalpy that comes from pairs that do not mix
    entropy_j_mol_k: Array
    inverse_omega: Array  # signed; Omega itself is singular at zero enthalpy
    log_fcc_strength: Array
    log_bcc_strength: Array


def describe(fractions: Array, table: ElementTable, volumes: Array) -> Descriptors:
    """The descriptors of atomic fractions (n, elements)."""
    # Carbon's moduli would swamp the mean of the metals'.
    shear, bulk = jnp.minimum(table.shear_gpa, 170), jnp.minimum(table.bulk_gpa, 380)
    columns = jnp.stack(
        [table.valence, table.melting_k, table.radius_pm, table.electronegativity, shear, bulk], 1
    )
    means = fractions @ columns
    relative = columns / means[:, None] - 1
    spreads = jnp.sqrt(jnp.sum(fractions[..., None] * relative**2, axis=1) + 1e-6)
    pairs = table.pair_enthalpy_kj_mol
    enthalpy, squared, repulsion = (
        2 * jnp.sum(fractions @ matrix * fractions, axis=1)
        for matrix in (pairs, pairs**2, jnp.maximum(pairs, 0))
    )
    entropy = -GAS_CONSTANT * jnp.sum(fractions * jnp.log(fractions + 1e-4), axis=1)
    mean_shear = means[:, 4]
    fcc = misfit_strength_mpa(FCC, fractions, volumes[0], mean_shear, 0.28)
    bcc = misfit_strength_mpa(BCC, fractions, volumes[1], mean_shear, 0.36)
    return Descriptors(
        *means.T,
        *spreads.T[:5],
        enthalpy_kj_mol=enthalpy,
        enthalpy_spread=jnp.sqrt(squared + 1),
        repulsion_kj_mol=repulsion,
        entropy_j_mol_k=entropy,
        inverse_omega=jnp.arcsinh(1000 * enthalpy / (means[:, 1] * (entropy + 1))),
        log_fcc_strength=jnp.log(fcc + 50),
        log_bcc_strength=jnp.log(bcc + 200),
    )
