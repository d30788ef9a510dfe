"""Climbers that start on the front and head for its gaps."""

import numpy as np

from hea_design.design.optimise.archive import ScoredRecipes
from hea_design.design.optimise.climbing import Climbers, drawn_strides
from hea_design.design.optimise.problem import Problem

FILLER_STRIDES = (0.004, 0.02)
GAP_PULL = 2.0
_MOST_COMPARED = 2000


def gap_fillers(
    problem: Problem,
    front: ScoredRecipes,
    scale: np.ndarray,
    count: int,
    random: np.random.Generator,
) -> Climbers:
    """Shoot rays at the front from beyond its worst values, and climb along each.

    The hypervolume is the mean over rays of the m-th power of how far the front reaches along
    them, so rays are drawn by what a gain there would add. A climber starts from the recipe that
    reaches furthest, moved towards or away from a neighbour of the same elements.
    """
    front = front.take(random.permutation(len(front.genes))[:_MOST_COMPARED])
    points = problem.values(front.scores) * scale
    points = (points - points.max(axis=0) + 1.1).clip(1e-3)
    rays = abs(random.normal(size=(2 * count, len(scale)))) + 1e-3
    rays /= np.linalg.norm(rays, axis=1, keepdims=True)
    rows, reach = _furthest(points, rays)
    worth = reach ** (len(scale) - 1)
    drawn = random.choice(len(rays), count, p=worth / worth.sum())
    rows, rays, reach = rows[drawn], rays[drawn], reach[drawn]
    neighbours, _ = _furthest(points, rays * random.lognormal(0, 0.3, rays.shape))

    grid, own, other = problem.grid, front.genes[rows], front.genes[neighbours]
    akin = ((own[:, grid.amounts] > 0) == (other[:, grid.amounts] > 0)).all(axis=1)
    genes = own + (akin * random.uniform(-0.5, 1, count))[:, None] * (other - own)
    genes[:, grid.choices] = own[:, grid.choices]
    stride = drawn_strides(FILLER_STRIDES, count, random)
    return Climbers(genes, GAP_PULL * (reach[:, None] * rays - points[rows]), stride)


def _furthest(points: np.ndarray, rays: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
    """For each ray, the point that dominates the most of it, and how much."""
    lengths = np.divide(points.T[:, None], rays.T[..., None], dtype=np.float32, order="C")
    reach = lengths.min(axis=0)
    return reach.argmax(axis=1), reach.max(axis=1).astype(float)
