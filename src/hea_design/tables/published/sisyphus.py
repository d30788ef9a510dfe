"""The records that Sisyphus, a language model's pipeline, extracted from papers on these alloys."""

import json
import re
from contextlib import suppress
from dataclasses import replace
from pathlib import Path

from hea_design.alloys import Alloy, Composition, Condition, Cooling, Origin, Route, Step, StepKind
from hea_design.alloys.alloy import is_room_temperature
from hea_design.alloys.elements import CARBON, DEFAULT_ELEMENTS, tabulated_properties
from hea_design.alloys.phase import NamedPhase, Phase
from hea_design.alloys.step import (
    COLD_WORK,
    HEAT_TREATMENTS,
    SETTINGS_OF,
    STEP_NAME,
    ZERO_CELSIUS_K,
)
from hea_design.errors import InputError
from hea_design.tables.dataset import Dataset, Measurement
from hea_design.tables.published import reported
from hea_design.tables.reading.free_text import stated

SISYPHUS = "Sisyphus"
_PRINTED = re.compile(r"laser|spin|directional|single|weld|additive|twin|slag|thixo|semi")
_MELTED = re.compile(r"melt|cast")
_POWDER = re.compile(r"mechanical alloying|ball mill|atomiz|sinter|hot press|cold isostatic|powder")
_COOLING = re.compile(r"(furnace )?(quench|cool)\w*")
_SETTING = re.compile(r"([a-z ]+): (.*?)(?=, [a-z ]+: |$)")
_SETTING_NAMES = {
    "temperature": "temp_c",
    "duration": "time_h",
    "reduction": "reduction_pct",
    "pressure": "pressure_mpa",
}
_LEAST_HOT_WORK_C = 600
# What no cast alloy does, and so shows a record to be misread.
_MOST_CARBON_AT_PCT = 8
_LEAST_FCC_VALENCE = 6.8
_HOTTEST_SHARE = 0.89  # of the mean melting point
_MOST_YIELD_MPA = {"tension": 2500, "compression": 3500}
_LEAST_MPA = {"any": 80, "without FCC": 400, "rolled": 500}
_HEAVY_ROLLING_PCT, _ROLLED_MOST_PCT = 50, 25
_LARGEST_FRACTION, _DUCTILE_HARDENING = 1.2, 1.4
_SOFTENING_C, _SOFT_FCC_MOST_MPA = 1000, 850


def read_sisyphus(path: Path) -> Dataset:
    """Cast or sintered alloys on routes that can be stated, less records that defy physics."""
    _, *records = json.loads(path.read_bytes())
    rows = []
    for record in records:
        with suppress(InputError):
            if not reported.is_in_standing_test_set(record["doi"]):
                rows.append(_without_fraction(_measurement(record)))
    ours = Dataset(rows).within(DEFAULT_ELEMENTS)
    rows = [row for row in ours if row.has_properties or row.phase]
    rows = [row for row in rows if _is_possible(row) and _fits_its_state(row)]
    rows = [row for row in rows if not reported.is_compression_in_disguise(row)]
    return Dataset(reported.with_lost_treatments(reported.with_stopped_tests(rows)))


def _measurement(record: dict) -> Measurement:
    test = "compression" if record["test_type"] == "compressive" else "tension"
    temp_c = _temp_c(record["test_temperature"])
    if temp_c is None:
        raise InputError("the test has no one temperature")
    return Measurement(
        Alloy(_composition(record), _route(record["processes"] or [])),
        Condition(test, round(temp_c)),
        yield_mpa=record["ys"],
        uts_mpa=record["uts"],
        elongation_pct=record["strain"],
        phase=reported.reported_phases(record["phase"] or []),
        source=record["doi"].strip().lower(),
        collection=SISYPHUS,
    )


def _without_fraction(row: Measurement) -> Measurement:
    """A strain of 1.2 or less in a plainly ductile alloy was given as a fraction, so is unsure."""
    yield_mpa, test = row.yield_mpa or 0, row.condition
    is_ductile = (
        row.phase == Phase.FCC
        or (test.test == "compression" and test.test_temp_c >= _LEAST_HOT_WORK_C)
        or (row.uts_mpa or 0) > _DUCTILE_HARDENING * yield_mpa > 0
        or (row.phase is None and 0 < yield_mpa < _LEAST_MPA["rolled"])
    )
    is_unsure = is_ductile and (row.elongation_pct or 0) <= _LARGEST_FRACTION
    return replace(row, elongation_pct=None) if is_unsure else row


def _composition(record: dict) -> Composition:
    formula = record["composition"]
    if record["composition_type"] == "weight":
        if sum(map(float, re.findall(r"\d+\.?\d*", formula))) < 90:
            raise InputError("molar ratios are not by weight")
        formula += " wt%"
    return reported.without_traces(Composition(formula))


