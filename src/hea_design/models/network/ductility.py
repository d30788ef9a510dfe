"""Strain to failure and hardening, from the phases, the microstructure and the strength."""

from typing import NamedTuple

import flax.linen as nn
import jax
import jax.numpy as jnp

from hea_design.models.arrays import Array
from hea_design.models.inputs import Inputs
from hea_design.models.network.layers import Constants, Context, Correction, by_phase, silu
from hea_design.models.network.microstructure import Microstructure
from hea_design.models.network.strength import Strengths
from hea_design.models.physics.laws import DUCTILITY, L12, LOG_BRITTLENESS

_HEADS = ("compressive", "tensile", "hardening_pressed", "hardening_pulled", "hardening_indented")
_ROOM, _HEATED = range(2)
_FREE_L12 = 0.9  # of its strength costs no ductility
_FCC_BY_LAWS = 0.7  # the share of composition's own effect that is shut off in an FCC matrix
_MUCH_L12 = 0.05
_LOG_COARSE_UM = 4.0
_BRITTLE_WHEN_HOT = 0.4  # the share of the harm that no heat takes away
_NITROGEN_WARMTH = -0.13  # of a test at 77 K


class Plasticity(NamedTuple):
    """What happens past the yield point. Strains are the roots of strain to failure, in %."""

    root_strain: Array  # (n,): under the test
    root_ductility: Array  # (n, slots): in tension at 25 °C, on entering each step
    root_hot_strain: Array  # (n, slots): in compression, at that step's heat
    hardening: Array  # (n,): relative, under the test
    indented: Array  # (n,): the same under an indenter
    hidden: Array  # (n, width)


class Ductility(nn.Module):
    """Its layers see neither fresh cold work nor brittle phases, which act only by their laws."""

    width: int = 16

    @nn.compact
    def __call__(
        self, context: Context, structure: Microstructure, strengths: Strengths, inputs: Inputs
    ) -> Plasticity:
        (states, stored, fineness), at_room = structure, strengths.at_room
        fcc, amounts = context.phases.fcc, context.phases.amounts
        law = Constants(DUCTILITY, name="laws")(context)
        # Each state is seen twice: at 25 °C, and at the heat of the next step or of the test.
        warmth, softened = (
            jnp.stack([0 * each, each]) for each in (strengths.warmth, 1 - strengths.left)
        )
        costly = at_room.total - at_room.cold_work - _FREE_L12 * strengths.l12
        seen = [
            2 * stored * states.tempered,
            -jnp.log(fineness) - 1.5,
            states.as_cast,
            fcc,
            jnp.log(costly) - 6.3,
        ]
        # Composition has less say in FCC, and next to none once its solutes are in L1₂.
        say = (1 - _FCC_BY_LAWS * context.fcc) * jnp.exp(-fcc * amounts[..., L12] / _MUCH_L12)
        hidden = say[..., None] * nn.Dense(self.width, False, name="of_alloy")(context.hidden)
        hidden += nn.Dense(self.width, name="of_history")(context.histories)
        hidden += nn.Dense(self.width, False, name="of_state")(jnp.stack(seen, axis=-1))
        heat = jnp.stack([4 * warmth, 3 * softened], axis=-1)
        hidden = silu(hidden + nn.Dense(self.width, False, name="of_heat")(heat))
        heads = Correction(len(_HEADS), name="by_state")(hidden)
        heads += say[..., None] * Correction(len(_HEADS), False, name="by_composition")(
            context.hidden
        )
        pressed, pulled, *hardenings = jnp.unstack(heads, axis=-1)
        in_compression, in_tension, indented = (jnp.exp(h[_HEATED, -1] / 2) for h in hardenings)

        work_gpa = at_room.cold_work / 1000
        total_gpa = (at_room.total - _FREE_L12 / 2 * strengths.l12) / 1000
        harm = amounts @ jnp.exp(by_phase(self, "brittleness", LOG_BRITTLENESS))
        harm *= (1 + jnp.exp(law.log_harm)) / 2
        coarseness = -2 * jnp.log(fineness) - _LOG_COARSE_UM
        harm += law.coarse_l12 * amounts[..., L12] * jax.lax.logistic(2 * coarseness)
        harm *= jnp.exp(law.by_coarseness * coarseness) * (1 - (1 - _BRITTLE_WHEN_HOT) * softened)
        lost = law.by_strain * stored + law.by_work * work_gpa**2
        lost += law.by_strength * costly / 1000 * fcc
        sound = 11 * jax.lax.logistic(pressed + 1.5 * fcc)
        # An alloy that cracks early in compression has next to no ductility in tension.
        tough = jax.lax.logistic((sound - 5) / 0.7)
        # No alloy is both very strong and very ductile: at most 45 % at 1 GPa, and 10 % at 2 GPa.
        ceiling = 14 * jnp.exp(-0.74 * total_gpa)
        most = 20 * jax.lax.logistic(pulled + fcc - 1)
        twinning = law.by_cold * fcc * jnp.minimum(warmth, 0) / _NITROGEN_WARMTH
        kept = jnp.exp(twinning - lost - harm * (1 + law.by_network * harm))
        tensile = ceiling * jnp.tanh(tough * most * kept / ceiling)
        compressive = (sound * jnp.exp(-lost - law.pressed_brittleness * harm))[_HEATED]
        tested, is_pressed = tensile[_HEATED, -1], inputs.compression
        return Plasticity(
            root_strain=tested + is_pressed * (compressive[-1] - tested),
            root_ductility=tensile[_ROOM, :-1].T,
            # Compression tests of ductile alloys are stopped early, so tension may show more.
            root_hot_strain=jnp.maximum(compressive, tensile[_HEATED])[:-1].T,
            hardening=in_tension + is_pressed * (in_compression - in_tension),
            indented=indented,
            hidden=hidden[_HEATED, -1],
        )
