"""The state that an alloy carries from one process step to the next."""

from typing import NamedTuple

import jax
import jax.numpy as jnp

from hea_design.alloys import Cooling
from hea_design.alloys.step import COLD_WORK, HOT_WORK
from hea_design.models.arrays import Array
from hea_design.models.inputs import COOLING_CODES, NO_STEP, Inputs
from hea_design.models.physics.laws import KineticLaws, PrecipitationLaws
from hea_design.models.physics.route_summary import filled_settings, is_kind

_WARM_UP_H = 0.05  # a sample in a furnace for minutes is not hot for all of them
_INSOLUBLE_WIDTH = 0.04  # of the solvus, over Tm


class State(NamedTuple):
    """Each has shape (n,)."""

    strain: Array  # true strain of the grains that are still deformed
    deformed: Array  # the fraction that has not recrystallised
    tempered: Array  # progress of the hardening that mild heat brings to those grains
    fineness: Array  # grain size in µm, to the power -1/2
    as_cast: Array  # 1 while the cast structure and its segregation remain
    precipitated: Array  # progress towards all the precipitates that the alloy can form
    hardened: Array  # their strength: more if they are fine, and if they formed on strain


class _Step(NamedTuple):
    """What a step would do, as far as that does not depend on the state."""

    strain: Array
    deforms: Array
    heats: Array
    heat: Array  # log of the hours at 0.6 Tm that would do as much
    growth: Array  # added to the cube of the grain size
    tempers: Array
    homogenises: Array
    precipitates: Array  # where `precipitated` is heading
    hardens: Array


def stored_work(state: State, law: KineticLaws) -> Array:
    """Cold work, from 0 to 1 at saturation."""
    return state.deformed * state.strain / (state.strain + law.work_strain)


def walk(
    start: State, law: KineticLaws, second: PrecipitationLaws, inputs: Inputs, melting_k: Array
) -> State:
    """The state at the start and after each step slot: every field has shape (slots + 1, n)."""

    def advance(state: State, step: _Step) -> tuple[State, State]:
        state = _heated(_deformed(state, step, law), step, law, second)
        return state, state

    _, after = jax.lax.scan(advance, start, _steps(law, second, inputs, melting_k))
    return State(*(jnp.concatenate([a[None], b]) for a, b in zip(start, after, strict=True)))


def log_dose(activation: Array | float, homologous: Array, log_hours: Array) -> Array:
    """The log of the hours at 0.6 Tm that do as much as a step. `activation` is Q / (R Tm)."""
    log_hours_hot = 2 * log_hours - jnp.log(jnp.exp(log_hours) + _WARM_UP_H)
    return activation * (1 / 0.6 - 1 / homologous) + log_hours_hot


def _steps(law: KineticLaws, second: PrecipitationLaws, inputs: Inputs, melting_k: Array) -> _Step:
    homologous, log_hours, reduction = (column.T for column in filled_settings(inputs, melting_k))
    kinds = inputs.steps.T
    deforms = is_kind(kinds, *COLD_WORK, *HOT_WORK)
    heats = (kinds != NO_STEP) - is_kind(kinds, *COLD_WORK)
    heat = log_dose(law.activation, homologous, log_hours)
    progress = [
        (second.solvus - homologous) / _INSOLUBLE_WIDTH,
        0.25 * (second.coarsening_onset - heat),
        0.25 * (heat - law.tempering_onset),
        0.4 * (heat - law.homogenisation_onset),
    ]
    insoluble, fine, tempers, homogenises = jnp.unstack(jax.lax.logistic(jnp.stack(progress)))
    on_cooling = (COOLING_CODES[Cooling.FC] == inputs.cooling.T) * 0.25 * (1 - insoluble)
    log_grown_um = law.log_grain_um + law.growth_exponent * heat - second.pinning * insoluble
    return _Step(
        strain=-2 / 3**0.5 * jnp.log1p(-jnp.minimum(reduction, 0.999)),
        deforms=deforms,
        heats=heats,
        heat=heat,
        growth=heats * jnp.exp(3 * jnp.minimum(log_grown_um, 7)),
        tempers=heats * tempers,
        homogenises=heats * homogenises,
        precipitates=insoluble + on_cooling,
        hardens=insoluble * fine + on_cooling / 2,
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


def _heated(state: State, step: _Step, law: KineticLaws, second: PrecipitationLaws) -> State:
    strained, log_strain = state.strain / (state.strain + 0.1), jnp.log(state.strain + 0.02)
    drive = step.heat - law.recrystallisation_onset + law.strain_effect * log_strain
    nucleation = step.heat - second.onset + second.nucleation_by_strain * strained
    progress = jnp.stack([law.recrystallisation_rate * drive, 0.4 * nucleation])
    recrystallised, settled = jnp.unstack(step.heats * jax.lax.logistic(progress))
    renewed = recrystallised * state.deformed * strained
    # d³ = d0³ + K t, for the old grains and for the new, which are smaller after more strain.
    log_nucleus_um = law.log_nucleus_um - law.nucleus_strain_effect * log_strain
    cubes = jnp.exp(jnp.stack([-6 * jnp.log(state.fineness), 3 * log_nucleus_um])) + step.growth
    old, new = jnp.unstack(jnp.exp(-jnp.log(cubes) / 6))
    hardens = step.hardens * (1 + second.hardening_by_strain * strained)
    return State(
        strain=state.strain,
        deformed=state.deformed * (1 - recrystallised),
        tempered=_towards(state.tempered, 1, step.tempers),
        fineness=_towards(old, new, renewed),
        as_cast=state.as_cast * (1 - step.homogenises) * (1 - renewed),
        precipitated=_towards(state.precipitated, step.precipitates, settled),
        hardened=_towards(state.hardened, hardens, settled),
    )
