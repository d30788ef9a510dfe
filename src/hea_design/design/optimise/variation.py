"""Where a search starts, and the jumps that gradients cannot make."""

from functools import lru_cache

import numpy as np

from hea_design.design.grid.recipes import RecipeGrid

MEASURED_SHARE = 0.5
MELT_RATE = 0.12  # of offspring keep their parent's route, but start on a new composition
ELEMENT_RATE = 0.2  # of offspring take in a new element
STEP_RATE = 0.4  # of offspring redo one stage of their route


def random_genes(grid: RecipeGrid, count: int, random: np.random.Generator) -> np.ndarray:
    """Recipes with any allowed number of elements, in any proportions, by any route."""
    compositions, routes = grid.compositions, grid.routes
    genes = random.random((count, grid.size))
    place = (genes[:, grid.amounts] - compositions.required).argsort(axis=1).argsort(axis=1)
    present = place < random.integers(
        compositions.counts[0], compositions.counts[1] + 1, (count, 1)
    )
    amounts = present * random.gamma(2, size=present.shape)
    genes[:, grid.amounts] = amounts / amounts.sum(axis=1, keepdims=True)
    genes[:, grid.choices] = routes.choice_genes(random.choice(routes.plans, count))
    return genes


def starting_genes(grid: RecipeGrid, count: int, random: np.random.Generator) -> np.ndarray:
    """Random recipes, of which about half start from the composition of a measured alloy."""
    genes = random_genes(grid, count, random)
    fractions, chances = _measured(grid)
    if len(fractions):
        rows = np.flatnonzero(random.random(count) < MEASURED_SHARE)
        genes[rows, grid.amounts] = random.choice(fractions, len(rows), p=chances)
    return genes


@lru_cache(maxsize=1)
def _measured(grid: RecipeGrid) -> tuple[np.ndarray, np.ndarray]:
    """Measured compositions mostly within the palette, and chances that favour no one system."""
    compositions = [row.alloy.composition for row in grid.model.evidence]
    symbols = grid.compositions.symbols
    fractions = np.reshape(
        [[c.get(s, 0) / 100 for s in symbols] for c in compositions], (-1, len(symbols))
    )
    fractions = np.unique(fractions[fractions.sum(axis=1) > 0.7], axis=0)
    _, system, sizes = np.unique(fractions > 0, axis=0, return_inverse=True, return_counts=True)
    return fractions, 1 / (sizes[system] * len(sizes))


def jumped(grid: RecipeGrid, genes: np.ndarray, random: np.random.Generator) -> np.ndarray:
    """These genes, some with an element brought in, a stage redone or a new composition."""
    genes, count, routes = genes.copy(), len(genes), grid.routes
    amounts, rows = genes[:, grid.amounts], np.arange(count)
    draw = random.random(amounts.shape)
    leaving = (draw * (amounts > 0.005)).argmax(axis=1)
    entering = (draw * (amounts <= 0.005)).argmax(axis=1)
    share = random.choice([0.1, 0.3, 1], count) * (random.random(count) < ELEMENT_RATE)
    moved = share * amounts[rows, leaving]
    amounts[rows, leaving] -= moved
    amounts[rows, entering] += moved

    # A stage that is redone draws new settings, and a step for certain if it had none.
    plans = routes.plans_of(genes[:, grid.route])
    redone = random.integers(len(routes.options), size=(count, 1)) == np.arange(len(routes.options))
    redone &= random.random((count, 1)) < STEP_RATE
    drawn = random.integers((plans == 0) & (routes.options > 1), routes.options)
    genes[:, grid.choices] = routes.choice_genes(np.where(redone, drawn, plans))
    renewed = np.zeros(genes.shape, bool)
    renewed[:, grid.amounts] = random.random((count, 1)) < MELT_RATE
    renewed[:, grid.settings] = redone[:, routes.setting[0]]
    return np.where(renewed, starting_genes(grid, count, random), genes)
