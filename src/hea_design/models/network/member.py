"""One member of the default ensemble: networks that map composition to the constants of laws."""

from functools import partial
from typing import NamedTuple

import flax.linen as nn
import jax
import jax.numpy as jnp
import numpy as np

from hea_design.alloys import Origin, Phase
from hea_design.alloys.phase import PHASES
from hea_design.alloys.step import ZERO_CELSIUS_K
from hea_design.models.arrays import Array, by_property
from hea_design.models.inputs import ORIGIN_CODES, Inputs
from hea_design.models.physics.descriptors import Features
from hea_design.models.physics.kinetics import State, walk
from hea_design.models.physics.laws import BY_COMPOSITION, SHARED, Laws, laws_from
from hea_design.models.physics.strength import (
    ROOM_K,
    Strength,
    stored_work,
    strength_of,
    under_test,
)

SINGLE_PHASE = np.array([phase in (Phase.FCC, Phase.BCC) for phase in PHASES], np.float32)
USUAL_SCATTER = by_property(
    yield_mpa=0.2, elongation_pct=0.9, uts_mpa=0.15, hardness_hv=0.15
)  # on the latent scale
SITUATION = 6 + len(Origin) - 1
_FCC_MATRIX = np.array([1, 0, 0.5, 1, 0, 0], np.float32)
_OVERLOAD_LOG_ODDS = np.array([-8 * (phase == Phase.FCC) for phase in PHASES], np.float32)

_zeros = nn.initializers.zeros
_Correction = partial(nn.Dense, kernel_init=_zeros)  # starts as no change to the prior


class MemberOutputs(NamedTuple):
    """What one member says of n alloys."""

    mean: Array  # (n, 4), on the latent scale
    log_scale: Array  # (n, 4): of the scatter that it saw in training
    situation: Array  # (n, SITUATION): what the size of its errors may depend on
    phase_logits: Array  # (n, 6)
    parts_mpa: Array  # (n, 4), as in `Strength`
    root_ductility: Array  # (n, slots)
    states: State  # each (slots + 1, n)
    potential: Array  # (n,): how much can precipitate


def _silu(values: Array) -> Array:
    return values * jax.lax.logistic(values)


class PhaseHead(nn.Module):
    """Logits of the phase classes of a composition, before any process step."""

    classes: int = len(PHASES)
    width: int = 48

    @nn.compact
    def __call__(self, features: Features, is_film: Array) -> Array:
        hidden = nn.Dense(self.width, name="by_element")(features.vector)
        hidden = _silu(hidden + is_film[:, None] * self.param("film", _zeros, (self.width,)))
        hidden += _silu(nn.Dense(self.width)(hidden))
        family = features.family * (1 - is_film[:, None])
        return nn.Dense(self.classes)(hidden) + _Correction(self.classes, False)(family)


