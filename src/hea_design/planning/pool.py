"""The alloys that a round is picked from, found by the search's own engine.

Expected hypervolume gain needs joint draws, which are too dear to climb on. So the engine maps the
front of a cheap stand-in, each objective times the chance of success, and the batch is then picked
from a few hundred distinct recipes along it.
"""

from dataclasses import replace
from typing import NamedTuple

import numpy as np

from hea_design.alloys import Alloy
from hea_design.design.archive import Found
from hea_design.design.checks import CERTAIN
from hea_design.design.engine import Progress, optimize
from hea_design.design.problem import Problem
from hea_design.design.program import Program
from hea_design.design.scoring import GOAL_LIMITS, MARGINS, SAFETY, Guards, Scores, Target, score
from hea_design.design.selection import spread
from hea_design.design.tidying import tidied
from hea_design.models.element_table import ElementTable
from hea_design.models.encoding import Array, Inputs
from hea_design.models.outputs import Outputs, library_of
from hea_design.models.surrogate import Weights
from hea_design.planning.neighbours import failure_risk, nearest_distance, recipe_points
from hea_design.planning.offers import MIN_SUPPORT, REPEAT
from hea_design.planning.situation import Situation

_UNCERTAIN = tuple(MARGINS.index(name) for name in GOAL_LIMITS if name not in CERTAIN)
# (caution, least support, limits that are left to the odds, share of a search's effort)
_PASSES = (
    (0, 0, (), 0.5),  # what is predicted to meet the goal
    (-1, MIN_SUPPORT, _UNCERTAIN, 0.3),  # what might do better
    (0, None, _UNCERTAIN, 0.5),  # only for a space that the data hardly reach
)
_RECIPES_A_PASS = 80
_MOST_CONSIDERED = 3000
_MOST_FAILURES = 64  # the latest steer the search; all of them count when the batch is picked
_FAR = 1e3


class Promise(NamedTuple):
    """The arguments of `promise`."""

    target: Target
    power: Array  # 1 over the number of objectives
    failed: Array | None  # `recipe_points`, padded with points far away


def promise(weights: Weights, inputs: Inputs, outputs: Outputs, arguments: Promise) -> Scores:
    """The search's score, with the product of the objectives scaled by the chance of success."""
    scores = score(weights, inputs, outputs, arguments.target)
    chance, objectives = scores.probability, scores.objectives
    if arguments.failed is not None:
        points = recipe_points(ElementTable(**weights["table"]), inputs)
        elements = inputs.fractions.shape[1]
        chance *= 1 - failure_risk(points, arguments.failed, arguments.failed[:0], elements)
    xp, share = library_of(objectives), (chance[:, None] + 1e-6) ** arguments.power
    scaled = xp.where(objectives > 0, objectives * share, objectives / share)
    return scores._replace(
        objectives=xp.concatenate([scaled[:, :SAFETY], objectives[:, SAFETY:]], axis=1)
    )


def searched_pool(
    situation: Situation, count: int, seed: int, progress: Progress | None
) -> list[Alloy]:
    """Distinct, makeable recipes that the campaign has not tried, several for each of `count`."""
    settings, pool = situation.settings, dict[Alloy, None]()
    for number, (caution, min_support, waived, share) in enumerate(_PASSES):
        if min_support is None and len(pool) >= 2 * count:
            break

        def report(done: float, total: float, number: int = number) -> None:
            if progress:
                progress(min(number + done / total, 2), 2)

        support = None if settings.extrapolate else min_support
        problem = _posed(situation, Guards(caution, 0, support), waived)
        # Optimism would keep a step that only adds doubt, so steps are judged by the medians.
        sober = _posed(situation, Guards(0, 0, support), _UNCERTAIN)
        found = optimize(
            problem, seed + number, max(share * settings.effort, 0.1), progress=report
        ).found
        meeting = found.passing(problem)
        found = _untried(
            meeting if len(meeting.genes) else found.passing(sober), problem, situation
        )
        if len(found.genes):
            region, safest = problem.region, [int(found.scores.probability.argmax())]
            size = max(_RECIPES_A_PASS, 4 * count)
            genes = spread(region, found, problem.values(found.scores), size, safest).genes
            rescored = Found(genes, Program(sober).scores(region.snap(genes).inputs))
            pool |= dict.fromkeys(region.alloys(tidied(sober, rescored).genes))
    return list(pool)


def _posed(situation: Situation, guards: Guards, waived: tuple[int, ...]) -> Problem:
    goal = situation.settings.goal
    problem = Problem.of(situation.model, goal, situation.settings.space, guards)
    failed = situation.failed[-_MOST_FAILURES:].astype(np.float32)
    padded = np.pad(failed, ((0, _MOST_FAILURES - len(failed)), (0, 0)), constant_values=_FAR)
    power = np.float32(1 / len(goal.objectives))
    arguments = Promise(problem.arguments, power, padded if len(failed) else None)
    return replace(problem, arguments=arguments, score=promise, waived=waived)


def _untried(found: Found, problem: Problem, situation: Situation) -> Found:
    """The recipes nearest the front, among those that are unlike every experiment."""
    import moocore

    if not len(found.genes):
        return found
    points = recipe_points(situation.model.table, problem.region.snap(found.genes).inputs)
    apart = nearest_distance(points, situation.tried)
    found = found.take(apart >= (1 if (apart >= 1).sum() > _RECIPES_A_PASS else REPEAT))
    if len(found.genes) <= _MOST_CONSIDERED:
        return found
    values = problem.values(found.scores)
    depth = moocore.pareto_rank(values, maximise=True) if values.shape[1] > 1 else -values[:, 0]
    return found.take(np.argsort(depth, kind="stable")[:_MOST_CONSIDERED])
