"""Sizing a model's uncertainty by its errors on papers that it did not see."""

import jax
import numpy as np
from scipy.optimize import minimize, minimize_scalar
from scipy.special import softmax

from hea_design.models.compiling import compiled
from hea_design.models.element_table import ElementTable
from hea_design.models.encoding import Inputs
from hea_design.models.ensemble import doubts, run_members
from hea_design.models.network import USUAL_SCATTER
from hea_design.models.outputs import YIELD, Z_90
from hea_design.models.scores import summary_of
from hea_design.models.support import remoteness
from hea_design.models.surrogate import Weights
from hea_design.models.targets import Targets
from hea_design.tables.tabular import Record

# Where there are few errors to go by, each term keeps about this coefficient.
_PRIOR_VARIANCE = np.array([[1, 1, 0.1 * sd**2, 0.3 * sd**2, 0.3 * sd**2] for sd in USUAL_SCATTER])
_PRIOR_LOADINGS = np.array([0.85, -0.4, 0.7, 0.7])


def calibrated(
    weights: Weights, by_fold: list[tuple[Weights, np.ndarray]], inputs: Inputs, targets: Targets
) -> tuple[Weights, Record]:
    """`weights` with their uncertainty sized, and the held-out scores of each property.

    `by_fold` pairs each smaller ensemble with the rows that it never saw.
    """
    variance, sharpness, loadings, errors = _PRIOR_VARIANCE, 1.0, _PRIOR_LOADINGS, {}
    if by_fold:
        views = []
        for fold, rows in by_fold:
            support = {
                view: mixture | {"edge": weights["support"][view]["edge"]}
                for view, mixture in fold["support"].items()
            }
            said = compiled(_held_out_view, quick=True)(fold | {"support": support}, inputs)
            views.append([np.asarray(part)[rows] for part in said])
        mean, terms, logits = jax.tree.map(lambda *parts: np.concatenate(parts), *views)
        seen = targets.take(np.concatenate([np.flatnonzero(rows) for _, rows in by_fold]))
        variance = fit_variance(terms, mean, seen)
        sharpness = fit_sharpness(logits.swapaxes(0, 1), seen.phase)
        sd = np.sqrt((terms * variance).sum(axis=-1))
        loadings = fit_loadings((seen.latent - mean) / sd, seen)
        errors = summary_of(mean, sd, seen)
    fitted = {
        "calibration": {"variance": variance, "sharpness": sharpness},
        "error_loadings": loadings,
    }
    return weights | jax.tree.map(lambda value: np.asarray(value, np.float32), fitted), errors


def _held_out_view(weights: Weights, inputs: Inputs) -> tuple:
    members = run_members(weights, inputs)
    distances = remoteness(weights["support"], ElementTable(**weights["table"]), inputs)
    terms = doubts(members, distances)
    return members.mean.mean(axis=0), terms, members.phase_logits.swapaxes(0, 1)


def fit_variance(doubts: np.ndarray, mean: np.ndarray, targets: Targets) -> np.ndarray:
    """Coefficients (4, terms) of `doubts`, such that 90 % intervals hold 90 % of the errors."""
    coefficients = _PRIOR_VARIANCE.copy()
    for index, rows in enumerate((targets.measured & ~targets.is_bound).T):
        if rows.any():
            errors = (targets.latent - mean)[rows, index]
            coefficients[index] = _fit(doubts[rows, index], errors, _PRIOR_VARIANCE[index])
    return coefficients


def _fit(terms: np.ndarray, errors: np.ndarray, prior: np.ndarray) -> np.ndarray:
    def cost(log_ratio: np.ndarray) -> float:
        variance = terms @ (prior * np.exp(log_ratio))
        likelihood = np.log(variance) / 2 + 4 * np.log1p(errors**2 / variance / 5)
        return float(likelihood.sum() + 4 * np.sum((log_ratio - log_ratio.mean()) ** 2))

    shape = prior * np.exp(minimize(cost, np.zeros(len(prior)), bounds=[(-4, 6)] * len(prior)).x)
    level = min(0.9 * (1 + 1 / len(errors)), 1)
    stretch = np.quantile(abs(errors) / np.sqrt(terms @ shape), level) / Z_90
    return shape * stretch**2


def fit_loadings(standard_errors: np.ndarray, targets: Targets) -> np.ndarray:
    """Each property's correlation with the error that they share, by way of the yield's."""
    exact = targets.measured & ~targets.is_bound
    errors, loadings = standard_errors.clip(-3, 3), _PRIOR_LOADINGS.copy()
    for index, rows in enumerate((exact & exact[:, [YIELD]]).T):
        if index != YIELD and rows.sum() >= 30:
            correlation = np.corrcoef(errors[rows, YIELD], errors[rows, index])[0, 1]
            loadings[index] = np.clip(correlation / loadings[YIELD], -0.85, 0.85)
    return loadings


def fit_sharpness(logits: np.ndarray, phase: np.ndarray) -> float:
    """The factor on members' logits (members, n, 6) that makes held-out phases likeliest."""

    def cost(log_factor: float) -> float:
        probability = softmax(logits * np.exp(log_factor), axis=-1).mean(axis=0)
        return float(5 * log_factor**2 - np.sum(phase * np.log(probability + 1e-6)))

    return float(np.exp(minimize_scalar(cost, bounds=(-2, 0.5)).x))
