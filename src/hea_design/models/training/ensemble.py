"""Training the default kind of model from nothing."""

from collections import Counter
from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass
from itertools import count

import jax
import numpy as np

from hea_design.alloys import Origin
from hea_design.alloys.elements import DEFAULT_ELEMENTS, price_date
from hea_design.errors import InputError
from hea_design.models.arrays import Weights
from hea_design.models.compiling import compiled
from hea_design.models.inputs import Inputs, encode
from hea_design.models.model import Model
from hea_design.models.network.ensemble import ARCHITECTURE
from hea_design.models.network.features import element_constants, features_of, fit_scaling
from hea_design.models.network.support import fit_support
from hea_design.models.physics.element_table import ElementTable
from hea_design.models.training.calibration import calibrated
from hea_design.models.training.distillation import distilled_examples
from hea_design.models.training.labels import Labels
from hea_design.models.training.loop import OFFSET_SLOTS, Examples, train_member
from hea_design.tables.dataset import Dataset, Measurement

_FOLDS = 5
_DISTILLED_WEIGHT = 0.6  # of all model-labelled rows, against all measured ones
_RESAMPLING = 0.15  # variance of the weight that one member gives a paper


def train_ensemble(
    dataset: Dataset,
    *,
    elements: Sequence[str] = DEFAULT_ELEMENTS,
    evidence: Dataset | None = None,
    name: str = "trained",
    members: int = 8,
    members_per_fold: int = 4,
    steps: int = 800,
    seed: int = 0,
    progress: Callable[[int, int], None] | None = None,
) -> Model:
    """Train an ensemble on `dataset`, and calibrate it on sources held out in five folds.

    Only `evidence` is stored in the model; the rows of `dataset` are not. With no members per fold
    there is no calibration, and only the medians are of use.
    """
    sources = np.array([row.source or row.alloy.formula for row in dataset])
    mechanical = np.array([row.has_properties for row in dataset], bool)
    if len(set(sources[mechanical])) < 2:  # one lab's rows: hold out compositions instead
        sources = np.array([row.alloy.formula for row in dataset])
    if len(set(sources[mechanical])) < 2:
        raise InputError("training from nothing needs measurements of two compositions or more")
    inputs, labels = encode(dataset.alloys, elements, dataset.conditions), Labels.of(dataset)
    constants = element_constants(elements)
    constants["scaling"] = fit_scaling(constants, inputs.fractions[mechanical])
    folds = _folds(sources, mechanical, seed)
    held_out = [folds == fold for fold in np.unique(folds[mechanical]) if members_per_fold]
    total, done = members + members_per_fold * len(held_out), count(1)
    trainer = _Trainer(constants, inputs, labels, sources, np.array(list(map(_worth, dataset))))

    def ensemble(rows: np.ndarray, size: int) -> Weights:
        trained = []
        for member in trainer.members(rows, size, steps, seed):
            trained.append(member)
            if progress:
                progress(next(done), total)
        rows = rows & mechanical
        table = ElementTable(**constants["table"])
        return constants | {
            "members": jax.tree.map(lambda *leaves: np.stack(leaves), *trained),
            "support": fit_support(table, inputs.take(rows), sources[rows].tolist()),
        }

    weights = ensemble(np.ones(len(dataset), bool), members)
    by_fold = [(ensemble(~rows, members_per_fold), rows & mechanical) for rows in held_out]
    weights, figures = calibrated(weights, by_fold, inputs, labels)
    about = {
        "rows": dict(Counter(row.collection or "own" for row in dataset)),
        "members": members,
        "steps": steps,
        "seed": seed,
        "prices_from": price_date(),
        "held_out": {"after": figures},
    }
    return Model(name, ARCHITECTURE, tuple(elements), weights, evidence or Dataset(), about)


def _folds(groups: np.ndarray, counted: np.ndarray, seed: int) -> np.ndarray:
    """A fold for each row: groups stay whole, and those with `counted` rows are dealt evenly."""
    names = np.random.default_rng(seed).permutation(np.unique(groups))
    order = names[np.argsort(~np.isin(names, groups[counted]), kind="stable")]
    fold_of = {name: place % _FOLDS for place, name in enumerate(order)}
    return np.array([fold_of[group] for group in groups])


def _worth(row: Measurement) -> float:
    """How much a row says: most with a known route, least as the phase of a thin film."""
    route = row.alloy.route
    if not row.has_properties:
        return 0.05 if route.origin == Origin.FILM else 0.3
    return 2.5 if any(step.temp_c or step.reduction_pct for step in route) else 1


@dataclass(frozen=True)
class _Trainer:
    constants: Weights
    inputs: Inputs
    labels: Labels
    sources: np.ndarray
    worth: np.ndarray

    def members(self, rows: np.ndarray, size: int, steps: int, seed: int) -> Iterator[Weights]:
        """Members trained on `rows` alone, each with its own weighting of the papers."""
        _, paper, sizes = np.unique(self.sources, return_inverse=True, return_counts=True)
        row_weights = rows * self.worth / sizes[paper] ** 0.3  # a long series counts for less
        new_inputs, new_labels, distilled = distilled_examples(
            self.constants, self.inputs, self.labels, row_weights, seed
        )
        inputs, labels = jax.tree.map(
            lambda *parts: np.concatenate(parts),
            (self.inputs, self.labels),
            (new_inputs, new_labels),
        )
        features = compiled(features_of, quick=True)(self.constants, inputs.fractions)
        nothing = np.zeros(len(distilled), np.int32)
        examples = Examples(
            jax.device_get(features),
            inputs,
            labels,
            paper=np.concatenate([paper % OFFSET_SLOTS, nothing]),
            paper_share=np.concatenate([1 / sizes[paper], nothing], dtype=np.float32),
        )
        distilled = _DISTILLED_WEIGHT * distilled / max(distilled.sum(), 1)
        random = np.random.default_rng(seed)
        for _ in range(size):
            drawn = row_weights * random.gamma(1 / _RESAMPLING, size=len(sizes))[paper]
            weights = np.concatenate([drawn / drawn.sum(), distilled])
            yield train_member(examples, weights, steps, int(random.integers(2**31)))
