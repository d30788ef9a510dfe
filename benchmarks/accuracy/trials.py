"""Fitting every model on one side of a split and predicting the other."""

from collections import defaultdict
from dataclasses import dataclass, replace

import numpy as np
from peers import PEERS, conformal_trees, peer_features, phase_peers

from hea_design.alloys import Alloy
from hea_design.alloys.phase import MATRICES
from hea_design.alloys.properties import PROPERTIES
from hea_design.models.outputs import ELONGATION, YIELD, Z_90
from hea_design.models.surrogate import Surrogate
from hea_design.models.thermodynamics.teaching import around_solvus
from hea_design.models.training.ensemble import train_ensemble
from hea_design.models.training.labels import Labels
from hea_design.models.training.teachers import Teachers
from hea_design.tables.dataset import Dataset, Measurement
from hea_design.tables.published.repeats import without_repeats

OURS = "hea-design"
SCORED = ("Wang 2023", "Borg 2020", "ULTERA", "Sisyphus", "Machaka 2021")


@dataclass
class Trial:
    """Held-out rows as published, and what each model said of them on the latent scale."""

    rows: Dataset
    folds: list  # our own predictions
    means: dict  # model: (n, 4), NaN where it says nothing
    intervals: dict  # model: (n, 2), of yield
    phases: dict  # model: (n, 6 + 7), the chance of each class and of each second phase


def run_trial(published, folds, teachers, settings, with_intervals=False, with_peers=True):
    """Each fold's rows are taken out of every set before anything is merged or fitted."""
    tested, phases, means, intervals = [], *(defaultdict(list) for _ in range(3))
    ours, (equilibria, solvus) = [], teachers
    for seed, is_held_out in enumerate(folds):
        train = without_repeats(Dataset(row for row in published if not is_held_out(row)))
        test = Dataset(  # no model is told the measured grain size
            replace(row, grain_size_um=None)
            for row in published
            if is_held_out(row) and row.collection in SCORED
        )
        kept = [
            r for r in solvus if not is_held_out(Measurement(Alloy(r.composition), source=r.source))
        ]
        taught = Teachers(equilibria, around_solvus(kept))
        model = Surrogate.load(
            train_ensemble(
                train,
                teachers=taught,
                seed=seed,
                **settings,
                **({} if with_intervals else {"members_per_fold": 0}),
            )
        )
        ours.append(model.predict(test))
        predicted = ours[-1].outputs
        tested += test
        second = predicted.phase_presence[:, len(MATRICES) :]
        phases[OURS].append(np.hstack([predicted.phase_probability, second]))
        means[OURS].append(predicted.mean)
        intervals[OURS].append(
            predicted.mean[:, [YIELD]] + Z_90 * predicted.sd[:, [YIELD]] * [-1, 1]
        )
        if with_peers:
            for name, mean in _peer_means(train, test):
                means[name].append(mean)
        if with_peers and with_intervals:
            for name, odds in phase_peers(train, test):
                phases[name].append(odds)
            for name, bounds in zip(
                ("even", "by spread"), _peer_intervals(train, test), strict=True
            ):
                intervals[f"conformal trees, {name}"].append(np.transpose(bounds))
    parts = ({k: np.concatenate(v) for k, v in d.items()} for d in (means, intervals, phases))
    return Trial(Dataset(tested), ours, *parts)


def _peer_means(train, test):
    """Each peer twice: on all of our rows, and on the scored set's rows alone."""
    known, new, targets = peer_features(train), peer_features(test), Labels.of(train)
    train_set, test_set = (np.array([row.collection for row in rows]) for rows in (train, test))
    for name, make in PEERS.items():
        pooled, apart = np.full((2, len(test), len(PROPERTIES)), np.nan)
        for index in (YIELD, ELONGATION):
            rows, values = targets.measured[:, index], targets.latent[:, index]
            pooled[:, index] = make().fit(known[rows], values[rows]).predict(new)
            for collection in set(test_set) & set(train_set[rows]):
                own, asked = rows & (train_set == collection), test_set == collection
                apart[asked, index] = make().fit(known[own], values[own]).predict(new[asked])
        yield f"{name}, all sets", pooled
        yield f"{name}, own set", apart


def _peer_intervals(train, test):
    rows = Dataset(row for row in train if row.yield_mpa)
    values, papers = Labels.of(rows).latent[:, YIELD], [row.source for row in rows]
    return conformal_trees(peer_features(rows), values, papers, peer_features(test))
