"""Sizing a model's uncertainty by its errors on papers that it did not see."""

import jax
import jax.numpy as jnp
import numpy as np
from scipy.optimize import minimize

from hea_design.models.arrays import Array, Weights, by_property, library_of
from hea_design.models.compiling import compiled
from hea_design.models.inputs import Inputs
from hea_design.models.network.ensemble import VarianceTerms, calibrated_phases, run_networks
from hea_design.models.network.member import SITUATION, USUAL_SCATTER
from hea_design.models.network.phases import STATE
from hea_design.models.network.support import remoteness
from hea_design.models.outputs import YIELD, Z_90
from hea_design.models.physics.element_table import ElementTable
from hea_design.models.training.labels import Labels
from hea_design.models.training.metrics import summary_of
from hea_design.models.training.phases import beside_class, cross_entropy
from hea_design.tables.tabular import Record

# Where there are few errors to go by, the coefficients stay near these.
_REMOTE, _DOUBTFUL = np.array([0.4, 0.3, 0.3]), np.array([0.5, 1, 0.5])
_PRIOR = {
    "scatter": np.array([[0.7, *[0] * SITUATION, np.log(sd)] for sd in USUAL_SCATTER]),
    "ignorance": np.array([[2, *sd**2 * _REMOTE, *sd**2 * _DOUBTFUL] for sd in USUAL_SCATTER]),
}
_SCATTER_PRIOR_SD, _IGNORANCE_PRIOR_SD = 0.15, 0.4
_NEVER_MEASURED = 3  # times the usual scatter, for a property that rests on the laws alone
_ENOUGH_PHASES = 50  # with fewer seen, phase odds are drawn towards even
_PHASE_TERMS, _PHASE_PRIOR_SD = 1 + 2 * len(STATE), 0.2
_USUAL_DISCORD = np.pi / 8  # as if the true log odds were spread as the networks' are
_PRIOR_LOADINGS = by_property(yield_mpa=0.85, elongation_pct=-0.4, uts_mpa=0.7, hardness_hv=0.7)


def calibrated(
    weights: Weights,
    by_fold: list[tuple[Weights, np.ndarray]],
    inputs: Inputs,
    labels: Labels,
    phase_weights: np.ndarray,
) -> tuple[Weights, Record]:
    """`weights` with their uncertainty sized, and the held-out scores of each property.

    `by_fold` pairs each smaller ensemble with the rows that it never saw.
    """
    calibration: Weights = _PRIOR | {"phases": _phase_calibration(np.zeros(_PHASE_TERMS), 0)}
    loadings, scores = _PRIOR_LOADINGS, {}
    if by_fold:
        views = [_held_out(fold, weights, inputs, rows) for fold, rows in by_fold]
        mean, terms, states = jax.tree.map(lambda *parts: np.concatenate(parts), *views)
        order = np.concatenate([np.flatnonzero(rows) for _, rows in by_fold])
        measured = labels.take(order)
        calibration = fit_variances(terms, mean, measured)
        calibration["phases"] = fit_phases(states.swapaxes(0, 1), measured, phase_weights[order])
        sd = sum(terms.variances(calibration)) ** 0.5
        loadings = fit_loadings((measured.latent - mean) / sd, measured)
        scores = summary_of(mean, sd, measured)
    fitted = {"calibration": calibration, "error_loadings": loadings}
    return weights | jax.tree.map(lambda value: np.asarray(value, np.float32), fitted), scores


def _held_out(fold: Weights, final: Weights, inputs: Inputs, rows: np.ndarray) -> tuple:
    """A fold's view of its rows, with remoteness in the units of the final model."""
    support = {
        view: mixture | {"edge": final["support"][view]["edge"]}
        for view, mixture in fold["support"].items()
    }
    predicted = compiled(_view, quick=True)(fold | {"support": support}, inputs)
    return jax.tree.map(lambda part: np.asarray(part)[rows], predicted)


def _view(weights: Weights, inputs: Inputs) -> tuple:
    _, states, _, members = run_networks(weights, inputs)
    distances = remoteness(weights["support"], ElementTable(**weights["table"]), inputs)
    terms = VarianceTerms.of(members, distances, inputs)
    return members.mean.mean(axis=0), terms, states.swapaxes(0, 1)


