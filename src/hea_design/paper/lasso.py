"""The paper's lasso, solved exactly, under each reading that its text allows."""

from dataclasses import replace

import numpy as np
from scipy.optimize import nnls

from hea_design.paper.rows import INPUT_SETS, Rows, error_pct

ALPHA = 0.01
# reading: (whether the yield is scaled, the factor on alpha, the least prediction)
READINGS = {
    "yield in MPa": (False, 1.0, -np.inf),
    "yield in MPa, cut off at 0": (False, 1.0, 0.0),
    "yield scaled": (True, 1.0, -np.inf),
    "yield scaled, Equation 4 as written": (True, 0.5, -np.inf),  # it has no ½ on the MSE
}
MAIN_READING = "yield in MPa"  # the only kind that keeps nearly all inputs, as the paper's did


def fit_lasso(inputs: np.ndarray, targets: np.ndarray, alpha: float) -> tuple[np.ndarray, float]:
    """The weights and bias that minimise MSE / 2 + alpha * sum(abs(weights)).

    The dual problem seeks the nearest point of a polytope, which is one non-negative least-squares
    fit with a column for each sign of each weight.
    """
    centred, span = inputs - inputs.mean(axis=0), np.ptp(targets)
    signed = np.hstack([centred, -centred])
    slack = (signed.T @ targets - len(targets) * alpha) / span
    system = np.vstack([signed, slack])
    parts = nnls(system, np.eye(len(system))[-1], maxiter=10_000)[0]
    positive, negative = np.split(span * parts / (1 - slack @ parts), 2)
    weights = positive - negative
    return weights, targets.mean() - inputs.mean(axis=0) @ weights


def lasso(rows: Rows, input_set: str, reading: str = MAIN_READING) -> tuple[np.ndarray, np.ndarray]:
    """The weights, in MPa for each scaled input, and the predicted yield of every row."""
    scaled, factor, least_mpa = READINGS[reading]
    inputs, targets = rows.scaled_inputs(input_set), rows.yield_mpa[rows.trains]
    alpha = ALPHA * factor * (np.ptp(targets) if scaled else 1)
    weights, bias = fit_lasso(inputs[rows.trains], targets, alpha)
    return weights, np.maximum(inputs @ weights + bias, least_mpa)


def errors_on_random_splits_pct(
    rows: Rows, rng: np.random.Generator, count: int
) -> dict[str, np.ndarray]:
    """The test error of each input set, with the eight test rows drawn anew `count` times."""
    splits = [replace(rows, trains=rng.permutation(rows.trains)) for _ in range(count)]
    return {
        name: np.array(
            [error_pct(lasso(s, name)[1][~s.trains], s.yield_mpa[~s.trains]) for s in splits]
        )
        for name in INPUT_SETS
    }
