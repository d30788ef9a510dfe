"""Why nothing meets a goal, and what comes nearest."""

import math
from dataclasses import replace
from typing import NamedTuple

import numpy as np

from hea_design.alloys.properties import QUANTITIES
from hea_design.design.checks import Checked
from hea_design.design.guards import GUARDS
from hea_design.design.optimise.archive import Archive, ScoredRecipes
from hea_design.design.optimise.engine import optimise
from hea_design.design.optimise.problem import SLACK, Problem
from hea_design.design.scoring import GOAL_LIMITS, MARGINS
from hea_design.design.search.selection import spread
from hea_design.errors import Message, Option
from hea_design.tables.tabular import Record

_EFFORT = 0.2  # of the search itself, for each limit
_LIMITS = tuple(range(len(GOAL_LIMITS)))
_CONFIDENCE = MARGINS.index("confidence")


class Blocker(NamedTuple):
    """A limit that stands in the way, and the recipe that comes closest to it."""

    margin: int
    alone: bool  # it is out of reach even without the goal's other limits
    closest: ScoredRecipes


def find_blockers(problem: Problem, archive: Archive, seed: int, effort: float) -> list[Blocker]:
    """Search towards each limit in turn: with the others held, or failing that, without them."""
    applies = np.flatnonzero(problem.arguments.applies).tolist()
    limits = [margin for margin in applies if margin in _LIMITS]
    guards = [margin for margin in applies if margin not in _LIMITS]

    def blockers(margins: list[int], waived: tuple[int, ...], alone: bool) -> list[Blocker]:
        for margin in margins:
            optimise(problem.reaching(margin, waived), seed, _EFFORT * effort, archive)
        closest = {m: archive.found.front(problem.reaching(m, waived)) for m in margins}
        return [
            Blocker(margin, alone, found)
            for margin, found in closest.items()
            if (found.scores.margins[:, margin] < SLACK).any()
        ]

    guarded = replace(problem, waived=_LIMITS)
    if not archive.passes(guarded):
        found = blockers(guards, tuple(applies), alone=True) or blockers(guards, _LIMITS, False)
        if not archive.passes(guarded):
            return found
    # The chance of meeting the goal counts every limit, so it cannot be held while one is let go.
    found = blockers(limits, (_CONFIDENCE,), alone=False) or blockers(
        [margin for margin in limits if margin != _CONFIDENCE], _LIMITS, alone=True
    )
    # A guard is to blame too, if the goal is met once that guard alone is let go.
    return [*blockers(guards, (), alone=False), *found]


def nearest_misses(
    problem: Problem, found: ScoredRecipes, blockers: list[Blocker], count: int
) -> ScoredRecipes:
    """The closest to each blocking limit, and others between them. Sound recipes come first."""
    blockers = [blocker for blocker in blockers if blocker.margin in _LIMITS] or blockers
    found = ScoredRecipes.joined([*(blocker.closest for blocker in blockers), found])
    shortfalls = np.maximum(SLACK - found.scores.margins, 0)
    unsound = shortfalls[:, len(_LIMITS) :].sum(axis=1)
    total = shortfalls.sum(axis=1) + 100 * (unsound > 0)
    near = total <= np.sort(total)[:count].max().clip(max=total.min() + 50) + 0.5
    near[: len(blockers)] = True
    missed = [blocker.margin for blocker in blockers]
    others = total - shortfalls[:, missed].sum(axis=1)
    values = -(shortfalls[:, missed] if missed else 0) - others[:, None] - 1
    return spread(problem.grid, found.take(near), values[near], count, range(len(blockers)))


def describe(blocker: Blocker, checked: Checked, row: int) -> Record:
    """A blocker as plain values. Its closest recipe is this row of `checked`."""
    goal, figures = checked.goal, checked.figures[row]
    name = MARGINS[blocker.margin]
    if name in GUARDS:
        miss = checked.in_words(name, row)
        text = Message(f"A guard blocks it. In the closest recipe, {miss}. ", GUARDS[name].advice)
        return {"limit": name, "asked": None, "reachable": None, "text": text}
    quantity = QUANTITIES[blocker.margin] if blocker.margin < len(QUANTITIES) else None
    # Rounded to the safe side, so that asking for it succeeds.
    figure, sign = float(figures[blocker.margin]), quantity.sign if quantity else 1
    digits = 1 if figure >= 100 else 10 if figure >= 20 or name == "elongation" else 100
    reachable = sign * math.floor(sign * figure * digits) / digits
    asked: float | None
    if quantity:
        asked = goal.limits[quantity]
        option = Option(quantity.limit, asked)
        best = f"{name} found is {reachable:g} {quantity.unit}"
    elif name == "phase":
        asked, option = 0.5, Option("phase", list(map(str, goal.phase)))
        best = f"chance of that phase is {reachable:g}, and 0.5 is needed"
    else:
        asked, option = goal.confidence, Option("confidence", goal.confidence)
        best = f"chance of meeting the goal is {reachable:g}"
    others = "even without the other limits, " if blocker.alone else "with the other limits held, "
    has_others = len(goal.limits) + bool(goal.phase) + bool(goal.confidence) > 1
    text = Message(option, f" blocks it: {others * has_others}the best {best}.")
    return {"limit": name, "asked": asked, "reachable": reachable, "text": text}
