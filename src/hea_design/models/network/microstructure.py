"""What can precipitate, and the grains, stored work and precipitates after each step."""

from typing import NamedTuple

import flax.linen as nn
import jax
import jax.numpy as jnp

from hea_design.models.arrays import Array
from hea_design.models.inputs import Inputs
from hea_design.models.network.layers import Constants, Context, zeros
from hea_design.models.physics.kinetics import State, stored_work, walk
from hea_design.models.physics.laws import KINETICS, PRECIPITATION, PrecipitationLaws


class Microstructure(NamedTuple):
    """Each of the first two is (slots + 1, n): as made, then after each slot."""

    states: State
    stored: Array  # cold work, from 0 to 1 at saturation
    potential: Array  # (n,): how much can precipitate


def by_history(module: nn.Module, name: str, context: Context) -> Array:
    """How an alloy whose early history is not known differs, on average, if it is FCC or not."""
    averages = context.histories @ module.param(name, zeros, (context.histories.shape[1], 2))
    always, in_fcc = jnp.unstack(averages, axis=1)
    return always + context.fcc * in_fcc


class Precipitation(nn.Module):
    """The laws of precipitation, and how much can precipitate."""

    @nn.compact
    def __call__(self, context: Context) -> tuple[PrecipitationLaws, Array]:
        law = Constants(PRECIPITATION, name="laws")(context)
        return law, jnp.log1p(jnp.exp(law.drive + context.features.precipitation_prior))


class Kinetics(nn.Module):
    """Follows the route."""

    @nn.compact
    def __call__(
        self, context: Context, precipitation: PrecipitationLaws, potential: Array, inputs: Inputs
    ) -> Microstructure:
        law, cast = Constants(KINETICS, name="laws")(context), context.is_cast
        deformed, coarse = (by_history(self, name, context) for name in ("deformed", "coarse"))
        start = State(
            strain=1 - cast,
            deformed=(1 - cast) * jax.lax.logistic(3 * deformed - 2),
            tempered=0 * cast,
            fineness=jnp.exp(-1 - 1.65 * cast - 1.5 * coarse),  # 200 µm as cast
            as_cast=cast,
            precipitated=precipitation.in_casting,
            hardened=precipitation.in_casting,
        )
        states = walk(start, law, precipitation, inputs, context.features.melting_k)
        return Microstructure(states, stored_work(states, law), potential)
