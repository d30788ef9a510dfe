"""The state that an alloy carries from one process step to the next."""

from typing import NamedTuple

import jax
import jax.numpy as jnp
from jax.nn import sigmoid

from hea_design.alloys import Cooling, StepKind
from hea_design.models.encoding import COOLING_CODES, NO_STEP, Array, Inputs
from hea_design.models.route_summary import filled_settings, is_kind


class State(NamedTuple):
    """Each has shape (n,)."""

    strain: Array  # true strain of the grains that are still deformed
    deformed: Array  # the fraction that has not recrystallised
    tempered: Array  # progress of low-temperature hardening or recovery of those grains
    log_grain_um: Array
    as_cast: Array  # 1 while the cast structure and its segregation remain
    precipitated: Array  # progress towards all the precipitates that the alloy can form
    hardened: Array  # the same, counting only those fine enough to strengthen


class Kinetics(NamedTuple):
    """The constants of the laws for each composition. Onsets are values of `heat`."""

    activation: Array  # Q / (R Tm)
    recrystallisation_onset: Array
    log_recrystallisation_rate: Array
    strain_effect: Array
    tempering_onset: Array
    log_grain_um: Array  # after an hour at 0.6 Tm
    log_growth_exponent: Array
    log_nucleus_um: Array
    nucleus_strain_effect: Array
    pinning: Array
    homogenisation_onset: Array
    solvus: Array  # over Tm
    precipitation_onset: Array
    nucleation_by_strain: Array
    coarsening_onset: Array
    hot_work_heat: Array
    slow_cooling: Array


class _Step(NamedTuple):
    homologous: Array
    log_hours: Array
    strain: Array
    deforms: Array
    heats: Array
    cools_slowly: Array


def walk(start: State, kinetics: Kinetics, inputs: Inputs, melting_k: Array) -> State:
    """The state at the start and after each step slot: every field has shape (slots + 1, n)."""
    homologous, log_hours, reduction = filled_settings(inputs, melting_k)
    steps = _Step(
        homologous,
        log_hours,
        strain=-2 / 3**0.5 * jnp.log1p(-jnp.minimum(reduction, 0.999)),
        deforms=is_kind(inputs.steps, StepKind.ROLL, StepKind.HOT_ROLL, StepKind.FORGE),
        heats=(inputs.steps != NO_STEP) - is_kind(inputs.steps, StepKind.ROLL),
        cools_slowly=(inputs.cooling == COOLING_CODES[Cooling.FC]) * 1.0,
    )

    def advance(state: State, step: _Step) -> tuple[State, State]:
        state = _heated(_deformed(state, step), step, kinetics)
        return state, state

    _, after = jax.lax.scan(advance, start, _Step(*(column.T for column in steps)))
    return State(*(jnp.concatenate([a[None], b]) for a, b in zip(start, after, strict=True)))


def _towards(value: Array, target: Array, share: Array) -> Array:
    return value + share * (target - value)


def _deformed(state: State, step: _Step) -> State:
    return state._replace(
        strain=_towards(state.strain, state.strain * state.deformed + step.strain, step.deforms),
        deformed=_towards(state.deformed, 1, step.deforms),
        tempered=state.tempered * (1 - step.deforms),
    )


def _heated(state: State, step: _Step, law: Kinetics) -> State:
    # The log of the hours at 0.6 Tm that would do as much as this step does.
    heat = law.activation * (1 / 0.6 - 1 / step.homologous) + step.log_hours
    heat += step.deforms * law.hot_work_heat
    on = step.heats
    strained = state.strain / (state.strain + 0.1)
    log_strain = jnp.log(state.strain + 0.02)
    drive = heat - law.recrystallisation_onset + law.strain_effect * log_strain
    recrystallised = on * sigmoid(jnp.exp(law.log_recrystallisation_rate) * drive)
    renewed = recrystallised * state.deformed * strained

    insoluble = sigmoid((law.solvus - step.homologous) / 0.04)
    nucleation = heat - law.precipitation_onset + law.nucleation_by_strain * strained
    settled = on * sigmoid(0.4 * nucleation)
    fine = sigmoid(0.25 * (law.coarsening_onset - heat))
    on_cooling = step.cools_slowly * sigmoid(law.slow_cooling) * (1 - insoluble)

    # d³ = d0³ + K t, and Hall-Petch strengths mix between new grains and old ones.
    growth = law.log_grain_um + jnp.exp(law.log_growth_exponent) * heat - law.pinning * insoluble
    nucleus = law.log_nucleus_um - law.nucleus_strain_effect * log_strain
    grown = jnp.exp(3 * jnp.clip(growth, -8, 8))
    old = jnp.exp(-jnp.log(jnp.exp(3 * state.log_grain_um) + on * grown) / 6)
    new = jnp.exp(-jnp.log(jnp.exp(3 * nucleus) + grown) / 6)
    homogenised = on * sigmoid(0.4 * (heat - law.homogenisation_onset))
    return State(
        strain=state.strain,
        deformed=state.deformed * (1 - recrystallised),
        tempered=_towards(state.tempered, 1, on * sigmoid(0.25 * (heat - law.tempering_onset))),
        log_grain_um=-2 * jnp.log(_towards(old, new, renewed)),
        as_cast=state.as_cast * (1 - homogenised) * (1 - renewed),
        precipitated=_towards(state.precipitated, insoluble + on_cooling, settled),
        hardened=_towards(state.hardened, insoluble * fine + on_cooling / 2, settled),
    )
