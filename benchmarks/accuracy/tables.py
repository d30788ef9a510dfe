"""The benchmark's tables, in Markdown."""

import numpy as np
from splits import has_route, is_aged
from trials import OURS

from hea_design.alloys import Phase
from hea_design.alloys.properties import PROPERTIES
from hea_design.models.outputs import ELONGATION, YIELD, from_latent
from hea_design.models.training.labels import Labels


def markdown(header, rows):
    lines = [header, ["---"] * len(header), *rows]
    return "\n".join("| " + " | ".join(map(str, line)) + " |" for line in lines) + "\n"


def _exact(trial, index, wanted):
    targets = Labels.of(trial.rows)
    rows = (targets.measured & ~targets.is_bound)[:, index] & [wanted(r) for r in trial.rows]
    return rows, from_latent(targets.latent)[rows, index]


def errors_by_model(trial, name, wanted):
    """Each model's absolute errors in one property, and the paper of each row."""
    index = list(PROPERTIES).index(name)
    rows, measured = _exact(trial, index, wanted)
    errors = {k: abs(from_latent(mean)[rows, index] - measured) for k, mean in trial.means.items()}
    return errors, np.array([row.source for row in trial.rows])[rows]


def error_row(label, trial, name, wanted):
    """Our errors and the best peer's. The ratio of means has a 90 % interval over papers."""
    errors, papers = errors_by_model(trial, name, wanted)
    ours = errors.pop(OURS)
    start = [label, len(ours), f"{ours.mean():.1f} (median {np.median(ours):.1f})"]
    peers = {peer: each for peer, each in errors.items() if np.isfinite(each).all()}
    if not peers:
        return [*start, "", "", ""]
    best = min(peers, key=lambda peer: peers[peer].mean())
    paper = np.unique(papers, return_inverse=True)[1]
    draws = np.random.default_rng(0).integers(paper.max() + 1, size=(2000, paper.max() + 1))
    ours_sum, peer_sum = (np.bincount(paper, each)[draws].sum(1) for each in (ours, peers[best]))
    low, high = np.quantile(ours_sum / peer_sum, [0.05, 0.95])
    ratio = f"{ours.mean() / peers[best].mean():.2f} ({low:.2f} to {high:.2f})"
    medians = np.median(ours) / min(map(np.median, peers.values()))
    theirs = f"{peers[best].mean():.1f} ({np.median(peers[best]):.1f}, {best})"
    return [*start, theirs, ratio, f"{medians:.2f}"]


def elongation_coverage(trial):
    """The share of measured elongations inside our 90 % intervals."""
    rows, measured = _exact(trial, ELONGATION, has_route)
    low, high = (
        np.concatenate([getattr(fold, end)[:, ELONGATION] for fold in trial.folds])[rows]
        for end in ("low", "high")
    )
    return np.mean((low <= measured) & (measured <= high))


def coverage_rows(trial):
    """Coverage of yield's 90 % interval, and its interval score in MPa (less is better)."""
    strong = dict(zip(map(id, trial.rows), np.exp(trial.means[OURS][:, YIELD]) > 1200, strict=True))
    groups = {
        "all": lambda row: True,
        "the sets with routes": has_route,
        "predicted above 1200 MPa": lambda row: strong[id(row)],
        "the same, in tension": lambda row: strong[id(row)] and row.condition.test == "tension",
        "aged": is_aged,
        "measured as BCC": lambda row: row.phase == Phase.BCC,
        "Wang 2023": lambda row: row.collection == "Wang 2023",
        "as cast, in tension": lambda row: (
            str(row.alloy.route) == "as-cast" and row.condition.test == "tension"
        ),
    }
    for label, wanted in groups.items():
        rows, measured = _exact(trial, YIELD, wanted)
        cells = []
        for bounds in trial.intervals.values():
            low, high = np.exp(bounds[rows]).T
            missed = np.maximum(low - measured, 0) + np.maximum(measured - high, 0)
            cells.append(f"{np.mean(missed == 0):.0%}, {np.mean(high - low + 20 * missed):.0f}")
        yield [label, rows.sum(), *cells]
