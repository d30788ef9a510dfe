"""Evolution between alloy families and routes, with gradient steps within them."""

from collections.abc import Callable
from functools import partial

import numpy as np

from hea_design.design.optimise.archive import Archive, ScoredRecipes
from hea_design.design.optimise.climbing import Climbers, climb, drawn_strides
from hea_design.design.optimise.evolution import Evolution
from hea_design.design.optimise.gaps import gap_fillers
from hea_design.design.optimise.gradient_step import GradientStep
from hea_design.design.optimise.local_moves import improve, one_move_away
from hea_design.design.optimise.problem import BATCH, Problem
from hea_design.design.optimise.variation import starting_genes

Progress = Callable[[float, float], None]

STARTS = 4 * BATCH
GENERATIONS = 19  # at an effort of 1
FIRST_STEPS, STEPS = 12, 6  # evaluations of each climber in the first generation, and in the rest
FIRST_STRIDES, STRIDES = (0.05, 0.05), (0.008, 0.04)
FILLING = (0.05, 0.9)  # the share of each batch that fills gaps in the front, at first and at last
LEAN, LONE_SHARE = 0.15, 0.15  # the spread of offspring's aims; the share that chase one objective
SMALL_SPACE = 0.6  # a space is small if under this share of the recipes scored were new


def optimise(
    problem: Problem,
    seed: int = 0,
    effort: float = 1.0,
    archive: Archive | None = None,
    progress: Progress | None = None,
) -> Archive:
    """Search a problem. Given an archive, start from the best of it, and add to it."""
    random, grid, scorer = np.random.default_rng(seed), problem.grid, GradientStep(problem)
    archive = Archive() if archive is None else archive
    if not len(archive):
        snapped = grid.snap(starting_genes(grid, STARTS, random))
        archive.add(snapped, scorer.scores(snapped.inputs))
    first, front = _most_promising(problem, archive.found, random), archive.found.front(problem)
    least_range = problem.values(first.scores).std(axis=0) / 2 + 1e-6
    scale = front.scale(problem, least_range)
    climbers = _aimed(first.genes, len(scale), FIRST_STRIDES, random)
    evolution = Evolution(problem, seed)

    generations = max(1, round(GENERATIONS * effort))
    for done in range(1, generations + 1):
        known = len(archive)
        best = climb(scorer, archive, climbers, scale, STEPS if done > 1 else FIRST_STEPS, random)
        if progress:
            progress(done, generations)
        if done == generations:
            break
        front = ScoredRecipes.joined([front, archive.since(known)]).front(problem)
        scale = front.scale(problem, least_range)
        evolution.tell(best, scale)
        share = np.interp((done / generations) ** 2, (0, 1), FILLING)
        filling = round(problem.batch * share) if len(front.genes) else 0
        climbers = _aimed(evolution.ask(problem.batch - filling), len(scale), STRIDES, random)
        if filling:
            fillers = gap_fillers(problem, front, scale, filling, random)
            climbers = Climbers(*map(np.concatenate, zip(climbers, fillers, strict=True)))
    if len(archive) < SMALL_SPACE * archive.evaluations:
        evaluations, moves = generations * STEPS * problem.batch, partial(one_move_away, grid)
        improve(scorer, archive, evaluations, lambda found: found.front(problem).genes, moves)
    return archive


def _most_promising(
    problem: Problem, found: ScoredRecipes, random: np.random.Generator
) -> ScoredRecipes:
    """One batch: the nearest to passing, and among those that pass, the best in some objective."""
    places = np.argsort(np.argsort(-problem.values(found.scores), axis=0), axis=0)
    place = places[np.arange(len(places)), random.integers(places.shape[1], size=len(places))]
    return found.take(
        np.resize(np.lexsort([place, problem.violation(found.scores)]), problem.batch)
    )


def _aimed(
    genes: np.ndarray, objectives: int, strides: tuple[float, float], random: np.random.Generator
) -> Climbers:
    count = len(genes)
    spread = LEAN * np.where(random.random((count, 1)) < LONE_SHARE, 10, 1)
    stride = drawn_strides(strides, count, random)
    return Climbers(genes, spread * random.normal(size=(count, objectives)), stride)
