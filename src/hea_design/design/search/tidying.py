"""Taking out of a recipe whatever buys nothing."""

from collections.abc import Callable

import numpy as np

from hea_design.alloys import StepKind
from hea_design.alloys.step import HOT_WORK
from hea_design.design.grid.recipes import RecipeGrid
from hea_design.design.optimise.archive import ScoredRecipes
from hea_design.design.optimise.gradient_step import GradientStep
from hea_design.design.optimise.problem import SLACK, Problem

# A change costs nothing if it takes less than this off each objective, and off the goal's odds.
_IDLE_SHARE, _IDLE_ODDS_SHARE = 0.015, 0.06
_MINOR_FRACTION = 0.03
_USUAL = [
    (StepKind.HOMOGENIZE, "time_h", 24.0),
    (StepKind.ANNEAL, "time_h", 1.0),
    *((kind, "temp_c", 1200.0) for kind in (StepKind.HOMOGENIZE, *HOT_WORK)),  # if it is hotter
]

Variants = tuple[np.ndarray, np.ndarray]  # the row that each is a variant of, and its genes


def tidied(problem: Problem, found: ScoredRecipes) -> ScoredRecipes:
    """Each recipe without idle steps and minor elements, and with the usual holds and heats.

    A change is kept if the recipe's objectives, odds and limits stay as good as they were at first.
    """
    grid, scorer, start = problem.grid, GradientStep(problem), found.scores
    values = problem.values(start)
    least_values = values - _IDLE_SHARE * abs(values)
    least_odds = _odds(start.probability) * (1 - _IDLE_ODDS_SHARE)
    least_margins = np.where(start.margins < SLACK, start.margins * (1 + _IDLE_SHARE), SLACK)
    changes: tuple[Callable[[RecipeGrid, np.ndarray], Variants], ...]
    for changes in ((_without_a_step, _without_an_element), (_with_a_usual_setting,)):
        trying = np.arange(len(values))
        while len(trying):
            variants = [change(grid, found.genes[trying]) for change in changes]
            rows, genes = map(np.concatenate, zip(*variants, strict=True))
            if len(rows) == 0:
                break
            rows, snapped = trying[rows], grid.snap(genes)
            scores = scorer.scores(snapped.inputs)
            idle = np.flatnonzero(
                (problem.values(scores) >= least_values[rows]).all(axis=1)
                & (_odds(scores.probability) >= least_odds[rows])
                & (scores.margins >= least_margins[rows]).all(axis=1)
            )
            trying, first = np.unique(rows[idle], return_index=True)
            kept = np.arange(len(values))
            kept[trying] = len(values) + idle[first]
            found = ScoredRecipes.joined([found, ScoredRecipes(snapped.genes, scores)]).take(kept)
    return found


def _odds(probability: np.ndarray) -> np.ndarray:
    likely = probability.clip(0.01, 0.99)
    return likely / (1 - likely)


def _without_a_step(grid: RecipeGrid, genes: np.ndarray) -> Variants:
    """Routes with fewer steps, and the same settings for those that stay."""
    routes = grid.routes
    plans = routes.plans_of(genes[:, grid.route])[:, None]
    shorter = ((routes.plans == plans) | (routes.plans == 0)).all(axis=2)
    rows, plan = np.nonzero(shorter & (routes.plans != plans).any(axis=2))
    variants = genes[rows]
    variants[:, grid.choices] = routes.choice_genes(routes.plans[plan])
    return rows, variants


def _without_an_element(grid: RecipeGrid, genes: np.ndarray) -> Variants:
    held = genes[:, grid.amounts] > 0
    rows, element = np.nonzero(held & (genes[:, grid.amounts] <= _MINOR_FRACTION))
    variants = genes[rows]
    variants[np.arange(len(rows)), element] = 0
    fewer = (grid.snap(variants).genes[:, grid.amounts] > 0).sum(axis=1) < held[rows].sum(axis=1)
    return rows[fewer], variants[fewer]


def _with_a_usual_setting(grid: RecipeGrid, genes: np.ndarray) -> Variants:
    rows, variants = [], []
    for kind, setting, value in _USUAL:
        variant = genes.copy()
        variant[:, grid.route] = grid.routes.with_setting(
            genes[:, grid.route], kind, setting, value
        )
        is_allowed = (variant <= genes).all(axis=1) | (setting != "temp_c")
        changed = np.flatnonzero(is_allowed & (grid.snap(variant).keys != grid.snap(genes).keys))
        rows.append(changed)
        variants.append(variant[changed])
    return np.concatenate(rows), np.concatenate(variants)
