"""How much better than the start each tuned alloy is, and the chance that it really is."""

import math

import numpy as np

from hea_design.alloys.properties import QUANTITIES, Quantity
from hea_design.design.checks import Checked
from hea_design.models.lab.conditioning import POSTERIOR, covariance
from hea_design.models.lab.gaussian_process import ErrorShares, kernel_of, locations
from hea_design.models.predictions import Predictions


def gains(checked: Checked, objectives: tuple[Quantity, ...]) -> dict[str, list[float]]:
    """`gain_pct` and `gain_probability` of each alloy over the first.

    The gain is the mean over the objectives, at their medians. Like alloys share most of the
    model's error, so a difference is surer than either interval suggests. With several objectives
    the chance is a lower bound on that of none being worse.
    """
    predictions, columns = checked.predictions, [QUANTITIES.index(q) for q in objectives]
    values = checked.figures[:, columns].astype(float)
    rises = (values - values[0]) * [q.sign for q in objectives] / np.maximum(values[0], 1)
    predicted = chances_above(predictions)[:, 0]
    falling = sum(
        1 - predicted[column] if column < len(predicted) else rise < 0  # the rest are calculated
        for column, rise in zip(columns, rises.T, strict=True)
    )
    changed = np.array([alloy != predictions.alloys[0] for alloy in predictions.alloys])
    return {
        "gain_pct": ((100 * rises.mean(axis=1)).round(1) + 0.0).tolist(),
        "gain_probability": (np.maximum(1 - falling, 0) * changed).round(4).tolist(),
    }


def chances_above(predictions: Predictions) -> np.ndarray:
    """(p, n, n): the chance that each property of alloy j is truly above that of alloy i."""
    shared, mean = _shared_error(predictions), predictions.outputs.mean.T
    own = shared.diagonal(axis1=1, axis2=2)
    variance = np.maximum(own[:, :, None] + own[:, None] - 2 * shared, 1e-12)
    return np.vectorize(math.erfc)((mean[:, :, None] - mean[:, None]) / np.sqrt(2 * variance)) / 2


def _shared_error(predictions: Predictions) -> np.ndarray:
    """The covariance (p, n, n). With no lab's results to condition on, no model need be run."""
    if POSTERIOR in predictions.model.weights:
        return covariance(predictions.model, predictions.inputs)
    inputs, outputs = predictions.inputs, predictions.outputs
    kernel = kernel_of(outputs.embedding.shape[1], inputs.fractions.shape[1])
    places, sd = (
        locations(inputs, outputs).astype(float),
        ErrorShares.of(outputs).local.T.astype(float),
    )
    return sd[:, :, None] * kernel.between(places, places) * sd[:, None]
