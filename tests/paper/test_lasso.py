import numpy as np
import pytest
from sklearn.linear_model import Lasso

from hea_design.paper.lasso import fit_lasso, lasso
from hea_design.paper.rows import Rows


@pytest.mark.parametrize("input_set", ["all inputs", "composition"])
@pytest.mark.parametrize("reading", ["yield in MPa", "yield scaled"])
def test_predictions_are_those_of_scikit_learn(input_set, reading):
    rows = Rows.printed()
    inputs, targets = rows.scaled_inputs(input_set), rows.yield_mpa[rows.trains]
    span = np.ptp(targets) if reading == "yield scaled" else 1
    peer = Lasso(0.01, tol=1e-12, max_iter=10**6).fit(inputs[rows.trains], targets / span)
    assert lasso(rows, input_set, reading)[1] == pytest.approx(span * peer.predict(inputs), abs=0.1)


@pytest.mark.parametrize("alpha", [0.01, 0.3, 100])
def test_weights_are_those_of_scikit_learn(alpha):
    rng = np.random.default_rng(0)
    inputs = rng.normal(size=(40, 12))
    targets = inputs @ rng.normal(size=12) ** 3 + rng.normal(size=40) + 5
    peer = Lasso(alpha, tol=1e-12).fit(inputs, targets)
    weights, bias = fit_lasso(inputs, targets, alpha)
    assert [*weights, bias] == pytest.approx([*peer.coef_, peer.intercept_], abs=1e-6)
    assert np.array_equal(weights == 0, peer.coef_ == 0)
