"""Named phases: what is well known of them, and that every figure tells the same story."""

import json
from dataclasses import replace

import jax
import numpy as np
import pytest

import hea_design as hd
from hea_design.alloys.elements import DEFAULT_ELEMENTS
from hea_design.alloys.phase import NAMED_PHASES
from hea_design.models.compiling import compiled
from hea_design.models.lab.conditioning import conditioned, unconditioned
from hea_design.tables.phrases import named_phases

SOLVED = "homogenize 1100C 24h > roll 70% > anneal 1100C 10min WQ"
SIGMA = NAMED_PHASES.index("sigma")


def said(model, formula, route):
    return model.predict(hd.Alloy(formula, route))[0]


@pytest.mark.parametrize(
    ("formula", "route", "name"),
    [
        ("CoCrFeNiV", "anneal 1000C 24h", "sigma"),
        ("(FeCoNi)86Al7Ti7", f"{SOLVED} > age 780C 4h", "L12"),
        ("CoCrFeNiNb0.4", "as-cast", "Laves"),
        ("Fe67Nb33", "as-cast", "Laves"),
        ("AlCoCrFeNi2.1", "as-cast", "B2"),
    ],
)
def test_well_known_second_phases_are_named(model, formula, route, name):
    assert said(model, formula, route).phase_presence[name] > 0.5


def test_an_hour_leaves_cantor_alloy_single_and_a_hold_splits_one_rich_in_chromium(model):
    assert said(model, "CoCrFeMnNi", "roll 80% > anneal 800C 1h").phase_probability["FCC"] > 0.75
    assert said(model, "Cr40Fe29Mn5Ni26", "anneal 750C 24h").phase_probability["FCC"] < 0.4


def test_time_and_work_bring_sigma_on_and_heat_dissolves_it(model):
    routes = ["age 650C 10min", "age 650C 100h", "roll 80% > age 650C 100h"]
    routes = [f"{SOLVED} > {route}" for route in (*routes, f"{routes[-1]} > anneal 1150C 4h WQ")]
    chances = [said(model, "Cr28Mn20Fe20Co20Ni12", r).phase_presence["sigma"] for r in routes]
    brief, long, worked, dissolved = chances
    assert brief < long < worked > 2 * dissolved


def test_classes_and_names_never_disagree(model):
    random = np.random.default_rng(0)
    alloys = [
        hd.Alloy(dict(zip(random.permutation(DEFAULT_ELEMENTS), amounts, strict=False)), route)
        for amounts in random.uniform(0.05, 1, (40, 4))
        for route in ("as-cast", f"{SOLVED} > age 700C 20h FC", "powder")
    ]
    outputs = model.predict(alloys).outputs
    fcc, bcc, both, fcc_im, bcc_im, other = outputs.phase_probability.T
    presence, second = np.hsplit(outputs.phase_presence, [2])
    assert presence == pytest.approx(np.c_[fcc + fcc_im + both, bcc + bcc_im + both], abs=1e-5)
    assert (second.max(axis=1) <= 1 - fcc - bcc + 1e-5).all()
    assert (second.sum(axis=1) >= fcc_im + bcc_im + other - 1e-5).all()


def test_presence_has_a_gradient_in_composition_and_route(model):
    inputs = model.encode([hd.Alloy("Cr28Mn20Fe20Co20Ni12", "roll 50% > anneal 700C 2h")])

    def sigma(fractions, settings):
        moved = inputs._replace(fractions=fractions, settings=settings)
        return model.forward(model.weights, moved).phase_presence[0, SIGMA]

    by_fraction, by_setting = compiled(jax.grad(sigma, (0, 1)), quick=True)(*inputs[:4:3])
    by_element = dict(zip(model.elements, by_fraction[0], strict=True))
    assert np.isfinite(by_fraction).all() and by_element["Cr"] > by_element["Ni"]
    assert by_setting[0, 0, 2] > 0 and by_setting[0, 1, 1] > 0


def test_a_labs_named_phases_are_learned_and_stored(model, tmp_path):
    route = "roll 80% > anneal 750C 4h"
    rows = [
        {"Alloy": f"CoCrFeNiV{x}", "Route": route, "Phases": "FCC + C14"}
        for x in (0.1, 0.15, 0.2, 0.25, 0.3)
    ]
    hd.train(rows, model).save(tmp_path / "m")
    mine = hd.Surrogate.load(tmp_path / "m")
    before, after = (said(m, "CoCrFeNiV0.22", route) for m in (model, mine))
    assert before.phase_presence["Laves"] < 0.05 and after.phase_presence["Laves"] > 0.4
    assert after.phase_presence["Laves"] > after.phase_presence["sigma"]
    assert after.nearest[0]["named_phases"] == "FCC+Laves"
    assert said(mine, "HfNbTaTiZr", "as-cast").phase_presence["Laves"] < 0.1


def test_names_are_shown(cli):
    presence = {"FCC": 0.99, "BCC": 0.02, "L12": 0.8, "sigma": 0.12}
    assert named_phases({"phase_presence": presence}) == "FCC + L1₂, sigma 12%"
    assert "phases: FCC + Laves" in cli("predict", "CoCrFeNiNb0.4").out
    explained = cli("explain", "CoCrFeNiV", "--route", "anneal 1000C 24h", "--format", "json")
    assert json.loads(explained.out)["steps"][-1]["phase_presence"]["sigma"] > 0.5
    assert "phases:" not in cli("predict", "CoCrNi", "--model", "paper").out


@pytest.mark.parametrize(
    ("formula", "treated_c", "molten_c"),
    [
        ("CoCrFeMnNi", 1200, 1340),
        ("CoNiV", 1150, 1330),
        ("HfNbTaTiZr", 1400, 2100),
        ("Co59V41", 1100, 1248),
        ("Cr54Ni46", 1200, 1345),
        ("CoCrCuFeNi", 850, 1130),
        ("Ni24Zr76", 700, 1000),
    ],
)
def test_the_hottest_step_allowed_is_hot_enough_and_safe(model, formula, treated_c, molten_c):
    assert treated_c <= said(model, formula, "as-cast").solidus_c - 50 < molten_c


def test_a_row_that_was_learned_as_a_class_counts_once_with_its_names(model):
    row = hd.Measurement(hd.Alloy("CoCrFeNiV"), yield_mpa=900, phase="FCC+IM")
    twice = conditioned(conditioned(model, [row]), [replace(row, phase="FCC+sigma")])
    assert len(unconditioned(twice)[1]) == 1
