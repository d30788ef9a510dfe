"""Does the default search find the whole true front of spaces that can be enumerated?

python benchmarks/search_small.py
"""

import argparse
from itertools import product

import moocore
import numpy as np
from search_problems import hypervolume_against

import hea_design as hd
from hea_design.design.optimise.engine import optimise
from hea_design.design.optimise.problem import Problem
from hea_design.design.scoring import Guards, score

ANNEALED = "homogenize 1200C 24h > roll 80% > anneal 800C 1h"
THREE = {"maximize": "yield,elongation", "minimize": "cost"}
SPACES = {
    "Co-Cr-Ni by 0.5 at%": (hd.Goal(phase="FCC"), hd.DesignSpace("Co,Cr,Ni", route=ANNEALED)),
    "6 elements by 5 at%": (
        hd.Goal(phase="FCC", **THREE),
        hd.DesignSpace("Al,Co,Cr,Fe,Mn,Ni", step_at_pct=5, route=ANNEALED),
    ),
    "7 refractories by 5 at%": (
        hd.Goal(phase="BCC", test="compression"),
        hd.DesignSpace("Hf,Mo,Nb,Ta,Ti,V,Zr", step_at_pct=5, max_elements=5, route="as-cast"),
    ),
    "4 elements by 2 at%, and rolling": (
        hd.Goal(min_yield_mpa=500),
        hd.DesignSpace("Co,Cr,Fe,Ni", step_at_pct=2, steps="roll"),
        Guards(min_support=None),
    ),
}


def every_recipe(grid):
    """Genes for each composition on the grid by each route, where at most one setting is open."""
    compositions, routes = grid.compositions, grid.routes
    levels = [
        [0, *range(low, high + 1)]
        for low, high in zip(compositions.low, compositions.high, strict=True)
    ]
    amounts = np.array([row for row in product(*levels) if sum(row) == compositions.total])
    count = (amounts > 0).sum(axis=1)
    amounts = (
        amounts[(compositions.counts[0] <= count) & (count <= compositions.counts[1])]
        / compositions.total
    )
    places = np.linspace(0, 1, 100)
    by_route = {
        str(grid.alloys(np.r_[amounts[0], genes][None])[0].route): genes
        for plan, place in product(routes.plans, places)
        for genes in [np.r_[routes.choice_genes(plan), [place] * len(routes.setting[0])]]
    }
    return np.array([np.r_[row, genes] for row in amounts for genes in by_route.values()])


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--seeds", type=int, default=5)
    seeds, model = range(parser.parse_args().seeds), hd.Surrogate.load()
    print("| space | recipes | on the true front | found, by seed | worst hypervolume |")
    print("|---" * 5 + "|")
    for name, statement in SPACES.items():
        problem = Problem.of(model, *statement)
        grid = problem.grid
        every = grid.snap(every_recipe(grid))
        scores = score(model.weights, every.inputs, model.run(every.inputs), problem.arguments)
        passes = problem.violation(scores) == 0
        values = problem.values(scores)[passes]
        on_front = moocore.is_nondominated(values, maximise=True)
        true = set(every.keys[passes][on_front])
        fronts = [optimise(problem, seed).found.front(problem) for seed in seeds]
        found = [len(true & set(grid.snap(front.genes).keys)) for front in fronts]
        hypervolume = hypervolume_against(values[on_front])
        worst = min(hypervolume(problem.values(front.scores)) for front in fronts)
        print(
            f"| {name} | {len(every.genes):,} | {len(true)} | {', '.join(map(str, found))} | "
            f"{100 * worst:.2f} % |"
        )


if __name__ == "__main__":
    main()
