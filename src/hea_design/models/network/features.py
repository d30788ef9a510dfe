"""From fractions to what the networks take, with the constants that are frozen in a model."""

from collections.abc import Sequence

import jax.numpy as jnp
import numpy as np

from hea_design.models.arrays import Array, Weights
from hea_design.models.compiling import compiled
from hea_design.models.network.support import clusters_of, composition_view
from hea_design.models.physics.descriptors import DESCRIPTORS, Features, describe
from hea_design.models.physics.element_table import ElementTable
from hea_design.models.physics.solid_solution import atomic_volumes
from hea_design.models.physics.solidus import solidus_weights

_FAMILY_WIDTH = 0.5

# Two priors, in round numbers of our own, which the networks correct where they have data.
# How strongly an element drives precipitation, per unit of atomic fraction: sigma and mu from Cr,
# V, Mo and W; L12, B2 and Laves phases from Al and the early metals; carbides.
_PRECIPITATE_FORMERS = {
    "Al": 14, "Ti": 20, "Nb": 20, "Ta": 20, "Zr": 20, "Hf": 20, "Mo": 12, "W": 12, "V": 5, "Cr": 4,
    "Cu": 3, "C": 60,
}  # fmt: skip
# The at% that would, alone, use up the room for solutes in an FCC matrix of 3d metals.
_FCC_ROOM_AT_PCT = {
    "Zr": 0.6, "Hf": 1, "C": 3, "Nb": 3, "Ta": 3, "Ti": 9, "W": 11, "Mo": 13, "Al": 15, "V": 50,
    "Cr": 65, **dict.fromkeys(("Co", "Fe", "Ni", "Mn", "Cu"), np.inf),
}  # fmt: skip
# The most at% that stays dissolved there, for the elements that form compounds so soon.
_FCC_SOLUBILITY_AT_PCT = {"Zr": 0.1, "Hf": 0.15, "Nb": 2.5, "Ta": 2.5}
# How far a dissolved atom there can go to compounds other than sigma, where that is not wholly.
_FORMING = {
    **dict.fromkeys(("Co", "Cr", "Fe", "Ni"), 0.0),
    **dict.fromkeys(("Mn", *_FCC_SOLUBILITY_AT_PCT), 0.25),
}


def element_constants(elements: Sequence[str]) -> Weights:
    """The weights that come from tables and not from training."""
    table = ElementTable.of(elements)
    priors = [(_PRECIPITATE_FORMERS.get(s, 5), 100 / _FCC_ROOM_AT_PCT.get(s, 20)) for s in elements]
    matrix = np.isin(elements, ("Co", "Fe", "Ni", "Mn"))[:, None]
    return {
        "table": table._asdict(),
        "solidus": solidus_weights(elements),
        "volumes": atomic_volumes(elements, table),
        "solubility": np.array([_FCC_SOLUBILITY_AT_PCT.get(s, 1e4) / 100 for s in elements], "f4"),
        "forming": np.array([_FORMING.get(s, 1) for s in elements], np.float32),
        "priors": np.where(matrix, 0, priors).astype(np.float32),
    }


def descriptors_of(weights: Weights, fractions: Array) -> Array:
    """The descriptors under a model's frozen tables."""
    return describe(fractions, ElementTable(**weights["table"]), weights["volumes"])


def fit_scaling(constants: Weights, fractions: np.ndarray) -> Weights:
    """Each descriptor's centre and spread over these compositions, and their families' centres."""
    values = np.asarray(compiled(descriptors_of, quick=True)(constants, fractions))
    centre = values.mean(axis=0)
    families = [cluster.mean(axis=0) for cluster in clusters_of(composition_view(fractions))]
    return {
        "centre": centre,
        "spread": values.std(axis=0) + 0.02 * abs(centre) + 1e-3,
        "families": np.array(families, np.float32),
    }


def features_of(weights: Weights, fractions: Array) -> Features:
    """The networks' view of atomic fractions (n, elements)."""
    described, scaling = descriptors_of(weights, fractions), weights["scaling"]
    scaled = 4 * jnp.tanh((described - scaling["centre"]) / scaling["spread"] / 4)
    view, families = composition_view(fractions), scaling["families"]
    curves = jnp.stack([4 * fractions, view], axis=-1).reshape(len(fractions), -1)
    nearness = view @ families.T - (jnp.sum(view**2, 1)[:, None] + jnp.sum(families**2, 1)) / 2
    return Features(
        vector=jnp.concatenate([scaled, curves], axis=1),
        family=jnp.exp(nearness / _FAMILY_WIDTH**2),
        melting_k=described[:, DESCRIPTORS.index("melting_k")],
        log_fcc_strength=described[:, DESCRIPTORS.index("log_fcc_strength")],
        log_bcc_strength=described[:, DESCRIPTORS.index("log_bcc_strength")],
        solutes=4 * jnp.tanh(fractions @ weights["priors"] / 3),
    )


def undissolved(weights: Weights, fractions: Array) -> Array:
    """How much (n, elements) of each element an FCC matrix of 3d metals cannot take up."""
    return fractions - weights["solubility"] * jnp.tanh(fractions / weights["solubility"])
