"""What any metallurgist knows must hold, over many random alloys that the model supports."""

import numpy as np
import pytest

from hea_design import Alloy
from hea_design.alloys.phase import PHASES

YIELD, ELONGATION, UTS, HARDNESS = range(4)
FCC = PHASES.index("FCC")
ROLLED = "homogenize 1100C 24h > roll 80%"


@pytest.fixture(scope="module")
def compositions(model):
    """Measured compositions with every amount jittered, where the model still supports them."""
    random = np.random.default_rng(0)
    measured = sorted({row.alloy.composition for row in model.evidence}, key=str)
    jittered = [{s: x * random.lognormal(0, 0.2) for s, x in c.items()} for c in measured]
    supported = predict(model, jittered, "as-cast", test="compression").outputs.support >= 0
    return [c for c, keep in zip(jittered, supported, strict=True) if keep]


@pytest.fixture(scope="module")
def single_fcc(model, compositions):
    outputs = predict(model, compositions, f"{ROLLED} > anneal 900C 1h").outputs
    keep = (outputs.phase_probability[:, FCC] > 0.6) & (outputs.support >= 0)
    assert keep.sum() >= 20
    return [c for c, kept in zip(compositions, keep, strict=True) if kept]


def predict(model, compositions, route, **condition):
    return model.predict([Alloy(composition, route) for composition in compositions], **condition)


def medians(model, compositions, routes):
    return np.array([predict(model, compositions, route).median for route in routes])


@pytest.mark.parametrize("before", ["", "homogenize 1100C 24h > ", "roll 50% > anneal 900C 1h > "])
def test_more_cold_rolling_strengthens_and_costs_ductility(model, compositions, before):
    routes = [f"{before}roll {pct}%" for pct in (5, 20, 40, 60, 80, 90, 95)]
    change = np.diff(medians(model, compositions, routes), axis=0)
    assert (change[..., YIELD] > 0).all()
    assert (change[..., ELONGATION] <= 0).all()


def test_a_little_rolling_is_little_change(model, single_fcc):
    annealed = f"{ROLLED} > anneal 900C 1h"
    plain, touched, rolled = medians(
        model, single_fcc, [annealed, f"{annealed} > roll 0.1%", f"{annealed} > roll 15%"]
    )
    assert touched == pytest.approx(plain, rel=0.1)
    assert (rolled[:, ELONGATION] < plain[:, ELONGATION]).all()


@pytest.mark.parametrize(
    "anneals",
    [
        [f"{temp_c}C 1h" for temp_c in (850, 900, 950, 1000, 1100, 1150)],
        [f"950C {time}" for time in ("10min", "1h", "4h", "24h")],
    ],
)
def test_a_hotter_or_longer_anneal_softens(model, single_fcc, anneals):
    strengths = medians(model, single_fcc, [f"{ROLLED} > anneal {a}" for a in anneals])[..., YIELD]
    assert (np.diff(strengths, axis=0) < 0).all()


def test_a_full_anneal_removes_cold_work_so_order_matters(model, single_fcc):
    routes = ["roll 80% > anneal 1100C 2h", "anneal 1100C 2h > roll 80%", "anneal 1100C 2h"]
    annealed_last, rolled_last, never_rolled = medians(model, single_fcc, routes)[..., YIELD]
    assert (rolled_last > 2 * annealed_last).all()
    assert (annealed_last < 1.6 * never_rolled).all()


def test_a_mild_anneal_does_not_soften_rolled_cantor_alloy(model):
    rolled, held = medians(model, ["CoCrFeMnNi"], [ROLLED, f"{ROLLED} > anneal 450C 1h"])[:, 0]
    assert held[YIELD] > rolled[YIELD]


@pytest.mark.parametrize("route", ["as-cast", ROLLED, f"{ROLLED} > age 600C 10h", "unknown"])
@pytest.mark.parametrize("condition", [{}, {"test": "compression", "test_temp_c": 800}])
def test_yield_stays_under_uts(model, compositions, route, condition):
    median = predict(model, compositions, route, **condition).median
    assert (median[:, YIELD] <= median[:, UTS]).all()


def test_strength_collapses_towards_melting(model, compositions):
    cold = predict(model, compositions, "as-cast", test="compression")
    melting_c = cold.inputs.fractions @ model.table.melting_k - 273.15
    hot = model.run(cold.inputs._replace(test_temp_c=0.95 * melting_c))
    assert (np.exp(hot.mean[:, YIELD]) < 0.12 * cold.median[:, YIELD]).all()


def test_aluminium_takes_cocrfeni_from_fcc_to_bcc(model):
    formulas = [f"Al{x}CoCrFeNi" for x in (0.1, 0.25, 0.6, 0.7, 1.2, 1.5)]
    phases = [alloy.phase for alloy in predict(model, formulas, "as-cast")]
    assert phases[:4] == ["FCC", "FCC", "FCC+BCC", "FCC+BCC"]
    assert set(phases[4:]) <= {"BCC", "BCC+IM"}


@pytest.mark.parametrize("hold", ["500C 500h", "600C 100h", "700C 100h"])
def test_a_long_hold_costs_single_phase_fcc(model, hold):
    rich = ["Cr26Mn20Fe20Co20Ni14", "Cr40Co30Ni30", "CoNiV", "V20Cr15Fe20Ni45", "Al0.3CoCrFeNi"]
    solved = f"{ROLLED} > anneal 1100C 1h"
    before, after = (
        predict(model, rich, route).outputs.phase_probability[:, FCC]
        for route in (solved, f"{solved} > age {hold}")
    )
    assert after.mean() < before.mean() - 0.03


@pytest.mark.parametrize("insoluble", ["Zr", "Hf", "Nb", "Ta"])
def test_insoluble_elements_cost_single_phase_fcc(model, insoluble):
    formulas = ["CoCrFeNi", f"(CoCrFeNi)95{insoluble}5"]
    plain, alloyed = predict(model, formulas, "as-cast").outputs.phase_probability[:, FCC]
    assert plain > 0.8
    assert alloyed < 0.2


def test_brittle_alloys_get_no_tensile_ductility(model):
    brittle = predict(model, ["MoNbTaW", "MoNbTaVW", "CrNbTiVZr"], "as-cast").median[:, ELONGATION]
    assert (brittle < 1.5).all()
    assert predict(model, ["HfNbTaTiZr"], "as-cast").median[0, ELONGATION] > 5


@pytest.mark.parametrize(
    ("formula", "route"),
    [
        ("CoCrFeMnNi", "hip 1150C 150MPa 4h"),
        ("(CoCrFeMnNi)80Hf10W10", f"{ROLLED} > anneal 900C 1h"),
        ("CoCrFeMnNi", "homogenize 1100C 24h > roll > anneal"),
        ("CoCrFeMnNi", "unknown"),
    ],
)
def test_intervals_widen_where_the_data_say_little(model, formula, route):
    alloys = [Alloy("CoCrFeMnNi", f"{ROLLED} > anneal 900C 1h"), Alloy(formula, route)]
    well_known, little_known = model.predict(alloys).outputs.sd[:, YIELD]
    assert little_known > 1.1 * well_known


@pytest.mark.parametrize(
    ("formula", "phase"),
    [("CoCrFeMnNi", "FCC"), ("CoCrNi", "FCC"), ("MoNbTaW", "BCC"), ("HfNbTaTiZr", "BCC")],
)
def test_the_best_known_alloys_have_their_phases(model, formula, phase):
    assert model.predict(Alloy(formula))[0].phase_probability[phase] > 0.7
