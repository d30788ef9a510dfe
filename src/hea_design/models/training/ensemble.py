"""Training the default kind of model from nothing."""

from collections import Counter
from collections.abc import Callable, Iterable, Iterator, Sequence
from dataclasses import dataclass
from itertools import count, islice

import jax
import numpy as np

from hea_design.alloys import Origin
from hea_design.alloys.elements import DEFAULT_ELEMENTS, price_date
from hea_design.errors import InputError
from hea_design.models.arrays import Weights
from hea_design.models.compiling import compiled
from hea_design.models.inputs import Inputs, encode
from hea_design.models.model import Model
from hea_design.models.network.ensemble import (
    ARCHITECTURE,
    NAMES_NO_PHASES,
    run_phases,
)
from hea_design.models.network.features import element_constants, features_of, fit_scaling
from hea_design.models.network.matrix import Matrix, matrix_of
from hea_design.models.network.support import fit_support
from hea_design.models.physics.element_table import ElementTable
from hea_design.models.training.calibration import calibrated
from hea_design.models.training.distillation import distilled_examples
from hea_design.models.training.labels import Labels
from hea_design.models.training.loop import (
    OFFSET_SLOTS,
    Examples,
    folds_of,
    resampled,
    train_member,
)
from hea_design.models.training.melting import train_solidus
from hea_design.models.training.phases import observation_weights, phase_members
from hea_design.models.training.teachers import Teachers
from hea_design.tables.dataset import Dataset, Measurement
from hea_design.tables.published.sets import WITHOUT_ROUTES
from hea_design.tables.published.superalloys import SUPERALLOYS, l12_size_nm

_DISTILLED_WEIGHT = 0.3  # of all model-labelled rows, against all measured ones
_ENOUGH_NAMED = 30  # rows with a named second phase
_KNOWN_ROUTE_WORTH, _SUPERALLOY_WORTH = 2.5, 0.3
_PHASE_STEPS = 2  # for each step of a member


def train_ensemble(
    dataset: Dataset,
    *,
    elements: Sequence[str] = DEFAULT_ELEMENTS,
    evidence: Dataset | None = None,
    teachers: Teachers | None = None,
    name: str = "trained",
    members: int = 8,
    members_per_fold: int = 4,
    steps: int = 1500,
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
    teachers = teachers or Teachers()
    folds = folds_of(sources, mechanical, seed)
    held_out = [folds == fold for fold in np.unique(folds[mechanical]) if members_per_fold]
    total, done = members + members_per_fold * len(held_out), count(1)
    phase_weights = observation_weights(dataset)
    papers = np.unique(sources, return_inverse=True)[1]
    worth = np.array(list(map(_worth, dataset)))
    log_l12_nm = np.log(np.array(list(map(l12_size_nm, dataset)), np.float32))
    trainer = _Trainer(constants, inputs, labels, log_l12_nm, papers, worth)

    def ensemble(rows: np.ndarray, size: int) -> Weights:
        measured = (inputs, labels, phase_weights * rows)
        each = phase_members(constants, measured, papers, teachers, int(_PHASE_STEPS * steps), seed)
        phases, trained = _stacked(islice(each, size)), []
        for member in islice(trainer.members(phases, rows, steps, seed), size):
            trained.append(member)
            if progress:
                progress(next(done), total)
        rows, table = rows & mechanical, ElementTable(**constants["table"])
        support = fit_support(table, inputs.take(rows), sources[rows].tolist())
        return constants | {"phases": phases, "members": _stacked(trained), "support": support}

    weights = ensemble(np.ones(len(dataset), bool), members)
    by_fold = [(ensemble(~rows, members_per_fold), rows) for rows in held_out]
    on_route = np.array([row.collection not in WITHOUT_ROUTES for row in dataset])
    weights, figures = calibrated(weights, by_fold, inputs, labels, phase_weights * on_route)
    if (labels.second > 0).any(axis=1).sum() < _ENOUGH_NAMED:
        weights[NAMES_NO_PHASES] = np.ones((), np.float32)
    if teachers.solidus_c:
        known = teachers.solidus_c, teachers.equilibria, inputs
        weights["melting"] = train_solidus(constants, *known, seed)
    about = {
        "rows": dict(Counter(row.collection or "own" for row in dataset)),
        "members": members,
        "steps": steps,
        "seed": seed,
        "prices_from": price_date(),
        "held_out": {"after": figures},
    }
    return Model(name, ARCHITECTURE, tuple(elements), weights, evidence or Dataset(), about)


def _stacked(members: Iterable[Weights]) -> Weights:
    return jax.tree.map(lambda *leaves: np.stack(leaves), *members)


def _worth(row: Measurement) -> float:
    """How much a row says of the laws: most with a known route."""
    if row.collection == SUPERALLOYS:
        return _SUPERALLOY_WORTH
    route = row.alloy.route
    is_known = route.origin == Origin.CAST and any(s.temp_c or s.reduction_pct for s in route)
    return (_KNOWN_ROUTE_WORTH if is_known else 1) * row.has_properties


def _matrix(constants: Weights, phases: Weights, inputs: Inputs) -> Matrix:
    features = features_of(constants, inputs.fractions)
    return matrix_of(constants, inputs.fractions, features, run_phases(phases, features, inputs))


@dataclass(frozen=True)
class _Trainer:
    constants: Weights
    inputs: Inputs
    labels: Labels
    log_l12_nm: np.ndarray
    papers: np.ndarray
    worth: np.ndarray

    def members(
        self, phases: Weights, rows: np.ndarray, steps: int, seed: int
    ) -> Iterator[Weights]:
        """Members trained on `rows` alone, each with its own weighting of the papers."""
        sizes = np.bincount(self.papers, self.worth > 0).clip(1)[self.papers]
        row_weights = rows * self.worth / sizes**0.3  # a long series counts for less
        new_inputs, new_labels, distilled = distilled_examples(
            self.constants, self.inputs, self.labels, row_weights, seed
        )
        inputs, labels = jax.tree.map(
            lambda *parts: np.concatenate(parts),
            (self.inputs, self.labels),
            (new_inputs, new_labels),
        )
        nothing = np.zeros(len(distilled), np.int32)
        examples = Examples(
            matrix=jax.device_get(compiled(_matrix, quick=True)(self.constants, phases, inputs)),
            inputs=inputs,
            labels=labels,
            log_l12_nm=np.pad(self.log_l12_nm, (0, len(nothing)), constant_values=np.nan),
            paper=np.concatenate([self.papers % OFFSET_SLOTS, nothing]),
            paper_share=np.concatenate([1 / sizes, nothing], dtype=np.float32),
        )
        distilled = _DISTILLED_WEIGHT * distilled / max(distilled.sum(), 1)
        random = np.random.default_rng(seed)
        while True:
            weights = np.concatenate([resampled(row_weights, self.papers, random), distilled])
            yield train_member(examples, weights, steps, int(random.integers(2**31)))
