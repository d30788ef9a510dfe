"""Posing a tuning job to the optimiser: a front of gain against size, begun from the start."""

from concurrent.futures import ThreadPoolExecutor
from dataclasses import replace
from functools import partial

import numpy as np

from hea_design.alloys.properties import Quantity
from hea_design.design.goal import Goal
from hea_design.design.optimise.archive import Archive, ScoredRecipes
from hea_design.design.optimise.climbing import Climbers, climb
from hea_design.design.optimise.gradient_step import GradientStep
from hea_design.design.optimise.local_moves import improve, several_moves_away
from hea_design.design.optimise.problem import SLACK, Problem
from hea_design.design.optimise.stepping import Momentum
from hea_design.design.optimise.variation import random_genes
from hea_design.design.scoring import Guards, Limits, Scores, score
from hea_design.design.tune.change import (
    GAIN,
    OBJECTIVES,
    SMALLNESS,
    Baseline,
    score_change,
    size_of,
    values_of,
)
from hea_design.design.tune.picking import Changes, picks_of
from hea_design.design.tune.scope import Scope
from hea_design.models.inputs import Inputs, encode
from hea_design.models.model import Model

BATCH = 32
STEPS = 24
# Half the climbers leave the start, from the timid to the bold; the far half want only gain.
NEAR_LEANS, FAR_LEAN, STRIDES = (0.03, 3), 10, (0.004, 0.04)
GAIN_SPREADS = 5  # a gain of this many standard deviations weighs as much as the largest change
POLISH, AT_ONCE = 640, 2  # evaluations at most, and the recipes that share a batch
# Where a limit holds the gain back, each setting of the route has a small summit of its own.
RUNNERS_UP, AMONG_BEST = 20, 400


def posed(
    model: Model,
    goal: Goal,
    objectives: tuple[Quantity, ...],
    scope: Scope,
    guards: Guards,
    widening: float = 1,
) -> tuple[Problem, Guards]:
    """The problem, and the guards that hold in it.

    No more support is asked for than the start has: the user makes it, whatever the data hold.
    """
    grid = scope.grid(model, goal.condition, widening)
    start = encode([scope.start], model.elements, goal.condition, grid.routes.slots)
    baseline = Baseline.of(Limits.of(goal, model, guards), start, objectives)
    problem = Problem(grid, baseline, OBJECTIVES, score_change, batch=BATCH)
    with ThreadPoolExecutor(1) as spare:  # the two programs compile side by side
        spare.submit(GradientStep(problem).scores, start)
        outputs = model.run(start)
    if guards.min_support is not None:
        least = min(guards.min_support, float(outputs.support[0]) - 1e-3)
        guards = replace(guards, min_support=least)
    limits = Limits.of(goal, model, guards)
    scores = score(model.weights, start, outputs, limits)
    (cautious,), (median,) = values_of(scores, outputs)
    is_within = (scores.margins >= SLACK).all() and not scope.space.refusal(scope.start)
    kept = np.sign(baseline.shares) * (is_within and len(objectives) > 1)
    baseline = baseline._replace(limits=limits, cautious=cautious, median=median, kept=kept)
    return replace(problem, arguments=baseline), guards


def explore(
    problem: Problem,
    anchor: np.ndarray,
    seed: int,
    raise_objectives: bool = True,
    effort: int = 1,
) -> Archive:
    """Climb from the `anchor` genes and from far off, then polish the picks and the runners-up."""
    random, grid, step = np.random.default_rng(seed), problem.grid, GradientStep(problem)
    archive, half = Archive(), BATCH // 2
    starts = grid.snap(np.vstack([anchor, random_genes(grid, BATCH - 1, random)]))
    scores = step.scores(starts.inputs)
    archive.add(starts, scores)
    gain, size, _ = Changes.of(problem, scores)
    scale = 1 / np.maximum([GAIN_SPREADS * gain.std(), size.max()], 1e-3)
    lean = np.zeros((BATCH, len(OBJECTIVES)))
    lean[:, GAIN] = np.append(np.geomspace(*NEAR_LEANS, half), np.full(half, FAR_LEAN))
    stride = np.append(np.geomspace(*STRIDES, half), np.full(half, max(STRIDES)))[:, None]
    for _ in range(effort):
        genes = np.vstack([np.tile(anchor, (half, 1)), random_genes(grid, half, random)])
        climb(step, archive, Climbers(genes, lean, stride), scale, STEPS, random, Momentum)

    def chosen(found: ScoredRecipes) -> np.ndarray:
        changes = Changes.of(problem, found.scores)
        picks = picks_of(changes, raise_objectives)
        best = np.lexsort((-changes.gain, changes.violation))[:AMONG_BEST]
        _, first = np.unique(found.genes[best, grid.settings].round(6), axis=0, return_index=True)
        best = best[np.sort(first)[: RUNNERS_UP * effort]]
        is_on_ridge = picks.by_size and changes.gain.max() > changes.gain[best[0]]
        return found.genes[[*picks.rows, *(best if is_on_ridge else ())]]

    def with_true_size(inputs: Inputs, scores: Scores) -> Scores:
        scores.objectives[:, SMALLNESS] = -size_of(inputs, problem.arguments.start)
        return scores

    moves = partial(several_moves_away, step, archive, random=random, corrected=with_true_size)
    improve(step, archive, POLISH * effort, chosen, moves, at_once=AT_ONCE)
    return archive
