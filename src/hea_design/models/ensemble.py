"""The default model: an ensemble of `Member`s with calibrated uncertainty."""

import jax
import jax.numpy as jnp
import numpy as np

from hea_design.models.breakdown import Breakdown
from hea_design.models.element_table import ElementTable
from hea_design.models.encoding import Array, Inputs
from hea_design.models.features import features_of
from hea_design.models.network import SINGLE_PHASE, Member, MemberOutputs
from hea_design.models.outputs import Outputs
from hea_design.models.solidus import solidus_c
from hea_design.models.support import embedding, remoteness, support_margin
from hea_design.models.surrogate import Architecture, Weights

# How much of the strength that second phases add shows in each property.
_SECOND_PHASE_EFFECT = np.array([1, -1.5, 0.6, 0.8], np.float32)


def run_members(weights: Weights, inputs: Inputs) -> MemberOutputs:
    """Every member's outputs, stacked along a new first axis."""
    features = features_of(weights, inputs.fractions)
    return jax.vmap(lambda params: Member().apply({"params": params}, features, inputs))(
        weights["members"]
    )


def doubts(members: MemberOutputs, distances: Array) -> Array:
    """The terms (n, 4, 5) that a squared error is calibrated on; the first is lab scatter."""
    scatter = jnp.exp(2 * members.log_scale.mean(axis=0))
    count = len(members.mean)
    disagreement = members.mean.var(axis=0) * count / max(count - 1, 1)
    remote = 4 * jnp.tanh(distances**2 / 4)
    terms = [scatter, disagreement, 1, remote[:, :1], remote[:, 1:]]
    return jnp.stack([jnp.broadcast_to(term, scatter.shape) for term in terms], axis=-1)


def forward(weights: Weights, inputs: Inputs) -> Outputs:
    """The pure function behind every prediction of the default model."""
    table, calibration = ElementTable(**weights["table"]), weights["calibration"]
    members = run_members(weights, inputs)
    distances = remoteness(weights["support"], table, inputs)
    variances = doubts(members, distances) * calibration["variance"]
    phases = jax.nn.softmax(members.phase_logits * calibration["sharpness"]).mean(axis=0)
    parts = members.parts_mpa.mean(axis=0)
    gain = -jnp.log(parts[:, :3].sum(axis=1) / parts.sum(axis=1))
    excess = (phases @ SINGLE_PHASE)[:, None] - SINGLE_PHASE  # zero on average over the phases
    return Outputs(
        mean=members.mean.mean(axis=0),
        model_sd=jnp.sqrt(variances[..., 1:].sum(axis=-1)),
        noise_sd=jnp.sqrt(variances[..., 0]),
        phase_probability=phases,
        phase_shift=(gain[:, None] * excess)[..., None] * _SECOND_PHASE_EFFECT,
        support=support_margin(distances),
        ductility_pct=members.root_ductility.mean(axis=0) ** 2,
        solidus_c=solidus_c(weights["solidus"], inputs.fractions),
        embedding=embedding(table, inputs),
    )


def breakdown(weights: Weights, inputs: Inputs) -> Breakdown:
    """The parts of the yield strength and the state after each step."""
    members = run_members(weights, inputs)
    parts = members.parts_mpa.mean(axis=0)
    median = jnp.exp(members.mean[..., 0].mean(axis=0))
    state = jax.tree.map(lambda field: field.mean(axis=0).T, members.states)
    return Breakdown(
        parts_mpa=parts * (median / parts.sum(axis=1))[:, None],
        member_mean=members.mean,
        stored_strain=state.strain * state.deformed,
        recrystallised=(1 - state.deformed) * (state.strain > 0),
        grain_size_um=state.fineness**-2,
        as_cast=state.as_cast,
        precipitated=state.precipitated * jnp.tanh(members.potential.mean(axis=0))[:, None],
    )


ARCHITECTURE = Architecture("physics", forward, breakdown=breakdown)
