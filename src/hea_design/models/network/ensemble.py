"""The default model: ensembles of phase networks and of `Member`s, with calibrated uncertainty."""

from typing import Any, NamedTuple

import jax
import jax.numpy as jnp
import numpy as np

from hea_design.alloys.phase import PHASES
from hea_design.models.arrays import Array, Weights, by_property, library_of
from hea_design.models.inputs import Inputs
from hea_design.models.model import Architecture
from hea_design.models.network.features import features_of
from hea_design.models.network.melting import cautious_solidus_c
from hea_design.models.network.member import USUAL_SCATTER, Member, MemberOutputs
from hea_design.models.network.phases import USUAL_STATE, PhaseNetwork, PhaseStates, odds_of
from hea_design.models.network.support import embedding, remoteness, support_margin
from hea_design.models.outputs import PARTS, YIELD, Breakdown, Outputs
from hea_design.models.phase_odds import SINGLE_PHASE, presence_of
from hea_design.models.physics.descriptors import Features
from hea_design.models.physics.element_table import ElementTable
from hea_design.models.physics.route_summary import unstated_variance

# How much of the strength that second phases add shows in each property.
_SECOND_PHASE_EFFECT = by_property(yield_mpa=1, elongation_pct=-1.5, uts_mpa=0.6, hardness_hv=0.8)
_PER_LOG_YIELD = by_property(
    yield_mpa=1, elongation_pct=3.5, uts_mpa=0.6, hardness_hv=0.7
)  # how far each moves with the route
# Of the error that is left amid the data; two labs on one recipe differ by about this much of it.
_LAB_SHARE = 0.6
UNNAMED = "names_no_phases"  # in the weights of a model that saw too few named second phases


def run_phases(phases: Weights, features: Features, inputs: Inputs) -> PhaseStates:
    """Every phase network's states, stacked along a new first axis."""

    def run(params: Weights) -> Any:
        return PhaseNetwork().apply({"params": params}, features, inputs)

    return jax.vmap(run)(phases)


def cast_phases(states: PhaseStates) -> Array:
    """What a `Member` is told of the casting, from the output of `run_phases`."""
    classes, second = odds_of(states.cast.mean(axis=0))
    return jnp.concatenate([classes, presence_of(classes, second)], axis=1)


def run_networks(weights: Weights, inputs: Inputs) -> tuple[Features, Array, MemberOutputs]:
    """The last state of every phase network, and the outputs of every member."""
    features = features_of(weights, inputs.fractions)
    states = run_phases(weights["phases"], features, inputs)
    cast = cast_phases(states)

    def run(params: Weights) -> Any:
        return Member().apply({"params": params}, features, cast, inputs)

    return features, states.after[:, -1], jax.vmap(run)(weights["members"])


def calibrated_phases(calibration: Weights, states: Array) -> tuple[Array, Array]:
    """`odds_of` the networks' mean state, which is drawn towards the usual as they disagree."""
    shrinking = jax.lax.rsqrt(1 + calibration["discord"] * states.var(axis=0))
    unusual = (states.mean(axis=0) - USUAL_STATE) * shrinking * calibration["sharpness"]
    classes, second = odds_of(USUAL_STATE + unusual + calibration["bias"])
    return classes + calibration["doubt"] * (1 / len(PHASES) - classes), second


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
    features, states, members = run_networks(weights, inputs)
    distances = remoteness(weights["support"], table, inputs)
    noise, ignorance = VarianceTerms.of(members, distances, inputs).variances(calibration)
    phases, second = calibrated_phases(calibration["phases"], states)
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
        solidus_c=cautious_solidus_c(weights, features, inputs.fractions),
        embedding=embedding(table, inputs),
        second_log_odds=second[:, :0] if UNNAMED in weights else second,
    )


def breakdown(weights: Weights, inputs: Inputs) -> Breakdown:
    """The parts of the yield strength and the state after each step."""
    *_, members = run_networks(weights, inputs)
    parts = members.parts_mpa.mean(axis=0)
    median = jnp.exp(members.mean[..., YIELD].mean(axis=0))
    state = jax.tree.map(lambda field: field.mean(axis=0).T, members.structure.states)
    potential = members.structure.potential.mean(axis=0)
    return Breakdown(
        parts_mpa=parts * (median / parts.sum(axis=1))[:, None],
        member_mean=members.mean,
        stored_strain=state.strain * state.deformed,
        recrystallised=(1 - state.deformed) * (state.strain > 0),
        grain_size_um=state.fineness**-2,
        precipitated=state.precipitated * jnp.tanh(potential)[:, None],
    )


ARCHITECTURE = Architecture("named phases", forward, breakdown=breakdown)
