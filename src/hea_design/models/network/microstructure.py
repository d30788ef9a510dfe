"""The grains, the stored work and the size of L1₂ after each step."""

from typing import NamedTuple

import flax.linen as nn
import jax
import jax.numpy as jnp
import numpy as np

from hea_design.models.arrays import Array
from hea_design.models.inputs import Inputs
from hea_design.models.network.layers import Constants, Context, zeros
from hea_design.models.physics.kinetics import State, stored_work, walk
from hea_design.models.physics.laws import KINETICS

_CAST_L12_NM = 15
_FINEST_UM = 0.2  # added to a measured size, as the Hall-Petch law gives out near it


class Microstructure(NamedTuple):
    """Each is (slots + 1, n): as made, then after each slot."""

    states: State
    stored: Array  # cold work, from 0 to 1 at saturation
    fineness: Array  # as in `State`, but from the measured size at the end, where that is given


def by_history(module: nn.Module, name: str, context: Context) -> Array:
    """How an alloy whose early history is not known differs, on average, if it is FCC or not."""
    averages = context.histories @ module.param(name, zeros, (context.histories.shape[1], 2))
    always, in_fcc = jnp.unstack(averages, axis=1)
    return always + context.fcc * in_fcc


class Kinetics(nn.Module):
    """Follows the route."""

    @nn.compact
    def __call__(self, context: Context, inputs: Inputs) -> Microstructure:
        law, cast = Constants(KINETICS, name="laws")(context), context.is_cast
        deformed, coarse = (by_history(self, name, context) for name in ("deformed", "coarse"))
        start = State(
            strain=1 - cast,
            deformed=(1 - cast) * jax.lax.logistic(3 * deformed - 2),
            tempered=0 * cast,
            fineness=jnp.exp(-1 - 1.65 * cast - 1.5 * coarse),  # 200 µm as cast
            as_cast=cast,
            log_l12_nm=jnp.full_like(cast, np.log(_CAST_L12_NM)),
        )
        states = walk(start, law, context.phases, inputs, context.features.melting_k)
        measured = jax.lax.rsqrt(inputs.grain_size_um + _FINEST_UM)
        last = jnp.where(inputs.grain_size_um > 0, measured, states.fineness[-1])
        fineness = jnp.concatenate([states.fineness[:-1], last[None]])
        return Microstructure(states, stored_work(states, law), fineness)
