"""Conditioning, on a model simple enough that the right answers are known."""

import jax
import jax.numpy as jnp
import numpy as np
import pytest
from scipy.stats import norm

from hea_design.alloys import Alloy, Condition
from hea_design.models.lab.conditioning import (
    conditioned,
    covariance,
    error_sampler,
    held_out,
    lab_offsets,
    with_posterior,
)
from hea_design.models.lab.gaussian_process import KERNEL_PARTS, OFFSET_SHARE, REPEAT_SHARE
from hea_design.models.model import Architecture
from hea_design.models.outputs import ELONGATION, YIELD, Outputs
from hea_design.models.surrogate import Surrogate
from hea_design.tables.dataset import Dataset, Measurement

MODEL_SD, NOISE_SD = np.array([0.2, 0.9, 0.2, 0.2]), np.array([0.1, 0.6, 0.1, 0.1])


def flat(weights, inputs):
    """500 MPa, 25 %, 900 MPa and 200 HV everywhere; 5 at% of Cr for Ni is a distance of 1."""
    ones = jnp.ones((len(inputs.fractions), 1))
    return Outputs(
        mean=ones * np.array([np.log(500), 5, np.log(900), np.log(200)]),
        model_sd=ones * MODEL_SD,
        noise_sd=ones * NOISE_SD,
        phase_probability=ones * np.array([0.9, 0.02, 0.02, 0.02, 0.02, 0.02]),
        phase_shift=jnp.zeros((len(ones), 6, 4)),
        supports=-30 * ones * np.ones(3),
        ductility_pct=25.0 + 0 * inputs.steps,
        hot_strain_pct=50.0 + 0 * inputs.steps,
        flow_stress_mpa=100.0 + 0 * inputs.steps,
        solidus_c=1300 * ones[:, 0],
        embedding=20 * inputs.fractions[:, :1],
        second_log_odds=ones * np.full(7, -3.0),
    )


FLAT = Architecture("flat", flat)
BASE = Surrogate(
    "flat", FLAT, ("Cr", "Ni"), {"error_loadings": np.array([0.9, -0.5, 0.9, 0.9])}, Dataset(), {}
)


def alloy(cr):
    return Alloy({"Cr": cr, "Ni": 100 - cr})


def row(cr, **measured):
    return Measurement(alloy(cr), **measured)


def at(model, *chromium):
    return model.run(model.encode([alloy(cr) for cr in chromium]))


def yield_at(model, cr):
    return float(np.exp(at(model, cr).mean[0, YIELD]))


def test_it_agrees_with_an_exact_gaussian_process():
    from sklearn.gaussian_process import GaussianProcessRegressor
    from sklearn.gaussian_process.kernels import RBF, ConstantKernel

    known, asked = np.array([10, 13, 20, 40.0]), np.array([10, 16, 30, 90.0])
    residual = np.array([0.2, 0.1, -0.15, 0.05])
    rows = [row(cr, yield_mpa=500 * np.exp(r)) for cr, r in zip(known, residual, strict=True)]
    local = 0.2**2 + 0.1**2 * (1 - OFFSET_SHARE - REPEAT_SHARE)
    kernel = sum(
        (
            local * s * RBF(((5 * near) ** -2 + swap**-2) ** -0.5)
            for s, _, near, swap in KERNEL_PARTS
        ),
        ConstantKernel(OFFSET_SHARE * 0.1**2),
    )
    exact = GaussianProcessRegressor(kernel, alpha=REPEAT_SHARE * 0.1**2, optimizer=None)
    mean, matrix = exact.fit(known[:, None], residual).predict(asked[:, None], return_cov=True)
    model = conditioned(BASE, rows)
    outputs = at(model, *asked)
    assert outputs.mean[:, YIELD] - np.log(500) == pytest.approx(mean, abs=0.003)
    assert outputs.model_sd[:, YIELD] == pytest.approx(np.diag(matrix) ** 0.5, abs=0.003)
    ours = covariance(model, model.encode([alloy(cr) for cr in asked]))[YIELD]
    assert ours == pytest.approx(matrix, abs=5e-4)


def test_with_no_results_a_measurement_is_predicted_as_before():
    before, after = at(BASE, 20), at(conditioned(BASE, []), 20)
    assert after.mean == pytest.approx(before.mean)
    assert after.sd == pytest.approx(before.sd, rel=1e-4)
    assert after.support == before.support


def test_a_result_acts_nearby_and_leaves_the_rest():
    model = conditioned(BASE, [row(10, yield_mpa=700, phase="FCC+IM")])
    outputs = at(model, 10, 90)
    assert yield_at(model, 10) > 670
    assert yield_at(model, 90) == pytest.approx(500, rel=0.06)
    assert outputs.phase_probability.argmax(1).tolist() == [3, 0]
    assert outputs.phase_probability[1, 0] == pytest.approx(0.9, abs=0.01)
    assert outputs.support[0] > 0 and outputs.support[1] == -30
    assert model.evidence[0].yield_mpa == 700


def test_hardness_alone_informs_yield_and_elongation():
    model = conditioned(BASE, [row(10, hardness_hv=280)])
    assert 580 < yield_at(model, 10) < 700
    assert at(model, 10).mean[0, ELONGATION] < 4.8


