"""Yield strength from the state of an alloy: four mechanisms that add, and the test's warmth."""

from typing import NamedTuple

import jax
import jax.numpy as jnp

from hea_design.alloys.step import ZERO_CELSIUS_K
from hea_design.models.arrays import Array
from hea_design.models.inputs import Inputs
from hea_design.models.physics.descriptors import Features
from hea_design.models.physics.kinetics import State
from hea_design.models.physics.laws import StrengthLaws

ROOM_K = 25 + ZERO_CELSIUS_K
_THERMAL_SCALE_K = 330
_OTHERS_THERMAL_SHARE = 0.3  # how much the other mechanisms follow the friction's change
_PRECIPITATION_MPA = 200


class Mechanisms(NamedTuple):
    """MPa at room temperature, in the order of `outputs.PARTS`."""

    solid_solution: Array
    grain_size: Array
    cold_work: Array
    second_phases: Array


def strength_of(
    state: State,
    stored: Array,
    potential: Array,
    law: StrengthLaws,
    features: Features,
    fcc: Array,
    multiphase: Array,
) -> Mechanisms:
    """`fcc` and `multiphase` are probabilities; `potential` is how much can precipitate."""
    in_fcc = law.fcc_log_mpa + law.fcc_slope * (features.log_fcc_strength - 5.3)
    in_bcc = law.bcc_log_mpa + law.bcc_slope * (features.log_bcc_strength - 7.2)
    cast = law.cast_effect * state.as_cast
    logs = [
        in_bcc + fcc * (in_fcc - in_bcc) + law.log_friction + cast,
        jnp.broadcast_to(law.log_hall_petch, cast.shape),
        law.log_work_mpa + law.tempering * state.tempered,
        law.log_second_phase_mpa + cast,
    ]
    friction, hall_petch, work, second_phase = jnp.unstack(jnp.exp(jnp.stack(logs)))
    precipitates = _PRECIPITATION_MPA * potential * state.hardened
    return Mechanisms(
        friction,
        hall_petch * state.fineness,
        work * stored,
        precipitates + multiphase * second_phase,
    )


def under_test(
    room: Mechanisms, law: StrengthLaws, inputs: Inputs, melting_k: Array
) -> tuple[Array, Array]:
    """The four parts (n, 4) under the test, and the share of strength that its heat leaves."""
    test_k = inputs.test_temp_c + ZERO_CELSIUS_K
    thermal = law.thermal_share * jnp.expm1((ROOM_K - test_k) / _THERMAL_SCALE_K)
    unstable = (room.grain_size + room.cold_work) / (sum(room) + room.solid_solution)
    softening = law.softening - law.fine_grain_softening * unstable
    left = jax.lax.logistic((softening - test_k / melting_k) / law.softening_width) + 0.005
    pressed = 1 + law.second_phase_compression * inputs.compression
    parts = jnp.stack(room._replace(second_phases=room.second_phases * pressed), axis=1)
    follows = jnp.array([1, *[_OTHERS_THERMAL_SHARE] * 3])
    factor = left * jnp.exp(law.compression * inputs.compression)
    return parts * (1 + thermal[:, None] * follows) * factor[:, None], left
