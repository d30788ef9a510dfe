"""Sizing a model's uncertainty by its errors on papers that it did not see."""

import numpy as np
from scipy.optimize import minimize, minimize_scalar
from scipy.special import softmax

from hea_design.models.learning import Targets
from hea_design.models.outputs import YIELD, Z_90

# Where there are few errors to go by, each term keeps about this coefficient.
_USUAL_SCATTER = np.array([0.2, 0.9, 0.15, 0.15])
_PRIOR_VARIANCE = np.array([[1, 1, 0.1 * sd**2, 0.3 * sd**2, 0.3 * sd**2] for sd in _USUAL_SCATTER])
_PRIOR_LOADINGS = np.array([0.85, -0.4, 0.7, 0.7])


def fit_variance(doubts: np.ndarray, mean: np.ndarray, targets: Targets) -> np.ndarray:
    """Coefficients (4, terms) of `doubts`, such that 90 % intervals hold 90 % of the errors."""
    coefficients = _PRIOR_VARIANCE.copy()
    for index, rows in enumerate((targets.measured & ~targets.is_bound).T):
        if rows.any():
            errors = (targets.latent - mean)[rows, index]
            coefficients[index] = _fit(doubts[rows, index], errors, _PRIOR_VARIANCE[index])
    return coefficients.astype(np.float32)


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
    return loadings.astype(np.float32)


def fit_sharpness(logits: np.ndarray, phase: np.ndarray) -> np.ndarray:
    """The factor on members' logits (members, n, 6) that makes held-out phases likeliest."""

    def cost(log_factor: float) -> float:
        probability = softmax(logits * np.exp(log_factor), axis=-1).mean(axis=0)
        return float(5 * log_factor**2 - np.sum(phase * np.log(probability + 1e-6)))

    return np.exp(minimize_scalar(cost, bounds=(-2, 0.5)).x, dtype=np.float32)
