"""Every experiment of Metals 11, 1559 (2021), rebuilt from its Table 1."""

from collections.abc import Callable
from dataclasses import asdict, dataclass
from itertools import count

import numpy as np

from hea_design.alloys.elements import PAPER_ELEMENTS
from hea_design.errors import MAX_SEED, checked_count
from hea_design.models.paper.training import LEARNING_RATE, STEPS
from hea_design.paper import accuracy, published
from hea_design.paper.accuracy import Fits
from hea_design.paper.claims import judge
from hea_design.paper.findings import Claim, Figure
from hea_design.paper.influence import Influence
from hea_design.paper.lasso import errors_on_random_splits_pct
from hea_design.paper.rows import COLUMNS, Rows
from hea_design.paper.sweep import ALL_SIZES, SOME_SIZES, Sweep
from hea_design.tables.published.paper_table import PAPER_DOI
from hea_design.tables.tabular import Record, Tabular

_FIGURE_NUMBERS = {
    ("network", "all inputs"): 2,
    ("network", "composition"): 3,
    ("lasso", "all inputs"): 4,
    ("lasso", "composition"): 5,
}


@dataclass(frozen=True, eq=False, repr=False)
class Reproduction(Tabular):
    """Published figures beside ours, verdicts on the claims, and the runs behind them."""

    report = "reproduce"

    figures: tuple[Figure, ...]
    claims: tuple[Claim, ...]
    settings: Record
    fits: Fits  # on the table as printed
    influence: Influence
    sweep: Sweep

    def records(self) -> list[Record]:
        return [figure.record() for figure in self.figures]

    def to_dict(self) -> Record:
        tables = {"as_computed": self.influence.as_published, "true": self.influence.true}
        return self.settings | {
            "claims": [asdict(claim) for claim in self.claims],
            "figures": self.records(),
            "chosen_sizes": {way: self.sweep.chosen_size(way) for way in self.sweep.chosen},
            "table_6": {"rows": list(self.fits.rows.ids), "columns": list(COLUMNS)}
            | {f"{way}_mpa": _plain(np.median(table, axis=0)) for way, table in tables.items()},
            "charts": self.charts(),
        }

    def charts(self) -> Record:
        """The paper's six figures: the sweep, five parity plots and the lasso's shares."""
        sweep = self.sweep
        return {
            "sweep": {
                "sizes": [list(size) for size in sweep.sizes],
                "error_pct": _plain(sweep.error_pct),
                "mse_mpa2": _plain(sweep.mse_mpa2),
                "training_mse_mpa2": _plain(sweep.training_mse_mpa2),
                "chosen": sweep.chosen,
            },
            "parity": [self._parity(*key) for key in published.ACCURACY],
            "lasso_shares": {
                "elements": list(PAPER_ELEMENTS),
                "share_pct": _plain(self.influence.lasso_shares_pct),
                "published_sign": [published.LASSO_SIGNS[symbol] for symbol in PAPER_ELEMENTS],
            },
        }

    def _parity(self, model: str, inputs: str, target: str) -> Record:
        predicted, measured = self.fits.on_test_rows(model, inputs, target)
        low, median, high = _plain(np.quantile(predicted, [0.05, 0.5, 0.95], axis=0))
        theirs = published.TEST_YIELDS_MPA[model, inputs] if target == "yield" else ()
        return {
            "figure": _FIGURE_NUMBERS[model, inputs],
            "title": f"{target.capitalize()}: {model}, {inputs}",
            "unit": "MPa" if target == "yield" else "%",
            "rows": [name for name in self.fits.rows.ids if name.endswith("t")],
            "measured": _plain(measured),
            "median": median,
            "low": low,
            "high": high,
            "published": list(theirs) or None,
        }

    def __repr__(self) -> str:
        return f"<Reproduction of {len(self.figures)} figures>"


def reproduce(
    sweep: bool = False,
    seeds: int = 100,
    seed: int = 0,
    steps: int = STEPS,
    progress: Callable[[float, float], None] | None = None,
) -> Reproduction:
    """Train each network from `seeds` random starts, drawn from `seed`, for `steps` steps of Adam.

    With `sweep`, Figure 1 and the choice of size cover all 2,600 sizes, and else 125 of them.
    """
    seeds = checked_count("the number of seeds", seeds, 2, 2000)
    steps = checked_count("the number of training steps", steps, 1, 100_000)
    seed = checked_count("the seed", seed, 0, MAX_SEED)
    rng, sizes = np.random.default_rng(seed), ALL_SIZES if sweep else SOME_SIZES
    done, total = count(1), 2 * len(accuracy.NETWORKS) + Sweep.ticks(sizes, seeds)

    def tick() -> None:
        if progress:
            progress(next(done), total)

    rows = Rows.printed()
    printed, corrected = (Fits.of(r, rng, seeds, steps, tick) for r in (rows, Rows.corrected()))
    lasso_splits_pct = errors_on_random_splits_pct(rows, rng, seeds)
    influence, swept = Influence.of(printed), Sweep.of(rows, sizes, rng, seeds, steps, tick)
    figures = (
        *accuracy.main_figures("As printed", printed),
        *accuracy.main_figures("Corrected table", corrected),
        *swept.figures(),
        *accuracy.phase_figures(printed),
        *accuracy.fit_figures(printed),
        *accuracy.lasso_figures(rows, lasso_splits_pct),
        *influence.figures(),
    )
    settings = {
        "paper": PAPER_DOI,
        "seed": seed,
        "seeds": seeds,
        "steps": steps,
        "learning_rate": LEARNING_RATE,
        "sizes": len(sizes),
    }
    claims = tuple(judge(printed, corrected, lasso_splits_pct, influence, swept))
    return Reproduction(figures, claims, settings, printed, influence, swept)


def _plain(values: np.ndarray) -> list:
    return np.round(np.asarray(values, np.float64), 3).tolist()
