"""An ensemble of the paper's networks, behind the interface that every model has."""

import jax
import jax.numpy as jnp

from hea_design.alloys import properties
from hea_design.alloys.alloy import TESTS
from hea_design.alloys.phase import PHASES
from hea_design.alloys.step import HOT_WORK_MOST_MPA
from hea_design.models.arrays import Array, Weights
from hea_design.models.inputs import Inputs
from hea_design.models.model import Architecture
from hea_design.models.network.support import embedding, remoteness
from hea_design.models.outputs import ELONGATION, Breakdown, Outputs
from hea_design.models.paper.inputs import paper_columns, refusal, step_columns
from hea_design.models.paper.network import MinMax, run_networks
from hea_design.models.physics.element_table import ElementTable
from hea_design.models.physics.route_summary import filled_settings
from hea_design.models.physics.solidus import solidus_c

PROPERTIES = ("yield_mpa", "elongation_pct")
_TRULY_HOT = 0.6  # of the melting point in K
_OVERSHOOT = 0.1  # of an input's range: how far past its highest value support reaches


def forward(weights: Weights, inputs: Inputs) -> Outputs:
    """Predict a batch. The networks cannot tell tension from compression; only support does."""
    table, calibration = ElementTable(**weights["table"]), weights["calibration"]
    columns = paper_columns(inputs)
    members = _properties(weights, columns)
    phases = _members(weights, "phase", columns).mean(axis=0)
    in_tension, in_compression = (_distances(weights, test, inputs, columns) for test in TESTS)
    mean = _with_fillers(members.mean(axis=0))
    model_sd = calibration["scale"] * jnp.sqrt(members.var(axis=0) + calibration["floor"] ** 2)
    under_own_test = jnp.where(inputs.compression[:, None] > 0, in_compression, in_tension)
    # The test is to blame where the other test is supported.
    is_known = (jnp.minimum(in_tension.max(axis=1), in_compression.max(axis=1)) <= 1)[:, None]
    blamed = [under_own_test * ~is_known, under_own_test.max(axis=1, keepdims=True) * is_known]
    homologous, *_ = filled_settings(inputs, inputs.fractions @ table.melting_k)
    return Outputs(
        mean=mean,
        model_sd=_with_fillers(model_sd),
        noise_sd=jnp.broadcast_to(_with_fillers(calibration["noise_sd"][None]), mean.shape),
        phase_probability=phases + calibration["phase_doubt"] * (1 / len(PHASES) - phases),
        phase_shift=jnp.zeros((len(mean), len(PHASES), mean.shape[1])),
        supports=1 - jnp.hstack(blamed),
        # Strain learned from compression tests says nothing of how an alloy rolls.
        ductility_pct=_strain_before_each_step_pct(weights, inputs)
        * jax.nn.sigmoid(10 * (1 - in_tension[:, :1])),
        # They know no hot tests, so an alloy counts as soft and ductile once it is truly hot.
        hot_strain_pct=jnp.full(homologous.shape, 100.0),
        flow_stress_mpa=HOT_WORK_MOST_MPA * (_TRULY_HOT / homologous) ** 6,
        solidus_c=solidus_c(weights["solidus"], inputs.fractions),
        embedding=embedding(table, inputs),
        second_log_odds=mean[:, :0],
    )


def breakdown(weights: Weights, inputs: Inputs) -> Breakdown:
    """Each member's prediction. These networks have no parts of strength and no state."""
    members = _with_fillers(_properties(weights, paper_columns(inputs)))
    return Breakdown(**dict.fromkeys(Breakdown._fields) | {"member_mean": members})


def _distances(weights: Weights, test: str, inputs: Inputs, columns: Array) -> Array:
    """From the rows of one test (n, 2): in composition and in route, or past an input's highest."""
    support, table = weights["support"][test], ElementTable(**weights["table"])
    past = (columns - support["highest"]) / (_OVERSHOOT * weights["inputs"]["span"])
    parts = jnp.split(past, [inputs.fractions.shape[1]], axis=1)
    beyond = jnp.stack([part.max(axis=1) for part in parts], axis=1)
    return jnp.maximum(remoteness(support, table, inputs), beyond)


def _properties(weights: Weights, columns: Array) -> Array:
    return jnp.concatenate([_members(weights, name, columns) for name in PROPERTIES], axis=-1)


def _members(weights: Weights, name: str, columns: Array) -> Array:
    """Each member's prediction (members, n, outputs), on the latent scale."""
    scaled = run_networks(weights["networks"][name], MinMax(**weights["inputs"]).scale(columns))
    return MinMax(**weights["targets"][name]).unscale(scaled)


def _strain_before_each_step_pct(weights: Weights, inputs: Inputs) -> Array:
    added = step_columns(inputs)
    count, slots, _ = added.shape
    before = (jnp.cumsum(added, axis=1) - added).reshape(count * slots, -1)
    columns = jnp.concatenate([jnp.repeat(100 * inputs.fractions, slots, axis=0), before], axis=1)
    root_pct = _members(weights, PROPERTIES[ELONGATION], columns).mean(axis=0)
    return jnp.maximum(root_pct, 0).reshape(count, slots) ** 2


def _with_fillers(values: Array) -> Array:
    """Columns for the properties that the paper does not predict."""
    fillers = jnp.ones((*values.shape[:-1], len(properties.PROPERTIES) - len(PROPERTIES)))
    return jnp.concatenate([values, fillers], axis=-1)


ARCHITECTURE = Architecture("paper", forward, PROPERTIES, refusal=refusal, breakdown=breakdown)
