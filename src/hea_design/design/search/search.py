"""From a goal to recipes worth melting."""

import os
from concurrent.futures import ThreadPoolExecutor
from dataclasses import replace

import numpy as np

from hea_design.design.checks import check
from hea_design.design.goal import Goal
from hea_design.design.grid.levels import lab_limits
from hea_design.design.guards import SOLIDUS_GAP_C
from hea_design.design.optimise.archive import ScoredRecipes
from hea_design.design.optimise.engine import Progress, optimise
from hea_design.design.optimise.problem import Problem
from hea_design.design.scoring import SAFETY, Guards
from hea_design.design.search.diagnosis import describe, find_blockers, nearest_misses
from hea_design.design.search.result import SearchResult
from hea_design.design.search.selection import spread
from hea_design.design.search.tidying import tidied
from hea_design.design.space import DesignSpace, checked_effort
from hea_design.errors import MAX_SEED, InputError, checked_count
from hea_design.models.model import Model
from hea_design.models.surrogate import Surrogate

_SAFETY_EFFORT = 0.1  # of the search, spent again on the safest recipe
_LENGTHS = (1, 1, 3, 6)  # of a search for one, two, three and more objectives
_LONGEST = 100  # every recipe is kept, so this bounds the memory


def search(
    goal: Goal | None = None,
    space: DesignSpace | None = None,
    model: Model | str | os.PathLike[str] = "default",
    *,
    n: int = 10,
    seed: int = 0,
    effort: float = 1.0,
    extrapolate: bool = False,
    guards: Guards | None = None,
    progress: Progress | None = None,
) -> SearchResult:
    """Find about `n` distinct recipes along the front of a goal's objectives.

    The safest recipe that was found comes first. If none meets the goal, the result says why and
    holds the nearest misses. `effort` multiplies the length of the search, and
    `progress(done, total)` is called as it goes. The same seed gives the same result.
    `extrapolate` also allows recipes that the data do not support.
    """
    goal, space, guards = goal or Goal(), space or DesignSpace(), Guards.of(guards, extrapolate)
    if not isinstance(goal, Goal) or not isinstance(space, DesignSpace):
        raise InputError("search takes a Goal, then a DesignSpace")
    n, seed = checked_count("n", n, 1, 1000), checked_count("seed", seed, 0, MAX_SEED)
    effort = checked_effort(effort)
    model = Surrogate.load(model)
    problem = Problem.of(model, goal, space, guards)
    length = search_length(problem, effort)

    with ThreadPoolExecutor(1) as spare:  # the last check's program compiles meanwhile
        spare.submit(model.run, problem.grid.snap(np.ones((1, problem.grid.size))).inputs)
        archive, blockers = optimise(problem, seed, length, progress=progress), []
    if not archive.passes(problem):
        blockers = find_blockers(problem, archive, seed, effort)
        if archive.passes(problem):  # searching limit by limit found a way in
            archive, blockers = optimise(problem, seed, length, archive, progress), []
    if archive.passes(problem):
        if goal.limits or goal.phase:
            optimise(replace(problem, objectives=(SAFETY,)), seed, _SAFETY_EFFORT * effort, archive)
        chosen = best_recipes(problem, archive.found.passing(problem), n)
    else:
        chosen = tidied(problem, nearest_misses(problem, archive.found, blockers, n))

    alloys = list(dict.fromkeys(problem.grid.alloys(chosen.genes)))
    closest = [problem.grid.alloys(blocker.closest.genes)[0] for blocker in blockers]
    checked = check(model, [*alloys, *closest], goal, space, guards)
    passes = checked.passes[: len(alloys)]
    met = bool(passes.any())
    order = np.lexsort([-problem.values(checked.scores)[:, 0], -checked.probability.round(4)])
    causes = [describe(b, checked, row) for row, b in enumerate(blockers, len(alloys)) if not met]
    return SearchResult(
        alloys=checked.shown.take([r for r in order if r < len(alloys) and passes[r] == met]),
        met=met,
        blockers=tuple(causes),
        goal=goal,
        space=space,
        assumptions=assumptions(problem, goal, guards),
        seed=seed,
        evaluations=archive.evaluations,
    )


def search_length(problem: Problem, effort: float) -> float:
    """The engine's effort for a search: each further objective widens the front."""
    return min(effort * _LENGTHS[min(len(problem.objectives), len(_LENGTHS)) - 1], _LONGEST)


def best_recipes(problem: Problem, passing: ScoredRecipes, count: int) -> ScoredRecipes:
    """The safest recipe, then distinct ones along the front, with nothing idle in them."""

    def picked(found: ScoredRecipes, size: int) -> ScoredRecipes:
        values = problem.values(found.scores)
        safest = np.lexsort([values[:, 0], found.scores.probability.round(4)])[-1]
        return spread(problem.grid, found, values, size, [safest])

    return picked(tidied(problem, picked(passing, 2 * count)), count)  # tidying can make two alike


def assumptions(problem: Problem, goal: Goal, guards: Guards) -> tuple[str, ...]:
    """What was searched for, and where, with every default spelt out."""
    grid = problem.grid
    aims = [f"{'maximise' if q.sign > 0 else 'minimise'} {q.name}" for q in goal.objectives]
    limits = lab_limits(grid.space)
    if grid.space.route is not None or not grid.routes.kinds:
        routes = str(grid.space.route or "as-cast")
    else:
        longest = (grid.routes.plans > 0).sum(axis=1).max()
        routes = (
            f"up to {longest} of {', '.join(grid.routes.kinds)}; at most "
            f"{limits['temp_c']:g} °C, {limits['time_h']:g} h "
            f"and {limits['reduction_pct']:g} % a step"
        )
    support = "" if guards.min_support is None else "supported by the data, "
    phases = ", no strength from forbidden phases" * bool(goal.phase)
    return (
        f"Goal: {goal}; {', '.join(aims)}.",
        f"Alloys: {grid.compositions}.",
        f"Routes: {routes}.",
        f"Guards: {support}ductile enough to work, {SOLIDUS_GAP_C:g} °C under the solidus{phases}.",
    )
