"""The phases of an alloy: as it is made, at equilibrium, and so after each step of its route."""

from typing import NamedTuple

import flax.linen as nn
import jax
import jax.numpy as jnp
import numpy as np

from hea_design.alloys import Cooling, Origin
from hea_design.alloys.phase import SECOND_PHASES
from hea_design.alloys.step import COLD_WORK, HOT_WORK
from hea_design.models.arrays import Array
from hea_design.models.inputs import COOLING_CODES, ORIGIN_CODES, Inputs
from hea_design.models.network.layers import Correction, silu, zeros
from hea_design.models.phase_odds import any_of
from hea_design.models.physics.descriptors import Features
from hea_design.models.physics.kinetics import (
    FROZEN_IN_CASTING,
    is_heating,
    log_dose,
)
from hea_design.models.physics.laws import CONSTITUENTS, Prior
from hea_design.models.physics.route_summary import filled_settings, is_kind, log_strain_of

# A state is log odds: of each matrix, of each second phase, and how these go with FCC and with BCC.
STATE = ("FCC alone", "BCC alone", "both", "neither", *SECOND_PHASES, "with FCC", "with BCC")
_MATRIX, _SECOND, _WITH = slice(4), slice(4, -2), slice(-2, None)
_IS_SECOND = np.array([name in SECOND_PHASES for name in STATE], np.float32)
USUAL_STATE = -3 * _IS_SECOND
_MOST_WITH = 1.5
_MOVES = np.array([not name.startswith("with") for name in STATE], np.float32)  # with the route
_OF_AMOUNTS = np.array([STATE.index(name) for name in CONSTITUENTS])
_USUAL_AMOUNT = np.array([0, *[-1.5] * len(SECOND_PHASES)], np.float32)  # log odds
_CURVES = 3  # in temperature, of each entry at equilibrium
# Over the mean melting point.
_MIDDLE, _SPAN, _FROZEN_IN_COOLING = 0.62, 0.15, 0.56
_ACTIVATION = 22.0  # Q / (R Tm)
# In logs of hours at 0.6 Tm. The bounds keep a lukewarm step from changing anything.
_ONSET, _EFFECT_OF_WORK, _RATE = Prior(-3, 1.5), Prior(3.5, 0.5), Prior(0.65, 0.06)
_RECOVERY_ONSET = 0.0
_COOLING_LOG_ODDS = {None: -3, Cooling.WQ: -4, Cooling.AC: -2.5, Cooling.FC: -1}
_COOLING = np.array([_COOLING_LOG_ODDS[cooling] for cooling in COOLING_CODES], np.float32)


class PhaseStates(NamedTuple):
    """Log odds: (n, STATE), then the fraction (n, CONSTITUENTS) of each phase if it is there."""

    cast: Array  # whatever the route starts from
    after: Array  # (slots + 1, ...): as made, then after each slot
    equilibrium: Array  # (slots, ...): at the temperature of each slot
    amounts_after: Array
    amounts_at_equilibrium: Array


class Transformation(nn.Module):
    """The shares (slots, n, STATE) of the way to equilibrium that a step and its cooling go."""

    @nn.compact
    def __call__(self, hidden: Array, inputs: Inputs, settings: tuple) -> tuple[Array, Array]:
        homologous, log_hours, reduction = settings
        kinds, shape = inputs.steps.T, (len(STATE),)
        heats = is_heating(kinds)[..., None]
        dose = log_dose(_ACTIVATION, homologous, log_hours)
        # Work speeds every later change, until a heat treatment has taken it out again.
        work = is_kind(kinds, *COLD_WORK, *HOT_WORK) * log_strain_of(reduction)
        kept = 1 - heats[..., 0] * jax.lax.logistic(dose - _RECOVERY_ONSET)
        _, strain = jax.lax.scan(_worked, 0 * work[0], (work, kept))
        by_composition = Correction(len(STATE), False, name="onset_by_composition")(hidden)
        onset = _ONSET.bounded(self.param("onset", zeros, shape) + by_composition)
        by_work = _EFFECT_OF_WORK.bounded(self.param("effect_of_work", zeros, shape))
        rate = _RATE.bounded(self.param("rate", zeros, shape))
        held = jax.lax.logistic(
            rate * (dose[..., None] - onset + by_work * jnp.tanh(strain)[..., None])
        )
        by_cooling = self.param("cooling", zeros, (len(_COOLING), len(STATE))) + _COOLING[:, None]
        is_above = jax.lax.logistic((homologous - _FROZEN_IN_COOLING) / 0.03)[..., None]
        cooled = jax.nn.one_hot(inputs.cooling.T, len(_COOLING)) @ jax.lax.logistic(by_cooling)
        return _MOVES * heats * held, _MOVES * heats * is_above * cooled


