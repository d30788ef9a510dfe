"""The state that an alloy carries from one process step to the next."""

from typing import NamedTuple

import jax
import jax.numpy as jnp
import numpy as np

from hea_design.alloys import Cooling
from hea_design.alloys.step import COLD_WORK, HOT_WORK
from hea_design.models.arrays import Array
from hea_design.models.inputs import COOLING_CODES, NO_STEP, Inputs
from hea_design.models.physics.constitution import Constitution, spacing_effect
from hea_design.models.physics.laws import L12, KineticLaws
from hea_design.models.physics.route_summary import filled_settings, is_kind, log_strain_of

FROZEN_IN_CASTING = 0.72  # of the melting point: a casting has the phases of this temperature
_WARM_UP_H = 0.05  # a sample in a furnace for minutes is not hot for all of them
_COOLED_L12_NM = {None: 10, Cooling.WQ: 5, Cooling.AC: 20, Cooling.FC: 100}
_LOG_COOLED_L12_NM = np.log([_COOLED_L12_NM[each] for each in COOLING_CODES], dtype=np.float32)


class State(NamedTuple):
    """Each has shape (n,)."""

    strain: Array  # true strain of the grains that are still deformed
    deformed: Array  # the fraction that has not recrystallised
    tempered: Array  # progress of the hardening that mild heat brings to those grains
    fineness: Array  # grain size in µm, to the power -1/2
    as_cast: Array  # 1 while the cast structure and its segregation remain
    log_l12_nm: Array  # the size of its particles, if there are any


class _Step(NamedTuple):
    """What a step would do, as far as that does not depend on the state."""

    strain: Array
    deforms: Array
    heats: Array
    drive: Array  # of recrystallisation, before strain is counted
    growth: Array  # added to the cube of the grain size
    tempers: Array
    homogenises: Array
    old_l12: Array  # the share that was there before
    coarsening: Array  # added to the cube of its size
    cooled_l12: Array  # the share that forms only on cooling
    log_cooled_nm: Array


def stored_work(state: State, law: KineticLaws) -> Array:
    """Cold work, from 0 to 1 at saturation."""
    return state.deformed * state.strain / (state.strain + law.work_strain)


def walk(
    start: State, law: KineticLaws, phases: Constitution, inputs: Inputs, melting_k: Array
) -> State:
    """The state at the start and after each step slot: every field has shape (slots + 1, n)."""

    def advance(state: State, step: _Step) -> tuple[State, State]:
        state = _heated(_deformed(state, step, law), step, law)
        return state, state

    _, after = jax.lax.scan(advance, start, _steps(law, phases, inputs, melting_k))
    return State(*(jnp.concatenate([a[None], b]) for a, b in zip(start, after, strict=True)))


def log_dose(activation: Array | float, homologous: Array, log_hours: Array) -> Array:
    """The log of the hours at 0.6 Tm that do as much as a step. `activation` is Q / (R Tm)."""
    log_hours_hot = 2 * log_hours - jnp.log(jnp.exp(log_hours) + _WARM_UP_H)
    return activation * (1 / 0.6 - 1 / homologous) + log_hours_hot


def is_heating(kinds: Array) -> Array:
    """1.0 for each step that has a temperature."""
    return (kinds != NO_STEP) - is_kind(kinds, *COLD_WORK)


def _steps(law: KineticLaws, phases: Constitution, inputs: Inputs, melting_k: Array) -> _Step:
    homologous, log_hours, reduction = (column.T for column in filled_settings(inputs, melting_k))
    kinds = inputs.steps.T
    rolls, hot_works = is_kind(kinds, *COLD_WORK), is_kind(kinds, *HOT_WORK)
    heats = is_heating(kinds)
    heat = log_dose(law.activation, homologous, log_hours) + law.hot_work_dose * hot_works
    progress = [0.25 * (heat - law.tempering_onset), 0.4 * (heat - law.homogenisation_onset)]
    tempers, homogenises = jnp.unstack(heats * jax.lax.logistic(jnp.stack(progress)))
    # Only particles that are there, and are stable at this heat, hold boundaries back.
    pinned = spacing_effect(jnp.minimum(phases.amounts[1:], phases.stable).sum(axis=-1))
    log_grown_um = law.log_grain_um + law.growth_exponent * heat - law.pinning * pinned
    l12, stable_l12 = phases.amounts[..., L12] + 1e-4, phases.stable[..., L12]
    log_coarsened_nm = law.log_l12_nm + law.coarsening_exponent * heat
    return _Step(
        strain=2 / 3**0.5 * log_strain_of(reduction) * (rolls + law.hot_work_strain * hot_works),
        deforms=rolls + hot_works,
        heats=heats,
        drive=heat - law.recrystallisation_onset - law.retarding * pinned,
        growth=heats * jnp.exp(3 * jnp.minimum(log_grown_um, 7)),
        tempers=tempers,
        homogenises=homogenises,
        old_l12=jnp.minimum(l12[:-1] / l12[1:], 1),
        coarsening=heats * jnp.exp(3 * jnp.minimum(log_coarsened_nm, 8)),
        cooled_l12=heats * l12[1:] / (l12[1:] + 10 * stable_l12),
        log_cooled_nm=jnp.asarray(_LOG_COOLED_L12_NM)[inputs.cooling.T],
    )


def _towards(value: Array, target: Array, share: Array) -> Array:
    return value + share * (target - value)


def _deformed(state: State, step: _Step, law: KineticLaws) -> State:
    # The strain that, spread over every grain, stores as much work as is stored now.
    even = (
        state.strain * state.deformed / (1 + state.strain * (1 - state.deformed) / law.work_strain)
    )
    return state._replace(
        strain=_towards(state.strain, even + step.strain, step.deforms),
        deformed=_towards(state.deformed, 1, step.deforms),
        tempered=state.tempered * (1 - step.deforms),
    )


def _heated(state: State, step: _Step, law: KineticLaws) -> State:
    strained, log_strain = state.strain / (state.strain + 0.1), jnp.log(state.strain + 0.02)
    drive = step.drive + law.strain_effect * log_strain
    recrystallised = step.heats * jax.lax.logistic(law.recrystallisation_rate * drive)
    renewed = recrystallised * state.deformed * strained
    # d³ = d0³ + K t: for the old grains, for the new, which are smaller after more strain, and L1₂.
    log_nucleus_um = law.log_nucleus_um - law.nucleus_strain_effect * log_strain
    logs = jnp.stack([-2 * jnp.log(state.fineness), log_nucleus_um, state.log_l12_nm])
    old, new, l12 = jnp.unstack(jnp.exp(3 * logs))
    cubes = [old + step.growth, new + step.growth, step.old_l12 * l12 + step.coarsening]
    log_sizes = jnp.log(jnp.stack(cubes)) / 3
    old, new = jnp.unstack(jnp.exp(-log_sizes[:-1] / 2))
    return State(
        strain=state.strain,
        deformed=state.deformed * (1 - recrystallised),
        tempered=_towards(state.tempered, 1, step.tempers),
        fineness=_towards(old, new, renewed),
        as_cast=state.as_cast * (1 - step.homogenises) * (1 - renewed),
        log_l12_nm=_towards(log_sizes[-1], step.log_cooled_nm, step.cooled_l12),
    )
