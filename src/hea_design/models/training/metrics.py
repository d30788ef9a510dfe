"""Errors and coverage of predicted properties."""

from collections.abc import Collection

import numpy as np

from hea_design.alloys.properties import PROPERTIES
from hea_design.models.outputs import Z_90, from_latent
from hea_design.models.training.labels import Labels
from hea_design.tables.tabular import Record


def errors_of(mean: np.ndarray, labels: Labels) -> np.ndarray:
    """Predicted less measured, on the latent scale. Passing a lower bound is no error."""
    errors = (mean - labels.latent) * labels.measured
    return np.where(labels.is_bound, np.minimum(errors, 0), errors)


def summary_of(
    mean: np.ndarray, sd: np.ndarray, labels: Labels, names: Collection[str] = PROPERTIES
) -> Record:
    """For each measured property: its rows, mean absolute error, bias, and 90 % coverage.

    Stopped tests are left out, since their true values are not known.
    """
    gaps = from_latent(mean) - from_latent(labels.latent)
    covered = abs(errors_of(mean, labels)) <= Z_90 * sd
    exact = labels.measured & ~labels.is_bound
    return {
        name: {
            "rows": int(rows.sum()),
            "mae": round(float(abs(gap[rows]).mean()), 1),
            "bias": round(float(gap[rows].mean()), 1),
            "coverage": round(float(inside[rows].mean()), 3),
        }
        for name, gap, inside, rows in zip(PROPERTIES, gaps.T, covered.T, exact.T, strict=True)
        if rows.any() and name in names
    }
