"""One member of the default ensemble: networks that map composition to the constants of laws."""

from typing import NamedTuple

import flax.linen as nn
import jax
import jax.numpy as jnp
import numpy as np

from hea_design.alloys import Origin
from hea_design.alloys.properties import PROPERTIES
from hea_design.models.arrays import Array, by_property
from hea_design.models.inputs import Inputs
from hea_design.models.network.ductility import Ductility
from hea_design.models.network.layers import Context, Correction, silu
from hea_design.models.network.matrix import Matrix
from hea_design.models.network.microstructure import Kinetics, Microstructure
from hea_design.models.network.strength import Strength
from hea_design.models.phase_odds import SINGLE_PHASE
from hea_design.models.physics.strength import Mechanisms

# On the latent scale.
USUAL_SCATTER = by_property(yield_mpa=0.2, elongation_pct=0.9, uts_mpa=0.15, hardness_hv=0.15)
SITUATION = 7 + len(Origin) - 1
_STRONG_MPA = 1200
_HARDEST_HV = 1050  # about that of sigma and Laves phases themselves


class MemberOutputs(NamedTuple):
    """What one member says of n alloys."""

    mean: Array  # (n, p), on the latent scale
    log_scale: Array  # (n, p): of the scatter that it saw in training
    situation: Array  # (n, SITUATION): what the size of its errors may depend on
    doubtful: Array  # (n, 3): the shares of the yield that hang on an uncertain state
    parts_mpa: Array  # (n, 4), as in `Mechanisms`
    by_class: Array  # (n, 6), as in `Strengths`
    root_ductility: Array  # (n, slots), as in `Plasticity`
    root_hot_strain: Array
    flow_stress_mpa: Array  # (n, slots): in compression, at each step's heat
    structure: Microstructure


class Uncertainty(nn.Module):
    """The scatter of each property."""

    @nn.compact
    def __call__(self, hidden: Array, situation: Array) -> Array:
        doubts = jnp.concatenate([hidden, situation], axis=1)
        return np.log(USUAL_SCATTER) + Correction(len(PROPERTIES), name="log_scale")(doubts)


class Member(nn.Module):
    """The laws' constants from the matrix; then the route and its phases; then the test."""

    width: int = 40

    @nn.compact
    def __call__(self, matrix: Matrix, inputs: Inputs) -> MemberOutputs:
        features, cast, phases = matrix.features, matrix.cast, matrix.phases.swapped()
        hidden = nn.Dense(self.width, name="by_element")(features.vector)
        hidden = silu(hidden + nn.Dense(self.width, False, name="by_phase")(cast))
        origins = jax.nn.one_hot(inputs.origin, len(Origin))
        context = Context(features, phases, hidden, matrix.cast_fcc, origins)

        structure = Kinetics(name="kinetics")(context, inputs)
        strengths = Strength(name="strength")(context, structure, inputs)
        plastic = Ductility(name="ductility")(context, structure, strengths, inputs)

        yield_mpa, left = strengths.parts_mpa.sum(axis=1), strengths.left[-1]
        uts_mpa = yield_mpa + 60 * left * plastic.root_strain * plastic.hardening
        hardness_hv = (strengths.pressed[-1] + 350 * left * plastic.indented) / 3.5
        hardness_hv *= (1 + (hardness_hv / _HARDEST_HV) ** 4) ** -0.25
        log_yield, log_uts, log_hardness = jnp.unstack(
            jnp.log(jnp.stack([yield_mpa, uts_mpa, hardness_hv]))
        )
        worked, as_cast, fcc = structure.stored[-1], structure.states.as_cast[-1], phases.fcc[-1]
        single, strong = phases.classes[-1] @ SINGLE_PHASE, jnp.tanh(yield_mpa / _STRONG_MPA)
        signs = [worked, as_cast, fcc, single, left, inputs.compression, strong]
        situation = jnp.concatenate([jnp.stack(signs, axis=1), context.histories], axis=1)
        parts = Mechanisms(*strengths.parts_mpa.T)
        recrystallising = 2 * parts.cold_work * (1 - structure.states.deformed[-1])
        of_either_lattice = 4 * fcc * (1 - fcc) * yield_mpa
        doubtful = [parts.second_phases, recrystallising, of_either_lattice]
        return MemberOutputs(
            mean=jnp.stack([log_yield, plastic.root_strain, log_uts, log_hardness], axis=1),
            log_scale=Uncertainty(name="uncertainty")(
                plastic.hidden, jax.lax.stop_gradient(situation)
            ),
            situation=situation,
            doubtful=jnp.stack(doubtful, axis=1) / yield_mpa[:, None],
            parts_mpa=strengths.parts_mpa,
            by_class=strengths.by_class,
            root_ductility=plastic.root_ductility,
            root_hot_strain=plastic.root_hot_strain,
            flow_stress_mpa=strengths.pressed[:-1].T,
            structure=structure,
        )
