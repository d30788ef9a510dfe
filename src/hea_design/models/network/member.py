"""One member of the default ensemble: networks that map composition to the constants of laws."""

from typing import NamedTuple

import flax.linen as nn
import jax
import jax.numpy as jnp
import numpy as np

from hea_design.alloys import Origin, Phase
from hea_design.alloys.phase import PHASES
from hea_design.alloys.properties import PROPERTIES
from hea_design.models.arrays import Array, by_property
from hea_design.models.inputs import Inputs
from hea_design.models.network.layers import Context, Correction, silu
from hea_design.models.network.mechanics import Ductility, Strength
from hea_design.models.network.microstructure import Kinetics, Microstructure, Precipitation
from hea_design.models.phase_odds import SINGLE_PHASE
from hea_design.models.physics.descriptors import Features

# On the latent scale.
USUAL_SCATTER = by_property(yield_mpa=0.2, elongation_pct=0.9, uts_mpa=0.15, hardness_hv=0.15)
SITUATION = 6 + len(Origin) - 1
_FCC_SHARES = {Phase.FCC: 1, Phase.FCC_IM: 1, Phase.FCC_BCC: 0.5}
_FCC_MATRIX = np.array([_FCC_SHARES.get(phase, 0) for phase in PHASES], np.float32)


class MemberOutputs(NamedTuple):
    """What one member says of n alloys."""

    mean: Array  # (n, p), on the latent scale
    log_scale: Array  # (n, p): of the scatter that it saw in training
    situation: Array  # (n, SITUATION): what the size of its errors may depend on
    parts_mpa: Array  # (n, 4), as in `Mechanisms`
    root_ductility: Array  # (n, slots)
    structure: Microstructure


class Uncertainty(nn.Module):
    """The scatter of each property."""

    @nn.compact
    def __call__(self, hidden: Array, situation: Array) -> Array:
        doubts = jnp.concatenate([hidden, situation], axis=1)
        return np.log(USUAL_SCATTER) + Correction(len(PROPERTIES), name="log_scale")(doubts)


class Member(nn.Module):
    """The laws' constants from composition and cast phases; then the route; then the test.

    `cast` holds the probability of each class, and then of each named phase, in the casting.
    """

    width: int = 40

    @nn.compact
    def __call__(self, features: Features, cast: Array, inputs: Inputs) -> MemberOutputs:
        hidden = nn.Dense(self.width, name="by_element")(features.vector)
        hidden = silu(hidden + nn.Dense(self.width, False, name="by_phase")(cast))
        shares = cast[:, : len(PHASES)] @ np.stack([_FCC_MATRIX, SINGLE_PHASE], axis=1)
        fcc, single = jnp.unstack(shares, axis=1)
        origins = jax.nn.one_hot(inputs.origin, len(Origin))
        context = Context(features, hidden, fcc, 1 - single, origins[:, 0], origins[:, 1:])

        precipitation = Precipitation(name="precipitation")(context)
        structure = Kinetics(name="kinetics")(context, *precipitation, inputs)
        strengths = Strength(name="strength")(context, structure, inputs)
        plastic = Ductility(name="ductility")(context, structure, strengths, inputs)

        yield_mpa, left = strengths.parts_mpa.sum(axis=1), strengths.left
        uts_mpa = yield_mpa + 60 * left * plastic.root_strain * plastic.hardening
        hardness_hv = (yield_mpa + 350 * left * plastic.indented) / 3.5
        log_yield, log_uts, log_hardness = jnp.unstack(
            jnp.log(jnp.stack([yield_mpa, uts_mpa, hardness_hv]))
        )
        worked, as_cast = structure.stored[-1], structure.states.as_cast[-1]
        signs = jnp.stack([worked, as_cast, fcc, single, left, inputs.compression], axis=1)
        situation = jnp.concatenate([signs, context.histories], axis=1)
        return MemberOutputs(
            mean=jnp.stack([log_yield, plastic.root_strain, log_uts, log_hardness], axis=1),
            log_scale=Uncertainty(name="uncertainty")(plastic.hidden, situation),
            situation=situation,
            parts_mpa=strengths.parts_mpa,
            root_ductility=plastic.root_ductility,
            structure=structure,
        )
