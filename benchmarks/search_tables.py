"""The tables of the search benchmark, from the runs that it kept."""

from bisect import bisect_left

import numpy as np
from search_peers import PEERS
from search_problems import HELD_OUT, best_front, hypervolume_against


def _loaded(path):
    with np.load(path) as arrays:
        run = dict(arrays)
    return run | {"front": best_front([run["values"]])}


def _seconds_to(run, share, hypervolume):
    """When the run's hypervolume first reached this share; inf if it never did."""
    marks = np.unique(run["times"])
    first = bisect_left(marks, share, key=lambda t: hypervolume(run["values"][run["times"] <= t]))
    return marks[first] if first < len(marks) else np.inf


def _median(runs, name):
    return float(np.median([run[name] for run in runs]))


def _table(title, headings, rows):
    print(f"\n{title}\n\n| {' | '.join(headings)} |\n|{'---|' * len(headings)}")
    for row in rows:
        print(f"| {' | '.join(row)} |")


def print_tables(kept, compiling):
    quality, speed, parts, costs = [], [], {}, {}
    for name, paths in kept.items():
        runs = {method: [_loaded(path) for path in each] for method, each in paths.items()}
        best = best_front([run["front"] for each in runs.values() for run in each])
        hypervolume = hypervolume_against(best)
        for method, each in runs.items():
            for run in each:
                run["share"] = hypervolume(run["front"])
            costs.setdefault(method, []).extend((r["evaluations"], r["seconds"]) for r in each)
        label = f"{name} (held out)" if name in HELD_OUT else name
        shares = {method: _median(each, "share") for method, each in runs.items()}
        worst = [min(run["share"] for run in runs[method]) for method in ("default", "continued")]
        quality.append(
            [
                label,
                str(best.shape[1]),
                f"{100 * shares['default']:.1f} ({100 * worst[0]:.1f})",
                f"{100 * shares['continued']:.1f} ({100 * worst[1]:.1f})",
                *(f"{100 * shares[peer]:.1f}" for peer in PEERS),
            ]
        )

        rival = max(PEERS, key=shares.get)
        theirs = _median(runs[rival], "seconds")
        ours = np.median(
            [_seconds_to(run, shares[rival], hypervolume) for run in runs["continued"]]
        )
        cold = ours + compiling["ours"]
        figures = [
            f"{ours:.2f}",
            f"{theirs / ours:.1f}",
            f"{_median(runs['NSGA-II'], 'seconds') / ours:.1f}",
            f"{(theirs + compiling['peer']) / cold:.1f}",
        ]
        speed.append(
            [
                label,
                rival,
                f"{theirs:.1f}",
                *(figures if np.isfinite(ours) else ["not reached", "", "", ""]),
            ]
        )
        seeds = len(runs.get("without niches", ()))
        for method, each in runs.items():
            if method == "default" or method.startswith("without"):
                parts.setdefault(method, []).extend(run["share"] for run in each[:seeds])

    _table(
        "Per cent of the best known hypervolume: median over seeds, and the worst seed.",
        ["problem", "objectives", "default", "60,000 evaluations", *PEERS],
        quality,
    )
    _table(
        "Seconds to the best peer's final hypervolume, and how many times faster that is.",
        [
            "problem",
            "best peer",
            "its time",
            "ours",
            "ratio",
            "against NSGA-II's time",
            "with compiling",
        ],
        speed,
    )
    _table(
        "Each part turned off, over the problems with two objectives.",
        ["search", "mean per cent", "worst"],
        [[name, f"{100 * np.mean(v):.1f}", f"{100 * min(v):.1f}"] for name, v in parts.items()],
    )
    _table(
        "What each run cost.",
        ["method", "runs", "fewest evaluations", "median", "median seconds"],
        [
            [
                name,
                str(len(v)),
                f"{min(v)[0]:,}",
                f"{np.median(v, 0)[0]:,.0f}",
                f"{np.median(v, 0)[1]:.1f}",
            ]
            for name, v in costs.items()
            if not name.startswith("without")
        ],
    )
    print("\nCompiling, seconds:", ", ".join(f"{n} {s:.1f}" for n, s in compiling.items()))
