"""Ni and Co superalloys, which know L1₂ best: Conduit et al. 2017, and two text-mined tables."""

import json
import zipfile
from collections import defaultdict
from contextlib import suppress
from dataclasses import replace
from pathlib import Path
from typing import NamedTuple

import pandas as pd

from hea_design.alloys import Alloy, Composition, Condition, Cooling, Origin, Route, Step, StepKind
from hea_design.alloys.composition import SMALLEST_AT_PCT
from hea_design.alloys.elements import SYMBOLS
from hea_design.errors import InputError
from hea_design.tables.dataset import Dataset, Measurement
from hea_design.tables.published.reported import without_traces

SUPERALLOYS = "superalloys"
_L12_SIZE = "l12_size_nm"
# Not elongation, which goes by whether an alloy is cast or wrought: the set does not tell.
_PROPERTIES = {"Yield Strength": "yield_mpa", "Ultimate Tensile Strength": "uts_mpa"}
# Only the strengthening phase is given, and all of these alloys hold carbides too.
_PHASES = {
    "GammaPrime": "FCC+L12+IM",
    "DoublePrime": "FCC+other+IM",
    "Both": "FCC+L12+other+IM",
    "YprimeandEta": "FCC+L12+other+IM",
}
_COOLINGS = {"Air": Cooling.AC, "Water": Cooling.WQ, "Oil": Cooling.WQ, "Furnace": Cooling.FC}
_HIGHEST_AGEING_C = 900
_MOST_OXYGEN_WT_PCT = 0.05  # more is a dispersion of oxides, which no route states


class Solvus(NamedTuple):
    """The temperature above which an alloy holds no L1₂."""

    composition: Composition
    temp_c: float
    source: str


def read_conduit(path: Path) -> Dataset:
    """Tensile results. One DOI stands for all, so an alloy's name is its source."""
    with zipfile.ZipFile(path) as archive:
        records = json.loads(archive.read("ni_superalloys_3.json"))
    tests: dict[tuple, dict] = defaultdict(dict)  # yield and UTS stand in records of their own
    for record in records:
        values = {each["name"]: each["scalars"][0]["value"] for each in record["properties"]}
        given = {e["element"]: e["idealWeightPercent"]["value"] for e in record["composition"]}
        wt_pct = {symbol: float(text.rstrip("*")) for symbol, text in given.items()}
        wt_pct = {symbol: pct for symbol, pct in wt_pct.items() if pct >= 10 * SMALLEST_AT_PCT}
        settings = [v for name, v in values.items() if name.endswith(("Temperature", " Time"))]
        tests[record["names"][0], tuple(sorted(wt_pct.items())), *sorted(settings)] |= values
    rows = []
    for (name, wt_pct, *_), values in tests.items():
        with suppress(InputError):
            rows.append(_measurement(name, dict(wt_pct), values))
    return Dataset(row for row in rows if row.has_properties)


def _measurement(name: str, wt_pct: dict[str, float], values: dict[str, str]) -> Measurement:
    if sum(wt_pct.get(symbol, 0) for symbol in ("O", "Y", "Th")) > _MOST_OXYGEN_WT_PCT:
        raise InputError("it is strengthened by oxides")
    route = _route(values)
    is_aged = any((step.temp_c or 0) <= _HIGHEST_AGEING_C for step in route)
    return Measurement(
        Alloy(without_traces(Composition.from_wt_pct(wt_pct)), route),
        Condition("tension", float(values["Test Temperature"])),
        **{ours: float(values.get(theirs, 0)) or None for theirs, ours in _PROPERTIES.items()},  # type: ignore[arg-type]
        phase=_PHASES.get(values.get("Strengthening Precipitate Phase", "")) if is_aged else None,
        source=name,
        collection=SUPERALLOYS,
    )


def _route(values: dict[str, str]) -> Route:
    """The set does not tell cast alloys from wrought ones, and writes 0 for what it lacks."""
    steps = []
    for number in range(1, 6):
        temp_c, time_h = (
            float(values.get(f"Heat treatment {number} {part}", 0))
            for part in ("Temperature", "Time")
        )
        cooling = _COOLINGS.get(values.get(f"Heat treatment {number} Cooling", "-").split()[0])
        kind = StepKind.ANNEAL if temp_c > _HIGHEST_AGEING_C else StepKind.AGE
        steps += [Step(kind, temp_c, time_h or None, cooling=cooling)] if temp_c else []
    return Route(steps, Origin.POWDER if values["Powder processed"] == "Yes" else Origin.UNKNOWN)


def read_aged_sizes(path: Path) -> Dataset:
    """Alloys in which L1₂ was measured after ageing. The table cites no papers."""
    rows = []
    for record in pd.read_excel(path).to_dict("records"):
        at_pct = {str(name): pct for name, pct in record.items() if name in SYMBOLS and pct > 0}
        *_, solution_c, solution_h, age_c, age_h, size_nm = record.values()
        with suppress(InputError):
            steps = (
                Step(StepKind.HOMOGENIZE, solution_c, solution_h),
                Step(StepKind.AGE, age_c, age_h),
            )
            alloy = Alloy(without_traces(at_pct), Route(steps))
            source = alloy.composition.system
            row = Measurement(alloy, phase="FCC+L12", source=source, collection=SUPERALLOYS)
            rows.append(replace(row, extra={_L12_SIZE: size_nm}))
    return Dataset(rows)


def l12_size_nm(row: Measurement) -> float | None:
    """The measured size, for a row of `read_aged_sizes`."""
    return row.extra.get(_L12_SIZE) if row.collection == SUPERALLOYS else None


def read_solvus(path: Path) -> list[Solvus]:
    """The solvus of L1₂, with each row's DOI."""
    rows = []
    for record in pd.read_excel(path, header=2).to_dict("records"):
        doi, temp_c, *_ = record.values()
        at_pct = {str(name): pct for name, pct in record.items() if name in SYMBOLS and pct > 0}
        with suppress(InputError):
            rows.append(Solvus(without_traces(at_pct), float(temp_c), str(doi).strip().lower()))
    return rows
