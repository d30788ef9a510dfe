"""Reading the folder of labels, and keeping of each what its database can be trusted for."""

from pathlib import Path
from typing import NamedTuple

import numpy as np
import pandas as pd

from hea_design.alloys import Composition
from hea_design.alloys.elements import DEFAULT_ELEMENTS
from hea_design.alloys.phase import MATRICES, NAMED_PHASES, SECOND_PHASES, NamedPhase
from hea_design.errors import InputError
from hea_design.models.thermodynamics.databases import DATABASES, LIQUID
from hea_design.tables.published.superalloys import Solvus

_SEEN_SHARE = 0.03  # of a phase, at which a paper reports it half of the time
_LEAST_PRESENCE = 0.1  # for its amount to be learned
_LEAST_LIQUID = 0.005
_LEAST_L12_FORMERS_AT_PCT = 3  # with less Al and Ti, the Ni database's L1₂ stands for a compound
_AS_TANTALUM = 0.3  # of the alloys with Nb in that database, which lacks Ta, stand for Ta too
_SOLVUS_OFFSETS_C = (-150, -50, 50, 120)


class Equilibria(NamedTuple):
    """Model-labelled states of n alloys. NaN is not known."""

    fractions: np.ndarray  # (n, DEFAULT_ELEMENTS)
    temp_c: np.ndarray
    presence: np.ndarray  # (n, NAMED_PHASES), from 0 to 1
    is_molten: np.ndarray  # 1.0 if any of it is
    amounts: np.ndarray  # (n, NAMED_PHASES): the fraction of each that is there

    def take(self, rows: np.ndarray) -> Equilibria:
        """These rows."""
        return Equilibria(*(column[rows] for column in self))


def read_equilibria(folder: Path) -> Equilibria:
    """All that `make_labels` has written to `folder`."""
    files = [file for file in sorted(folder.glob("*.csv")) if file.stat().st_size > 1]
    if not files:
        raise InputError(f"{folder} holds no labels: make them with `hea-design data label`")
    frame = pd.concat(map(pd.read_csv, files), ignore_index=True)
    codes, formulas = pd.factorize(frame["formula"])
    at_pct = pd.DataFrame(map(dict, map(Composition, formulas)), columns=list(DEFAULT_ELEMENTS))
    at_pct = at_pct.fillna(0).iloc[codes].reset_index(drop=True)
    is_false = at_pct["Al"] + at_pct["Ti"] < _LEAST_L12_FORMERS_AT_PCT
    frame.loc[is_false, NamedPhase.OTHER] += frame.loc[is_false, NamedPhase.L12]
    frame.loc[is_false, NamedPhase.L12] = 0

    presence = frame[list(NAMED_PHASES)] ** 2 / (frame[list(NAMED_PHASES)] ** 2 + _SEEN_SHARE**2)
    is_molten = (frame[LIQUID] > _LEAST_LIQUID).astype(float)
    presence[is_molten > 0] = np.nan
    compounds = [name for name in SECOND_PHASES if name not in (NamedPhase.HCP, NamedPhase.L12)]
    for name, database in DATABASES.items():
        own, is_past = frame["database"] == name, pd.Series(False, frame.index)
        for group, most in database.assessed_at_pct.items():
            is_past |= own & (at_pct[group.split()].sum(axis=1) > most)
        is_believed = (presence[is_past] > 0.5) & presence.columns.isin(compounds)
        is_believed |= (presence[is_past] < 0.5) & presence.columns.isin(MATRICES)
        presence[is_past] = presence[is_past].where(is_believed)
        presence.loc[own & ~is_false, list(database.silent_on)] = np.nan
        is_molten[is_past] = np.nan

    amounts = frame[list(NAMED_PHASES)].where(presence > _LEAST_PRESENCE)
    is_swapped = (frame["database"] == "nickel") & (at_pct["Nb"] > 0)
    is_swapped &= np.random.default_rng(0).random(len(formulas))[codes] < _AS_TANTALUM
    swapped = at_pct[is_swapped].rename(columns={"Nb": "Ta", "Ta": "Nb"})
    parts = [
        pd.concat([at_pct, swapped]) / 100,
        pd.concat([frame["temp_c"], frame["temp_c"][is_swapped]]),
        pd.concat([presence, presence[is_swapped]]),
        pd.concat([is_molten, is_molten[is_swapped] * np.nan]),
        pd.concat([amounts, amounts[is_swapped]]),
    ]
    return Equilibria(*(part.to_numpy(np.float32) for part in parts))


def around_solvus(rows: list[Solvus]) -> Equilibria:
    """L1₂ is there below each measured solvus, and is gone above it."""
    fractions = [[row.composition.get(s, 0) / 100 for s in DEFAULT_ELEMENTS] for row in rows]
    offsets = np.tile(_SOLVUS_OFFSETS_C, len(rows))
    temps_c = np.repeat([row.temp_c for row in rows], len(_SOLVUS_OFFSETS_C)) + offsets
    presence = np.full((len(offsets), len(NAMED_PHASES)), np.nan)
    presence[:, NAMED_PHASES.index(NamedPhase.L12)] = offsets < 0
    repeated = np.repeat(fractions, len(_SOLVUS_OFFSETS_C), axis=0).reshape(
        -1, len(DEFAULT_ELEMENTS)
    )
    parts = (repeated, temps_c, presence, np.where(offsets < 0, 0, np.nan), presence * np.nan)
    return Equilibria(*(part.astype(np.float32) for part in parts))
