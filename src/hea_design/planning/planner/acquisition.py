"""The alloys that a round is picked from, found by the search's own engine.

Expected hypervolume gain needs joint draws, which are too dear to climb on. So the engine maps the
front of a cheap stand-in, each objective times the chance of success, and the batch is then picked
from a few hundred distinct recipes along it.
"""

from dataclasses import replace
from typing import NamedTuple

import numpy as np

from hea_design.alloys import Alloy
from hea_design.design.checks import CERTAIN
from hea_design.design.optimise.archive import ScoredRecipes
from hea_design.design.optimise.engine import Progress, optimise
from hea_design.design.optimise.gradient_step import GradientStep
from hea_design.design.optimise.problem import Problem
from hea_design.design.scoring import GOAL_LIMITS, MARGINS, SAFETY, Guards, Limits, Scores, score
from hea_design.design.search.selection import spread
from hea_design.design.search.tidying import tidied
from hea_design.models.arrays import Array, Weights, library_of
from hea_design.models.inputs import Inputs
from hea_design.models.outputs import Outputs
from hea_design.models.physics.element_table import ElementTable
from hea_design.models.similarity import nearest_distance
from hea_design.planning.failures import failure_risk, recipe_points
from hea_design.planning.planner.candidates import MIN_SUPPORT, REPEAT
from hea_design.planning.state import CampaignState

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


class Acquisition(NamedTuple):
    """The arguments of `acquisition`."""

    limits: Limits
    power: Array  # 1 over the number of objectives
    failed: Array | None  # `recipe_points`, padded with points far away


def acquisition(
    weights: Weights, inputs: Inputs, outputs: Outputs, arguments: Acquisition
) -> Scores:
    """The search's score, with the product of the objectives scaled by the chance of success."""
    scores = score(weights, inputs, outputs, arguments.limits)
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
    state: CampaignState, count: int, seed: int, progress: Progress | None
) -> list[Alloy]:
    """Distinct, makeable recipes that the campaign has not tried, several for each of `count`."""
    settings, pool = state.settings, dict[Alloy, None]()
    for number, (caution, min_support, waived, share) in enumerate(_PASSES):
        if min_support is None and len(pool) >= 2 * count:
            break

        def report(done: float, total: float, number: int = number) -> None:
            if progress:
                progress(min(number + done / total, 2), 2)

        support = None if settings.extrapolate else min_support
        problem = _posed(state, Guards(caution, 0, support), waived)
        # Optimism would keep a step that only adds doubt, so steps are judged by the medians.
        sober = _posed(state, Guards(0, 0, support), _UNCERTAIN)
        found = optimise(
            problem, seed + number, max(share * settings.effort, 0.1), progress=report
        ).found
        meeting = found.passing(problem)
        found = _untried(meeting if len(meeting.genes) else found.passing(sober), problem, state)
        if len(found.genes):
            grid, safest = problem.grid, [int(found.scores.probability.argmax())]
            size = max(_RECIPES_A_PASS, 4 * count)
            genes = spread(grid, found, problem.values(found.scores), size, safest).genes
            rescored = ScoredRecipes(genes, GradientStep(sober).scores(grid.snap(genes).inputs))
            pool |= dict.fromkeys(grid.alloys(tidied(sober, rescored).genes))
    return list(pool)


def _posed(state: CampaignState, guards: Guards, waived: tuple[int, ...]) -> Problem:
    goal = state.settings.goal
    problem = Problem.of(state.model, goal, state.settings.space, guards)
    failed = state.failed[-_MOST_FAILURES:].astype(np.float32)
    padded = np.pad(failed, ((0, _MOST_FAILURES - len(failed)), (0, 0)), constant_values=_FAR)
    power = np.float32(1 / len(goal.objectives))
    arguments = Acquisition(problem.arguments, power, padded if len(failed) else None)
    return replace(problem, arguments=arguments, score=acquisition, waived=waived)


def _untried(found: ScoredRecipes, problem: Problem, state: CampaignState) -> ScoredRecipes:
    """The recipes nearest the front, among those that are unlike every experiment."""
    import moocore

    if not len(found.genes):
        return found
    points = recipe_points(state.model.table, problem.grid.snap(found.genes).inputs)
    apart = nearest_distance(points, state.tried)
    found = found.take(apart >= (1 if (apart >= 1).sum() > _RECIPES_A_PASS else REPEAT))
    if len(found.genes) <= _MOST_CONSIDERED:
        return found
    values = problem.values(found.scores)
    depth = moocore.pareto_rank(values, maximise=True) if values.shape[1] > 1 else -values[:, 0]
    return found.take(np.argsort(depth, kind="stable")[:_MOST_CONSIDERED])
