"""Training and scoring on simulated labs, whose results are the model's own with a known change."""

import json
from dataclasses import replace

import numpy as np
import pytest

import hea_design as hd
from hea_design.models.network.new_elements import with_elements
from hea_design.models.training.ensemble import train_ensemble
from hea_design.tables.writing import write_table

ROUTES = [f"homogenize 1150C 24h > roll 75% > anneal {t}C 1h" for t in (700, 800, 900, 1000)]
ALLOYS = [hd.Alloy(f"Al{x}CoCrFeNi", route) for x in (0.1, 0.2, 0.3) for route in ROUTES]


@pytest.fixture(scope="module")
def lab(model):
    """A lab whose yields are 30 % above the literature's."""
    return hd.Dataset(
        hd.Measurement(alloy, yield_mpa=round(1.3 * said.yield_mpa), phase="FCC")
        for alloy, said in zip(ALLOYS, model.predict(ALLOYS), strict=True)
    )


def test_train_learns_the_lab_and_says_by_how_much(cli, lab, model, tmp_path):
    write_table(lab, tmp_path / "lab.xlsx")
    run = cli("train", "--data", tmp_path / "lab.xlsx", "--output", tmp_path / "mine")
    assert run.status == 0 and "before" in run.out and "after" in run.out
    mine = hd.Surrogate.load(tmp_path / "mine")
    before, after = (
        mine.about["held_out"][when]["yield_mpa"]["mae"] for when in ("before", "after")
    )
    assert after < 0.3 * before
    new = hd.Alloy("Al0.25CoCrFeNi", ROUTES[1])
    said = mine.predict(new)[0]
    assert said.yield_mpa == pytest.approx(1.3 * model.predict(new)[0].yield_mpa, rel=0.06)
    assert said.nearest[0]["source"] == "mine"


def test_training_forgets_nothing(lab, model):
    far = [hd.Alloy("MoNbTaW"), hd.Alloy("HfNbTaTiZr")]
    before, after = (m.predict(far, test="compression") for m in (model, hd.train(lab[:5], model)))
    assert after.median == pytest.approx(before.median, rel=0.25)
    assert [alloy.phase for alloy in after] == ["BCC", "BCC"]


def test_a_new_element_changes_no_other_prediction(model):
    wider = with_elements(model, ["Si", "Co"])
    assert wider.elements == (*model.elements, "Si")
    assert wider.predict(ALLOYS).median == pytest.approx(model.predict(ALLOYS).median, rel=1e-4)
    assert not wider.predict(hd.Alloy("CoCrFeNiSi0.4"))[0].in_domain


def test_a_new_element_is_learned_from_its_rows(model, tmp_path):
    rows = hd.Dataset(
        hd.Measurement(hd.Alloy(f"CoCrFeNiPd{x}", ROUTES[3]), yield_mpa=300 + 300 * x)
        for x in (0.2, 0.4, 0.6, 0.8, 1.2, 1.4)
    )
    hd.train(rows, model).save(tmp_path / "pd")
    said = hd.Surrogate.load(tmp_path / "pd").predict(hd.Alloy("CoCrFeNiPd", ROUTES[3]))[0]
    assert said.yield_mpa == pytest.approx(600, rel=0.1)
    assert said.in_domain


def test_networks_train_from_nothing(lab):
    elements = ("Al", "Co", "Cr", "Fe", "Ni")
    unphased = hd.Dataset(
        replace(row, phase=None, elongation_pct=30 + index if index % 2 else None)
        for index, row in enumerate(lab)
    )
    trained = hd.Surrogate.load(
        train_ensemble(unphased, elements=elements, members=2, members_per_fold=2, steps=200)
    )
    assert trained.predict(lab).median[:, 0] == pytest.approx([r.yield_mpa for r in lab], rel=0.2)
    assert trained.about["held_out"]["after"]["yield_mpa"]["rows"] == len(lab)
    assert trained.about["held_out"]["after"]["elongation_pct"]["rows"] == len(lab) // 2
    assert not trained.evidence
    said = trained.predict(ALLOYS[0])[0]  # and it claims little of what it never saw
    assert max(said.phase_probability.values()) < 0.2
    assert "phase_presence" not in said.record
    assert "phase_presence" not in hd.explain(ALLOYS[0], model=trained).steps[0]
    assert said.hardness_high_hv > 3 * said.hardness_low_hv


@pytest.mark.parametrize(
    ("text", "cause"),
    [
        ("formula,yield_mpa\nCoCrNi,400\n", "5 to"),
        ("formula,route\nCoCrNi,as-cast\n", "no row holds a measurement"),
        ("formula,yield_mpa\n" + "".join(f"CoNiO0.{i},400\n" for i in range(1, 7)), "hold O"),
    ],
)
def test_train_refuses_what_it_cannot_learn_from(cli, tmp_path, text, cause):
    (tmp_path / "lab.csv").write_text(text)
    run = cli("train", "--data", tmp_path / "lab.csv", "--output", tmp_path / "mine")
    assert run.status == 2 and cause in run.err
    assert not (tmp_path / "mine").exists()


def test_evaluate_gives_errors_confusion_and_the_worst_row(cli, lab, model, tmp_path):
    rows = hd.Dataset([*lab[1:], replace(lab[0], yield_mpa=50, phase="BCC")])
    write_table(rows, tmp_path / "lab.csv")
    result = json.loads(cli("evaluate", "--data", tmp_path / "lab.csv", "--format", "json").out)
    errors = model.predict(rows).median[:, 0] - [row.yield_mpa for row in rows]
    scores = result["summary"]["yield_mpa"]
    assert (scores["mae"], scores["bias"]) == pytest.approx(
        (np.abs(errors).mean(), errors.mean()), abs=0.1
    )
    assert scores["coverage"] == pytest.approx(11 / 12, abs=1e-3)
    assert sum(result["summary"]["phase"]["confusion"]["BCC"].values()) == 1
    assert result["worst"][0]["measured_yield_mpa"] == 50
    assert result["seen_rows"] == 0


def test_evaluate_names_the_worst_rows_as_their_user_does(cli, tmp_path):
    (tmp_path / "lab.csv").write_text("Sample,formula,route,yield_mpa\nA7,CoCrNi,as-cast,50\n")
    assert "Sample A7  CoCrNi" in cli("evaluate", "--data", tmp_path / "lab.csv").out


def test_a_stopped_test_is_no_error_if_the_prediction_passes_it(model):
    stopped = hd.Measurement(
        ALLOYS[3], elongation_pct=5, lower_bounds=frozenset(["elongation_pct"])
    )
    evaluation = hd.evaluate(hd.Dataset([stopped]), model)
    assert (evaluation.summary, evaluation.worst()) == ({}, [])


def test_evaluate_says_when_the_model_has_seen_the_rows(cli):
    run = cli("evaluate")
    assert run.status == 0 and "flatter" in run.err and "held out" in run.err
    assert max(map(len, run.out.splitlines())) <= 80
