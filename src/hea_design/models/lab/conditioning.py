"""Any model, conditioned on one lab's measurements.

A conditioned model predicts what that lab will measure: its `noise_sd` is the lab's repeat scatter,
and what is still unknown of the lab's difference from the literature counts as `model_sd`.
"""

from collections.abc import Callable, Iterable
from dataclasses import dataclass, replace
from functools import cache

import jax
import numpy as np

from hea_design.alloys import Alloy, Condition
from hea_design.alloys.properties import PROPERTIES
from hea_design.models.arrays import Weights
from hea_design.models.inputs import Inputs, encode
from hea_design.models.lab.draws import ErrorDraws
from hea_design.models.lab.gaussian_process import (
    LAB_OFFSET,
    ErrorShares,
    Posterior,
    corrected,
    joint_covariance,
)
from hea_design.models.lab.posterior import fit_posterior
from hea_design.models.model import Architecture, Model
from hea_design.models.outputs import Outputs, from_latent
from hea_design.models.training.labels import Labels
from hea_design.tables.dataset import Dataset, Measurement

POSTERIOR = "posterior"  # the key of its arrays in `weights`, and of its rows in `about`
_CHUNK = 2048


@dataclass(frozen=True)
class _ConditionedForward:
    base: Architecture

    def __call__(self, weights: Weights, inputs: Inputs) -> Outputs:
        prior = self.base.forward(_without_posterior(weights), inputs)
        with jax.default_matmul_precision("highest"):  # variances are small differences
            return corrected(Posterior(**weights[POSTERIOR]), inputs, prior)


def _run(model: Model, inputs: Inputs) -> Outputs:
    """Runs the base model's compiled program and corrects it in NumPy, which spares a compile."""
    posterior, prior = Posterior(**model.weights[POSTERIOR]), _base_of(model).run(inputs)
    parts = [
        corrected(posterior, inputs.take(rows), prior.take(rows))
        for rows in (slice(at, at + _CHUNK) for at in range(0, len(prior.mean), _CHUNK))
    ]
    return Outputs(*(np.concatenate(p, dtype=np.float32) for p in zip(*parts, strict=True)))


@cache
def with_posterior(architecture: Architecture) -> Architecture:
    """The architecture, under the same name, that also applies `weights["posterior"]`."""
    if isinstance(architecture.forward, _ConditionedForward):
        return architecture
    return replace(architecture, forward=_ConditionedForward(architecture), run=_run)


def unconditioned[AnyModel: Model](model: AnyModel) -> tuple[AnyModel, Dataset]:
    """The model under a conditioned one, and the rows that it has learned from."""
    if not isinstance(model.forward, _ConditionedForward):
        return model, Dataset()
    return _base_of(model), Dataset(map(Measurement.from_record, model.about[POSTERIOR]["rows"]))


def conditioned[AnyModel: Model](model: AnyModel, measurements: Iterable[Measurement]) -> AnyModel:
    """`model`, given these measurements and any that it was conditioned on before.

    Predictions, phases and support follow the measurements near them. Far from them, only the
    lab's offset from the literature is applied. A row that was learned before counts once.
    """
    base, learned = unconditioned(model)
    new = _not_among(learned, measurements)
    rows = learned + new
    if rows:
        inputs = base.encode(rows.alloys, rows.conditions)
        labels = Labels.of(rows, base.properties, float)
    else:  # any alloy gives the shapes
        blank = Measurement(Alloy({base.elements[0]: 1}))
        inputs = encode([blank.alloy], base.elements, Condition())
        labels = Labels.of([blank], (), float)
    prior, loadings = base.run(inputs), base.weights["error_loadings"]
    _, given = _with_grain_sizes(base, inputs, prior, labels)
    posterior = fit_posterior(inputs, prior, given.mean - prior.mean, labels, loadings)
    return replace(
        base,
        architecture=with_posterior(base.architecture),
        weights=base.weights | {POSTERIOR: posterior._asdict()},
        evidence=_not_among(model.evidence, new) + model.evidence,
        about=base.about | {POSTERIOR: {"rows": [row.bare().record() for row in rows]}},
    )


