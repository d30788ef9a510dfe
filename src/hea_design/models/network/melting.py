"""The solidus: small networks that correct the rule, and say how far out they may be."""

from typing import Any

import flax.linen as nn
import jax
import jax.numpy as jnp

from hea_design.models.arrays import Array, Weights
from hea_design.models.network.layers import Correction, silu
from hea_design.models.physics.descriptors import Features
from hea_design.models.physics.solidus import solidus_c

_UNIT_C, _USUAL_SCALE_C, _LEAST_SCALE_C = 100, 40, 8
_USUAL_MELTING_C, _MELTING_SPAN_C = 1500, 400
_TRACE = 0.005  # with this much of an element that they never saw, the rule takes over


class SolidusNetwork(nn.Module):
    """The median (n,) of the solidus in °C, and the scale of its logistic error."""

    width: int = 32

    @nn.compact
    def __call__(self, features: Features, rule_c: Array) -> tuple[Array, Array]:
        rule = (rule_c[:, None] - _USUAL_MELTING_C) / _MELTING_SPAN_C
        hidden = nn.Dense(self.width, name="by_element")(features.vector)
        hidden = silu(hidden + nn.Dense(self.width, False, name="by_rule")(rule))
        hidden += silu(nn.Dense(self.width, name="mixing")(hidden))
        shift, log_scale = jnp.unstack(Correction(2, name="correction")(hidden), axis=1)
        scale_c = _LEAST_SCALE_C + 2 * _USUAL_SCALE_C * jax.lax.logistic(log_scale)
        return rule_c + _UNIT_C * shift, scale_c


def learned_solidus(members: Weights, features: Features, rule_c: Array) -> tuple[Array, Array]:
    """The members' median, and a scale that also grows as they disagree."""

    def run(params: Weights) -> Any:
        return SolidusNetwork().apply({"params": params}, features, rule_c)

    medians, scales = jax.vmap(run)(members)
    return medians.mean(axis=0), jnp.sqrt((scales**2).mean(axis=0) + medians.var(axis=0))


def cautious_solidus_c(weights: Weights, features: Features, fractions: Array) -> Array:
    """Under the true solidus, but for the guard's gap, for all but a few alloys."""
    rule_c = solidus_c(weights["solidus"], fractions)
    if "melting" not in weights:  # a model that had nothing to learn it from
        return rule_c
    melting = weights["melting"]
    median_c, scale_c = learned_solidus(melting["members"], features, rule_c)
    trust = jnp.exp(-(fractions @ melting["is_unseen"]) / _TRACE)
    margin_c = jnp.maximum(melting["caution"] * scale_c - melting["shift_c"], 0)
    return rule_c + trust * (median_c - margin_c - rule_c)
