"""Where a search starts, and the jumps that gradients cannot make."""

from functools import lru_cache

import numpy as np

from hea_design.design.region import Region

MEASURED_SHARE = 0.5
MELT_RATE = 0.2  # of offspring keep their parent's route, but start on a new composition
ELEMENT_RATE = 0.2  # of offspring take in a new element
STEP_RATE = 0.06  # of their stages draw a step anew


def random_genes(region: Region, count: int, random: np.random.Generator) -> np.ndarray:
    """Recipes with any allowed number of elements, in any proportions, by any route."""
    grid, menu = region.grid, region.menu
    genes = random.random((count, region.size))
    place = (genes[:, region.amounts] - grid.required).argsort(axis=1).argsort(axis=1)
    present = place < random.integers(grid.counts[0], grid.counts[1] + 1, (count, 1))
    amounts = present * random.gamma(2, size=present.shape)
    genes[:, region.amounts] = amounts / amounts.sum(axis=1, keepdims=True)
    genes[:, region.choices] = menu.choice_genes(random.choice(menu.plans, count))
    return genes


def starting_genes(region: Region, count: int, random: np.random.Generator) -> np.ndarray:
    """Random recipes, of which about half start from the composition of a measured alloy."""
    genes = random_genes(region, count, random)
    fractions, chances = _measured(region)
    if len(fractions):
        rows = np.flatnonzero(random.random(count) < MEASURED_SHARE)
        genes[rows, region.amounts] = random.choice(fractions, len(rows), p=chances)
    return genes


@lru_cache(maxsize=1)
def _measured(region: Region) -> tuple[np.ndarray, np.ndarray]:
    """Measured compositions mostly within the palette, and chances that favour no one system."""
    compositions, symbols = (
        [row.alloy.composition for row in region.model.evidence],
        region.grid.symbols,
    )
    fractions = np.reshape(
        [[c.get(s, 0) / 100 for s in symbols] for c in compositions], (-1, len(symbols))
    )
    fractions = np.unique(fractions[fractions.sum(axis=1) > 0.7], axis=0)
    _, system, sizes = np.unique(fractions > 0, axis=0, return_inverse=True, return_counts=True)
    return fractions, 1 / (sizes[system] * len(sizes))


def jumped(region: Region, genes: np.ndarray, random: np.random.Generator) -> np.ndarray:
    """These genes, some with an element exchanged or added, and some with a step changed."""
    genes, rows = genes.copy(), np.arange(len(genes))
    amounts = genes[:, region.amounts]
    draw = random.random(amounts.shape)
    leaving = (draw * (amounts > 0.005)).argmax(axis=1)
    entering = (draw * (amounts <= 0.005)).argmax(axis=1)
    share = random.choice([0.1, 0.3, 1], len(genes)) * (random.random(len(genes)) < ELEMENT_RATE)
    moved = share * amounts[rows, leaving]
    amounts[rows, leaving] -= moved
    amounts[rows, entering] += moved

    fresh = starting_genes(region, len(genes), random)
    rate = np.zeros(region.size)
    rate[region.choices], rate[region.settings] = STEP_RATE, STEP_RATE / 2
    renewed = random.random(genes.shape) < rate
    renewed[:, region.amounts] = random.random((len(genes), 1)) < MELT_RATE
    return np.where(renewed, fresh, genes)
