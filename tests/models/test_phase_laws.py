"""Strength and ductility follow the phases, the test and a measured grain size."""

import json

import numpy as np
import pytest

import hea_design as hd
from hea_design import Alloy
from hea_design.models.lab.conditioning import conditioned

SOLVED = "homogenize 1150C 2h > roll 70% > anneal 1100C 5min WQ"


def predicted(model, formula, *routes, **options):
    return list(model.predict([Alloy(formula, route) for route in routes], **options))


@pytest.mark.parametrize(
    ("formula", "route"),
    [
        ("CoCrFeNiV", "homogenize 1000C 24h"),
        ("CoCrFeMnNiV", "as-cast"),
        ("CoCrFeNiNb0.45", "as-cast"),
        ("CoCrFeNiTa0.45", "as-cast"),
        ("Co45Cu15Nb40", "as-cast"),
    ],
)
def test_sigma_and_laves_phases_embrittle(model, formula, route):
    assert predicted(model, formula, route)[0].elongation_pct < 4


def test_a_longer_hold_in_the_sigma_field_costs_ductility(model):
    holds = [f"{SOLVED} > age 800C {time}" for time in ("10min", "10h", "500h")]
    short, longer, longest = predicted(model, "CoCrFeNiV0.7", *holds)
    assert short.elongation_pct > longer.elongation_pct > longest.elongation_pct


@pytest.mark.parametrize("formula", ["Al8Co20Cr12Ni56Ti4", "(CoFeNi)86Al8Ti6"])
def test_l12_hardens_and_overages_and_leaves_ductility(model, formula):
    routes = SOLVED, f"{SOLVED} > age 750C 8h", f"{SOLVED} > age 850C 1000h"
    solved, aged, overaged = predicted(model, formula, *routes)
    assert aged.yield_mpa > max(solved.yield_mpa + 150, overaged.yield_mpa)
    assert aged.elongation_pct > 20


@pytest.mark.parametrize("formula", ["CoFeNi", "CoCrFeNi", "Cr15Fe40Mn10Ni35", "Co20Cr10Fe30Ni40"])
def test_a_lean_alloy_gets_no_strength_from_second_phases(model, formula):
    parts = hd.explain(Alloy(formula, "roll 80% > anneal 900C 1h"), model=model).parts_mpa
    assert parts["precipitation"] < 10


def test_only_what_dissolves_adds_to_the_solid_solution(model):
    none, little, more = (
        hd.explain(Alloy({"Co": 33, "Cr": 33, "Ni": 33, "Hf": at_pct}), model=model)
        for at_pct in (0, 0.3, 0.9)
    )
    assert more.parts_mpa["solid_solution"] < 1.05 * little.parts_mpa["solid_solution"]
    assert more.parts_mpa["precipitation"] > 2 * little.parts_mpa["precipitation"] > 0
    assert all(abs(each["likeliest_phase_probability"]) < 1 for each in none.sensitivities)


def test_fcc_gains_strength_and_ductility_in_the_cold(model):
    warm, cold = (predicted(model, "CoCrFeMnNi", SOLVED, test_temp_c=t)[0] for t in (25, -196))
    assert cold.yield_mpa > 1.6 * warm.yield_mpa and cold.elongation_pct > warm.elongation_pct + 5


def test_a_given_grain_size_takes_the_place_of_the_predicted_one(model, cli, tmp_path):
    alloy = Alloy("CoCrFeMnNi", "roll 80% > anneal 900C 1h")
    own_um = hd.explain(alloy, model=model).steps[-1]["grain_size_um"]
    fine, own, coarse = (model.predict(alloy, grain_size_um=d)[0] for d in (1, own_um, 200))
    assert own.yield_mpa == pytest.approx(model.predict(alloy)[0].yield_mpa, rel=0.03)
    assert fine.yield_mpa > 1.3 * own.yield_mpa > 1.8 * coarse.yield_mpa
    table = tmp_path / "a.csv"
    table.write_text("Alloy,Grain size (nm)\nCoCrFeMnNi,1000\nCoCrFeMnNi,\n")
    options = ("--route", alloy.route, "--grain-size", 200, "--format", "json")
    rows = json.loads(cli("predict", "--input", table, *options).out)["alloys"]
    assert [row["yield_mpa"] for row in rows] == [fine.yield_mpa, coarse.yield_mpa]
    assert [row["measured_grain_size_um"] for row in rows] == [1, 200]


@pytest.mark.parametrize("options", [["0"], ["nan"], ["20", "--model", "paper"]])
def test_a_grain_size_that_cannot_be_used_is_refused(cli, options):
    run = cli("predict", "CoCrNi", "--grain-size", *options)
    assert run.status == 2 and "--grain-size" in run.err


def test_a_labs_grain_size_counts_once(model):
    alloy = Alloy("CoCrFeMnNi", "roll 80% > anneal 900C 1h")
    measured = model.predict(alloy, grain_size_um=2)[0].yield_mpa
    lab = conditioned(model, [hd.Measurement(alloy, yield_mpa=measured, grain_size_um=2)] * 5)
    found = [lab.predict(alloy, grain_size_um=size)[0].yield_mpa for size in (None, 2)]
    assert np.array(found) == pytest.approx(measured, rel=0.04)


@pytest.mark.parametrize(
    ("formula", "route", "test_temp_c", "causes"),
    [
        ("CoCrNi", "roll 80% > anneal 800C 1h", -196, []),
        ("(CoFeNi)86Al7Ti7", f"{SOLVED} > age 780C 4h", 25, []),
        ("(CoCrFeMnNi)80Hf10W10", "as-cast", 25, ["composition"]),
        ("CoCrNi", "hot-roll 1000C 90% > roll 95%", 25, ["route"]),
        ("HfNbTaTiZr", "as-cast", 2000, ["test"]),
    ],
)
def test_support_names_its_cause(model, formula, route, test_temp_c, causes):
    (alloy,) = predicted(model, formula, route, test_temp_c=test_temp_c)
    assert (alloy.unsupported, alloy.in_domain) == (causes, not causes)


@pytest.mark.parametrize("addition", ["Zr2", "Hf3", "Ta2Zr1"])
def test_a_coarse_compound_bears_no_more_than_its_share(model, addition):
    alloy = Alloy(f"Co20Fe30Ni43Ti4{addition}", SOLVED)
    assert hd.explain(alloy, model=model).parts_mpa["precipitation"] < 450
