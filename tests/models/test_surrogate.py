import jax
import jax.numpy as jnp
import numpy as np
import pytest

from hea_design import Alloy, Dataset, InputError, Measurement
from hea_design.alloys.phase import PHASES
from hea_design.models.compiling import compiled
from hea_design.models.odds import goal_probability
from hea_design.models.outputs import to_latent

ALLOYS = [
    Alloy("Al0.3CoCrFeNi", "homogenize 1150C 24h > roll 70% > anneal 800C 1h > age 600C 4h"),
    Alloy("HfNbTaTiZr", "hip 1200C 207MPa 2h > hot-roll 1000C 50% > anneal 1000C 2h FC"),
    Alloy("Ni"),
    Alloy("C1Co33Cr33Ni33", "forge > roll > anneal"),
]


def test_a_row_is_predicted_alike_in_any_batch(model):
    alone = [model.predict(alloy).records()[0] for alloy in ALLOYS]
    assert model.predict(ALLOYS * 40).records()[-4:] == alone


def test_an_empty_slot_changes_nothing(model):
    inputs = model.encode([Alloy("CoCrNi", "roll 70% > anneal 800C 1h"), ALLOYS[0]])
    names = ("steps", "settings", "known", "cooling")
    spread = inputs._replace(**{name: getattr(inputs, name)[:, [2, 0, 3, 1]] for name in names})
    packed, gapped = model.run(inputs), model.run(spread)
    assert gapped.mean[0] == pytest.approx(packed.mean[0], rel=1e-5)
    assert gapped.support[0] == pytest.approx(packed.support[0], abs=1e-4)


def test_gradients_are_finite_at_absent_elements_and_match_differences(model):
    def total(fractions, settings, inputs, weights):
        said = model.forward(weights, inputs._replace(fractions=fractions, settings=settings))
        rest = said.sd.sum() + said.support.sum() + jnp.sum(said.phase_probability**2)
        return said.mean.sum() + 0 * rest + 0 * said.ductility_pct.sum()  # 0 * NaN is NaN

    inputs = model.encode(ALLOYS)
    gradient = compiled(jax.grad(total, argnums=(0, 1)), quick=True)
    by_fraction, by_setting = map(
        np.asarray, gradient(inputs.fractions, inputs.settings, inputs, model.weights)
    )
    assert np.isfinite(by_fraction).all() and np.isfinite(by_setting).all()

    def slope(**change):
        ends = [
            inputs._replace(**{k: getattr(inputs, k) + sign * step for k, step in change.items()})
            for sign in (1, -1)
        ]
        return (model.run(ends[0]).mean[0].sum() - model.run(ends[1]).mean[0].sum()) / 2

    absent = 3e-4 * ((np.array(model.elements) == "Mo") - inputs.fractions[0])  # the sum stays 1
    assert slope(fractions=absent) == pytest.approx(by_fraction[0] @ absent, rel=0.03)
    hotter = np.zeros_like(inputs.settings)
    hotter[0, 2, 0] = 2
    assert slope(settings=hotter) == pytest.approx(np.sum(by_setting * hotter), rel=0.03)


def test_an_element_that_the_model_lacks_is_refused_by_name(model):
    with pytest.raises(InputError, match="has no Pd"):
        model.predict(Alloy("CoCrFeNiPd"))


@pytest.mark.parametrize("wrong", ["CoCrNi", ["CoCrNi"], [], None])
def test_what_is_not_alloys_is_refused(model, wrong):
    with pytest.raises(InputError):
        model.predict(wrong)


def test_a_table_keeps_its_own_columns_and_tests(model):
    rows = Dataset([Measurement(ALLOYS[0], yield_mpa=700, extra={"sample": "A1"})])
    record = model.predict(rows).records()[0]
    assert (record["sample"], record["measured_yield_mpa"]) == ("A1", 700)


def test_support_needs_the_composition_the_route_and_the_test(model):
    usual = "homogenize 1200C 24h > roll 80% > anneal 900C 1h"
    assert model.predict(Alloy("CoCrFeMnNi", usual))[0].in_domain
    assert not model.predict(Alloy("CuMnHfW", usual))[0].in_domain
    assert not model.predict(Alloy("CoCrFeMnNi", f"{usual} > roll 50% > hip"))[0].in_domain
    assert not model.predict(Alloy("CoCrFeMnNi", usual), test_temp_c=1400)[0].in_domain


def test_the_nearest_measured_alloy_can_be_the_users_own(model):
    own = Measurement(Alloy("Co40Cr25Ni35", "roll 50%"), yield_mpa=1000, source="our lab")
    prediction = model.with_evidence(Dataset([own])).predict(Alloy("Co41Cr24Ni35", "roll 55%"))[0]
    assert prediction.nearest[0]["source"] == "our lab"


def test_the_shipped_evidence_holds_only_sets_that_may_be_shipped(model):
    assert {row.collection for row in model.evidence} == {"paper", "Borg 2020"}


def test_odds_agree_with_the_intervals_and_are_joint(model):
    predictions = model.predict(ALLOYS[0])

    def chance(limits, phases=PHASES):
        lower = np.nan_to_num(to_latent(np.array(limits + [np.nan] * 2)), nan=-np.inf)
        allowed = np.array([phase in phases for phase in PHASES], float)
        return goal_probability(
            predictions.outputs, lower, allowed, model.weights["error_loadings"]
        )[0]

    (low, *_), (strength, strain, *_) = predictions.low[0], predictions.median[0]
    assert chance([np.nan, np.nan]) == pytest.approx(1, abs=1e-4)
    assert chance([low, np.nan]) == pytest.approx(0.95, abs=0.03)
    assert chance([strength, np.nan]) == pytest.approx(0.5, abs=0.03)
    assert chance([strength, strain]) < 0.23  # strong melts are the brittle ones
    assert chance([strength, np.nan], ["FCC"]) < 0.45 * chance([np.nan, np.nan], ["FCC"])
