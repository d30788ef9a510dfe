"""Yield strength from the state of an alloy: four mechanisms that add, and the test's warmth."""

from typing import NamedTuple

import jax
import jax.numpy as jnp
import numpy as np

from hea_design.alloys.step import ZERO_CELSIUS_K
from hea_design.models.arrays import Array
from hea_design.models.physics.constitution import Constitution, spacing_effect
from hea_design.models.physics.descriptors import Features
from hea_design.models.physics.kinetics import State
from hea_design.models.physics.laws import CONSTITUENTS, L12, StrengthLaws, TestLaws, by_constituent

ROOM_K = 25 + ZERO_CELSIUS_K
_CUTTING = 0.5  # the power of its size with which small L1₂ hardens
# Other phases are coarse: they bear load in proportion to their amount, and block few dislocations.
_TRACES = np.array([0.05 if name == "L12" else 0.3 for name in CONSTITUENTS], np.float32)
# Nor can they bear more than their own strength. Carbides may be fine enough to do more.
_OWN_STRENGTH_MPA = by_constituent(
    both=1400, HCP=1400, L12=0, B2=2000, sigma=2000, Laves=2000, carbide=5400, other=2000
)
_USUAL_FCC_FRICTION_MPA, _THERMAL_BY_FRICTION = 200, -0.4
_MOST_THERMAL = 0.95
_BY_COMPOSITION_IN_BCC = 0.4  # of the correction to the misfit law; FCC has all of it
_MUSHY, _MUSHY_WIDTH = 0.9, 0.03  # of the mean melting point
_CREEP_MPA, _USUAL_FRICTION_MPA = 500, 500  # the first at 0.6 Tm


class Mechanisms(NamedTuple):
    """MPa, in the order of `outputs.PARTS`."""

    solid_solution: Array
    grain_size: Array
    cold_work: Array
    second_phases: Array

    @property
    def total(self) -> Array:
        return sum(self)


def friction_mpa(
    law: StrengthLaws, features: Features, as_cast: Array, fcc: Array, second: Array
) -> Array:
    """Of a matrix that is FCC by this share, and has given its solutes to so much second phase."""
    in_fcc = law.fcc_log_mpa + law.fcc_slope * (features.log_fcc_strength - 5.3)
    in_bcc = law.bcc_log_mpa + law.bcc_slope * (features.log_bcc_strength - 7.2)
    say = _BY_COMPOSITION_IN_BCC + (1 - _BY_COMPOSITION_IN_BCC) * fcc
    own = say * law.log_friction + law.cast_effect * as_cast - law.depletion * second
    return jnp.exp(in_bcc + fcc * (in_fcc - in_bcc) + own)


def second_phases_mpa(
    law: StrengthLaws, log_mpa: Array, state: State, amounts: Array
) -> tuple[Array, Array]:
    """What L1₂ adds, which is cut while small and bypassed when large; and what the others add."""
    each = jnp.exp(log_mpa) * spacing_effect(amounts, _TRACES)
    past_peak = state.log_l12_nm - law.log_peak_nm
    by_size = 2 / (jnp.exp(-_CUTTING * past_peak) + jnp.exp(law.overageing * past_peak))
    others = each.sum(axis=-1) - each[..., L12]
    return (
        each[..., L12] * by_size * jnp.exp(law.log_l12),
        others * jnp.exp(law.log_second_phase + law.cast_effect * state.as_cast),
    )


def borne_mpa(others_mpa: Array, amounts: Array) -> Array:
    """As much of `others_mpa` as so much of the phases other than L1₂ can bear."""
    most = amounts @ _OWN_STRENGTH_MPA + 1e-3
    return most * jnp.tanh(others_mpa / most)


def grains_and_work_mpa(
    law: StrengthLaws, state: State, stored: Array, fineness: Array
) -> tuple[Array, Array]:
    """With grains of this `fineness`. Where that is finer than the state's, as was measured on
    worked metal, its boundaries are part of the cold work."""
    hall_petch = jnp.exp(law.log_hall_petch)
    work = jnp.exp(law.log_work_mpa + law.tempering * state.tempered) * stored
    counted = hall_petch * jnp.maximum(fineness - state.fineness, 0)
    return hall_petch * fineness, work * work / (work + counted + 1e-3)


def at_temperature(
    room: Mechanisms, law: TestLaws, phases: Constitution, temp_k: Array, melting_k: Array
) -> tuple[Mechanisms, Array]:
    """The mechanisms at `temp_k`, and the share of their strength that creep has left."""
    scale_k = law.bcc_thermal_k + phases.fcc * (law.fcc_thermal_k - law.bcc_thermal_k)
    friction, *others = room
    # Stronger solutes in FCC are higher barriers, which heat does less to overcome.
    barrier = (friction / _USUAL_FCC_FRICTION_MPA) ** (_THERMAL_BY_FRICTION * phases.fcc)
    share = jnp.minimum(law.thermal_share * barrier, _MOST_THERMAL)
    thermal = share * jnp.expm1((ROOM_K - temp_k) / scale_k)
    parts = [friction * (1 + thermal), *(p * (1 + law.others_thermal * thermal) for p in others)]
    log_creep = (
        law.log_creep
        + law.creep_slope * jnp.minimum(melting_k / temp_k - 1 / 0.6, 2)
        + law.creep_by_friction * jnp.log(friction / _USUAL_FRICTION_MPA)
        + law.creep_by_l12 * phases.amounts[..., L12]
        - law.creep_by_fineness * (room.grain_size + room.cold_work) / (room.total + friction)
    )
    left = (1 + (sum(parts) / _CREEP_MPA * jnp.exp(-log_creep)) ** 2) ** -0.5
    left *= jax.lax.logistic((_MUSHY - temp_k / melting_k) / _MUSHY_WIDTH) + 1e-3
    return Mechanisms(*(part * left for part in parts)), left


def compressed(parts: Mechanisms, law: TestLaws, share: Array | float = 1) -> Mechanisms:
    """The same in compression, where `share` is 1."""
    second = parts.second_phases * (1 + law.second_phase_compression * share)
    factor = jnp.exp(law.compression * share)
    return Mechanisms(*(part * factor for part in parts._replace(second_phases=second)))