def _route(processes: list[str]) -> Route:
    origin, steps = Origin.UNKNOWN, list[Step]()
    for process in processes:
        name, _, rest = process.lower().partition(":")
        settings = dict(_SETTING.findall(process.partition(":")[2].strip()))
        settings = {key.strip(): text for key, text in settings.items()}
        if _PRINTED.search(name):
            raise InputError(f"no step stands for {name}")
        if _POWDER.search(name):
            origin, steps = Origin.POWDER, []
        elif _MELTED.search(name):
            origin, steps = Origin.CAST, []
        elif _COOLING.fullmatch(name):
            if steps and steps[-1].kind not in COLD_WORK:
                steps[-1] = replace(steps[-1], cooling=_cooling(f"{name} {rest}"))
        else:
            steps.append(_step(name.replace("hot isostatic pressing", "hip"), settings))
    return Route(steps, origin)


def _cooling(text: str) -> Cooling | None:
    said = {Cooling.FC: "furnace|slow|/min", Cooling.AC: r"\bair", Cooling.WQ: "water|oil|quench"}
    return next((cooling for cooling, words in said.items() if re.search(words, text)), None)


def _step(name: str, texts: dict[str, str]) -> Step:
    if not STEP_NAME.fullmatch(name):
        raise InputError(f"no step stands for {name}")
    kind = StepKind.parse(name)
    settings = {
        setting: _setting(kind, setting, texts[key])
        for key, setting in _SETTING_NAMES.items()
        if key in texts and setting in SETTINGS_OF[kind]
    }
    temp_c = _temp_c(texts.get("temperature", ""))
    if kind in COLD_WORK and temp_c is not None and not is_room_temperature(temp_c):
        if temp_c < _LEAST_HOT_WORK_C:
            raise InputError("no step stands for warm or cryogenic rolling")
        return Step(StepKind.HOT_ROLL, temp_c, reduction_pct=settings.get("reduction_pct"))
    if kind not in COLD_WORK and temp_c is not None and is_room_temperature(temp_c):
        raise InputError("a hot step has lost its temperature")
    return Step(kind, **settings)  # type: ignore[arg-type]


def _temp_c(text: str) -> float | None:
    statement = stated(text)
    temps_c = statement.test_temps_c | statement.loose_temps_c
    return min(temps_c) if len(temps_c) == 1 else None


def _setting(kind: StepKind, setting: str, text: str) -> float | None:
    """A range, or a word such as `unknown`, gives None."""
    with suppress(InputError):
        return getattr(Step.parse(f"{kind} {text.lstrip('~')}"), setting)
    return None


def _mean(at_pct: Composition, name: str) -> float:
    return sum(pct * tabulated_properties(symbol)[name] for symbol, pct in at_pct.items()) / 100


def _is_possible(row: Measurement) -> bool:
    """A lost decimal point or bracket, or kelvin taken for °C, breaks one of these rules."""
    at_pct, steps, seen = row.alloy.composition, row.alloy.route.steps, row.phases
    if at_pct.get(CARBON, 0) > _MOST_CARBON_AT_PCT:
        return False
    cubic = seen.names & {NamedPhase.FCC, NamedPhase.BCC, NamedPhase.B2} if seen else None
    if cubic == {NamedPhase.FCC} and _mean(at_pct, "valence") < _LEAST_FCC_VALENCE:
        return False
    hottest_k = max((step.temp_c or 0 for step in steps), default=0) + ZERO_CELSIUS_K
    if hottest_k > _HOTTEST_SHARE * _mean(at_pct, "melting_k"):
        return False
    return (row.yield_mpa or 0) <= _MOST_YIELD_MPA[row.condition.test]


def _fits_its_state(row: Measurement) -> bool:
    """A lost rolling or anneal leaves a result at room temperature that its state cannot give."""
    if not (row.yield_mpa and is_room_temperature(row.condition.test_temp_c)):
        return True
    route, seen = row.alloy.route, row.phases
    last = route.steps[-1] if route.steps else None
    if last and last.kind in COLD_WORK and (last.reduction_pct or 0) >= _HEAVY_ROLLING_PCT:
        is_ductile = (
            row.condition.test == "tension" and (row.elongation_pct or 0) > _ROLLED_MOST_PCT
        )
        return row.yield_mpa >= _LEAST_MPA["rolled"] and not is_ductile
    is_treated = last and last.kind in HEAT_TREATMENTS and (last.temp_c or 0) >= _SOFTENING_C
    if row.phase == Phase.FCC and (is_treated or route == Route()):
        return _LEAST_MPA["any"] <= row.yield_mpa <= _SOFT_FCC_MOST_MPA
    has_fcc = seen is None or seen.names & {NamedPhase.FCC, NamedPhase.L12}
    return row.yield_mpa >= _LEAST_MPA["any" if has_fcc else "without FCC"]