def test_compression_says_little_of_tension():
    squeezed = Measurement(alloy(10), Condition("compression"), elongation_pct=45)
    outputs = at(conditioned(BASE, [squeezed]), 10)
    assert outputs.mean[0, ELONGATION] ** 2 < 35 and outputs.support[0] < 0


def test_a_labs_offset_reaches_alloys_that_it_has_not_made():
    model = conditioned(BASE, [row(cr, yield_mpa=350) for cr in range(2, 60, 6)])
    assert yield_at(model, 98) < 450
    assert -0.3 < lab_offsets(model)["yield_mpa"] < -0.1
    assert list(lab_offsets(model)) == ["yield_mpa"]


def test_one_wild_result_is_outvoted():
    rows = [row(10, yield_mpa=value) for value in (590, 600, 610, 60)]
    assert yield_at(conditioned(BASE, rows), 10) == pytest.approx(600, rel=0.04)


@pytest.mark.parametrize("bound", [4, 25, 40])
def test_a_lower_bound_gives_the_mean_of_a_truncated_normal(bound):
    stopped = row(10, elongation_pct=bound, lower_bounds=frozenset({"elongation_pct"}))
    prior = at(conditioned(BASE, []), 10)
    sd, model_sd = prior.sd[0, ELONGATION], prior.model_sd[0, ELONGATION]
    margin = (5 - bound**0.5) / sd
    expected = 5 + model_sd**2 / sd * norm.pdf(margin) / norm.cdf(margin)
    found = at(conditioned(BASE, [stopped]), 10).mean[0, ELONGATION]
    assert found == pytest.approx(expected, abs=0.05)


def test_conditioning_twice_keeps_the_first_rows_and_counts_each_once():
    first, second = row(10, yield_mpa=700), row(50, yield_mpa=400)
    stepwise = conditioned(conditioned(BASE, [first]), [first, second])
    at_once = conditioned(BASE, [first, second])
    assert at(stepwise, 10, 50).mean == pytest.approx(at(at_once, 10, 50).mean)
    assert len(stepwise.evidence) == 2
    assert stepwise.architecture is with_posterior(FLAT) is with_posterior(stepwise.architecture)


def test_gradients_are_finite_on_a_measured_alloy_and_right_beside_it():
    model = conditioned(BASE, [row(10, yield_mpa=700, phase="FCC")])
    inputs = model.encode([alloy(10)])

    @jax.jit
    @jax.value_and_grad
    def score(cr):
        out = model.forward(model.weights, inputs._replace(fractions=jnp.array([[cr, 1 - cr]])))
        return out.mean.sum() + out.model_sd.sum() + out.phase_probability[0, 0] + out.support[0]

    assert np.isfinite(score(0.1)[1])
    slope = float(score(0.1205)[0] - score(0.1195)[0]) / 0.001
    assert float(score(0.12)[1]) == pytest.approx(slope, rel=0.02)


def test_many_results_keep_the_shapes_and_teach_the_labs_scatter():
    rng = np.random.default_rng(0)
    chromium = rng.uniform(5, 45, 1500).round(1)
    logs = np.log(500) + 0.2 * np.sin(chromium / 5) + rng.normal(0, 0.12, 1500)
    rows = [row(cr, yield_mpa=np.exp(log)) for cr, log in zip(chromium, logs, strict=True)]
    few, many = conditioned(BASE, rows[:400]), conditioned(BASE, rows)
    assert jax.tree.map(np.shape, few.weights) == jax.tree.map(np.shape, many.weights)
    outputs = at(many, 8, 24)
    assert outputs.mean[:, YIELD] - np.log(500) == pytest.approx([0.2, -0.2], abs=0.04)
    assert outputs.noise_sd[0, YIELD] == pytest.approx(0.12, rel=0.15)


def test_held_out_predictions_never_see_their_own_alloy():
    rows = [row(cr, yield_mpa=650) for cr in (10, 11, 12, 13)]
    rows += [row(80, yield_mpa=value) for value in (300, 305)]
    predicted = np.exp(held_out(BASE, Dataset(rows)).mean[:, YIELD])
    assert predicted[:4] == pytest.approx(650, rel=0.07)
    assert (predicted[4:] > 490).all()


def test_joint_samples_have_the_models_spread_and_correlations():
    model = conditioned(BASE, [row(10, yield_mpa=700)])
    chromium = (10, 60, 60, 60.5)
    sample = error_sampler(model, 2000)
    draws = sample(model.encode([alloy(cr) for cr in chromium])).swapaxes(0, 1)
    assert sample(model.encode([alloy(60)]))[0] == pytest.approx(draws[:, 1], abs=1e-4)
    assert draws.std(0) == pytest.approx(at(model, *chromium).model_sd, rel=0.08)
    assert np.corrcoef(draws[:, 1, YIELD], draws[:, 3, YIELD])[0, 1] > 0.85
    assert np.corrcoef(draws[:, 1, YIELD], draws[:, 1, ELONGATION])[0, 1] < -0.35
