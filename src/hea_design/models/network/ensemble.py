"""The default model: ensembles of phase networks and of `Member`s, with calibrated uncertainty."""

from typing import Any, NamedTuple

import jax
import jax.numpy as jnp
import numpy as np

from hea_design.alloys.phase import PHASES, Phase
from hea_design.models.arrays import Array, Weights, by_property, library_of
from hea_design.models.inputs import Inputs
from hea_design.models.model import Architecture
from hea_design.models.network.features import features_of
from hea_design.models.network.matrix import matrix_of
from hea_design.models.network.melting import cautious_solidus_c
from hea_design.models.network.member import USUAL_SCATTER, Member, MemberOutputs
from hea_design.models.network.phases import USUAL_STATE, PhaseNetwork, PhaseStates, odds_of
from hea_design.models.network.support import embedding, remoteness
from hea_design.models.outputs import SUPPORTS, YIELD, Breakdown, Outputs
from hea_design.models.physics.constitution import Constitution
from hea_design.models.physics.descriptors import Features
from hea_design.models.physics.element_table import ElementTable
from hea_design.models.physics.route_summary import unstated_variance

# A compound is never worked, and BCC with a second phase cleaves easily.
_BY_CLASS = {Phase.OTHER: 0, Phase.BCC_IM: 0.6}
_WORKABLE = np.array([_BY_CLASS.get(phase, 1) for phase in PHASES], np.float32)
# In the cold, single BCC of groups 4 and 5 necks early, and rolls better than tension shows. With
# much more than this fraction of others, such as Al, Cr or Mo, it cleaves, and none is rolled.
_NECKING, _CLEAVING, _EMBRITTLING_FRACTION = 3, 0.4, 0.12
_MOST_SHIFT = 0.7  # in log yield, between one class and the mean
# How much of the strength that second phases add shows in each property.
_SECOND_PHASE_EFFECT = by_property(yield_mpa=1, elongation_pct=-1.5, uts_mpa=0.6, hardness_hv=0.8)
_PER_LOG_YIELD = by_property(
    yield_mpa=1, elongation_pct=3.5, uts_mpa=0.6, hardness_hv=0.7
)  # how far each moves with the route
# Of the error that is left amid the data; two labs on one recipe differ by about this much of it.
_LAB_SHARE = 0.6
_DOUBT_AMID_DATA = 0.3
NAMES_NO_PHASES = "names_no_phases"  # in the weights of a model that saw too few named


def run_phases(phases: Weights, features: Features, inputs: Inputs) -> PhaseStates:
    """Every phase network's states, stacked along a new first axis."""

    def run(params: Weights) -> Any:
        return PhaseNetwork().apply({"params": params}, features, inputs)

    return jax.vmap(run)(phases)


def run_networks(
    weights: Weights, inputs: Inputs
) -> tuple[Features, Array, Constitution, MemberOutputs]:
    """The last state of every phase network, the phases that follow, and every member's outputs."""
    features = features_of(weights, inputs.fractions)
    states = run_phases(weights["phases"], features, inputs)
    matrix = matrix_of(weights, inputs.fractions, features, states)

    def run(params: Weights) -> Any:
        return Member().apply({"params": params}, matrix, inputs)

    return features, states.after[:, -1], matrix.phases, jax.vmap(run)(weights["members"])


def _disagreement(members: Array) -> Array:
    """The unbiased variance, so that what small ensembles calibrate holds for a large one."""
    return members.var(axis=0, ddof=min(len(members) - 1, 1))


def calibrated_phases(calibration: Weights, states: Array) -> tuple[Array, Array]:
    """`odds_of` the networks' mean state, which is drawn towards the usual as they disagree."""
    shrinking = jax.lax.rsqrt(1 + calibration["discord"] * _disagreement(states))
    unusual = (states.mean(axis=0) - USUAL_STATE) * shrinking * calibration["sharpness"]
    classes, second = odds_of(USUAL_STATE + unusual + calibration["bias"])
    return classes + calibration["doubt"] * (1 / len(PHASES) - classes), second