def fit_variances(terms: VarianceTerms, mean: np.ndarray, labels: Labels) -> Weights:
    """Coefficients of the terms, such that 90 % intervals hold 90 % of the errors."""
    fitted = {name: values.copy() for name, values in _PRIOR.items()}
    for index, rows in enumerate((labels.measured & ~labels.is_bound).T):
        if rows.any():
            own = VarianceTerms(*(part[rows, index].astype(float) for part in terms))
            prior = (values[index] for values in _PRIOR.values())
            for name, values in _fit(own, (labels.latent - mean)[rows, index], *prior).items():
                fitted[name][index] = values
        else:
            fitted["scatter"][index, -1] += np.log(_NEVER_MEASURED)
    return fitted


def _fit(
    terms: VarianceTerms, errors: np.ndarray, scatter: np.ndarray, ignorance: np.ndarray
) -> Weights:
    """Student-t likelihood gives the shape; the errors' own 90 % quantile then gives the size."""

    def coefficients(change: np.ndarray, log_size: float) -> Weights:
        moved = scatter + change[: len(scatter)]
        moved[-1] += log_size
        factors = np.exp(2 * change[len(scatter) :] + 2 * log_size)
        return {"scatter": moved, "ignorance": ignorance * factors}

    def cost(free: np.ndarray) -> float:
        variance = sum(terms.variances(coefficients(free[1:], free[0])))
        likelihood = np.log(variance) / 2 + 4 * np.log1p(errors**2 / variance / 5)
        return float(likelihood.sum() + np.sum((free[1:] / prior_sd) ** 2) / 2)

    prior_sd = np.repeat([_SCATTER_PRIOR_SD, _IGNORANCE_PRIOR_SD], [len(scatter), len(ignorance)])
    count = 1 + len(prior_sd)
    log_size, *change = minimize(cost, np.zeros(count), bounds=[(-2, 2)] * count).x
    sd = sum(terms.variances(coefficients(np.array(change), log_size))) ** 0.5
    reach = np.quantile(abs(errors) / sd, min(0.9 * (1 + 1 / len(errors)), 1))
    return coefficients(np.array(change), log_size + np.log(max(reach / Z_90, 0.2)))


def fit_loadings(standard_errors: np.ndarray, labels: Labels) -> np.ndarray:
    """Each property's correlation with the error that they share, by way of the yield's."""
    exact = labels.measured & ~labels.is_bound
    errors, loadings = standard_errors.clip(-3, 3), _PRIOR_LOADINGS.copy()
    for index, rows in enumerate((exact & exact[:, [YIELD]]).T):
        if index != YIELD and rows.sum() >= 30:
            correlation = np.corrcoef(errors[rows, YIELD], errors[rows, index])[0, 1]
            loadings[index] = np.clip(correlation / loadings[YIELD], -0.85, 0.85)
    return loadings


def fit_phases(states: np.ndarray, labels: Labels, weights: np.ndarray) -> Weights:
    """How to pool the networks' states (members, n, STATE) to make held-out phases likeliest."""
    doubt = 1 - min(labels.phase.sum() / _ENOUGH_PHASES, 1)

    def cost(terms: Array) -> Array:
        odds = calibrated_phases(_phase_calibration(terms, doubt), states)
        prior = jnp.sum((terms / _PHASE_PRIOR_SD) ** 2) / 2
        return cross_entropy(*odds, labels.phase, beside_class(labels.second)) @ weights + prior

    slope = compiled(jax.value_and_grad(cost), quick=True)
    best = minimize(
        lambda terms: jax.tree.map(np.float64, slope(terms)),
        np.zeros(_PHASE_TERMS),
        jac=True,
        method="L-BFGS-B",
    )
    return _phase_calibration(best.x, doubt)


def _phase_calibration(terms: Array, doubt: float) -> Weights:
    xp = library_of(terms)
    log_sharpness, bias = xp.split(terms[1:], 2)
    discord = _USUAL_DISCORD * xp.exp(terms[0])
    return {"sharpness": xp.exp(log_sharpness), "bias": bias, "discord": discord, "doubt": doubt}
