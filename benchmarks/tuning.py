"""How well `tune` does: against a long search of its neighbourhood, and in its odds.

Times are process CPU time: run it on one core, as in `taskset -c 0 python benchmarks/tuning.py`.
The odds are checked only with `--wang FILE`.
"""

import argparse
import time
from itertools import combinations, groupby

import numpy as np

import hea_design as hd
from hea_design.design.grid.projection import project
from hea_design.design.optimise.archive import Archive
from hea_design.design.optimise.gradient_step import GradientStep
from hea_design.design.scoring import Guards
from hea_design.design.tune.change import GAIN
from hea_design.design.tune.exploring import explore, posed
from hea_design.design.tune.gains import chances_above
from hea_design.design.tune.scope import Scope
from hea_design.models.training.ensemble import train_ensemble
from hea_design.tables.published.sets import PublishedSets

ANNEALED = "homogenize 1200C 24h > roll 80% > anneal 800C 1h"
# formula, route, elements that may enter, and the goal
JOBS = [
    ("CoCrFeMnNi", ANNEALED, "", {"maximize": "yield", "min_elongation_pct": 30}),
    ("Al0.3CoCrFeNi", ANNEALED, "Ti,V,Mo", {"maximize": "yield", "min_elongation_pct": 20}),
    (
        "CoCrNi",
        "roll 90% > anneal 650C 1h",
        "Fe,Mn,V",
        {"maximize": "elongation", "phase": "FCC", "min_yield_mpa": 900},
    ),
    ("CoCrFeNi", ANNEALED, "Mn,Al", {"minimize": "cost", "min_yield_mpa": 500, "phase": "FCC"}),
    (
        "HfNbTaTiZr",
        "as-cast",
        "Al,Mo,V",
        {"maximize": "yield", "minimize": "density", "test": "compression", "phase": "BCC"},
    ),
]


def best_gain(problem, archive):
    return archive.found.passing(problem).scores.objectives[:, GAIN].max()


def quality(seeds, samples):
    model = hd.Surrogate.load()
    print(
        f"| start | best gain known | tune, worst of {seeds} seeds | {samples:,} random | CPU s |"
    )
    print("|---|---|---|---|---|")
    for formula, route, add, options in JOBS:
        goal, scope = hd.Goal(**options), Scope(hd.Alloy(formula, route), hd.DesignSpace(), add=add)
        problem, _ = posed(model, goal, goal.objectives, scope, Guards())
        grid, anchor = problem.grid, scope.anchor(problem.grid)
        start = time.process_time()
        runs = [best_gain(problem, explore(problem, anchor, seed)) for seed in range(seeds)]
        seconds = (time.process_time() - start) / seeds

        drawn = np.random.default_rng(0).random((samples, grid.size))
        low, high = grid.compositions.low * grid.compositions.required, grid.compositions.high
        amounts = project(
            low + drawn[:, grid.amounts] * (high - low), low, high, grid.compositions.total
        )
        drawn[:, grid.amounts] = amounts / grid.compositions.total
        sample, points = Archive(), grid.snap(drawn)
        sample.add(points, GradientStep(problem).scores(points.inputs))
        random = best_gain(problem, sample)
        known = max(*runs, random, best_gain(problem, explore(problem, anchor, seeds, effort=20)))
        print(f"| {formula} | {known:.1%} | {min(runs):.1%} | {random:.1%} | {seconds:.1f} |")


def odds(wang):
    """Pairs of alloys with the same steps from one paper, by a model that never saw the paper."""
    dataset, pairs = PublishedSets(wang=wang).dataset(), []
    rows = sorted((r for r in dataset if r.collection == "Wang 2023"), key=lambda row: row.source)
    papers = [hd.Dataset(paper) for _, paper in groupby(rows, key=lambda row: row.source)]
    for half in (papers[::2], papers[1::2]):
        held_out = {paper[0].source for paper in half}
        known = hd.Dataset(row for row in dataset if row.source not in held_out)
        model = hd.Surrogate.load(train_ensemble(known, members=4, members_per_fold=1, steps=1000))
        for paper in half:
            chances = chances_above(model.predict(paper))[0]
            for (i, old), (j, new) in combinations(enumerate(paper), 2):
                kinds = [[step.kind for step in row.alloy.route] for row in (old, new)]
                measured = old.yield_mpa and new.yield_mpa and old.yield_mpa != new.yield_mpa
                if measured and old.alloy != new.alloy and kinds[0] == kinds[1]:
                    right = (chances[i, j] > 0.5) == (new.yield_mpa > old.yield_mpa)
                    pairs.append((max(chances[i, j], chances[j, i]), right))
    said, right = np.array(pairs).T
    print(
        "\n| chance of a gain in yield | pairs | mean chance | measured gains |\n|---|---|---|---|"
    )
    for low, high in ((0.5, 0.7), (0.7, 0.9), (0.9, 0.99), (0.99, 1)):
        within = (low < said) & (said <= high)
        figures = f"{within.sum()} | {said[within].mean():.1%} | {right[within].mean():.1%}"
        print(f"| {low:.0%} to {high:.0%} | {figures} |")


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--seeds", type=int, default=5)
    parser.add_argument("--samples", type=int, default=20_000)
    parser.add_argument("--wang", help="the workbook of Wang et al. 2023")
    arguments = parser.parse_args()
    if arguments.seeds:
        quality(arguments.seeds, arguments.samples)
    if arguments.wang:
        odds(arguments.wang)
