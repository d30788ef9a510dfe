"""The constants of the physical laws: textbook values, and how far training may move each.

Onsets are logs of hours at 0.6 Tm; temperatures are over the mean melting point Tm.
"""

from typing import NamedTuple

import jax.numpy as jnp
import numpy as np

from hea_design.alloys.phase import SECOND_PHASES
from hea_design.models.arrays import Array

# What a matrix may hold. `both` is the BCC beside FCC.
CONSTITUENTS = ("both", *SECOND_PHASES)
L12 = CONSTITUENTS.index("L12")


class Prior(NamedTuple):
    """A constant stays within four units of its textbook value, which is FCC's."""

    value: Array
    unit: Array
    is_shared: bool = False  # by every alloy; else it depends on composition, and has shape (n,)
    without_fcc: float = 0  # where it starts from in other alloys, in units

    def bounded(self, raw: Array) -> Array:
        """The constant, from a network's change to it in units."""
        return self.value + 4 * self.unit * jnp.tanh(raw / 4)


def by_constituent(**values: float) -> np.ndarray:
    """One constant for each of CONSTITUENTS. To leave one out is an error."""
    return np.array([values[name] for name in CONSTITUENTS], np.float32)


class KineticLaws(NamedTuple):
    """Of stored work, recrystallisation, grain growth, homogenisation and coarsening."""

    recrystallisation_onset: Array
    recrystallisation_rate: Array
    log_grain_um: Array  # after an hour at 0.6 Tm
    work_strain: Array  # at which cold work has half its full effect
    activation: Array  # Q / (R Tm)
    strain_effect: Array
    tempering_onset: Array
    growth_exponent: Array
    log_nucleus_um: Array
    nucleus_strain_effect: Array
    homogenisation_onset: Array
    hot_work_dose: Array  # added to the log of its hours
    hot_work_strain: Array  # the share that is stored
    pinning: Array  # of grain growth, by second phases
    retarding: Array  # of recrystallisation, by the same
    log_l12_nm: Array  # after an hour at 0.6 Tm
    coarsening_exponent: Array


class StrengthLaws(NamedTuple):
    """Of the four mechanisms at room temperature."""

    log_friction: Array  # correction to the misfit law
    log_second_phase: Array  # correction to SECOND_PHASE_LOG_MPA
    log_l12: Array  # the same for L1₂
    cast_effect: Array
    log_hall_petch: Array  # MPa √µm
    log_work_mpa: Array  # cold work at saturation
    tempering: Array
    log_powder_mpa: Array  # from the fine grains and oxides of a sintered alloy
    fcc_log_mpa: Array  # offset and slope on each misfit law
    fcc_slope: Array
    bcc_log_mpa: Array
    bcc_slope: Array
    depletion: Array  # of the friction, as second phases take up the solutes
    log_peak_nm: Array  # the size at which L1₂ is bypassed rather than cut
    overageing: Array  # how steeply it then weakens with size


class TestLaws(NamedTuple):
    """Of strength in the cold, in the heat and in compression."""

    thermal_share: Array  # of the friction, which falls as the test warms
    log_creep: Array  # correction to the flow stress at 0.6 Tm
    creep_slope: Array  # Q / (n R Tm)
    compression: Array  # log of the yield in compression over that in tension
    fcc_thermal_k: Array  # over which the thermal share falls by e
    bcc_thermal_k: Array
    others_thermal: Array  # how far the other mechanisms follow the friction
    creep_by_friction: Array
    creep_by_l12: Array
    creep_by_fineness: Array  # fine or worked grains slide and recover
    second_phase_compression: Array  # they bear more load when pressed than when pulled


class DuctilityLaws(NamedTuple):
    """Of what takes ductility away."""

    log_harm: Array  # correction to LOG_BRITTLENESS, as amounts are only roughly known
    by_strain: Array
    by_work: Array
    by_strength: Array
    by_network: Array  # a brittle phase does more harm once it is continuous
    pressed_brittleness: Array  # the share of that harm that shows in compression
    by_coarseness: Array  # and more as the grains are coarser
    coarse_l12: Array  # L1₂ alloys part along their boundaries if those are cast or coarse
    by_cold: Array  # gained by FCC in the cold, through twinning


