"""Strength and ductility from the microstructure, under the test."""

from typing import NamedTuple

import flax.linen as nn
import jax
import jax.numpy as jnp
import numpy as np

from hea_design.alloys.step import ZERO_CELSIUS_K
from hea_design.models.arrays import Array
from hea_design.models.inputs import Inputs
from hea_design.models.network.layers import Constants, Context, Correction, silu
from hea_design.models.network.microstructure import Microstructure, by_history
from hea_design.models.physics.laws import DUCTILITY, STRENGTH
from hea_design.models.physics.strength import ROOM_K, Mechanisms, strength_of, under_test

_HEADS = ("compressive", "tensile", "hardening_pressed", "hardening_pulled", "hardening_indented")


class Strengths(NamedTuple):
    """Yield strength, MPa."""

    at_room: Mechanisms  # each (slots + 1, n)
    parts_mpa: Array  # (n, 4): at the end of the route, under the test
    left: Array  # (n,): the share that the test's heat leaves


class Plasticity(NamedTuple):
    """What happens past the yield point."""

    root_strain: Array  # (n,): the root of the strain to failure (%) under the test
    root_ductility: Array  # (n, slots): in tension at 25 °C, on entering each step
    hardening: Array  # (n,): relative, under the test
    indented: Array  # (n,): the same under an indenter
    hidden: Array  # (n, width)


class Strength(nn.Module):
    """Four mechanisms that add."""

    @nn.compact
    def __call__(self, context: Context, structure: Microstructure, inputs: Inputs) -> Strengths:
        law, features = Constants(STRENGTH, name="laws")(context), context.features
        at_room = strength_of(*structure, law, features, context.fcc, context.multiphase)
        last = Mechanisms(*(part[-1] for part in at_room))
        parts, left = under_test(last, law, inputs, features.melting_k)
        return Strengths(
            at_room, parts * jnp.exp(by_history(self, "history", context))[:, None], left
        )


class Ductility(nn.Module):
    """It sees no cold work until that is tempered, so rolling acts only through its laws."""

    width: int = 16

    @nn.compact
    def __call__(
        self, context: Context, structure: Microstructure, strengths: Strengths, inputs: Inputs
    ) -> Plasticity:
        (states, stored, potential), (at_room, _, left) = structure, strengths
        # It sees the state before each step at 25 °C, and the last state under the test.
        is_last = (np.arange(len(stored)) == len(stored) - 1)[:, None]
        warmth = (inputs.test_temp_c + ZERO_CELSIUS_K - ROOM_K) / context.features.melting_k
        seen = [
            2 * stored * states.tempered,
            -jnp.log(states.fineness) - 1.5,
            states.as_cast,
            potential * states.precipitated,
            jnp.log(sum(at_room) - at_room.cold_work) - 6.3,
            is_last * 4 * warmth,
            is_last * 3 * (1 - left),
        ]
        alloy = jnp.concatenate([context.hidden, context.histories], axis=1)
        hidden = nn.Dense(self.width, False, name="of_state")(jnp.stack(seen, axis=-1))
        hidden = silu(hidden + nn.Dense(self.width, name="of_alloy")(alloy))
        heads = Correction(len(_HEADS), name="by_state")(hidden)
        heads += Correction(len(_HEADS), False, name="by_composition")(context.hidden)
        pressed, pulled, *hardenings = jnp.unstack(heads, axis=-1)
        in_compression, in_tension, indented = (jnp.exp(each[-1] / 2) for each in hardenings)

        law, fcc = Constants(DUCTILITY, name="laws")(context), context.fcc
        work_gpa, total_gpa = at_room.cold_work / 1000, sum(at_room) / 1000
        kept = jnp.exp(
            -law.by_strain * stored
            - law.by_work * work_gpa**2
            - law.by_strength * (total_gpa - work_gpa) * fcc
        )
        overload = context.features.fcc_overload * fcc
        compressive = 11 * jax.lax.logistic(pressed + 1.5 * fcc - 2.5 * overload)
        # An alloy that cracks early in compression has next to no ductility in tension.
        tough = jax.lax.logistic((compressive - 5) / 0.7)
        # No alloy is both very strong and very ductile: at most 45 % at 1 GPa, and 10 % at 2 GPa.
        ceiling = 14 * jnp.exp(-0.74 * total_gpa)
        most = 20 * jax.lax.logistic(pulled + fcc - 1)
        tensile = ceiling * jnp.tanh(tough * most * kept / ceiling)
        is_pressed = inputs.compression
        return Plasticity(
            root_strain=tensile[-1] + is_pressed * (compressive[-1] * kept[-1] - tensile[-1]),
            root_ductility=tensile[:-1].T,
            hardening=in_tension + is_pressed * (in_compression - in_tension),
            indented=indented,
            hidden=hidden[-1],
        )
