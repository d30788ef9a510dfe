"""The paper's networks and lassos on one table, and how well they predict its test rows."""

from collections.abc import Callable, Iterator
from dataclasses import dataclass
from itertools import product

import numpy as np

from hea_design.models.arrays import Weights
from hea_design.models.paper.network import PAPER_SIZE
from hea_design.models.paper.training import initial_networks, train_networks
from hea_design.paper import published
from hea_design.paper.findings import Figure
from hea_design.paper.lasso import READINGS, lasso
from hea_design.paper.rows import INPUT_SETS, Rows, error_pct

_UNITS = {"yield": "MPa", "elongation": "points"}
_PRESENT = 1 / 3  # two softmax outputs cannot both be 1: a lattice counts from this share up
NETWORKS = tuple(product(INPUT_SETS, ("yield", "elongation", "phase")))


@dataclass(frozen=True, eq=False)
class Fits:
    """Every model of the paper, fitted to the training rows of one table."""

    rows: Rows
    # (model, inputs, property): (runs, rows), or (runs, rows, 2) for phases
    predicted: dict[tuple[str, str, str], np.ndarray]
    yield_networks: Weights  # those with all inputs

    @classmethod
    def of(
        cls, rows: Rows, rng: np.random.Generator, seeds: int, steps: int, tick: Callable[[], None]
    ) -> Fits:
        """Train each of `NETWORKS` from `seeds` starts, and call `tick` after each."""
        predicted, networks = {}, {}
        for inputs, target in NETWORKS:
            task = rows.task(inputs, target)
            start = initial_networks(rng, task, [PAPER_SIZE] * seeds, PAPER_SIZE)
            networks[inputs, target], scaled = train_networks(start, task, steps)
            predicted["network", inputs, target] = (
                scaled > _PRESENT if target == "phase" else rows.in_units(target, scaled)[..., 0]
            )
            tick()
        for inputs in INPUT_SETS:
            predicted["lasso", inputs, "yield"] = lasso(rows, inputs)[1][None]
        return cls(rows, predicted, networks["all inputs", "yield"])

    def on_test_rows(self, model: str, inputs: str, target: str) -> tuple[np.ndarray, np.ndarray]:
        """Predicted (runs, 8) and measured (8,). Passing a stopped test's bound is no error."""
        predicted = self.predicted[model, inputs, target]
        measured = self.rows.measured[target][:, 0]
        if target == "elongation":
            predicted = np.where(self.rows.stopped, np.minimum(predicted, measured), predicted)
        return predicted[:, ~self.rows.trains], measured[~self.rows.trains]

    def error_pct(self, model: str, inputs: str, target: str = "yield") -> np.ndarray:
        """The mean error on the test rows, for each run."""
        return error_pct(*self.on_test_rows(model, inputs, target))

    def phases_right(self, inputs: str) -> np.ndarray:
        """(runs, 8): whether each test row's phase is right."""
        right = self.predicted["network", inputs, "phase"] == self.rows.measured["phase"]
        return right.all(axis=-1)[:, ~self.rows.trains]


def main_figures(section: str, fits: Fits) -> Iterator[Figure]:
    """The mean errors and phase counts that the paper's conclusions rest on."""
    for key in fits.predicted:
        model, inputs, target = key
        if target == "phase":
            label, count = f"phases right, {model}, {inputs}", published.PHASES_RIGHT.get(inputs)
            yield Figure(section, label, "of 8", count, fits.phases_right(inputs).sum(axis=1))
        else:
            label, value = f"{target} error, {model}, {inputs}", published.ACCURACY.get(key, [None])
            yield Figure(section, label, "%", value[0], fits.error_pct(*key))
    rows = fits.rows
    scaled, test = rows.scaled_inputs("all inputs"), ~rows.trains
    nearest = np.linalg.norm(scaled[test, None] - scaled[rows.trains], axis=-1).argmin(axis=1)
    copied_pct = error_pct(rows.yield_mpa[rows.trains][nearest], rows.yield_mpa[test])
    yield Figure(section, "yield error, nearest training row", "%", None, copied_pct)


def fit_figures(fits: Fits) -> Iterator[Figure]:
    """The other measures of Figures 2 to 5. The paper's "R²" is the squared correlation."""
    for key, (_, difference, r_squared) in published.ACCURACY.items():
        predicted, measured = fits.on_test_rows(*key)
        section, error = "{2}, {0}, {1}".format(*key).capitalize(), predicted - measured
        yield Figure(
            section, "mean difference", _UNITS[key[2]], difference, abs(error).mean(axis=1)
        )
        centred = predicted - predicted.mean(axis=1, keepdims=True)
        spread = np.maximum(centred.var(axis=1), 1e-9)  # a dead network has none
        variances = spread * measured.var()
        squared_correlation = (centred @ measured / len(measured)) ** 2 / variances
        yield Figure(section, "squared correlation", "", r_squared, squared_correlation)
        determination = 1 - (error**2).mean(axis=1) / measured.var()
        yield Figure(section, "coefficient of determination", "", None, determination)
        if key[2] == "yield":
            yield from _table_figures(section, fits, key[:2])


def _table_figures(section: str, fits: Fits, key: tuple[str, str]) -> Iterator[Figure]:
    predicted, measured = fits.on_test_rows(*key, "yield")
    transition = fits.rows.is_transition[~fits.rows.trains]
    groups = {"transition": transition, "refractory": ~transition}
    for (name, group), value in zip(groups.items(), published.GROUP_ERRORS_PCT[key], strict=True):
        errors = error_pct(predicted[:, group], measured[group])
        yield Figure(section, f"error of the {name} group", "%", value, errors)
    table = "Table 4" if key[0] == "network" else "Table 5"
    for row, value in enumerate(published.TEST_YIELDS_MPA[key]):
        label = f"{table}, row {row + 1}t (measured {measured[row]:.0f})"
        yield Figure(section, label, "MPa", value, predicted[:, row])


def phase_figures(fits: Fits) -> Iterator[Figure]:
    """Table 3, where every row is right."""
    for row, right in enumerate(fits.phases_right("all inputs").T, start=1):
        yield Figure("Table 3", f"seeds with row {row}t right", "%", 100, 100 * right.mean())


def lasso_figures(rows: Rows, on_random_splits_pct: dict[str, np.ndarray]) -> Iterator[Figure]:
    """The lasso under every reading, and on other splits."""
    for inputs in INPUT_SETS:
        section, value = f"Lasso error, {inputs}", published.ACCURACY["lasso", inputs, "yield"][0]
        for reading in READINGS:
            yield Figure(section, reading, "%", value, lasso_error_pct(rows, inputs, reading))
        yield Figure(section, "on random splits", "%", value, on_random_splits_pct[inputs])
    weights, predicted = lasso(rows, "all inputs")
    training_pct = error_pct(predicted[rows.trains], rows.yield_mpa[rows.trains])
    yield Figure(
        "Lasso fit", "training error", "%", published.LASSO_TRAINING_ERROR_PCT, training_pct
    )
    yield Figure("Lasso fit", "inputs used", "", published.LASSO_INPUTS_USED, np.sum(weights != 0))


def lasso_error_pct(rows: Rows, inputs: str, reading: str) -> float:
    """The lasso's mean error on the test rows."""
    test = ~rows.trains
    return float(error_pct(lasso(rows, inputs, reading)[1][test], rows.yield_mpa[test]))
