"""The smallest useful change to an alloy that a lab already makes."""

import os
from collections.abc import Iterable

import numpy as np

from hea_design.alloys import Alloy
from hea_design.alloys.properties import YIELD
from hea_design.design.checks import check
from hea_design.design.goal import Goal
from hea_design.design.optimise.archive import ScoredRecipes
from hea_design.design.optimise.gradient_step import GradientStep
from hea_design.design.scoring import Guards
from hea_design.design.space import DesignSpace
from hea_design.design.tune.exploring import explore, posed
from hea_design.design.tune.gains import gains
from hea_design.design.tune.picking import USEFUL_GAIN, Changes, path_to, picks_of
from hea_design.design.tune.result import TuneResult
from hea_design.design.tune.scope import Scope
from hea_design.design.tune.words import change_in_words
from hea_design.errors import MAX_SEED, InputError, Message, any_of, checked_count
from hea_design.models.model import Model
from hea_design.models.surrogate import Surrogate

_WIDENING = 4  # of the default neighbourhood, where nothing in it is within the limits


def tune(
    alloy: Alloy,
    goal: Goal | None = None,
    space: DesignSpace | None = None,
    model: Model | str | os.PathLike[str] = "default",
    *,
    max_change_at_pct: float | None = None,
    lock: str | Iterable[str] = (),
    add: str | Iterable[str] = (),
    lock_route: bool = False,
    route_reach: float | None = None,
    n: int = 6,
    seed: int = 0,
    extrapolate: bool = False,
    guards: Guards | None = None,
) -> TuneResult:
    """Find the smallest change to `alloy` that has most of the gain within reach.

    The gain is in the goal's objectives, or else in yield, and every limit holds. Each element
    moves by `max_change_at_pct` (5) at most; those in `lock` stay, and those in `add` may enter.
    The route keeps its steps, and `route_reach` (1) scales how far their settings move. Up to
    `n` - 1 changes of other sizes follow the result.
    """
    goal, space, guards = goal or Goal(), space or DesignSpace(), Guards.of(guards, extrapolate)
    if not (isinstance(alloy, Alloy) and isinstance(goal, Goal) and isinstance(space, DesignSpace)):
        raise InputError("tune takes an Alloy, then a Goal, then a DesignSpace")
    n, seed = checked_count("n", n, 1, 1000), checked_count("seed", seed, 0, MAX_SEED)
    alloy = Alloy(alloy.composition, alloy.route)
    scope = Scope(alloy, space, max_change_at_pct, lock, add, lock_route, route_reach)
    model = Surrogate.load(model)
    model.encode([alloy], goal.condition)
    for symbol in scope.amounts().symbols:
        if reason := model.refusal(Alloy({symbol: 1}), goal.condition):
            raise InputError(reason)
    objectives = goal.objectives if goal.has_objectives else (YIELD,)

    for widening in (1, _WIDENING) if scope.has_defaults else (1,):
        problem, held = posed(model, goal, objectives, scope, guards, widening)
        found = explore(problem, scope.anchor(problem.grid), seed, widening == 1).found
        if not space.refusal(alloy):  # the start is in the running, though it may lie off the grid
            own = GradientStep(problem).scores(problem.arguments.start)
            found = ScoredRecipes.joined([ScoredRecipes(found.genes[:1], own), found])
        changes = Changes.of(problem, found.scores)
        picks = picks_of(changes, raise_objectives=widening == 1)
        if changes.violation[picks.result] == 0 or held != guards:
            break  # outside the data, a wider search would only find the model's errors

    offered = [row for row in picks.rows if row == picks.result or changes.size[row]]
    rows = [*offered, *(row for row in path_to(changes, picks.result) if changes.size[row])]
    changed = zip(changes.size[rows], problem.grid.alloys(found.genes[rows]), strict=True)
    alloys = [alloy, *(other if size else alloy for size, other in changed)]
    checked = check(model, alloys, goal, space, held)
    shown = checked.shown.with_columns(
        change=[change_in_words(alloy, other) for other in alloys],
        change_size=np.r_[0, changes.size[rows].astype(float)].round(1).tolist(),
        **gains(checked, objectives),
    )
    others = [row for row in range(2, len(offered) + 1) if checked.passes[row]]
    aims = ", ".join(f"{'raise' if q.sign > 0 else 'lower'} {q.name}" for q in objectives)
    return TuneResult(
        alloys=shown.take([1, *others][:n]),
        path=shown.take([0, *range(len(offered) + 1, len(alloys))]),
        met=bool(checked.passes[1]),
        goal=goal,
        objectives=tuple(quantity.name for quantity in objectives),
        verdict=_verdict(
            checked.misses[0], checked.misses[1], alloys[1] != alloy, picks.result == picks.nearest
        ),
        assumptions=(f"Goal: {goal}; {aims}.", *scope.in_words(widening)),
        seed=seed,
    )


def _verdict(
    start_misses: list[str], misses: list[str], changed: bool, is_nearest: bool
) -> Message:
    wider = any_of("add", "max_change_at_pct", "route_reach")
    if misses:
        return Message(
            "Nothing within reach meets the limits. In the nearest miss, ",
            Message.joined(" and ", misses),
            ". Allow more with ",
            wider,
            ", or try `hea-design search`.",
        )
    if not changed:
        best = (
            f"The start is already best: no change within reach gains {USEFUL_GAIN:.0%} and keeps"
        )
        return Message(best, " the limits. Allow more with ", wider, ".")
    broken = Message("The start breaks a limit: ", Message.joined(" and ", start_misses), ". ")
    nearest = "This is the nearest alloy that is within the limits."
    smallest = "This is the smallest change that has most of the best gain found."
    return Message(broken if start_misses else "", nearest if is_nearest else smallest)
