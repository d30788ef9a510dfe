"""Fitting a `Posterior` to measurements, in time proportional to their number."""

import numpy as np

from hea_design.alloys import Origin, Phase
from hea_design.alloys.phase import MATRICES, PHASES
from hea_design.alloys.properties import PROPERTIES
from hea_design.models.inputs import NO_STEP, ORIGIN_CODES, Inputs
from hea_design.models.lab.gaussian_process import (
    LAB_OFFSET,
    ErrorShares,
    Kernel,
    Posterior,
    basis,
    kernel_of,
    locations,
    with_phases_moved,
)
from hea_design.models.outputs import Outputs
from hea_design.models.phase_odds import presence_of
from hea_design.models.training.labels import Labels

CENTRE_COUNTS = (64, 256)  # the only sizes that are ever compiled
WILD_SD = 2.5  # a result further than this from what all others predict counts for less
_EXPLAINED = 2e-3  # a row whose error the centres explain but for this share needs no centre
_REACH = (0.7, 2.5)  # of support around a centre, in the kernel's first length
_VAGUE_SHARE = 0.3  # of the local variance is scatter, on a row whose route is not known
_PHASE_SD = 2.0
_ROUNDS = 8
_OFFSET_DEGREES = 2.0  # Student's t: most labs are near the literature, and a few are far off
_REPEAT_PRIOR_ROWS = 6.0


def fit_posterior(
    inputs: Inputs,
    prior: Outputs,
    grain_effect: np.ndarray,
    labels: Labels,
    error_loadings: np.ndarray,
) -> Posterior:
    """The posterior, from the base model's outputs at the measured alloys.

    `grain_effect` is how those outputs' means move once each row's grain size is given.
    """
    has_property = labels.measured.any(1)
    places = locations(inputs, prior).astype(float)
    origin = places.mean(0)
    places -= origin
    kernel = kernel_of(prior.embedding.shape[1], inputs.fractions.shape[1])
    centres, whitening = _centres(places[has_property | labels.phase.any(1)], kernel)
    distances = kernel.distances(places, centres)
    correlations = kernel.correlations(distances)
    features = correlations[0] @ whitening
    used = int(np.count_nonzero(np.diag(whitening)))
    reach = np.zeros(len(centres))
    if has_property.any():
        near = distances[0, has_property, :used]
        np.maximum.at(reach, near.argmin(1), np.clip(1.1 * near.min(1) ** 0.5, *_REACH))
    among = kernel.correlations(kernel.distances(centres[:used], centres[:used]))[1]
    whiten = np.linalg.inv(np.linalg.cholesky(among + _EXPLAINED * np.eye(used))).T
    whiten = np.pad(whiten, (0, len(centres) - used))
    phase_weights = whiten @ _phase_weights(correlations[1] @ whiten, prior, labels)
    latent = np.where(labels.measured, labels.latent, np.nan)
    residual = latent - with_phases_moved(prior, correlations[1] @ phase_weights).mean
    is_vague = ((inputs.steps != NO_STEP) & ~inputs.known.any(2)).any(1)
    is_vague |= inputs.origin != ORIGIN_CODES[Origin.CAST]
    spare = np.maximum(1 - (features**2).sum(1), 0) + _VAGUE_SHARE * is_vague
    spread = ErrorShares.of(prior)
    fitted = _weights(features, spare, spread, residual, labels.is_bound, error_loadings)
    by_grain = np.zeros_like(fitted[0])
    if grain_effect.any():
        residual = residual - grain_effect
        given, *_ = _weights(features, spare, spread, residual, labels.is_bound, error_loadings)
        by_grain = given - fitted[0]
    parts = (*kernel, origin, centres, whitening, reach, phase_weights, *fitted, by_grain)
    return Posterior(*(np.asarray(part, np.float32) for part in parts))


def _centres(places: np.ndarray, kernel: Kernel) -> tuple[np.ndarray, np.ndarray]:
    """Pivoted Cholesky: each centre is the row that those before it explain least."""
    factor = np.zeros((CENTRE_COUNTS[-1], len(places)))
    unexplained = np.ones(len(places))
    chosen: list[int] = []
    scaled = places * kernel.scales[:, None]
    while len(chosen) < len(factor) and unexplained.max(initial=0) > _EXPLAINED:
        row, count = int(unexplained.argmax()), len(chosen)
        column = kernel.correlations(((scaled - scaled[:, [row]]) ** 2).sum(2))[0]
        column -= factor[:count, row] @ factor[:count]
        factor[count] = column / unexplained[row] ** 0.5
        unexplained -= factor[count] ** 2
        chosen.append(row)
    spare = next(size for size in CENTRE_COUNTS if size >= len(chosen)) - len(chosen)
    whitening = np.linalg.inv(factor[: len(chosen), chosen])
    return np.pad(places[chosen], ((0, spare), (0, 0))), np.pad(whitening, (0, spare))