class Member(nn.Module):
    """Phases and the laws' constants from composition; then the route; then the test."""

    width: int = 40
    head_width: int = 16

    @nn.compact
    def __call__(self, features: Features, inputs: Inputs) -> MemberOutputs:
        origins = (inputs.origin[:, None] == np.arange(len(Origin))) * 1.0
        cast, histories = origins[:, 0], origins[:, 1:]
        logits = PhaseHead(name="phases")(features, origins[:, ORIGIN_CODES[Origin.FILM]])
        logits += features.fcc_overload[:, None] * _OVERLOAD_LOG_ODDS
        phases = jax.nn.softmax(logits)
        fcc, single = jnp.unstack(phases @ np.stack([_FCC_MATRIX, SINGLE_PHASE], 1), axis=1)
        hidden = nn.Dense(self.width, name="by_element")(features.vector)
        hidden = _silu(hidden + nn.Dense(self.width, False)(phases))
        raw = _Correction(BY_COMPOSITION)(hidden) + _Correction(BY_COMPOSITION, False)(
            features.family
        )
        law = laws_from(raw, self.param("shared", _zeros, (SHARED,)), fcc)
        potential = jnp.log1p(jnp.exp(law.precipitation + features.precipitation_prior))

        # A history that is not known starts from the average state of such alloys, FCC or not.
        averages = histories @ self.param("history", _zeros, (len(Origin) - 1, 6))
        history = averages[:, :3] + fcc[:, None] * averages[:, 3:]
        states = walk(_start(cast, history, law), law, inputs, features.melting_k)
        strength = strength_of(states, law, features, fcc, 1 - single, potential)
        room = Strength(*(part[-1] for part in strength))
        parts, left = under_test(room, law, inputs, features.melting_k)
        parts *= jnp.exp(history[:, 2:])

        # The head sees the state before each step at 25 °C, and the last state under the test. It
        # sees no cold work until that is tempered, so rolling acts only through `_ductility`.
        stored = stored_work(states, law)
        is_last = (np.arange(len(states.strain)) == len(states.strain) - 1)[:, None]
        seen = [
            2 * stored * states.tempered,
            -jnp.log(states.fineness) - 1.5,
            states.as_cast,
            potential * states.precipitated,
            jnp.log(sum(strength) - strength.cold_work) - 6.3,
            is_last * 4 * (inputs.test_temp_c + ZERO_CELSIUS_K - ROOM_K) / features.melting_k,
            is_last * 3 * (1 - left),
        ]
        context = jnp.concatenate([hidden, histories], axis=1)
        head = nn.Dense(self.head_width, False)(jnp.stack(seen, axis=-1))
        head = _silu(head + nn.Dense(self.head_width)(context))
        heads = _Correction(5)(head) + _Correction(5, False)(hidden)
        overload = features.fcc_overload * fcc
        compressive, tensile = _ductility(heads, strength, stored, law, fcc, overload)
        root_strain = tensile[-1] + inputs.compression * (compressive[-1] - tensile[-1])
        in_compression, in_tension, indented = jnp.unstack(jnp.exp(heads[-1, :, 2:] / 2), axis=1)
        hardening = in_tension + inputs.compression * (in_compression - in_tension)
        yield_mpa = parts.sum(axis=1)
        uts_mpa = yield_mpa + 60 * left * root_strain * hardening
        hardness_hv = (yield_mpa + 350 * left * indented) / 3.5

        formed = potential * (states.precipitated[-1] - law.cast_precipitation)
        treated = jnp.concatenate([cast[:, None] - states.as_cast[-1:].T, histories], axis=1)
        logits += _Correction(len(PHASES), False)(treated)
        logits -= SINGLE_PHASE * (law.phase_loss * formed)[:, None]
        signs = [stored[-1], states.as_cast[-1], fcc, single, left, inputs.compression]
        situation = jnp.concatenate([jnp.stack(signs, axis=1), histories], axis=1)
        doubts = jnp.concatenate([head[-1], situation], axis=1)
        log_yield, log_uts, log_hardness = jnp.unstack(
            jnp.log(jnp.stack([yield_mpa, uts_mpa, hardness_hv]))
        )
        return MemberOutputs(
            mean=jnp.stack([log_yield, root_strain, log_uts, log_hardness], axis=1),
            log_scale=np.log(USUAL_SCATTER) + _Correction(4)(doubts),
            situation=situation,
            phase_logits=logits,
            parts_mpa=parts,
            root_ductility=tensile[:-1].T,
            states=states,
            potential=potential,
        )


def _start(cast: Array, history: Array, law: Laws) -> State:
    return State(
        strain=1 - cast,
        deformed=(1 - cast) * jax.lax.logistic(3 * history[:, 0] - 2),
        tempered=0 * cast,
        fineness=jnp.exp(-1 - 1.65 * cast - 1.5 * history[:, 1]),  # 200 µm as cast
        as_cast=cast,
        precipitated=law.cast_precipitation,
        hardened=law.cast_precipitation,
    )


def _ductility(
    heads: Array, strength: Strength, stored: Array, law: Laws, fcc: Array, overload: Array
) -> tuple[Array, Array]:
    """The roots of the strain to failure (%) in compression and in tension."""
    work_gpa, total_gpa = strength.cold_work / 1000, sum(strength) / 1000
    kept = jnp.exp(
        -law.embrittlement_by_strain * stored
        - law.embrittlement_by_work * work_gpa**2
        - law.embrittlement_by_strength * (total_gpa - work_gpa) * fcc
    )
    compressive = 11 * jax.lax.logistic(heads[..., 0] + 1.5 * fcc - 2.5 * overload)
    # An alloy that cracks early in compression has next to no ductility in tension.
    tough = jax.lax.logistic((compressive - 5) / 0.7)
    # No alloy is both very strong and very ductile: at most 45 % at 1 GPa, and 10 % at 2 GPa.
    ceiling = 14 * jnp.exp(-0.74 * total_gpa)
    most = 20 * jax.lax.logistic(heads[..., 1] + fcc - 1)
    tensile = ceiling * jnp.tanh(tough * most * kept / ceiling)
    return compressive * kept, tensile
