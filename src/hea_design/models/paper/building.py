"""Building the shipped paper model from the corrected table."""

from collections.abc import Callable
from itertools import count

import jax
import numpy as np

from hea_design.alloys.alloy import TESTS
from hea_design.alloys.elements import PAPER_ELEMENTS
from hea_design.alloys.phase import PHASES
from hea_design.models.arrays import Weights
from hea_design.models.inputs import Inputs, encode
from hea_design.models.model import Model
from hea_design.models.network.support import fit_support
from hea_design.models.outputs import IS_ROOT, Z_90, from_latent
from hea_design.models.paper.inputs import paper_columns
from hea_design.models.paper.model import ARCHITECTURE, PROPERTIES
from hea_design.models.paper.network import PAPER_SIZE, MinMax
from hea_design.models.paper.training import (
    STEPS,
    Task,
    initial_networks,
    squared_error,
    train_networks,
)
from hea_design.models.physics.element_table import ElementTable
from hea_design.models.physics.solidus import solidus_weights
from hea_design.models.training.labels import Labels
from hea_design.tables.dataset import Dataset
from hea_design.tables.published.paper_table import PAPER_DOI, corrected_table

MEMBERS = 16  # kept of twice as many, by training error: three ReLU nodes often die
# So few rows are all far apart, which would let support reach where the networks only guess.
_FARTHEST_EDGE = {"composition": 2.0, "route": 3.0}  # in the widths of `support`'s mixtures
_NOISE_SD = (0.09, 0.5)  # about the scatter between labs, in log MPa and root per cent


def fit_paper_model(
    seed: int = 0, steps: int = STEPS, progress: Callable[[float, float], None] | None = None
) -> Model:
    """Train the ensembles, and size their intervals by holding out each source in turn."""
    rows, table = corrected_table(), ElementTable.of(PAPER_ELEMENTS)
    inputs = encode(rows.alloys, PAPER_ELEMENTS, rows.conditions)
    columns, sources = paper_columns(inputs), np.array([row.source for row in rows])
    labels, own = Labels.of(rows), slice(len(PROPERTIES))
    latent = labels.latent[:, own]
    targets = dict(zip(PROPERTIES, latent.T[..., None], strict=True))
    targets["phase"] = labels.phase

    rng, scaling = np.random.default_rng(seed), MinMax.of(columns)
    scalings = {name: MinMax.of(values) for name, values in targets.items()}
    networks, held_out, done = {}, {}, count(1)
    for name, values in targets.items():
        task = Task(scaling.scale(columns), scalings[name].scale(values), sources != "")
        networks[name], held_out[name] = _ensemble(rng, task, steps)
        for source in np.unique(sources):
            out = sources == source
            held_out[name][:, out] = _ensemble(rng, task._replace(trains=~out), steps)[1][:, out]
            if progress:
                progress(next(done), len(targets) * len(set(sources)))

    members = np.concatenate([scalings[name].unscale(held_out[name]) for name in PROPERTIES], -1)
    phases = held_out["phase"].mean(axis=0)
    error = members.mean(axis=0) - latent
    # A stopped test is fitted at its bound, the cautious reading, but a higher guess is no error.
    error = np.where(labels.is_bound[:, own], np.minimum(error, 0), error)
    weights = {
        "table": table._asdict(),
        "solidus": solidus_weights(PAPER_ELEMENTS),
        "support": _support_by_test(table, inputs, rows),
        "inputs": scaling._asdict(),
        "targets": {name: each._asdict() for name, each in scalings.items()},
        "networks": networks,
        "calibration": _calibration(error, members.std(axis=0))
        | {"phase_doubt": _phase_smoothing(phases[targets["phase"] > 0])},
        "error_loadings": _error_loadings(error),
    }
    others = (0, labels.latent.shape[1] - len(PROPERTIES))
    predicted = from_latent(np.pad(latent + error, ((0, 0), others)))
    measured = from_latent(labels.latent)
    about = {
        "trained_on": f"Table 1 of doi:{PAPER_DOI}, corrected",
        "seed": seed,
        "steps": steps,
        "held_out_by_source": {
            **{
                f"mean_error_{name}": round(float(abs(predicted - measured)[:, index].mean()), 1)
                for index, name in enumerate(PROPERTIES)
            },
            "phases_right": int(np.sum(phases.argmax(1) == targets["phase"].argmax(1))),
            "rows": len(rows),
        },
    }
    weights = jax.tree.map(lambda array: np.asarray(array, np.float32), weights)
    return Model("paper", ARCHITECTURE, PAPER_ELEMENTS, weights, rows, about)


def _ensemble(rng: np.random.Generator, task: Task, steps: int) -> tuple[Weights, np.ndarray]:
    start = initial_networks(rng, task, [PAPER_SIZE] * 2 * MEMBERS, PAPER_SIZE)
    networks, predicted = train_networks(start, task, steps)
    best = np.argsort(squared_error(predicted, task))[:MEMBERS]
    return {name: array[best] for name, array in networks.items()}, predicted[best]


def _support_by_test(table: ElementTable, inputs: Inputs, rows: Dataset) -> Weights:
    support = {}
    for test in TESTS:
        index = [i for i, row in enumerate(rows) if row.condition.test == test]
        sources = [rows[i].source for i in index]
        fitted = fit_support(table, inputs.take(index), sources)
        support[test] = {
            name: fitted[name] | {"edge": min(fitted[name]["edge"], edge)}
            for name, edge in _FARTHEST_EDGE.items()
        }
        del support[test]["route"]["most_strain"]
        support[test]["highest"] = paper_columns(inputs.take(index)).max(axis=0)
    return support


def _calibration(error: np.ndarray, spread: np.ndarray) -> Weights:
    """Widen the members' spread until 90 % of held-out errors fit, by the conformal rank."""
    floor, noise_sd = np.median(spread, axis=0), np.array(_NOISE_SD)
    needed = np.sqrt(np.maximum((error / Z_90) ** 2 - noise_sd**2, 0)) / np.hypot(spread, floor)
    scale = np.sort(needed, axis=0)[int(np.ceil(0.9 * (len(error) + 1))) - 1]
    return {"scale": scale, "floor": floor, "noise_sd": noise_sd}


def _phase_smoothing(given_to_true_phase: np.ndarray) -> float:
    """The share of probability to spread evenly that makes the held-out phases likeliest."""
    shares = np.linspace(0.01, 0.99, 99)[:, None]
    mixed = (1 - shares) * given_to_true_phase + shares / len(PHASES)
    return float(shares[np.log(mixed).sum(axis=1).argmax(), 0])


def _error_loadings(error: np.ndarray) -> np.ndarray:
    correlation = np.clip(np.corrcoef(error.T)[0, 1], -0.8, 0.8)
    return np.sqrt(abs(correlation)) * np.pad(
        [1, np.sign(correlation)], (0, len(IS_ROOT) - len(PROPERTIES))
    )
