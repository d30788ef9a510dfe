"""Time campaign commands from cold, and BayBE on the same job, each in a process of its own.

    python benchmarks/campaign_speed.py [--results 40 2000] [--no-baybe]

The results that the campaigns hold are simulated: the default model's predictions, with scatter.
"""

import argparse
import tempfile
from pathlib import Path

import numpy as np
from timing import measured

ELEMENTS = ("Al", "Co", "Cr", "Cu", "Fe", "Mn", "Mo", "Ni", "V")
SETTINGS = {
    "homogenize_c": (900, 1200),
    "roll_pct": (0, 90),
    "anneal_c": (500, 1200),
    "anneal_log_min": (1, 7),
}
BAYBE_RESULTS = 40


def simulate(count: int, folder: Path) -> None:
    """Write the same results as our results file and as BayBE's table."""
    import pandas as pd
    from campaign_pools import features

    import hea_design as hd

    rng, alloys = np.random.default_rng(0), []
    for _ in range(count):
        symbols = rng.choice(ELEMENTS, rng.integers(4, 7), replace=False).tolist()
        amounts = [(1 if s in ("Al", "Cu", "Mo", "V") else 5) * rng.uniform(1, 3) for s in symbols]
        route = (
            f"homogenize {rng.integers(20, 25) * 50}C 6h > roll {rng.integers(4, 10) * 10}% > "
            f"anneal {rng.integers(12, 22) * 50}C {rng.choice([10, 30, 60])}min"
        )
        alloys.append(hd.Alloy(dict(zip(symbols, amounts, strict=True)), route))
    values = hd.Surrogate.load().predict(alloys).median[:, :2] * rng.lognormal(0, 0.1, (count, 2))
    rows = hd.Dataset(
        hd.Measurement(alloy, yield_mpa=round(strength), elongation_pct=round(strain, 1))
        for alloy, (strength, strain) in zip(alloys, values.tolist(), strict=True)
    )
    pd.DataFrame(map(features, rows)).to_csv(folder / "baybe.csv", index=False)
    columns = ["formula", "route", "yield_mpa", "elongation_pct"]
    rows.to_frame()[columns].to_csv(folder / "results.csv", index=False)


def baybe_round(folder: Path) -> None:
    """BayBE's defaults. It is spared the limits on the number of elements, and rounding."""
    import pandas as pd
    from baybe import Campaign
    from baybe.constraints import ContinuousLinearConstraint
    from baybe.parameters import NumericalContinuousParameter
    from baybe.searchspace import SearchSpace
    from baybe.settings import Settings
    from campaign_baybe import OBJECTIVE

    Settings(random_seed=0).activate()
    bounds = dict.fromkeys(ELEMENTS, (0, 45)) | SETTINGS
    space = SearchSpace.from_product(
        [NumericalContinuousParameter(name, limits) for name, limits in bounds.items()],
        [ContinuousLinearConstraint(list(ELEMENTS), "=", rhs=100)],
    )
    campaign = Campaign(space, OBJECTIVE)
    results = pd.read_csv(folder / "baybe.csv").drop(columns="C")
    campaign.add_measurements(results, numerical_measurements_must_be_within_tolerance=False)
    assert len(campaign.recommend(8)) == 8


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--results", type=int, nargs="+", default=[BAYBE_RESULTS, 2000])
    parser.add_argument("--baybe", action=argparse.BooleanOptionalAction, default=True)
    parser.add_argument("--child", nargs="+", help=argparse.SUPPRESS)
    options = parser.parse_args()
    if options.child:  # this process stays small, as a child's peak memory starts from its own
        folder, *count = options.child
        return simulate(int(*count), Path(folder)) if count else baybe_round(Path(folder))
    print("| command | results | CPU s | peak GB |\n|---|---|---|---|")
    for count in options.results:
        with tempfile.TemporaryDirectory() as scratch:
            measured(__file__, "--child", scratch, count)
            ours, folder = ("-m", "hea_design", "campaign"), Path(scratch, "campaign")
            space = ("--elements", ",".join(ELEMENTS), "--steps", "homogenize,roll,anneal")
            measured(*ours, "init", folder, *space, "--max-temp", 1200)
            jobs = {
                "`record`, all of them": (*ours, "record", folder, Path(scratch, "results.csv")),
                "`status --no-outlook`": (*ours, "status", folder, "--no-outlook"),
                "`suggest -n 8`": (*ours, "suggest", folder, "-n", 8),
            }
            if options.baybe and count == BAYBE_RESULTS:
                jobs["BayBE, `recommend(8)`"] = (__file__, "--child", scratch)
            for name, arguments in jobs.items():
                _, cpu_s, peak_gb = measured(*arguments)
                print(f"| {name} | {count:,} | {cpu_s:.1f} | {peak_gb:.2f} |", flush=True)
    return None


if __name__ == "__main__":
    main()
