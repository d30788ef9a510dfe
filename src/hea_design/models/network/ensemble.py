"""The default model: an ensemble of `Member`s with calibrated uncertainty."""

from typing import Any, NamedTuple

import jax
import jax.numpy as jnp
import numpy as np

from hea_design.models.arrays import Array, Weights, by_property, library_of
from hea_design.models.inputs import Inputs
from hea_design.models.model import Architecture
from hea_design.models.network.features import features_of
from hea_design.models.network.member import SINGLE_PHASE, USUAL_SCATTER, Member, MemberOutputs
from hea_design.models.network.support import embedding, remoteness, support_margin
from hea_design.models.outputs import PARTS, YIELD, Breakdown, Outputs
from hea_design.models.physics.element_table import ElementTable
from hea_design.models.physics.route_summary import unstated_variance
from hea_design.models.physics.solidus import solidus_c

# How much of the strength that second phases add shows in each property.
_SECOND_PHASE_EFFECT = by_property(yield_mpa=1, elongation_pct=-1.5, uts_mpa=0.6, hardness_hv=0.8)
_PER_LOG_YIELD = by_property(
    yield_mpa=1, elongation_pct=3.5, uts_mpa=0.6, hardness_hv=0.7
)  # how far each moves with the route
# Of the error that is left amid the data; two labs on one recipe differ by about this much of it.
_LAB_SHARE = 0.6


def run_members(weights: Weights, inputs: Inputs) -> MemberOutputs:
    """Every member's outputs, stacked along a new first axis."""
    features = features_of(weights, inputs.fractions)

    def run(params: Weights) -> Any:
        return Member().apply({"params": params}, features, inputs)

    return jax.vmap(run)(weights["members"])


class VarianceTerms(NamedTuple):
    """What the error on an unseen paper is expected to grow with."""

    scatter: Array  # (n, p, SITUATION + 2): the members' own log scale, their situation, and 1
    ignorance: Array  # (n, p, 3): the members' disagreement; remoteness in composition and route
    unstated: Array  # (n, p): variance from settings that the route leaves out

    @classmethod
    def of(cls, members: MemberOutputs, distances: Array, inputs: Inputs) -> "VarianceTerms":
        """The terms for each alloy and property."""
        count = len(members.mean)
        log_scale = members.log_scale.mean(axis=0) - np.log(USUAL_SCATTER)
        disagreement = members.mean.var(axis=0) * count / max(count - 1, 1)
        situation = jnp.pad(members.situation.mean(axis=0), ((0, 0), (0, 1)), constant_values=1)

        def beside(own: Array, shared: Array) -> Array:
            return jnp.concatenate(
                [own[..., None], jnp.repeat(shared[:, None], own.shape[1], axis=1)], -1
            )

        return cls(
            scatter=beside(log_scale, situation),
            ignorance=beside(disagreement, 4 * jnp.tanh(distances**2 / 4)),
            unstated=unstated_variance(inputs)[:, None] * _PER_LOG_YIELD**2,
        )

    def variances(self, calibration: Weights) -> tuple[Array, Array]:
        """The variance (n, p) between labs, and that of the model."""
        xp = library_of(self.scatter)
        scatter = xp.exp(2 * (self.scatter * calibration["scatter"]).sum(axis=-1))
        ignorance = (self.ignorance * calibration["ignorance"]).sum(axis=-1)
        return _LAB_SHARE * scatter, (1 - _LAB_SHARE) * scatter + ignorance + self.unstated


def forward(weights: Weights, inputs: Inputs) -> Outputs:
    """The pure function behind every prediction of the default model."""
    table, calibration = ElementTable(**weights["table"]), weights["calibration"]
    members = run_members(weights, inputs)
    distances = remoteness(weights["support"], table, inputs)
    noise, ignorance = VarianceTerms.of(members, distances, inputs).variances(calibration)
    phases = jax.nn.softmax(members.phase_logits * calibration["sharpness"]).mean(axis=0)
    parts = members.parts_mpa.mean(axis=0)
    gain = -jnp.log(parts[:, : PARTS.index("precipitation")].sum(axis=1) / parts.sum(axis=1))
    excess = (phases @ SINGLE_PHASE)[:, None] - SINGLE_PHASE  # zero on average over the phases
    return Outputs(
        mean=members.mean.mean(axis=0),
        model_sd=jnp.sqrt(ignorance),
        noise_sd=jnp.sqrt(noise),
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
    median = jnp.exp(members.mean[..., YIELD].mean(axis=0))
    state = jax.tree.map(lambda field: field.mean(axis=0).T, members.states)
    return Breakdown(
        parts_mpa=parts * (median / parts.sum(axis=1))[:, None],
        member_mean=members.mean,
        stored_strain=state.strain * state.deformed,
        recrystallised=(1 - state.deformed) * (state.strain > 0),
        grain_size_um=state.fineness**-2,
        precipitated=state.precipitated * jnp.tanh(members.potential.mean(axis=0))[:, None],
    )


ARCHITECTURE = Architecture("physics", forward, breakdown=breakdown)
