"""A few distinct recipes along a front, with no step that does nothing."""

from collections.abc import Sequence

import moocore
import numpy as np

from hea_design.design.archive import Found
from hea_design.design.problem import Problem
from hea_design.design.program import Program
from hea_design.design.region import Region
from hea_design.models.encoding import NO_STEP, REDUCTION, TEMP, TIME, Inputs

_MAJOR_FRACTION = 0.05  # alloys with the same major elements are one family
# What a recipe may give up, as a share of the front's range, to be unlike those already chosen.
_NEW_SYSTEM, _NEW_FAMILY, _DISTINCT, _SIMPLER = 0.03, 0.04, 0.5, 0.004
_IDLE_SHARE, _IDLE_LOG_ODDS = 0.02, 0.08  # a step that gains less than both does nothing


def spread(
    region: Region, found: Found, values: np.ndarray, count: int, first: Sequence[int] = ()
) -> Found:
    """The rows `first`, then recipes near evenly spaced points on the front of `values` (n, m)."""
    on_front = (
        values == values.max()
        if values.shape[1] == 1
        else moocore.is_nondominated(values, maximise=True)
    )
    front = values[on_front.ravel()]
    span = np.maximum(np.ptp(front, axis=0), 0.25 * abs(front).max(axis=0) + 1e-9)
    front, values = front / span, values / span
    inputs = region.snap(found.genes).inputs
    bits = 2.0 ** np.arange(inputs.fractions.shape[1])
    system, family = (inputs.fractions > 0) @ bits, (inputs.fractions >= _MAJOR_FRACTION) @ bits
    handicap = _SIMPLER * (
        (inputs.fractions > 0).sum(axis=1) + (inputs.steps != NO_STEP).sum(axis=1)
    )
    apart, gaps = np.full(len(values), np.inf), np.full(len(front), np.inf)
    chosen: list[int] = []
    pending, ends = list(dict.fromkeys(first)), list(dict.fromkeys(front.argmax(axis=0)))
    while len(chosen) < count and apart.any():
        if pending:
            row = pending.pop(0)
        else:
            goal = front[ends.pop(0) if ends else gaps.argmax()]
            gaps = np.minimum(gaps, np.linalg.norm(front - goal, axis=1))
            shortfall = (goal - values).max(axis=1) + 0.1 * (goal - values).mean(axis=1)
            alike = np.where(apart > 0, _DISTINCT * (apart < 1) * (2 - apart.clip(0, 1)), np.inf)
            row = int((shortfall + handicap + alike).argmin())
        chosen.append(row)
        apart = np.minimum(apart, _distance(inputs, row))
        handicap += _NEW_SYSTEM * (system == system[row]) + _NEW_FAMILY * (family == family[row])
    return found.take(chosen)


def without_idle_steps(problem: Problem, found: Found) -> Found:
    """Each recipe with as few of its steps as keep its objectives, its odds and its limits."""
    region, program = problem.region, Program(problem)
    values, menu = problem.values(found.scores), region.menu
    least_values = values - _IDLE_SHARE * abs(values)
    least_odds = _odds(found.scores.probability) * np.exp(-_IDLE_LOG_ODDS)
    least_margins = np.minimum(found.scores.margins, 2e-4) * (1 + _IDLE_SHARE)
    trying = np.arange(len(values))
    while len(trying):
        plans = menu.plans_of(found.genes[trying, region.route])
        dropped = (plans[:, None] != menu.plans).sum(axis=2) == 1
        dropped &= (menu.plans > 0).sum(axis=1) < (plans > 0).sum(axis=1, keepdims=True)
        row, plan = np.nonzero(dropped)
        if len(row) == 0:
            break
        row = trying[row]
        genes = found.genes[row]
        genes[:, region.choices] = menu.choice_genes(menu.plans[plan])
        scores = program.scores(region.snap(genes).inputs)
        idle = np.flatnonzero(
            (problem.values(scores) >= least_values[row]).all(axis=1)
            & (_odds(scores.probability) >= least_odds[row])
            & (scores.margins >= least_margins[row]).all(axis=1)
        )
        trying, first = np.unique(row[idle], return_index=True)
        keep = np.arange(len(values))
        keep[trying] = len(values) + idle[first]
        found = Found.joined([found, Found(genes, scores)]).take(keep)
    return found


def _odds(probability: np.ndarray) -> np.ndarray:
    likely = probability.clip(0.01, 0.99)
    return likely / (1 - likely)


def _distance(inputs: Inputs, row: int) -> np.ndarray:
    """1 is 6 at% exchanged, 100 °C, 25 % of reduction, twenty times as long, or other steps."""
    settings = inputs.settings
    times = np.log(settings[..., TIME] + 1e-3)
    by_setting = (
        abs(settings[..., TEMP] - settings[row, :, TEMP]) / 100
        + abs(settings[..., REDUCTION] - settings[row, :, REDUCTION]) / 25
        + abs(times - times[row]) / 3
    )
    same_steps = (inputs.steps == inputs.steps[row]).all(axis=1)
    by_route = np.where(same_steps, by_setting.max(axis=1), 1)
    return np.maximum(abs(inputs.fractions - inputs.fractions[row]).sum(axis=1) / 0.12, by_route)
