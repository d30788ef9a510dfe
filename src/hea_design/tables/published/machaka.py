"""Machaka et al., Data in Brief 38, 107346 (2021): phases, with the treatment that gave them."""

import re
from collections import defaultdict
from contextlib import suppress
from dataclasses import replace
from pathlib import Path

import pandas as pd

from hea_design.alloys import Alloy, Cooling, Origin, Route, Step, StepKind
from hea_design.alloys.elements import ALLOYING_ELEMENTS
from hea_design.alloys.step import COLD_WORK
from hea_design.errors import InputError
from hea_design.tables.dataset import Dataset, Measurement
from hea_design.tables.published.reported import reported_phases

MACHAKA = "Machaka 2021"
_WORKING = {"CW": StepKind.ROLL, "CR": StepKind.ROLL, "HW": StepKind.FORGE, "HIP": StepKind.HIP}
_LEAST_HEAT_C = 100


def read_machaka(path: Path) -> Dataset:
    """The rows whose route can be stated. None has a strength."""
    frame = pd.read_csv(path, encoding="cp1252", encoding_errors="replace", dtype=str).fillna("")
    rows = []
    for record in frame.to_dict("records"):
        with suppress(InputError):
            rows.append(_measurement(record))
    return Dataset(row for row in rows if row.phase)


def _measurement(record: dict) -> Measurement:
    amounts = {
        name: float(x) for name, x in record.items() if name in ALLOYING_ELEMENTS and float(x or 0)
    }
    listed = re.split(r"\W*(?:\+|_PLUS_)\W*", record["Microstructure_"])
    if record["IM_Structure"]:
        listed = [*(name for name in listed if name.lower() != "im"), record["IM_Structure"]]
    return Measurement(
        Alloy(amounts, _route(record)),
        phase=reported_phases(listed),
        source=record["References"].strip().lower() or record["Alloy"],
        collection=MACHAKA,
    )


def _route(record: dict) -> Route:
    if record["HPR"] in ("HPT", "CD"):
        raise InputError("no step stands for torsion or drawing")
    steps = _heat(StepKind.HOMOGENIZE, record["Homogenization_Temp"], record["Homogenization_Time"])
    codes = dict.fromkeys((record["Hot-Cold_Working"], record["HPR"]))
    steps += [Step(kind) for kind in dict.fromkeys(map(_WORKING.get, codes)) if kind]
    steps += _heat(StepKind.ANNEAL, record["Annealing_Temp"], record["Annealing_Time_(min)"])
    heats = [place for place, step in enumerate(steps) if step.temp_c]
    if heats and record["Quenching"]:
        cooling = Cooling.parse(record["Quenching"].replace(" min?1", "/min"))
        steps[heats[-1]] = replace(steps[heats[-1]], cooling=cooling)
    return Route(steps, Origin.POWDER if record["Sythesis_Route"] == "PM" else Origin.CAST)


def _heat(kind: StepKind, temp_c: str, minutes: str) -> list[Step]:
    """A garbled degree sign follows some numbers."""
    temp, time = (float(re.sub(r"[^\d.]", "", cell) or 0) for cell in (temp_c, minutes))
    return [Step(kind, temp, time / 60 or None)] if temp >= _LEAST_HEAT_C else []


def with_routes_from(machaka: Dataset, rows: Dataset) -> Dataset:
    """Fill in a treated alloy's route, where its paper has one such result and one such route."""

    def alloy_in_paper(row: Measurement) -> tuple:
        return row.source, tuple((s, round(pct)) for s, pct in row.alloy.composition.items())

    routes: dict[tuple, set[Route]] = defaultdict(set)
    results: dict[tuple, int] = defaultdict(int)
    for row in machaka:
        routes[alloy_in_paper(row)] |= {row.alloy.route} if row.alloy.route.steps else set()
    for row in rows:
        results[alloy_in_paper(row), row.condition] += _is_treated(row.alloy.route)

    def filled(row: Measurement) -> Measurement:
        key = alloy_in_paper(row)
        if not (
            _is_treated(row.alloy.route) and len(routes[key]) == results[key, row.condition] == 1
        ):
            return row
        (route,) = routes[key]
        is_clear = route.steps[-1].kind not in COLD_WORK  # its order is often reversed
        return replace(row, alloy=Alloy(row.alloy.composition, route)) if is_clear else row

    return Dataset(map(filled, rows))


def _is_treated(route: Route) -> bool:
    return bool(route.steps) or route.origin == Origin.WROUGHT
