"""The constants of the physical laws: textbook values, and how far training may move each."""

from typing import NamedTuple

import jax.numpy as jnp
import numpy as np

from hea_design.models.arrays import Array


class Laws(NamedTuple):
    """Onsets are logs of hours at 0.6 Tm; temperatures are over the mean melting point Tm."""

    # These depend on composition, and have shape (n,).
    recrystallisation_onset: Array
    recrystallisation_rate: Array
    log_grain_um: Array  # after an hour at 0.6 Tm
    pinning: Array  # of grain growth, by precipitates
    solvus: Array
    precipitation_onset: Array
    coarsening_onset: Array
    log_friction: Array  # correction to the misfit law
    log_second_phase_mpa: Array
    cast_effect: Array
    log_hall_petch: Array  # MPa √µm
    log_work_mpa: Array  # cold work at saturation
    work_strain: Array  # at which cold work has half its full effect
    tempering: Array
    precipitation: Array
    cast_precipitation: Array
    thermal_share: Array  # of the friction, which falls as the test warms
    softening: Array  # where strength has halved
    softening_width: Array
    compression: Array  # log of the yield in compression over that in tension
    # These are the same for every alloy.
    activation: Array  # Q / (R Tm)
    strain_effect: Array
    tempering_onset: Array
    growth_exponent: Array
    log_nucleus_um: Array
    nucleus_strain_effect: Array
    homogenisation_onset: Array
    nucleation_by_strain: Array
    precipitation_by_strain: Array
    fine_grain_softening: Array
    fcc_log_mpa: Array  # offset and slope on each misfit law
    fcc_slope: Array
    bcc_log_mpa: Array
    bcc_slope: Array
    embrittlement_by_strain: Array
    embrittlement_by_work: Array
    embrittlement_by_strength: Array
    second_phase_compression: Array  # they bear more load when pressed than when pulled
    phase_loss: Array  # log odds of a single phase, lost to precipitation


BY_COMPOSITION = Laws._fields.index("activation")
SHARED = len(Laws._fields) - BY_COMPOSITION

# (textbook value, unit of change). A constant stays within four units of its textbook value.
_PRIORS = Laws(
    recrystallisation_onset=(-6, 2),
    recrystallisation_rate=(0.65, 0.13),
    log_grain_um=(1.6, 0.5),
    pinning=(0.6, 0.4),
    solvus=(0.62, 0.04),
    precipitation_onset=(-5, 2),
    coarsening_onset=(4, 2),
    log_friction=(0, 0.4),
    log_second_phase_mpa=(5.5, 0.6),
    cast_effect=(0, 0.15),
    log_hall_petch=(6.1, 0.25),
    log_work_mpa=(7.1, 0.15),
    work_strain=(0.6, 0.13),
    tempering=(0.1, 0.06),
    precipitation=(-0.5, 1),
    cast_precipitation=(0.32, 0.08),
    thermal_share=(0.5, 0.11),
    softening=(0.6, 0.04),
    softening_width=(0.06, 0.013),
    compression=(0.05, 0.08),
    activation=(22, 3),
    strain_effect=(1.5, 0.35),
    tempering_onset=(-24, 3),
    growth_exponent=(0.3, 0.06),
    log_nucleus_um=(0.5, 0.5),
    nucleus_strain_effect=(0.8, 0.2),
    homogenisation_onset=(4, 3),
    nucleation_by_strain=(4, 1),
    precipitation_by_strain=(0.8, 0.2),
    fine_grain_softening=(0.12, 0.03),
    fcc_log_mpa=(5.2, 0.5),
    fcc_slope=(0.6, 0.15),
    bcc_log_mpa=(6.8, 0.5),
    bcc_slope=(0.4, 0.1),
    embrittlement_by_strain=(0.8, 0.19),
    embrittlement_by_work=(0.5, 0.12),
    embrittlement_by_strength=(0.4, 0.1),
    second_phase_compression=(0.6, 0.4),
    phase_loss=(3, 0.25),
)
_VALUES, _UNITS = np.array(_PRIORS, np.float32).T
# The textbook values are FCC's. A BCC alloy recrystallises at a lower share of its melting point,
# and gains less from fine grains and from cold work. In units of change:
_SHIFTS = {
    "recrystallisation_onset": -3,
    "log_grain_um": 3,
    "log_hall_petch": -2,
    "log_work_mpa": -3,
}
_WITHOUT_FCC = np.array([_SHIFTS.get(name, 0) for name in Laws._fields[:BY_COMPOSITION]], "f4")


def laws_from(by_composition: Array, shared: Array, fcc: Array) -> Laws:
    """The constants, from a network's raw outputs (n, BY_COMPOSITION) and parameters (SHARED,)."""

    by_composition += (1 - fcc[:, None]) * _WITHOUT_FCC

    def bounded(raw: Array, which: slice) -> Array:
        return _VALUES[which] + 4 * _UNITS[which] * jnp.tanh(raw / 4)

    return Laws(
        *jnp.unstack(bounded(by_composition, slice(BY_COMPOSITION)), axis=1),
        *jnp.unstack(bounded(2 * shared, slice(BY_COMPOSITION, None))),
    )
