"""How well the phases of held-out alloys are told, and whether the stated odds are borne out."""

import numpy as np
from sklearn.metrics import roc_auc_score
from splits import has_route
from tables import markdown
from trials import OURS

from hea_design.alloys.phase import PHASES, SECOND_PHASES
from hea_design.models.training.labels import Labels

NAMES = ("L12", "B2", "sigma", "Laves")
EDGES = np.linspace(0, 1, 6)


def phase_tables(trial):
    """Each alloy of a paper counts once, however often it was tested."""
    first = {
        (row.source, row.alloy): place
        for place, row in reversed(list(enumerate(trial.rows)))
        if row.phase and has_route(row)
    }
    rows = sorted(first.values())
    labels = Labels.of([trial.rows[row] for row in rows])
    is_named = np.isfinite(labels.second).all(axis=1)
    scores = []
    for model, odds in trial.phases.items():
        classes, second = np.hsplit(odds[rows], [len(PHASES)])
        right = classes.argmax(axis=1) == labels.phase.argmax(axis=1)
        areas = [
            roc_auc_score(labels.second[is_named, index], second[is_named, index])
            for index in map(SECOND_PHASES.index, NAMES)
        ]
        scores.append([model, f"{right.mean():.1%}", *(f"{area:.3f}" for area in areas)])
    seen = [f"{n} ({labels.second[is_named, SECOND_PHASES.index(n)].sum():.0f})" for n in NAMES]
    header = [f"{len(rows)} alloys", "class right", *seen]
    return markdown(header, scores) + "\n" + _calibration(trial.phases[OURS][rows], labels.phase)


def _calibration(odds, found):
    lines = []
    for phase in ("FCC", "BCC"):
        promised, single = odds[:, PHASES.index(phase)], found[:, PHASES.index(phase)]
        bins = np.digitize(promised, EDGES[1:-1])
        for number in np.unique(bins):
            span, within = f"{EDGES[number]:.1f} to {EDGES[number + 1]:.1f}", bins == number
            means = (f"{each[within].mean():.2f}" for each in (promised, single))
            lines.append([phase, span, within.sum(), *means])
    return markdown(["single phase", "odds", "alloys", "promised", "found"], lines)