def _worked(strain: Array, step: tuple[Array, Array]) -> tuple[Array, Array]:
    work, kept = step
    return (strain + work) * kept, strain + work


class PhaseNetwork(nn.Module):
    """A phase diagram for each composition, and how far each step moves the alloy towards it."""

    width: int = 96

    @nn.compact
    def __call__(self, features: Features, inputs: Inputs) -> PhaseStates:
        hidden = nn.Dense(self.width, name="by_element")(features.vector)
        hidden = silu(hidden + nn.Dense(self.width, False, name="by_solutes")(features.solutes))
        hidden += silu(nn.Dense(self.width, name="mixing")(hidden))
        curves = Correction(_CURVES * len(STATE), name="equilibrium")(hidden)
        level, slope, bend = jnp.split(curves, _CURVES, axis=1)
        level += USUAL_STATE

        usual, by_warmth = jnp.split(
            Correction(2 * len(CONSTITUENTS), name="amounts")(hidden), 2, 1
        )

        def equilibrium(homologous: Array | float) -> Array:
            warmth = _warmth(homologous)
            return level + _MOVES * warmth * (2 * slope - _IS_SECOND + warmth * bend)

        def amounts(homologous: Array | float) -> Array:
            return _USUAL_AMOUNT + usual + _warmth(homologous) * by_warmth

        # Papers and databases differ: a scan misses fine phases, and a database has its errors.
        near = jnp.concatenate([hidden, features.family], axis=1)
        seen, segregated, in_film = jnp.split(
            Correction(3 * len(STATE), name="measured")(near), 3, axis=1
        )
        cast = equilibrium(FROZEN_IN_CASTING) + seen + segregated
        origins = jax.nn.one_hot(inputs.origin, len(Origin))
        made = cast + origins[:, 1:] @ self.param("origin", zeros, (len(Origin) - 1, len(STATE)))
        made += origins[:, [ORIGIN_CODES[Origin.FILM]]] * in_film

        settings = tuple(column.T for column in filled_settings(inputs, features.melting_k))
        held, cooled = Transformation(name="transformation")(hidden, inputs, settings)
        hot, cool = equilibrium(settings[0]), equilibrium(_FROZEN_IN_COOLING)
        left = (1 - held) * (1 - cooled)
        reached = (1 - cooled) * held * hot + cooled * cool + (1 - left) * seen
        hot_amounts, amounts_left = amounts(settings[0]), left[..., _OF_AMOUNTS]
        start, *steps = (
            jnp.concatenate(pair, axis=-1)
            for pair in (
                (made, amounts(FROZEN_IN_CASTING)),
                (left, amounts_left),
                (reached, (1 - amounts_left) * hot_amounts),
            )
        )
        after = jnp.concatenate([start[None], jax.lax.scan(_relaxed, start, steps)[1]])
        states, amounts_after = jnp.split(after, [len(STATE)], axis=-1)
        return PhaseStates(cast, states, hot, amounts_after, hot_amounts)


def _warmth(homologous: Array | float) -> Array:
    return 2 * jnp.tanh((jnp.asarray(homologous)[..., None] - _MIDDLE) / _SPAN / 2)


def _relaxed(state: Array, step: list[Array]) -> tuple[Array, Array]:
    left, reached = step
    return (state := left * state + reached), state


def odds_of(state: Array) -> tuple[Array, Array]:
    """The probabilities of the six classes, and the log odds of the second phases."""
    second = state[..., _SECOND].clip(-20, 12)
    fcc, bcc, both, neither = jnp.unstack(jax.nn.softmax(state[..., _MATRIX]), axis=-1)
    log_odds = jnp.log(any_of(second)) + jax.nn.softplus(second).sum(axis=-1)
    with_fcc, with_bcc = jnp.unstack(
        jax.lax.logistic(
            log_odds[..., None] + _MOST_WITH * jnp.tanh(state[..., _WITH] / _MOST_WITH)
        ),
        axis=-1,
    )
    classes = [fcc * (1 - with_fcc), bcc * (1 - with_bcc), both, fcc * with_fcc, bcc * with_bcc]
    return jnp.stack([*classes, neither], axis=-1), second