def _phase_weights(features: np.ndarray, prior: Outputs, labels: Labels) -> np.ndarray:
    """The likeliest weights on the classes and second phases, by Böhning's bound with momentum."""
    rows = np.flatnonzero(labels.phase.any(1))
    features, labels, prior = features[rows], labels.take(rows), prior.take(rows)
    second = labels.second[:, : prior.second_log_odds.shape[1]]
    step = np.linalg.inv(features.T @ features / 2 + np.eye(features.shape[1]) / _PHASE_SD**2)
    weights = previous = np.zeros((features.shape[1], len(PHASES) + second.shape[1]))
    for turn in range(60):
        ahead = weights + turn / (turn + 3) * (weights - previous)
        moved = with_phases_moved(prior, features @ ahead)
        missed = [
            labels.phase - moved.phase_probability,
            _missed_names(labels.phase, second, moved),
        ]
        slope = features.T @ np.hstack(missed) - ahead / _PHASE_SD**2
        previous, weights = weights, ahead + step @ slope
    return weights


def _missed_names(phase: np.ndarray, second: np.ndarray, outputs: Outputs) -> np.ndarray:
    """What was seen of each second phase, less what its class would lead one to expect."""
    expected = presence_of(phase, outputs.second_log_odds)[:, len(MATRICES) :]
    is_open = phase[:, [PHASES.index(Phase.FCC_BCC)]] * ~(second > 0).any(axis=1, keepdims=True)
    return np.nan_to_num(second - expected) * (1 - is_open)  # a bare FCC+BCC may hold anything


def _weights(
    features: np.ndarray,
    spare: np.ndarray,
    spread: ErrorShares,
    residual: np.ndarray,
    is_bound: np.ndarray,
    error_loadings: np.ndarray,
) -> tuple[np.ndarray, np.ndarray, np.ndarray]:
    """Mean and covariance of the weights, and the scale of the lab's repeat variance.

    Each round predicts every result from all the others. From that it revises what a lower bound
    stands for, how far a wild result is trusted, the repeat scatter and the size of the offset.
    `spare` is the share of each row's local variance that the weights cannot explain.
    """
    measured = np.isfinite(residual).T  # properties come first from here on
    exact, residual = measured & ~is_bound.T, np.nan_to_num(residual).T
    rows = basis(features, spread) * measured[:, :, None]
    unreached = spread.local.T**2 * spare
    loadings = np.clip(np.asarray(error_loadings, float), -0.98, 0.98)
    correlation = np.outer(loadings, loadings) + np.diag(1 - loadings**2)
    offset_variance, repeat_scale = np.ones((2, len(PROPERTIES)))
    # A result enters as a precision, and as that precision times its value.
    precision = exact / (spread.repeat.T**2 + unreached + 1e-8)
    pull = precision * residual
    for _ in range(_ROUNDS if measured.any() else 0):
        mean, covariance = _solve(rows, precision, pull, correlation, offset_variance)
        variance = ((rows @ covariance) * rows).sum(2)
        free = np.maximum(1 - variance * precision, 1e-9)
        others_mean = ((rows @ mean[:, :, None])[:, :, 0] - variance * pull) / free
        others_variance = variance / free
        repeat = spread.repeat.T**2 * repeat_scale[:, None]
        total, gap = others_variance + repeat + unreached + 1e-8, residual - others_mean
        if is_bound.any():
            gap, total = np.where(exact, (gap, total), _stand_in_for_bound(gap, total))
        total = np.maximum(total, (gap / WILD_SD) ** 2)
        new = measured / np.maximum(total - others_variance, 1e-8)
        taken = np.where(exact, 1, 0.5)  # bounds are revised together, and would overshoot
        precision += taken * (new - precision)
        pull += taken * (new * (others_mean + gap) - pull)
        share = exact * repeat / total
        repeat_scale = (_REPEAT_PRIOR_ROWS + repeat_scale * (share * gap**2 / total).sum(1)) / (
            _REPEAT_PRIOR_ROWS + share.sum(1)
        )
        offset_moment = mean[:, LAB_OFFSET] ** 2 + covariance[:, LAB_OFFSET, LAB_OFFSET]
        offset_variance = (_OFFSET_DEGREES + offset_moment) / (_OFFSET_DEGREES + 1)
    return *_solve(rows, precision, pull, correlation, offset_variance), repeat_scale


def _stand_in_for_bound(gap: np.ndarray, total: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
    """The normal result that teaches what "at least this" does (expectation propagation)."""
    from scipy.special import erfcx

    margin = np.clip(-gap / total**0.5, -30, 8)
    hazard = (2 / np.pi) ** 0.5 / erfcx(-margin / 2**0.5)
    return total**0.5 / (hazard + margin), total / (hazard * (hazard + margin))


def _solve(
    rows: np.ndarray,
    precision: np.ndarray,
    pull: np.ndarray,
    correlation: np.ndarray,
    offset_variance: np.ndarray,
) -> tuple[np.ndarray, np.ndarray]:
    count, _, size = rows.shape
    each = np.arange(count)
    is_local = np.arange(size) < size - 1
    matrix = np.kron(np.linalg.inv(correlation), np.diag(is_local)).reshape(
        count, size, count, size
    )
    matrix[each, -1, each, -1] = 1 / offset_variance
    scaled = rows * precision[:, :, None] ** 0.5
    matrix[each, :, each] += scaled.mT @ scaled
    covariance = np.linalg.inv(matrix.reshape(count * size, -1))
    mean = covariance @ (pull[:, None] @ rows).ravel()
    return mean.reshape(count, size), covariance.reshape(matrix.shape)[each, :, each]
