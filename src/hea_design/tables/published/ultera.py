"""Contribution sheets of the ULTERA database: one property a row, with treatments in comments."""

import os
import re
from collections import defaultdict
from contextlib import suppress
from pathlib import Path
from statistics import median

import pandas as pd

from hea_design.alloys import Alloy, Condition, Cooling, Origin, Route, Step, StepKind
from hea_design.alloys.step import HEAT_TREATMENTS, SETTINGS_OF, STEP_UNITS, ZERO_CELSIUS_K
from hea_design.errors import InputError
from hea_design.tables.dataset import Dataset, Measurement
from hea_design.tables.published.reported import is_compression_in_disguise, reported_phases

_PROPERTIES = {  # pattern of the name: our name, and our unit in the sheet's
    r"(tensile|compressive) yield str\w+": ("yield_mpa", 1e6),
    r"(minimum )?((tensile|compressive) ductility|compressive plastic strain)": (
        "elongation_pct",
        1,
    ),
    r"uts|ucs|ultimate (tensile|compressive) str\w+": ("uts_mpa", 1e6),
    r"(micro|macro)?hardness": ("hardness_hv", 9.807e6),
}
_MELTING = {"AAM", "VAM", "AC", "AIM", "VIM", "IM", "DC", "VC"}
_POWDER = {"MA", "BM", "CIP", "SPS", "FAST(SPS)", "S"}
_QUENCHES = {"WQ", "OQ"}
_STEPS = {
    "H": StepKind.HOMOGENIZE,
    **dict.fromkeys(("A", "RX", "HT"), StepKind.ANNEAL),
    "AT": StepKind.AGE,
    "CR": StepKind.ROLL,
    "HR": StepKind.HOT_ROLL,
    **dict.fromkeys(("HF", "HW"), StepKind.FORGE),
    "HIP": StepKind.HIP,
}
_MENTIONS = {  # how a comment speaks of a step; any other clause with a temperature is a heating
    StepKind.HOT_ROLL: r"hot.roll",
    StepKind.FORGE: r"forg",
    StepKind.HIP: r"\bHIP",
    StepKind.ROLL: r"roll",
}
_CLAUSE_END = r";|\+|\bthen\b|\band (?=ag|ann|cold|hot|recr|homog|at )"
_OF_THE_MELT = r"liquid (maintained|held)|(molten|melted) at"
_SLOWLY_COOLED = r"furnan?ce.cool|slow(ly)? cool"
_MOST_SCATTER = 1.5
_COOLEST_C = 300  # of a homogenisation
_SETTING_PATTERNS = {
    "temp_c": r"(\d{3,4}) ?[*°]?([CK])",
    "time_h": r"(\d+\.?\d*) ?(h|min|s|day)",
    "reduction_pct": r"(\d+) ?(%)",
    "pressure_mpa": r"(\d+) ?(MPa)",
}


def read_ultera(folder: str | os.PathLike[str]) -> Dataset:
    """Measured rows on cast or sintered bulk alloys. Films, prints and ribbons are left out."""
    sheets = sorted(Path(folder).glob("*.xlsx"))
    if not sheets:
        raise InputError(f"{folder} holds no .xlsx file: give the folder of ULTERA's sheets")
    specimens: dict[tuple, dict] = defaultdict(lambda: defaultdict(list))
    for sheet in sheets:
        frame = pd.read_excel(
            sheet, header=8, usecols=range(14), dtype=str, engine="openpyxl"
        ).fillna("")
        for cells in frame.to_numpy():
            _, formula, phases, process, comment, name, method, _, kelvin, value, *_, doi = (
                cell.strip() for cell in cells
            )
            name = name.lower()
            for pattern, (ours, unit) in _PROPERTIES.items():
                if method == "EXP" and value and re.fullmatch(pattern, name):
                    test = "compression" if re.search("compressive|ucs", name) else "tension"
                    key = (doi.lower(), formula, phases, process, comment, test, kelvin or "298")
                    specimens[key][ours, "minimum" in name].append(float(value) / unit)
    rows = []
    for key, values in specimens.items():
        with suppress(InputError):  # a process that routes cannot express, or a slip in the sheet
            rows.append(_measurement(key, values))
    rows = [row for row in rows if not is_compression_in_disguise(row)]
    return Dataset(row for row in rows if row.has_properties or row.phase)


def _measurement(key: tuple, values: dict[tuple[str, bool], list[float]]) -> Measurement:
    doi, formula, phases, process, comment, test, kelvin = key
    return Measurement(
        Alloy(formula, _route(process, comment)),
        Condition(test, round(float(kelvin) - ZERO_CELSIUS_K)),
        **{name: _agreed(name, repeats) for (name, _), repeats in values.items()},  # type: ignore[arg-type]
        phase=reported_phases([re.sub(r"(?<=\+)\?", "IM", phases)]),
        lower_bounds=frozenset(name for name, is_minimum in values if is_minimum),
        source=doi,
        collection="ULTERA",
    )


def _agreed(name: str, repeats: list[float]) -> float | None:
    """Strengths far apart are no repeats: their rows have slipped."""
    is_scrambled = name != "elongation_pct" and max(repeats) > _MOST_SCATTER * min(repeats)
    return None if is_scrambled else median(repeats)


def _route(process: str, comment: str) -> Route:
    codes = [code.strip() for code in process.split("+")]
    if unknown := set(codes) - _MELTING - _POWDER - _QUENCHES - set(_STEPS):
        raise InputError(f"no step stands for {unknown}")
    if _POWDER.intersection(codes):
        return Route(origin=Origin.POWDER)
    clauses = re.split(_CLAUSE_END, re.sub(r"(?<=\d),(?=\d{3})", "", comment))
    clauses = [clause for clause in clauses if not re.search(_OF_THE_MELT, clause)]
    steps = []
    for code, following in zip(codes, [*codes[1:], ""], strict=True):
        if kind := _STEPS.get(code):
            clause = next((clause for clause in clauses if _describes(clause, kind)), None)
            if clause is not None:
                clauses.remove(clause)
            slow = Cooling.FC if re.search(_SLOWLY_COOLED, clause or "") else None
            cooling = Cooling.WQ if following in _QUENCHES else slow
            cooling = cooling if kind in HEAT_TREATMENTS else None
            steps.append(Step(kind, **_settings(clause or "", kind), cooling=cooling))
    return Route(steps)


def _describes(clause: str, kind: StepKind) -> bool:
    named = next((k for k, pattern in _MENTIONS.items() if re.search(pattern, clause)), None)
    if kind in HEAT_TREATMENTS:
        return named is None and re.search(_SETTING_PATTERNS["temp_c"], clause) is not None
    return named == kind


def _settings(clause: str, kind: StepKind) -> dict[str, float]:
    settings = {}
    for name in SETTINGS_OF[kind]:
        if found := re.search(_SETTING_PATTERNS[name], clause):
            _, scale, offset = STEP_UNITS[found[2].lower()]
            settings[name] = float(found[1]) * scale + offset
    if kind == StepKind.HOMOGENIZE and settings.get("temp_c", _COOLEST_C) < _COOLEST_C:
        del settings["temp_c"]  # it has lost a digit
    return settings
