"""Training the default kind of model from nothing."""

from collections import Counter
from collections.abc import Callable, Sequence

import jax
import numpy as np

from hea_design.alloys import Origin
from hea_design.alloys.elements import DEFAULT_ELEMENTS, price_date
from hea_design.errors import InputError
from hea_design.models.calibration import fit_loadings, fit_sharpness, fit_variance
from hea_design.models.element_table import ElementTable
from hea_design.models.encoding import Inputs, encode
from hea_design.models.ensemble import ARCHITECTURE, doubts, run_members
from hea_design.models.features import element_constants, features_of, fit_scaling
from hea_design.models.learning import Targets, train_members
from hea_design.models.support import fit_support, remoteness
from hea_design.models.surrogate import Surrogate, Weights
from hea_design.tables.dataset import Dataset

_FOLDS = 5


def fit(
    dataset: Dataset,
    *,
    elements: Sequence[str] = DEFAULT_ELEMENTS,
    evidence: Dataset | None = None,
    name: str = "trained",
    members: int = 8,
    members_per_fold: int = 3,
    steps: int = 2000,
    seed: int = 0,
    progress: Callable[[int, int], None] | None = None,
) -> Surrogate:
    """Train an ensemble on `dataset`, and calibrate it on sources held out in five folds.

    Only `evidence` is stored in the model; the rows of `dataset` are not.
    """
    inputs = encode(dataset.alloys, elements, dataset.conditions)
    targets = Targets.of(dataset)
    sources = np.array([row.source or row.alloy.formula for row in dataset])
    mechanical = targets.measured.any(axis=1)
    if len(set(sources[mechanical])) < 2:
        raise InputError("training from nothing needs measurements of two alloys or more")
    weights = element_constants(elements)
    weights["scaling"] = fit_scaling(weights, inputs.fractions[mechanical])
    folds = folds_by_group(sources, mechanical, seed)
    held_out = [folds == fold for fold in np.unique(folds[mechanical])]
    masks = [np.ones(len(dataset), bool)] * members
    masks += [~rows for rows in held_out for _ in range(members_per_fold)]
    data = (jax.jit(features_of)(weights, inputs.fractions), inputs, targets)
    row_weights = _row_weights(dataset, sources) * np.array(masks)
    trained = train_members(data, row_weights, steps, seed, progress)

    def ensemble_of(start: int, count: int, rows: np.ndarray) -> Weights:
        table, rows = ElementTable(**weights["table"]), rows & mechanical
        return weights | {
            "members": jax.tree.map(lambda leaf: leaf[start : start + count], trained),
            "support": fit_support(table, inputs.take(rows), sources[rows].tolist()),
        }

    final = ensemble_of(0, members, mechanical)
    by_fold = [
        ensemble_of(members + fold * members_per_fold, members_per_fold, ~rows)
        for fold, rows in enumerate(held_out)
    ]
    for each in by_fold:
        for view, mixture in each["support"].items():
            mixture["edge"] = final["support"][view]["edge"]
    has_paper = mechanical | (inputs.origin == 0)
    final |= _calibration(by_fold, [rows & has_paper for rows in held_out], inputs, targets)
    about = {
        "rows": dict(Counter(row.collection or "own" for row in dataset)),
        "members": members,
        "steps": steps,
        "seed": seed,
        "prices_from": price_date(),
    }
    return Surrogate(name, ARCHITECTURE, tuple(elements), final, evidence or Dataset(), about)


def folds_by_group(groups: np.ndarray, counted: np.ndarray, seed: int) -> np.ndarray:
    """A fold for each row: groups stay whole, and those with `counted` rows are dealt evenly."""
    names = np.random.default_rng(seed).permutation(np.unique(groups))
    order = names[np.argsort(~np.isin(names, groups[counted]), kind="stable")]
    fold_of = {name: place % _FOLDS for place, name in enumerate(order)}
    return np.array([fold_of[group] for group in groups])


def _row_weights(dataset: Dataset, sources: np.ndarray) -> np.ndarray:
    """A long series from one paper counts for less, as does a row that says less."""
    _, source_of, sizes = np.unique(sources, return_inverse=True, return_counts=True)
    worth = [
        0.05
        if row.alloy.route.origin == Origin.FILM
        else 0.3
        if not row.has_properties
        else 2
        if row.alloy.route.steps
        else 1
        for row in dataset
    ]
    return np.array(worth) / sizes[source_of] ** 0.3


def _calibration(
    by_fold: list[Weights], held_out: list[np.ndarray], inputs: Inputs, targets: Targets
) -> Weights:
    said = [_held_out_view(weights, inputs) for weights in by_fold]
    mean, terms, logits = (
        np.concatenate([np.asarray(part)[rows] for part, rows in zip(parts, held_out, strict=True)])
        for parts in zip(*said, strict=True)
    )
    order = np.concatenate([np.flatnonzero(rows) for rows in held_out])
    seen = Targets(*(column[order] for column in targets))
    variance = fit_variance(terms, mean, seen)
    standard_errors = (seen.latent - mean) / np.sqrt((terms * variance).sum(axis=-1))
    return {
        "calibration": {
            "variance": variance,
            "sharpness": fit_sharpness(logits.swapaxes(0, 1), seen.phase),
        },
        "error_loadings": fit_loadings(standard_errors, seen),
    }


@jax.jit
def _held_out_view(weights: Weights, inputs: Inputs) -> tuple:
    members = run_members(weights, inputs)
    distances = remoteness(weights["support"], ElementTable(**weights["table"]), inputs)
    terms = doubts(members, distances)
    return members.mean.mean(axis=0), terms, members.phase_logits.swapaxes(0, 1)
