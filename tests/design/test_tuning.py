import json
from itertools import product

import numpy as np
import pytest

import hea_design as hd
from hea_design.design.checks import check
from hea_design.models.lab.conditioning import conditioned

ROUTE = "homogenize 1200C 24h > roll 80% > anneal 800C 1h"
CANTOR = hd.Alloy("CoCrFeMnNi", ROUTE)


@pytest.fixture(scope="module")
def start(model):
    return model.predict(CANTOR)[0]


@pytest.fixture(scope="module")
def goal(start):
    return hd.Goal(min_elongation_pct=0.8 * start.elongation_pct)


@pytest.fixture(scope="module")
def result(model, goal):
    return hd.tune(CANTOR, goal, model=model, max_change_at_pct=3, lock="Cr")


def test_yield_rises_while_every_limit_holds(model, start, goal, result):
    best = result.alloys[0]
    assert result.met and best.yield_mpa > 1.1 * start.yield_mpa and best.gain_probability > 0.7
    assert check(model, list(result.alloys), goal).passes.all()
    for alloy in result.alloys:
        assert alloy.composition["Cr"] == 20 and set(alloy.composition) == set(CANTOR.composition)
        assert all(abs(at_pct - 20) <= 3 for at_pct in alloy.composition.values())


def test_predict_gives_the_printed_numbers(model, result):
    for row in result.records():
        again = model.predict(hd.Alloy(row["formula"], row["route"]))[0]
        assert again.yield_mpa == pytest.approx(row["yield_mpa"], abs=1)


def test_larger_changes_gain_more_and_the_path_ends_at_the_result(result):
    rows = sorted(result.records(), key=lambda row: row["change_size"])
    assert len(rows) >= 3 and rows[0]["gain_pct"] < rows[-1]["gain_pct"]
    assert result.path[0] == CANTOR and result.path[len(result.path) - 1] == result.alloys[0]
    assert np.all(np.diff(result.path.added["change_size"]) >= 0)


def test_the_best_of_a_small_space_is_found(model):
    alloy, goal = hd.Alloy("Co25Cr20Fe25Ni30", ROUTE), hd.Goal(max_cost_usd_kg=23.5)
    amounts = np.array(list(alloy.composition.values()))
    moves = [m for m in product(np.arange(-2, 2.1, 0.5), repeat=4) if sum(m) == 0]
    every = [hd.Alloy(dict(zip(alloy.composition, amounts + m, strict=True)), ROUTE) for m in moves]
    checked = check(model, every, goal)
    values = np.column_stack([checked.scores.objectives[:, 0], checked.figures[:, 0]])
    gains = (values - values[every.index(alloy)]).min(axis=1)
    found = hd.tune(alloy, goal, model=model, max_change_at_pct=2, lock_route=True, n=10)
    best = max(gains[every.index(tuned)] for tuned in found.alloys)
    assert best >= 0.97 * gains[checked.passes].max() > 0


def test_a_start_that_breaks_a_limit_is_brought_within_it(model, start):
    goal, space = hd.Goal(min_yield_mpa=1.2 * start.yield_mpa), hd.DesignSpace(max_temp_c=1150)
    result = hd.tune(CANTOR, goal, space, model, n=10)
    assert result.met and "breaks a limit" in result.verdict
    assert check(model, list(result.alloys), goal, space).passes.all()
    nearest = min(result.alloys, key=lambda alloy: alloy.change_size)
    assert nearest.yield_mpa < 1.1 * goal.min_yield_mpa


def test_with_two_objectives_neither_is_worse(model, start):
    goal = hd.Goal(maximize="yield", minimize="cost")
    for alloy in hd.tune(CANTOR, goal, model=model).alloys:
        assert alloy.yield_mpa >= start.yield_mpa and alloy.cost_usd_kg <= start.cost_usd_kg


def test_only_added_elements_enter_and_no_more_than_fit(model):
    space, goal = hd.DesignSpace(max_elements=6), hd.Goal(minimize="density")
    best = hd.tune(CANTOR, goal, space, model, add="Al,Ti,V").alloys[0]
    assert set(best.composition) - set(CANTOR.composition) == {"Al"}


def test_a_start_that_is_already_best_is_said_to_be(model):
    alloy = hd.Alloy("Al0.3CoCrFeNi")
    result = hd.tune(alloy, hd.Goal(minimize="cost"), model=model, lock="Al,Co,Cr,Fe")
    assert result.met and list(result.alloys) == [alloy] and "already best" in result.verdict
    assert result.alloys[0].gain_probability == 0


def test_a_treatment_above_the_solidus_is_cooled(model):
    best = hd.tune(hd.Alloy("CoCrCuFeNi", "homogenize 1200C 24h"), model=model).alloys[0]
    assert best.route.steps[0].temp_c <= best.solidus_c - 50


def test_a_labs_own_results_are_used():
    paper = hd.Surrogate.load("paper")
    alloy = hd.Alloy("CoCrFeMnNi", "homogenize 1200C 48h > roll 87% > anneal 900C 1h")
    own = conditioned(paper, [hd.Measurement(alloy, yield_mpa=400)])
    result = hd.tune(alloy, hd.Goal(phase="FCC"), model=own)
    assert result.start.yield_mpa == pytest.approx(400, rel=0.1)
    assert result.alloys[0].phase == "FCC" and 0.5 < result.alloys[0].gain_probability <= 1


def test_the_command_gives_the_result_first_and_is_repeatable(cli, goal, result):
    arguments = ["tune", "CoCrFeMnNi", "--route", ROUTE, "--max-change", 3, "--lock", "Cr"]
    arguments += ["--min-elongation", goal.min_elongation_pct]
    found = json.loads(cli(*arguments, "--format", "json").out)
    assert found["status"] == "met" and found["alloys"] == result.records()
    text = cli(*arguments).out
    assert "before" in text and "real gain" in text and max(map(len, text.splitlines())) <= 80


def test_limits_out_of_reach_exit_3(cli):
    run = cli("tune", "CoCrFeMnNi", "--route", ROUTE, "--min-yield", 5000, "--format", "json")
    found = json.loads(run.out)
    assert (run.status, found["status"]) == (3, "unmet") and "yield" in found["alloys"][0]["misses"]


def test_an_element_that_the_model_lacks_is_refused(cli):
    run = cli("tune", "CoCrNi", "--add", "Pd")
    assert run.status == 2 and "no Pd" in run.err
