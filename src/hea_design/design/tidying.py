"""Taking out of a recipe whatever buys nothing."""

from collections.abc import Callable

import numpy as np

from hea_design.alloys import StepKind
from hea_design.design.archive import Found
from hea_design.design.problem import SLACK, Problem
from hea_design.design.program import Program
from hea_design.design.region import Region

# A change costs nothing if it takes less than this off each objective, and off the goal's odds.
_IDLE_SHARE, _IDLE_ODDS_SHARE = 0.015, 0.06
_MINOR_FRACTION = 0.03
_USUAL_HOURS = {StepKind.HOMOGENIZE: 24.0, StepKind.ANNEAL: 1.0}

Variants = tuple[np.ndarray, np.ndarray]  # the row that each is a variant of, and its genes


def tidied(problem: Problem, found: Found) -> Found:
    """Each recipe without idle steps and minor elements, and with the usual holding times.

    A change is kept if the recipe's objectives, odds and limits stay as good as they were at first.
    """
    region, program, start = problem.region, Program(problem), found.scores
    values = problem.values(start)
    least_values = values - _IDLE_SHARE * abs(values)
    least_odds = _odds(start.probability) * (1 - _IDLE_ODDS_SHARE)
    least_margins = np.where(start.margins < SLACK, start.margins * (1 + _IDLE_SHARE), SLACK)
    changes: tuple[Callable[[Region, np.ndarray], Variants], ...]
    for changes in ((_without_a_step, _without_an_element), (_with_a_usual_time,)):
        trying = np.arange(len(values))
        while len(trying):
            variants = [change(region, found.genes[trying]) for change in changes]
            rows, genes = map(np.concatenate, zip(*variants, strict=True))
            if len(rows) == 0:
                break
            rows, snapped = trying[rows], region.snap(genes)
            scores = program.scores(snapped.inputs)
            idle = np.flatnonzero(
                (problem.values(scores) >= least_values[rows]).all(axis=1)
                & (_odds(scores.probability) >= least_odds[rows])
                & (scores.margins >= least_margins[rows]).all(axis=1)
            )
            trying, first = np.unique(rows[idle], return_index=True)
            kept = np.arange(len(values))
            kept[trying] = len(values) + idle[first]
            found = Found.joined([found, Found(snapped.genes, scores)]).take(kept)
    return found


def _odds(probability: np.ndarray) -> np.ndarray:
    likely = probability.clip(0.01, 0.99)
    return likely / (1 - likely)


def _without_a_step(region: Region, genes: np.ndarray) -> Variants:
    """Routes with fewer steps, and the same settings for those that stay."""
    menu = region.menu
    plans = menu.plans_of(genes[:, region.route])[:, None]
    shorter = ((menu.plans == plans) | (menu.plans == 0)).all(axis=2)
    rows, plan = np.nonzero(shorter & (menu.plans != plans).any(axis=2))
    variants = genes[rows]
    variants[:, region.choices] = menu.choice_genes(menu.plans[plan])
    return rows, variants


def _without_an_element(region: Region, genes: np.ndarray) -> Variants:
    held = genes[:, region.amounts] > 0
    rows, element = np.nonzero(held & (genes[:, region.amounts] <= _MINOR_FRACTION))
    variants = genes[rows]
    variants[np.arange(len(rows)), element] = 0
    fewer = (region.snap(variants).genes[:, region.amounts] > 0).sum(axis=1) < held[rows].sum(
        axis=1
    )
    return rows[fewer], variants[fewer]


def _with_a_usual_time(region: Region, genes: np.ndarray) -> Variants:
    rows, variants = [], []
    for kind, hours in _USUAL_HOURS.items():
        variant = genes.copy()
        variant[:, region.route] = region.menu.with_setting(
            genes[:, region.route], kind, "time_h", hours
        )
        changed = np.flatnonzero(region.snap(variant).keys != region.snap(genes).keys)
        rows.append(changed)
        variants.append(variant[changed])
    return np.concatenate(rows), np.concatenate(variants)