def held_out(model: Model, measurements: Dataset, folds: int = 5) -> Outputs:
    """For each row, the outputs of `model` conditioned on the other folds.

    Rows of one alloy and route share a fold, so no repeat gives its twin away.
    """
    base, learned = unconditioned(model)
    rows = measurements + _not_among(measurements, learned)
    inputs = base.encode(rows.alloys, rows.conditions)
    prior, labels = base.run(inputs), Labels.of(rows, base.properties, float)
    alloys = list(dict.fromkeys(measurements.alloys))
    fold_of = dict(zip(alloys, np.random.default_rng(0).permutation(len(alloys)), strict=True))
    fold = np.array([fold_of[a] % folds if a in fold_of else -1 for a in rows.alloys])
    result = Outputs(*(part.copy() for part in prior))
    sized, given = _with_grain_sizes(base, inputs, prior, labels)
    effect, loadings = given.mean - prior.mean, base.weights["error_loadings"]
    for number in range(fold.max() + 1):
        out = fold == number
        posterior = fit_posterior(inputs, prior, effect, labels.only(~out), loadings)
        outputs = corrected(posterior, sized.take(out), given.take(out))
        for whole, part in zip(result, outputs, strict=True):
            whole[out] = part
    return result.take(slice(len(measurements)))


def covariance(model: Model, inputs: Inputs) -> np.ndarray:
    """Covariance (p, n, n), on the latent scale, of what one lab would find on average.

    A difference between two alloys has the variance `c[i, i] + c[j, j] - 2 c[i, j]`.
    """
    model = model if POSTERIOR in model.weights else conditioned(model, ())
    prior = _base_of(model).run(inputs)
    return joint_covariance(Posterior(**model.weights[POSTERIOR]), inputs, prior)


def error_sampler(model: Model, count: int, seed: int = 0) -> Callable[[Inputs], np.ndarray]:
    """`count` draws from the posterior. The function gives their errors (n, count, p).

    An alloy gets the same errors in every call, like alloys err alike, and properties err together
    by `error_loadings`. Repeat scatter is left out.
    """
    model = model if POSTERIOR in model.weights else conditioned(model, ())
    base, posterior = _base_of(model), Posterior(**model.weights[POSTERIOR])
    draws = ErrorDraws(posterior, model.weights["error_loadings"], count, seed)
    return lambda inputs: draws.at(inputs, base.run(inputs))


def lab_offsets(model: Model) -> dict[str, float]:
    """By what fraction the lab's results lie above the literature's, for each property measured."""
    base, rows = unconditioned(model)
    if not rows:
        return {}
    prior = base.run(base.encode(rows.alloys, rows.conditions))
    shift = ErrorShares.of(prior).offset * model.weights[POSTERIOR]["weight_mean"][:, LAB_OFFSET]
    ratio = from_latent(prior.mean + shift).sum(0) / (from_latent(prior.mean).sum(0) + 1e-9)
    measured = Labels.of(rows, base.properties).measured.any(0)
    return {name: float(ratio[i] - 1) for i, name in enumerate(PROPERTIES) if measured[i]}


def _with_grain_sizes(
    base: Model, inputs: Inputs, prior: Outputs, labels: Labels
) -> tuple[Inputs, Outputs]:
    """The same rows, each with the grain size that was measured on it."""
    if not labels.has_grain.any():
        return inputs, prior
    sized = inputs._replace(grain_size_um=labels.has_grain * np.exp(labels.log_grain_um))
    return sized, base.run(sized)


def _base_of[AnyModel: Model](model: AnyModel) -> AnyModel:
    assert isinstance(model.forward, _ConditionedForward)
    weights, about = _without_posterior(model.weights), _without_posterior(model.about)
    return replace(model, architecture=model.forward.base, weights=weights, about=about)


def _without_posterior(entries: dict) -> dict:
    return {name: value for name, value in entries.items() if name != POSTERIOR}


def _not_among(known: Dataset, rows: Iterable[Measurement]) -> Dataset:
    """The rows less one for each that is known, so that an equal repeat stays."""
    rows = Dataset(rows)
    alloys = set(rows.alloys)
    return rows.without(row for row in known if row.alloy in alloys)
