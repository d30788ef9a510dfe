"""From fractions to what the networks take, with the constants that are frozen in a model."""

from collections.abc import Sequence

import jax
import jax.numpy as jnp
import numpy as np

from hea_design.models.descriptors import describe
from hea_design.models.element_table import ElementTable
from hea_design.models.encoding import Array
from hea_design.models.network import Features
from hea_design.models.solid_solution import atomic_volumes
from hea_design.models.solidus import solidus_weights
from hea_design.models.surrogate import Weights

# Prior belief in how strongly each element drives precipitation, per unit of atomic fraction: sigma
# and mu from Cr, V, Mo and W; L12 and B2 from Al and Ti; carbides. Training corrects it.
_PRECIPITATE_FORMERS = {
    "Al": 14, "Ti": 20, "Nb": 20, "Ta": 20, "Zr": 20, "Hf": 20, "Mo": 12, "W": 12, "V": 5, "Cr": 4,
    "Cu": 3, "C": 60,
}  # fmt: skip


def element_constants(elements: Sequence[str]) -> Weights:
    """The weights that come from tables and not from training."""
    table = ElementTable.of(elements)
    return {
        "table": table._asdict(),
        "solidus": solidus_weights(elements),
        "volumes": atomic_volumes(elements, table),
        "formers": np.array([_PRECIPITATE_FORMERS.get(s, 0) for s in elements], np.float32),
    }


def fit_scaling(constants: Weights, fractions: np.ndarray) -> Weights:
    """The centre and spread of each descriptor over these compositions."""
    table = ElementTable(**constants["table"])
    values = np.stack(jax.jit(describe)(fractions, table, constants["volumes"]), axis=1)
    centre = values.mean(axis=0)
    return {"centre": centre, "spread": values.std(axis=0) + 0.02 * abs(centre) + 1e-3}


def features_of(weights: Weights, fractions: Array) -> Features:
    """The networks' view of atomic fractions (n, elements)."""
    described = describe(fractions, ElementTable(**weights["table"]), weights["volumes"])
    scaling = weights["scaling"]
    scaled = (jnp.stack(described, axis=1) - scaling["centre"]) / scaling["spread"]
    curves = jnp.stack([5 * fractions, fractions / (fractions + 0.05)], axis=-1)
    return Features(
        described,
        scaled=4 * jnp.tanh(scaled / 4),
        amounts=curves.reshape(len(fractions), -1),
        precipitation_prior=3 * jnp.tanh(fractions @ weights["formers"] / 3) - 1.5,
    )
