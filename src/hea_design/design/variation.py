"""Where a search starts, and the jumps that gradients cannot make."""

import numpy as np

from hea_design.design.region import Region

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
    """Random recipes, of which half start from the composition of a measured alloy."""
    genes = random_genes(region, count, random)
    measured = dict.fromkeys(row.alloy.composition for row in region.model.evidence)
    amounts = np.array([[c.get(s, 0) / 100 for s in region.grid.symbols] for c in measured])
    if len(amounts) and len(amounts := amounts[amounts.sum(axis=1) > 0.7]):
        chosen = random.permutation(np.repeat(amounts, 4, axis=0))[: count // 2]
        genes[: len(chosen), region.amounts] = chosen
    return genes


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

    fresh = random_genes(region, len(genes), random)
    rate = np.zeros(region.size)
    rate[region.choices], rate[region.settings] = STEP_RATE, STEP_RATE / 2
    return np.where(random.random(genes.shape) < rate, fresh, genes)
