"""The constants of the physical laws: textbook values, and how far training may move each.

Onsets are logs of hours at 0.6 Tm; temperatures are over the mean melting point Tm.
"""

from typing import NamedTuple

import jax.numpy as jnp

from hea_design.models.arrays import Array


class Prior(NamedTuple):
    """A constant stays within four units of its textbook value, which is FCC's."""

    value: Array
    unit: Array
    is_shared: bool = False  # by every alloy; else it depends on composition, and has shape (n,)
    without_fcc: float = 0  # where it starts from in other alloys, in units

    def bounded(self, raw: Array) -> Array:
        """The constant, from a network's change to it in units."""
        return self.value + 4 * self.unit * jnp.tanh(raw / 4)


class KineticLaws(NamedTuple):
    """Of stored work, recrystallisation, grain growth and homogenisation."""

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


class PrecipitationLaws(NamedTuple):
    """Of the precipitates that harden."""

    drive: Array
    solvus: Array
    onset: Array
    coarsening_onset: Array
    pinning: Array  # of grain growth
    in_casting: Array
    nucleation_by_strain: Array
    hardening_by_strain: Array


class StrengthLaws(NamedTuple):
    """Of the four mechanisms, and of the test."""

    log_friction: Array  # correction to the misfit law
    log_second_phase_mpa: Array
    cast_effect: Array
    log_hall_petch: Array  # MPa √µm
    log_work_mpa: Array  # cold work at saturation
    tempering: Array
    thermal_share: Array  # of the friction, which falls as the test warms
    softening: Array  # where strength has halved
    softening_width: Array
    compression: Array  # log of the yield in compression over that in tension
    fine_grain_softening: Array
    fcc_log_mpa: Array  # offset and slope on each misfit law
    fcc_slope: Array
    bcc_log_mpa: Array
    bcc_slope: Array
    second_phase_compression: Array  # they bear more load when pressed than when pulled


class DuctilityLaws(NamedTuple):
    """Of what takes ductility away."""

    by_strain: Array
    by_work: Array
    by_strength: Array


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
)
PRECIPITATION = PrecipitationLaws(
    drive=Prior(-0.5, 1),
    solvus=Prior(0.62, 0.04),
    onset=Prior(-5, 2),
    coarsening_onset=Prior(4, 2),
    pinning=Prior(0.6, 0.4),
    in_casting=Prior(0.32, 0.08),
    nucleation_by_strain=Prior(4, 1, is_shared=True),
    hardening_by_strain=Prior(0.8, 0.2, is_shared=True),
)
STRENGTH = StrengthLaws(
    log_friction=Prior(0, 0.4),
    log_second_phase_mpa=Prior(5.5, 0.6),
    cast_effect=Prior(0, 0.15),
    log_hall_petch=Prior(6.1, 0.25, without_fcc=-2),
    log_work_mpa=Prior(7.1, 0.15, without_fcc=-3),
    tempering=Prior(0.1, 0.06),
    thermal_share=Prior(0.5, 0.11),
    softening=Prior(0.6, 0.04),
    softening_width=Prior(0.06, 0.013),
    compression=Prior(0.05, 0.08),
    fine_grain_softening=Prior(0.12, 0.03, is_shared=True),
    fcc_log_mpa=Prior(5.2, 0.5, is_shared=True),
    fcc_slope=Prior(0.6, 0.15, is_shared=True),
    bcc_log_mpa=Prior(6.8, 0.5, is_shared=True),
    bcc_slope=Prior(0.4, 0.1, is_shared=True),
    second_phase_compression=Prior(0.6, 0.4, is_shared=True),
)
DUCTILITY = DuctilityLaws(
    by_strain=Prior(0.8, 0.19, is_shared=True),
    by_work=Prior(0.5, 0.12, is_shared=True),
    by_strength=Prior(0.4, 0.1, is_shared=True),
)