# A BCC alloy recrystallises at a lower share of its melting point, and gains less from fine grains
# and from cold work.
KINETICS = KineticLaws(
    recrystallisation_onset=Prior(-6, 2, without_fcc=-3),
    recrystallisation_rate=Prior(0.65, 0.13),
    log_grain_um=Prior(1.6, 0.5, without_fcc=3),
    work_strain=Prior(0.6, 0.13),
    activation=Prior(22, 3, is_shared=True),
    strain_effect=Prior(1.5, 0.35, is_shared=True),
    tempering_onset=Prior(-24, 3, is_shared=True),
    growth_exponent=Prior(0.3, 0.06, is_shared=True),
    log_nucleus_um=Prior(0.5, 0.5, is_shared=True),
    nucleus_strain_effect=Prior(0.8, 0.2, is_shared=True),
    homogenisation_onset=Prior(4, 3, is_shared=True),
    hot_work_dose=Prior(-1, 1.5, is_shared=True),
    hot_work_strain=Prior(0.6, 0.13, is_shared=True),
    pinning=Prior(2, 0.5, is_shared=True),
    retarding=Prior(4, 1, is_shared=True),
    log_l12_nm=Prior(2.3, 0.3, is_shared=True),
    coarsening_exponent=Prior(1 / 3, 0.02, is_shared=True),
)
STRENGTH = StrengthLaws(
    log_friction=Prior(0, 0.4),
    log_second_phase=Prior(0, 0.5),
    log_l12=Prior(0, 0.1),
    cast_effect=Prior(0, 0.15),
    log_hall_petch=Prior(6.1, 0.25, without_fcc=-2),
    log_work_mpa=Prior(7.1, 0.15, without_fcc=-3),
    tempering=Prior(0.1, 0.06),
    log_powder_mpa=Prior(5.8, 0.5),
    fcc_log_mpa=Prior(5.2, 0.5, is_shared=True),
    fcc_slope=Prior(0.6, 0.15, is_shared=True),
    bcc_log_mpa=Prior(6.8, 0.5, is_shared=True),
    bcc_slope=Prior(0.4, 0.1, is_shared=True),
    depletion=Prior(0.4, 0.1, is_shared=True),
    log_peak_nm=Prior(3.2, 0.3, is_shared=True),
    overageing=Prior(0.7, 0.05, is_shared=True),
)
# Times about the root of the phase's fraction.
SECOND_PHASE_LOG_MPA = Prior(
    np.log(
        by_constituent(
            both=300, HCP=300, L12=1000, B2=500, sigma=500, Laves=600, carbide=600, other=500
        )
    ),
    0.3,
)
TEST = TestLaws(
    thermal_share=Prior(0.5, 0.05),
    log_creep=Prior(0, 0.35),
    creep_slope=Prior(5.5, 0.7),
    compression=Prior(0.05, 0.08),
    fcc_thermal_k=Prior(220, 35, is_shared=True),
    bcc_thermal_k=Prior(330, 50, is_shared=True),
    others_thermal=Prior(0.3, 0.06, is_shared=True),
    creep_by_friction=Prior(0.5, 0.12, is_shared=True),
    creep_by_l12=Prior(2, 0.5, is_shared=True),
    creep_by_fineness=Prior(1, 0.25, is_shared=True),
    second_phase_compression=Prior(0.6, 0.15, is_shared=True),
)
DUCTILITY = DuctilityLaws(
    log_harm=Prior(0, 0.4),
    by_strain=Prior(0.8, 0.19, is_shared=True),
    by_work=Prior(0.5, 0.12, is_shared=True),
    by_strength=Prior(0.4, 0.1, is_shared=True),
    by_network=Prior(1, 0.15, is_shared=True),
    by_coarseness=Prior(0.4, 0.08, is_shared=True),
    coarse_l12=Prior(1, 0.15, is_shared=True),
    pressed_brittleness=Prior(0.2, 0.04, is_shared=True),
    by_cold=Prior(0.12, 0.03, is_shared=True),
)
# The log of the root of elongation falls by this much for each unit of the phase's fraction.
LOG_BRITTLENESS = Prior(
    np.log(by_constituent(both=1, HCP=1, L12=0.2, B2=1.5, sigma=5, Laves=5, carbide=4, other=3)),
    0.2,
)
