"""Thermo-Calc's solidus for published compositions, as Brent Vela tabulated it."""

from collections.abc import Iterable
from pathlib import Path

import pandas as pd

from hea_design.alloys import Composition
from hea_design.alloys.elements import DEFAULT_ELEMENTS, SYMBOLS
from hea_design.tables.published.reported import is_in_standing_test_set

_WHOLE = 0.999


def read_solidus_c(paths: Iterable[Path]) -> dict[Composition, float]:
    """One value for each composition of the default elements."""
    found = {}
    for path in paths:
        frame = pd.read_csv(path).rename(columns={"REFERENCE: doi": "doi"})
        frame = frame.dropna(subset="Solidus_C_TC").fillna({"doi": ""})
        for row in frame.to_dict("records"):
            amounts = {str(s): round(x, 3) for s, x in row.items() if s in SYMBOLS and x >= 5e-4}
            is_ours = sum(row.get(symbol, 0) for symbol in DEFAULT_ELEMENTS) > _WHOLE
            is_ours &= set(amounts) <= set(DEFAULT_ELEMENTS)
            if is_ours and not is_in_standing_test_set(row["doi"]):
                found[Composition(amounts)] = row["Solidus_C_TC"]
    return found
