"""Replay campaigns on published alloys that the prior never saw, beside BayBE and random choice.

    python benchmarks/campaign.py --wang FILE.xlsx --ultera FOLDER --scratch replays

Each prior and each finished replay is kept in the scratch folder, so a stopped run resumes.
"""

import argparse
import json
import tempfile
import time
from functools import cache
from pathlib import Path

import numpy as np
from campaign_pools import Chooser, Replay, pool_papers, replays

import hea_design as hd
from hea_design.models.storage.saving import save_model
from hea_design.planning.suggestions import NothingToSuggest
from hea_design.tables.published.sets import PublishedSets

METHODS = {
    "ours": "hea-design",
    "static": "hea-design's prior, never updated",
    "informed": "BayBE given the literature",
    "cold": "BayBE from cold",
    "random": "random choice",
}
BIASED_METHODS = ("ours", "static", "cold", "random")
LABS = ("published", "biased")
_RANDOM_ORDERS = 50


def our_chooser(replay: Replay, prior: Path, folder: Path, learn: bool) -> Chooser:
    """The product as a lab would use it. Without `learn` nothing is recorded: all stays pending."""
    reference = dict(zip(("yield_mpa", "elongation_pct"), replay.reference.tolist(), strict=True))
    campaign = hd.Campaign.init(folder, model=prior, seed=replay.seed, reference=reference)
    place = {alloy: index for index, alloy in enumerate(replay.rows.alloys)}

    def choose(done: list[int]) -> list[int]:
        try:
            batch = campaign.suggest(replay.batch_size, replay.rows.alloys).alloys
        except NothingToSuggest:  # all that is left nearly repeats an experiment
            return [index for index in place.values() if index not in done][: replay.batch_size]
        rows = [place[alloy] for alloy in batch]
        if learn:
            results = zip(batch, replay.values[rows].tolist(), strict=True)
            campaign.record(
                {"id": a.id, "yield_mpa": y, "elongation_pct": e} for a, (y, e) in results
            )
        return rows

    return choose


def at_random(replay: Replay) -> float:
    """The mean over many orders."""
    rng = np.random.default_rng(replay.seed)
    orders = (rng.permutation(len(replay.rows)).tolist() for _ in range(_RANDOM_ORDERS))
    needed = [
        replay.experiments_needed(lambda done, o=order: o[len(done) :][: replay.batch_size])
        for order in orders
    ]
    return float(np.mean(needed))


class Bench:
    """The data, and the scratch folder that priors and replays are kept in."""

    def __init__(self, options: argparse.Namespace) -> None:
        self.options, self.scratch = options, options.scratch
        self.scratch.mkdir(parents=True, exist_ok=True)
        sets = PublishedSets(None, options.wang, options.ultera)
        rows = sets.rows()
        self.wang = hd.Dataset(row for row in rows if row.collection == "Wang 2023")
        self.everything = cache(sets.dataset)

    def literature(self, pool: str) -> hd.Dataset:
        """All published rows but those of the pool's papers, in any collection."""
        papers = pool_papers(self.wang, pool)
        return hd.Dataset(row for row in self.everything() if row.source not in papers)

    def prior(self, pool: str) -> Path:
        if not (path := self.scratch / f"prior-{pool}").exists():
            from hea_design.models.training.ensemble import train_ensemble

            save_model(train_ensemble(self.literature(pool), **json.loads(self.options.fit)), path)
        return path

    def outcome(self, method: str, replay: Replay, biased: bool) -> dict[str, float]:
        path = self.scratch / f"{method}{'-biased' * biased}-{replay.pool}-{replay.seed}.json"
        if not path.exists():
            prior = self.prior(replay.pool) if method in ("ours", "static") else None
            start = time.process_time()
            needed = self._needed(method, replay.biased() if biased else replay, prior)
            path.write_text(json.dumps({"needed": needed, "cpu_s": time.process_time() - start}))
        return json.loads(path.read_text())

    def _needed(self, method: str, replay: Replay, prior: Path | None) -> float:
        if method == "random":
            return at_random(replay)
        if prior:
            with tempfile.TemporaryDirectory() as folder:
                chooser = our_chooser(replay, prior, Path(folder), learn=method == "ours")
                return replay.experiments_needed(chooser)
        import campaign_baybe

        literature = self.literature(replay.pool) if method == "informed" else ()
        return replay.experiments_needed(campaign_baybe.chooser(replay, literature))


def print_table(outcomes: dict[str, list[dict]], pools: list[str]) -> None:
    """Ratios have a 90 % interval from resampling pools, since runs on one pool share alloys."""
    needed = {m: np.array([run["needed"] for run in runs]) for m, runs in outcomes.items()}
    by_pool = {m: runs.reshape(len(pools), -1).mean(axis=1) for m, runs in needed.items()}
    drawn = np.random.default_rng(0).integers(len(pools), size=(2000, len(pools)))
    print(
        "| method | mean | median | mean by pool | ours over it | won, tied, lost | CPU s a run |"
    )
    print("|---|---|---|---|---|---|---|")
    for method, runs in needed.items():
        ratio = record = ""
        if method != "ours" and "ours" in needed:
            ratios = by_pool["ours"][drawn].mean(axis=1) / by_pool[method][drawn].mean(axis=1)
            low, high = np.quantile(ratios, [0.05, 0.95])
            ratio = f"{needed['ours'].mean() / runs.mean():.2f} ({low:.2f} to {high:.2f})"
            record = ", ".join(str((np.sign(runs - needed["ours"]) == s).sum()) for s in (1, 0, -1))
        means = " ".join(f"{mean:.0f}" for mean in by_pool[method])
        cpu_s = np.mean([run["cpu_s"] for run in outcomes[method]])
        cells = [METHODS[method], f"{runs.mean():.1f}", f"{np.median(runs):.0f}", means]
        print("|", " | ".join([*cells, ratio, record, f"{cpu_s:.1f}"]), "|", flush=True)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--wang", required=True, help="Wang 2023's workbook")
    parser.add_argument("--ultera", help="a folder of ULTERA's sheets")
    parser.add_argument("--scratch", type=Path, required=True)
    parser.add_argument("--pools", nargs="+", default=list("ABCDE"), help="or: tuning")
    parser.add_argument("--runs", type=int, default=4, help="on each pool")
    parser.add_argument("--methods", nargs="+", default=list(METHODS), choices=METHODS)
    parser.add_argument("--labs", nargs="+", default=LABS, choices=LABS)
    parser.add_argument("--fit", default="{}", help='options of fit, as in {"steps": 500}')
    options = parser.parse_args()
    bench = Bench(options)
    runs = [run for pool in options.pools for run in replays(bench.wang, pool, options.runs)]
    sizes = sorted(len(run.rows) for run in runs)
    for biased in (lab == "biased" for lab in options.labs):
        methods = [m for m in options.methods if not biased or m in BIASED_METHODS]
        outcomes = {m: [bench.outcome(m, run, biased) for run in runs] for m in methods}
        lab = "A biased lab" if biased else "Results as published"
        print(f"\n{lab}: {len(runs)} runs on {sizes[0]} to {sizes[-1]} alloys\n")
        print_table(outcomes, options.pools)


if __name__ == "__main__":
    main()
