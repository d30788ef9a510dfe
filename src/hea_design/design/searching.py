"""From a goal to recipes worth melting."""

import os
from dataclasses import replace

import numpy as np

from hea_design.design.archive import Found
from hea_design.design.checks import check
from hea_design.design.diagnosis import describe, find_blockers, nearest_misses
from hea_design.design.engine import Progress, optimize
from hea_design.design.goal import Goal
from hea_design.design.ladders import lab_limits
from hea_design.design.problem import Problem
from hea_design.design.result import SearchResult
from hea_design.design.scoring import SAFETY, SOLIDUS_GAP_C, Guards
from hea_design.design.selection import spread, without_idle_steps
from hea_design.design.space import DesignSpace
from hea_design.errors import InputError, checked_number
from hea_design.models.surrogate import Surrogate

_SAFETY_EFFORT = 0.1  # of the search, spent again on the safest recipe
_LONG_EFFORT = 3  # from here a slower compile pays for itself


def search(
    goal: Goal | None = None,
    space: DesignSpace | None = None,
    model: Surrogate | str | os.PathLike[str] = "default",
    *,
    n: int = 10,
    seed: int = 0,
    effort: float = 1.0,
    guards: Guards | None = None,
    progress: Progress | None = None,
) -> SearchResult:
    """Find about `n` distinct recipes along the front of a goal's objectives.

    The safest recipe that was found comes first. If none meets the goal, the result says why and
    holds the nearest misses. `effort` multiplies the length of the search, and
    `progress(done, total)` is called as it goes. The same seed gives the same result.
    """
    goal, space, guards = goal or Goal(), space or DesignSpace(), guards or Guards()
    if not isinstance(goal, Goal) or not isinstance(space, DesignSpace):
        raise InputError("search takes a Goal, then a DesignSpace")
    n, seed = int(checked_number("n", n, 1, 1000)), int(checked_number("seed", seed, 0, 2**63))
    effort = checked_number("--effort", effort, 0.1, 100)
    model = model if isinstance(model, Surrogate) else Surrogate.load(model)
    problem = replace(Problem.of(model, goal, space, guards), quick=effort < _LONG_EFFORT)

    archive = optimize(problem, seed, effort, progress=progress)
    blockers = []
    if not len(archive.found.passing(problem).genes):
        blockers = find_blockers(problem, archive, seed, effort)
        if len(archive.found.passing(problem).genes):  # searching limit by limit found a way in
            optimize(problem, seed, effort, archive, progress)
    met = len(archive.found.passing(problem).genes) > 0
    if met:
        if goal.limits or goal.phase:
            optimize(replace(problem, objectives=(SAFETY,)), seed, _SAFETY_EFFORT * effort, archive)
        chosen, blockers = best_recipes(problem, archive.found, n), []
    else:
        misses = nearest_misses(problem, archive.found, blockers, n)
        chosen = Found.joined([without_idle_steps(problem, misses), *(b.closest for b in blockers)])

    alloys = problem.region.alloys(chosen.genes)
    checked = check(model, alloys, goal, space, guards)
    shown = len(alloys) - len(blockers)
    rows = [
        row
        for row in range(shown)
        if checked.passes[row] == met and alloys[row] not in alloys[:row]
    ]
    chances = checked.predictions.added["goal_probability"]
    first_objective = problem.values(checked.scores)[:, 0]
    rows.sort(key=lambda row: (-chances[row], -first_objective[row]))
    return SearchResult(
        alloys=checked.predictions.take(rows),
        met=met,
        blockers=tuple(map(describe, blockers, [goal] * len(blockers), checked.figures[shown:])),
        goal=goal,
        space=space,
        assumptions=assumptions(problem, goal, guards),
        seed=seed,
        evaluations=archive.evaluations,
    )


def best_recipes(problem: Problem, found: Found, count: int) -> Found:
    """The safest of the recipes that pass, then distinct ones along the front, all trimmed."""
    found = found.passing(problem)
    for size in (2 * count, count):  # dropping steps can make two recipes one
        values = problem.values(found.scores)
        safest = np.lexsort([values[:, 0], found.scores.probability.round(4)])[-1]
        found = spread(problem.region, found, values, size, [safest])
        if size > count:
            found = without_idle_steps(problem, found)
    return found


def assumptions(problem: Problem, goal: Goal, guards: Guards) -> tuple[str, ...]:
    """What was searched for, and where, with every default spelt out."""
    region = problem.region
    aims = [f"{'maximise' if q.sign > 0 else 'minimise'} {q.name}" for q in goal.objectives]
    limits = lab_limits(region.space)
    if region.space.route is not None or not region.menu.kinds:
        routes = str(region.space.route or "as-cast")
    else:
        routes = (
            f"up to {region.menu.slots} steps of {', '.join(region.menu.kinds)}; at most "
            f"{limits['temp_c']:g} °C, {limits['time_h']:g} h and {limits['reduction_pct']:g} % a step"
        )
    support = "" if guards.min_support is None else "supported by the data, "
    return (
        f"Goal: {goal}; {', '.join(aims)}.",
        f"Alloys: {region.grid}.",
        f"Routes: {routes}.",
        f"Guards: {support}ductile enough to roll, {SOLIDUS_GAP_C:g} °C under the solidus.",
    )