class VarianceTerms(NamedTuple):
    """What the error on an unseen paper is expected to grow with."""

    scatter: Array  # (n, p, SITUATION + 2): the members' own log scale, their situation, and 1
    ignorance: Array  # (n, p, 7): their disagreement, remoteness in each view, doubtful shares
    unstated: Array  # (n, p): variance from settings that the route leaves out

    @classmethod
    def of(cls, members: MemberOutputs, distances: Array, inputs: Inputs) -> VarianceTerms:
        """The terms for each alloy and property."""
        log_scale = members.log_scale.mean(axis=0) - np.log(USUAL_SCATTER)
        situation = jnp.pad(members.situation.mean(axis=0), ((0, 0), (0, 1)), constant_values=1)
        remote = 4 * jnp.tanh(distances**2 / 4)
        by_composition = remote[:, [SUPPORTS.index("composition")]]
        doubtful = members.doubtful.mean(axis=0) ** 2 * (_DOUBT_AMID_DATA + by_composition)

        def beside(own: Array, shared: Array) -> Array:
            return jnp.concatenate(
                [own[..., None], jnp.repeat(shared[:, None], own.shape[1], axis=1)], -1
            )

        return cls(
            scatter=beside(log_scale, situation),
            ignorance=beside(_disagreement(members.mean), jnp.hstack([remote, doubtful])),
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
    features, states, constitution, members = run_networks(weights, inputs)
    distances = remoteness(weights["support"], table, inputs)
    noise, ignorance = VarianceTerms.of(members, distances, inputs).variances(calibration)
    phases, second = calibrated_phases(calibration["phases"], states)
    by_class = _MOST_SHIFT * jnp.tanh(members.by_class.mean(axis=0) / _MOST_SHIFT)
    entering = constitution.classes[:, :-1]
    hot_workable = entering @ _WORKABLE
    embrittling = inputs.fractions @ (abs(table.valence - 4.5) > 1).astype(np.float32)
    necks = jnp.exp(-((embrittling[:, None] / _EMBRITTLING_FRACTION) ** 2))
    in_bcc = _CLEAVING + (_NECKING - _CLEAVING) * necks
    workable = hot_workable + (in_bcc - 1) * entering[..., PHASES.index(Phase.BCC)]
    return Outputs(
        mean=members.mean.mean(axis=0),
        model_sd=jnp.sqrt(ignorance),
        noise_sd=jnp.sqrt(noise),
        phase_probability=phases,
        phase_shift=by_class[..., None] * _SECOND_PHASE_EFFECT,
        supports=1 - distances,
        ductility_pct=workable * _cautious(members.root_ductility) ** 2,
        hot_strain_pct=hot_workable * _cautious(members.root_hot_strain) ** 2,
        flow_stress_mpa=members.flow_stress_mpa.mean(axis=0),
        solidus_c=cautious_solidus_c(weights, features, inputs.fractions),
        embedding=embedding(table, inputs),
        second_log_odds=second[:, :0] if NAMES_NO_PHASES in weights else second,
    )


def _cautious(members: Array) -> Array:
    return jnp.maximum(members.mean(axis=0) - jnp.sqrt(members.var(axis=0) + 1e-6), 0)


def breakdown(weights: Weights, inputs: Inputs) -> Breakdown:
    """The parts of the yield strength and the state after each step."""
    *_, phases, members = run_networks(weights, inputs)
    parts = members.parts_mpa.mean(axis=0)
    median = jnp.exp(members.mean[..., YIELD].mean(axis=0))
    state = jax.tree.map(lambda field: field.mean(axis=0).T, members.structure.states)
    is_given = (members.structure.fineness != members.structure.states.fineness).any(axis=0).T
    return Breakdown(
        parts_mpa=parts * (median / parts.sum(axis=1))[:, None],
        member_mean=members.mean,
        stored_strain=state.strain * state.deformed,
        recrystallised=(1 - state.deformed) * (state.strain > 0),
        grain_size_um=jnp.where(is_given, inputs.grain_size_um[:, None], state.fineness**-2),
        precipitated=phases.amounts[..., 1:].sum(axis=-1).clip(max=1),
    )


ARCHITECTURE = Architecture(
    "strength by amount of phase", forward, breakdown=breakdown, takes_grain_size=True
)
