from dataclasses import replace
from itertools import product

import jax
import moocore
import numpy as np
import pytest

from hea_design import Alloy, DesignSpace, Goal, search
from hea_design.design.checks import check
from hea_design.design.optimise.engine import optimise
from hea_design.design.optimise.gradient_step import Aim, GradientStep
from hea_design.design.optimise.problem import BATCH, Problem
from hea_design.design.optimise.variation import starting_genes
from hea_design.design.scoring import Guards, Scores

ANNEALED = "homogenize 1200C 24h > roll 80% > anneal 800C 1h"


@pytest.mark.parametrize(
    ("goal", "elements", "lab", "routes"),
    [
        (Goal(phase="FCC"), "Co,Cr,Fe,Mn,Ni", {"route": ANNEALED}, [ANNEALED]),
        (
            Goal(min_yield_mpa=400, maximize="yield,elongation", minimize="cost"),
            "Co,Cr,Ni",
            {"steps": "roll"},
            ["as-cast", *(f"roll {reduction}%" for reduction in range(20, 95, 5))],
        ),
    ],
)
def test_the_true_front_of_a_small_space_is_found(model, goal, elements, lab, routes):
    symbols = elements.split(",")
    every = [
        Alloy(dict(zip(symbols, amounts, strict=True)), route)
        for amounts in product(range(0, 50, 5), repeat=len(symbols))
        if sum(amounts) == 100
        for route in routes
    ]
    guards = Guards(min_support=None)
    problem = Problem.of(model, goal, DesignSpace(elements, step_at_pct=5, **lab), guards)
    checked = check(model, every, goal, guards=guards)
    rows = np.flatnonzero(checked.passes)
    true = rows[moocore.is_nondominated(problem.values(checked.scores)[rows], maximise=True)]
    found = problem.grid.alloys(optimise(problem).found.front(problem).genes)
    assert len(true) > 3
    assert set(found) == {every[row] for row in true}


def closeness(weights, inputs, outputs, wanted):
    """Greatest at one composition, and at 60 % rolling; Cr may not pass 30 at%."""
    rolled = inputs.settings[..., 2].sum(axis=1)
    value = -((inputs.fractions - wanted) ** 2).sum(axis=1) - ((rolled - 60) / 100) ** 2
    return Scores(value[:, None], 10 * (0.302 - inputs.fractions[:, 2:3]), 1 + 0 * value)


def test_any_pure_score_is_climbed_to_its_known_optimum(model):
    wanted = model.encode([Alloy("Cr36Fe30Nb10W24")]).fractions[0]
    plain = Problem.of(model, Goal(), DesignSpace(steps="roll"))
    problem = replace(plain, score=closeness, arguments=wanted, objectives=(0,))
    best = problem.grid.alloys(optimise(problem).found.front(problem).genes)[0]
    assert str(best.route) == "roll 60%" and best.composition["Cr"] == 30
    # The 6 at% that Cr may not have are shared out, among up to two more elements.
    assert [best.composition[s] for s in ("Fe", "Nb", "W")] == pytest.approx([31, 11, 25], abs=1)


def test_the_gradient_in_the_genes_agrees_with_a_step_of_one_rung(model):
    problem = Problem.of(
        model, Goal(maximize="yield"), DesignSpace("Co,Cr,Ni", steps="roll,anneal")
    )
    grid, program, ones = problem.grid, GradientStep(problem), np.ones((BATCH, 1))
    genes = starting_genes(grid, BATCH, np.random.default_rng(0))
    genes[:, grid.settings] = genes[:, grid.settings].clip(0.1, 0.9)
    snapped = grid.snap(genes)
    _, *slopes = program.climb(snapped.inputs, Aim(np.ones(1), 0 * ones, 1, 1, 0 * ones, ones))
    expected = (grid.gene_gradient(snapped, *slopes)[1] * snapped.levels).sum(axis=1)
    ends = []
    for sign in (1, -1):
        moved = snapped.genes.copy()
        moved[:, grid.settings] += sign * snapped.levels
        ends.append(program.scores(grid.snap(moved).inputs).objectives[:, 0])
    assert np.corrcoef(expected, ends[0] - ends[1])[0, 1] > 0.97
    assert expected.std() == pytest.approx((ends[0] - ends[1]).std() / 2, rel=0.2)


def test_another_goal_and_space_compile_nothing(model, caplog):
    search(Goal(phase="FCC"), model=model, effort=0.1)
    goal = Goal(min_uts_mpa=900, confidence=0.3, minimize="cost,density", test="compression")
    with jax.log_compiles():
        search(goal, DesignSpace("Mo,Nb,Ti,V", steps="hip"), model, effort=0.1)
    assert "Compiling" not in caplog.text
