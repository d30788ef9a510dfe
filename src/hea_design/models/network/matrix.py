"""From what the phase networks say to what a `Member` takes: the matrix, and what it holds."""

from typing import NamedTuple

import jax
import jax.numpy as jnp
import numpy as np

from hea_design.alloys.phase import MATRICES, PHASES, Phase
from hea_design.models.arrays import Array, Weights
from hea_design.models.network.features import features_of, undissolved
from hea_design.models.network.phases import PhaseStates, odds_of
from hea_design.models.phase_odds import presence_of
from hea_design.models.physics.constitution import FCC_MATRIX, Constitution
from hea_design.models.physics.descriptors import Features
from hea_design.models.physics.laws import CONSTITUENTS, by_constituent

_BY_LATTICE = [
    (Phase.FCC, Phase.FCC_IM),
    (Phase.BCC, Phase.BCC_IM),
    (Phase.FCC_BCC,),
    (Phase.OTHER,),
]
_LATTICES = np.array([[phase in group for group in _BY_LATTICE] for phase in PHASES], np.float32)
_SHARPNESS = 1.5
_COMPOUND_PER_ATOM = 4.5  # of what does not dissolve, as in Ni₇Hf₂ or a Laves phase with Nb
_IS_LAVES = np.equal(CONSTITUENTS, "Laves").astype(np.float32)
_IS_COMPOUND = by_constituent(both=0, HCP=0, L12=1, B2=1, sigma=0, Laves=1, carbide=1, other=1)
_MOST_UNFORMED = 0.005
_TAKES_UP = by_constituent(both=0, HCP=0, L12=0.5, B2=0, sigma=0, Laves=1, carbide=1, other=1)


class Matrix(NamedTuple):
    """Alloys lie along the first axis of every array."""

    features: Features  # of what dissolves in it, but with the whole alloy's melting point
    cast: Array  # the chance that the casting is FCC, BCC, both or neither, whatever else it holds
    phases: Constitution

    @property
    def cast_fcc(self) -> Array:
        """The share of the casting's matrix that is FCC."""
        fcc, _, both, _ = self.cast.T
        return fcc + both / 2


def matrix_of(
    weights: Weights, fractions: Array, features: Features, states: PhaseStates
) -> Matrix:
    """`states` are those of every phase network, along their first axis."""
    mean = PhaseStates(*(part.mean(axis=0) for part in states))
    classes, second = odds_of(jnp.concatenate([mean.cast[None], mean.after, mean.equilibrium]))
    cast = classes[0] @ _LATTICES
    # A slight chance of a phase is mostly the networks' doubt, and earns no strength.
    classes = (classes[1:] + 1e-9) ** _SHARPNESS
    classes /= classes.sum(axis=-1, keepdims=True)
    both = classes[..., PHASES.index(Phase.FCC_BCC), None]
    presence = jnp.concatenate([both, presence_of(classes, second[1:])[..., len(MATRICES) :]], -1)
    amounts = presence * jax.lax.logistic(
        jnp.concatenate([mean.amounts_after, mean.amounts_at_equilibrium])
    )
    fcc = classes @ FCC_MATRIX + both[..., 0] / 2 - amounts[..., CONSTITUENTS.index("both")]

    # What does not dissolve forms compounds, though they may be too few for a paper to report.
    in_fcc = jnp.clip(2 * fcc[0] - 0.5, 0, 1)
    left_out = undissolved(weights, fractions) * in_fcc[:, None]
    least = jnp.tanh(_COMPOUND_PER_ATOM * left_out.sum(axis=1))
    # And there can be no more of them than their formers can make.
    formers = left_out.sum(axis=1) + (fractions - left_out) @ weights["forming"] + 1 - in_fcc
    compounds, most = amounts @ _IS_COMPOUND + 1e-6, _COMPOUND_PER_ATOM * formers + _MOST_UNFORMED
    amounts *= 1 + _IS_COMPOUND * (jnp.minimum(most / compounds, 1) - 1)[..., None]
    amounts += jnp.maximum(least - amounts @ _TAKES_UP, 0)[..., None] * _IS_LAVES
    dissolved = (fractions - left_out) / (1 - left_out.sum(axis=1, keepdims=True))
    own = features_of(weights, dissolved)._replace(melting_k=features.melting_k)

    count = len(mean.after)
    phases = Constitution(classes[:count], fcc[:count], amounts[:count], amounts[count:])
    return Matrix(own, cast, phases.swapped())
