"""Do proposals survive? Search with a model of half the papers, and score with one of the rest.

    python benchmarks/survival.py --sets FOLDER --labels FOLDER --scratch halves

The trained halves are kept in the scratch folder, so a second run only searches.
"""

import argparse
import tempfile
from itertools import pairwise
from pathlib import Path

import numpy as np

import hea_design as hd
from hea_design.design.checks import check
from hea_design.design.scoring import Guards
from hea_design.models.storage.saving import save_model
from hea_design.models.training.ensemble import train_ensemble
from hea_design.models.training.teachers import Teachers
from hea_design.tables.published.sets import PublishedSets

SEARCHES = [
    (hd.Goal(min_yield_mpa=1200, phase="FCC"), hd.DesignSpace()),
    (hd.Goal(min_yield_mpa=700, min_elongation_pct=20), hd.DesignSpace()),
    (hd.Goal(min_yield_mpa=400, min_elongation_pct=30, phase="FCC"), hd.DesignSpace(exclude="Co")),
    (hd.Goal(min_yield_mpa=1300, phase="BCC", test="compression"), hd.DesignSpace()),
]
GUARDS = {
    "no guards": Guards(caution=0, min_support=None),
    "support alone": Guards(caution=0, min_support=0),
    "caution alone": Guards(caution=1, min_support=None),
    "support 0, caution 1": Guards(caution=1, min_support=0),
    "support 0.3, caution 1": Guards(caution=1, min_support=0.3),
    "support 0, caution 2": Guards(caution=2, min_support=0),
}
ODDS_BINS = (0, 0.2, 0.4, 0.6, 0.8, 1.001)


def halves(dataset, split, scratch, size):
    """Two (model, rows) that share no paper. Each model's evidence is its own rows."""
    sources = np.array([row.source or row.alloy.formula for row in dataset])
    measured = np.array([row.has_properties for row in dataset])
    random, first = np.random.default_rng(split), set()
    for names in (np.unique(sources[measured]), np.setdiff1d(sources, sources[measured])):
        first |= set(random.permutation(names)[::2])
    for side in (True, False):
        rows = hd.Dataset(r for r, s in zip(dataset, sources, strict=True) if (s in first) == side)
        tested = hd.Dataset(row for row in rows if row.has_properties)
        folder = scratch / f"split-{split}-{int(side)}"
        if not folder.exists():
            save_model(train_ensemble(rows, evidence=tested, seed=split, **size), folder)
        yield hd.Surrogate.load(folder), tested


def compared(promiser, judge, alloys, goal):
    """One row an alloy: what one model promises, and what the other says."""
    ours, theirs = (check(model, alloys, goal) for model in (promiser, judge))
    promised, judged = ours.predictions, theirs.predictions
    return {
        "yield": promised.median[:, 0],
        "judged_yield": judged.median[:, 0],
        "elongation": promised.median[:, 1],
        "judged_elongation": judged.median[:, 1],
        "inside": ((promised.low <= judged.median) & (judged.median <= promised.high))[:, :2].all(
            1
        ),
        "odds": ours.scores.probability,
        "judged_odds": theirs.scores.probability,
    }


def pooled(parts):
    return {name: np.concatenate([part[name] for part in parts]) for name in parts[0]}


def summary(name, by_model):
    """A table row. The brackets hold the range over the models that searched."""

    def change(rows):
        return 100 * np.median(rows["judged_yield"] / rows["yield"] - 1)

    rows, each = pooled(by_model), [change(rows) for rows in by_model]
    return (
        f"| {name} | {len(rows['yield'])} | {np.median(rows['yield']):.0f} | "
        f"{np.median(rows['judged_yield']):.0f} | "
        f"{change(rows):+.0f} % ({min(each):+.0f} to {max(each):+.0f}) | "
        f"{np.median(rows['judged_elongation'] - rows['elongation']):+.1f} | "
        f"{rows['inside'].mean():.0%} | {rows['odds'].mean():.2f} | "
        f"{rows['judged_odds'].mean():.2f} |"
    )


def odds_row(name, rows):
    place = np.digitize(rows["odds"], ODDS_BINS) - 1
    cells = [
        f"{rows['odds'][inside].mean():.2f} → {rows['judged_odds'][inside].mean():.2f} "
        f"({inside.sum()})"
        if (inside := place == index).any()
        else ""
        for index in range(len(ODDS_BINS) - 1)
    ]
    return f"| {name} | {' | '.join(cells)} |"


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--sets", type=Path, required=True, help="what `data download` fetched")
    parser.add_argument("--labels", type=Path, required=True, help="what `data label` wrote")
    parser.add_argument("--scratch", type=Path, default=None)
    parser.add_argument("--splits", type=int, nargs="+", default=(2, 3), help="their seeds")
    parser.add_argument("--effort", type=float, default=1)
    parser.add_argument("--small", action="store_true", help="train smaller models")
    options = parser.parse_args()
    sets = PublishedSets(options.sets)
    dataset = sets.dataset()
    scratch = options.scratch or Path(tempfile.mkdtemp())
    size = {"members": 4, "members_per_fold": 2, "steps": 1000} if options.small else {}
    size["teachers"] = Teachers.of(sets, options.labels)

    controls = ("measured alloys", "measured alloys that it says meet the goal")
    results = {name: [] for name in (*controls, *GUARDS)}
    unmet = dict.fromkeys(GUARDS, 0)
    for split in options.splits:
        pair = list(halves(dataset, split, scratch, size))
        for (promiser, _), (judge, unseen) in (pair, pair[::-1]):
            parts = {name: [] for name in results}
            for goal, space in SEARCHES:
                alloys = [r.alloy for r in unseen if r.condition == goal.condition and r.yield_mpa]
                passes = check(promiser, alloys, goal, space).passes
                ordinary = compared(promiser, judge, alloys, goal)
                parts[controls[0]].append(ordinary)
                parts[controls[1]].append({name: v[passes] for name, v in ordinary.items()})
                for name, guards in GUARDS.items():
                    result = hd.search(
                        goal, space, promiser, seed=split, effort=options.effort, guards=guards
                    )
                    unmet[name] += not result.met
                    if result.met:
                        parts[name].append(compared(promiser, judge, result.alloys.alloys, goal))
            for name, found in parts.items():
                results[name].append(pooled(found))

    print(
        "| alloys | n | promised MPa | judged MPa | change in yield | in elongation, points | "
        "inside both intervals | promised odds | judged odds |\n|" + "---|" * 9
    )
    for name, by_model in results.items():
        print(summary(name + " (default)" * (GUARDS.get(name) == Guards()), by_model))
    bins = " | ".join(f"{a:.1f} to {b:.1f}" for a, b in pairwise(ODDS_BINS))
    print(f"\n| promised → judged odds (n) | {bins} |\n|" + "---|" * len(ODDS_BINS))
    for name, by_model in results.items():
        print(odds_row(name, pooled(by_model)))
    print(f"\nSearches that found nothing, of {2 * len(options.splits) * len(SEARCHES)}: {unmet}")


if __name__ == "__main__":
    main()
