"""Strength from the phases and the microstructure: at each step's heat, and under the test."""

from typing import NamedTuple

import flax.linen as nn
import jax.numpy as jnp

from hea_design.alloys.step import ZERO_CELSIUS_K
from hea_design.models.arrays import Array
from hea_design.models.inputs import Inputs
from hea_design.models.network.layers import Constants, Context, Correction, by_phase, silu
from hea_design.models.network.microstructure import Microstructure, by_history
from hea_design.models.phase_odds import SINGLE_PHASE
from hea_design.models.physics.constitution import FCC_MATRIX, spacing_effect
from hea_design.models.physics.laws import SECOND_PHASE_LOG_MPA, STRENGTH, TEST
from hea_design.models.physics.route_summary import filled_settings
from hea_design.models.physics.strength import (
    ROOM_K,
    Mechanisms,
    at_temperature,
    borne_mpa,
    compressed,
    friction_mpa,
    grains_and_work_mpa,
    second_phases_mpa,
)

_LEAST_MULTIPHASE = 0.02


class Strengths(NamedTuple):
    """Yield strength, MPa. The first five are (slots + 1, n), for each state in turn."""

    at_room: Mechanisms
    l12: Array  # its part of the second phases'
    pressed: Array  # in compression, at the heat of the step that follows, or of the test
    left: Array  # the share that creep leaves at that heat
    warmth: Array  # that heat, above room temperature and over the melting point
    parts_mpa: Array  # (n, 4): at the end of the route, under the test
    by_class: Array  # (n, 6): the log of the yield if the alloy is of each class, over the yield


class Strength(nn.Module):
    """Four mechanisms that add. The data then correct them, but for an FCC matrix and its L1₂."""

    width: int = 24

    @nn.compact
    def __call__(self, context: Context, structure: Microstructure, inputs: Inputs) -> Strengths:
        law, features, phases = (
            Constants(STRENGTH, name="laws")(context),
            context.features,
            context.phases,
        )
        states, second = structure.states, phases.amounts.sum(axis=-1)
        log_mpa = by_phase(self, "second_phases", SECOND_PHASE_LOG_MPA)
        l12, others = second_phases_mpa(law, log_mpa, states, phases.amounts)
        grains, work = grains_and_work_mpa(law, *structure)
        grains += context.is_powder * jnp.exp(law.log_powder_mpa)
        friction = friction_mpa(law, features, states.as_cast, phases.fcc, second)
        at_room = Mechanisms(friction, grains, work, l12 + borne_mpa(others, phases.amounts))

        test = Constants(TEST, name="test")(context)
        step_k = filled_settings(inputs, features.melting_k)[0].T * features.melting_k
        temp_k = jnp.concatenate([step_k, inputs.test_temp_c[None] + ZERO_CELSIUS_K])
        heated, left = at_temperature(at_room, test, phases, temp_k, features.melting_k)
        warmth = (temp_k - ROOM_K) / features.melting_k

        # It does not see cold work, so more rolling always strengthens.
        grains_and_heat = [-jnp.log(states.fineness) - 1.5, states.as_cast, phases.fcc, 4 * warmth]
        seen = jnp.dstack([*grains_and_heat, 2 * spacing_effect(phases.amounts)])
        alloy = jnp.hstack([context.hidden, context.histories])
        hidden = nn.Dense(self.width, False, name="of_state")(seen)
        hidden = silu(hidden + nn.Dense(self.width, name="of_alloy")(alloy))
        correction = Correction(1, name="correction")(hidden)[..., 0] / 3
        history = by_history(self, "history", context)

        # A search would exploit a correction to L1₂, whose strength can be most of the whole.
        borne = borne_mpa(others * jnp.exp(2 * correction), phases.amounts)
        in_others = jnp.log((l12 + borne + 1e-3) / (at_room.second_phases + 1e-3))

        def corrected(parts: Mechanisms, fcc: Array, state: int | slice) -> Mechanisms:
            *own, added = parts
            in_matrix = jnp.exp(history + correction[state] * (1 - fcc))
            added = added * jnp.exp(history + in_others[state])
            return Mechanisms._make([*(part * in_matrix for part in own), added])

        heated = corrected(heated, phases.fcc, slice(None))
        last = Mechanisms(*(part[-1] for part in at_room))
        fcc, chance = FCC_MATRIX[:, None], 1 - phases.classes[-1] @ SINGLE_PHASE
        more = (1 - SINGLE_PHASE)[:, None] / (chance + _LEAST_MULTIPHASE)
        if_class = last._replace(
            solid_solution=friction_mpa(law, features, states.as_cast[-1], fcc, more * second[-1]),
            second_phases=more * last.second_phases,
        )
        ratio = corrected(if_class, fcc, -1).total
        ratio /= corrected(last, phases.fcc[-1], -1).total
        tested = compressed(Mechanisms(*(part[-1] for part in heated)), test, inputs.compression)
        return Strengths(
            at_room=at_room,
            l12=l12,
            pressed=compressed(heated, test).total,
            left=left,
            warmth=warmth,
            parts_mpa=jnp.stack(tested, axis=1),
            by_class=jnp.log(ratio).T,
        )
