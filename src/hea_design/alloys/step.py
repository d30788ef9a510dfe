"""One process step, and its text."""

import difflib
import re
from dataclasses import dataclass
from enum import StrEnum
from typing import Any

from hea_design.alloys.typography import normalized
from hea_design.errors import InputError, checked_number

ZERO_CELSIUS_K = 273.15
HOT_WORK_MOST_MPA = 400.0  # the flow stress that a lab's mill or press can work
SOLIDUS_GAP_C = 50.0  # a hot step stays this far under the solidus


class StepKind(StrEnum):
    """What can be done to a casting."""

    HOMOGENIZE = "homogenize"
    HOT_ROLL = "hot-roll"
    FORGE = "forge"
    HIP = "hip"
    ROLL = "roll"
    ANNEAL = "anneal"
    AGE = "age"

    @classmethod
    def parse(cls, text: str) -> StepKind:
        """The kind with this name, in any of its usual spellings."""
        for kind, names in _KIND_NAMES.items():
            if text == kind or re.fullmatch(names, str(text).strip(), re.IGNORECASE):
                return kind
        _refuse_unmodelled(str(text))
        likely = difflib.get_close_matches(str(text).lower(), list(cls), n=1, cutoff=0.75)
        advice = f"did you mean {likely[0]}?" if likely else f"use {', '.join(cls)}"
        raise InputError(f"{text!r} is no process step: {advice}")


class Cooling(StrEnum):
    """How a heat treatment ends: water quench, air cool or furnace cool."""

    WQ = "WQ"
    AC = "AC"
    FC = "FC"

    @classmethod
    def parse(cls, text: str) -> Cooling:
        """The cooling that text such as `WQ`, `air cooled` or `10 K/min` names."""
        if rate := re.fullmatch(_COOLING_RATE, normalized(str(text)).strip(), re.IGNORECASE):
            _, hours, _ = STEP_UNITS[(rate[2] or rate[3]).lower()]
            k_s = float(rate[1].replace(",", ".")) / (3600 * hours)
            return next((slow for slow, most in _FASTEST_K_S.items() if k_s < most), cls.WQ)
        for cooling, names in _COOLING_NAMES.items():
            if re.fullmatch(f"(?:in )?(?:{names})", str(text).strip(), re.IGNORECASE):
                return cooling
        raise InputError(f"cooling is {text!r}: use {', '.join(cls)}")


HEAT_TREATMENTS = (StepKind.HOMOGENIZE, StepKind.ANNEAL, StepKind.AGE)
HOT_WORK = (StepKind.HOT_ROLL, StepKind.FORGE)
COLD_WORK = (StepKind.ROLL,)  # needs no furnace, and so has no cooling
SETTINGS = ("temp_c", "time_h", "reduction_pct", "pressure_mpa")
SETTINGS_OF: dict[StepKind, tuple[str, ...]] = {
    **dict.fromkeys(HEAT_TREATMENTS, ("temp_c", "time_h")),
    **dict.fromkeys(HOT_WORK, ("temp_c", "reduction_pct")),
    **dict.fromkeys(COLD_WORK, ("reduction_pct",)),
    StepKind.HIP: ("temp_c", "pressure_mpa", "time_h"),
}
_LIMITS = {
    "temp_c": (20, 3400),
    "time_h": (1e-4, 1e5),
    "reduction_pct": (0.1, 99.9),
    "pressure_mpa": (0.1, 1e4),
}
_KIND_NAMES = {
    StepKind.HOMOGENIZE: r"homogeni[sz](?:ation|ing|ed|e)|homog?|hom",
    StepKind.HOT_ROLL: r"hot[\s_-]*roll(?:ing|ed)?|hr",
    StepKind.FORGE: r"(?:hot[\s_-]*)?forg(?:ing|ed|e)|hot[\s_-]*work(?:ing|ed)?|hw|hf",
    StepKind.HIP: r"hip(?:ping|ped|ed)?",
    StepKind.ROLL: r"(?:cold[\s_-]*)?roll(?:ing|ed)?|cold[\s_-]*work(?:ing|ed)?|cr|cw",
    StepKind.ANNEAL: r"anneal(?:ing|ed)?|recrystalli[sz](?:ation|ed|e)|(?-i:ANN|RX|SH?T)"
    r"|heat[\s_-]*treat(?:ment|ed)?"
    r"|solution(?:[\s_-]*(?:treat(?:ment|ed)?|anneal(?:ing|ed)?)|i[sz](?:ing|ed|e))",
    StepKind.AGE: r"age?ing|aged?",
}
_AS_UNKNOWN = "write unknown in place of it and all before it"
# Processes that no step stands for, and what to write for them.
_UNMODELLED = {
    r"swag(?:e|ed|ing)|(?:cold|wire)[\s-]*draw(?:n|ing)|(?:warm|cryo\w*)[\s-]*roll\w*"
    r"|pre-?strained": "the nearest is roll, or hot-roll, with the same reduction",
    r"extru(?:de|ded|sion)": "the nearest is forge, with the same reduction of area",
    r"(?-i:SLM|L-?PBF|DED|EBM)|(?:as|3d)[\s-]*(?:printed|built)|selective laser melt\w*"
    r"|additive(?:ly)? manufactur\w*|melt[\s-]*sp(?:un|inning)": _AS_UNKNOWN,
    r"(?-i:HPT|ECAP)|high[\s-]*pressure torsion|friction[\s-]*stir\w*": _AS_UNKNOWN,
}
UNMODELLED = "|".join(_UNMODELLED)
_COOLED = r"(?:[\s_-]*(?:cool|quench)(?:ing|ed)?)?"
_BATH = r"(?:(?:iced?|cold)[ -])?(?:water|oil)"
_COOLING_NAMES = {
    Cooling.AC: rf"a\.?[cq]\.?|air{_COOLED}|(?:cool|quench)(?:ing|ed)? in air",
    Cooling.WQ: rf"[wo]\.?q\.?|{_BATH}{_COOLED}|quench(?:ing|ed)?(?: in {_BATH})?",
    Cooling.FC: rf"f\.?c\.?|(?:furnace|slow(?:ly)?){_COOLED}|cool(?:ing|ed)? in (?:the )?furnace",
}
_COOLING_RATE = (
    r"(?:cool(?:ing|ed)? (?:at )?)?(\d+(?:[.,]\d+)?)\s*°?\s*[ck]\s*(?:/\s*(s|min|h)|(s|min|h)[-−]1)"
)
_FASTEST_K_S = {Cooling.FC: 1.0, Cooling.AC: 30.0}
COOLING_NAME = "|".join([_COOLING_RATE, *_COOLING_NAMES.values()])
# unit: (setting, scale, offset)
STEP_UNITS: dict[str, tuple[str, float, float]] = {
    "c": ("temp_c", 1, 0),
    "k": ("temp_c", 1, -ZERO_CELSIUS_K),
    "f": ("temp_c", 5 / 9, -160 / 9),
    **dict.fromkeys(("h", "hr", "hrs", "hour", "hours"), ("time_h", 1, 0)),
    **dict.fromkeys(("min", "mins", "minute", "minutes"), ("time_h", 1 / 60, 0)),
    **dict.fromkeys(("s", "sec", "second", "seconds"), ("time_h", 1 / 3600, 0)),
    **dict.fromkeys(("d", "day", "days"), ("time_h", 24, 0)),
    **dict.fromkeys(("week", "weeks"), ("time_h", 168, 0)),
    "ks": ("time_h", 1 / 3.6, 0),
    "%": ("reduction_pct", 1, 0),
    "mpa": ("pressure_mpa", 1, 0),
}
_PRINTED_UNITS = {"temp_c": "C", "reduction_pct": "%", "pressure_mpa": "MPa"}
STEP_NAME = re.compile(
    rf"(?<![a-z])(?!(?<=\d)hr|(?<=\d )hr)(?:{'|'.join(_KIND_NAMES.values())})(?![a-z])", re.I
)
_FILLER = re.compile(
    r"(?:[\s,;:/@()×+]|-(?!\d)|(?<=[a-z%])-|\.$"
    r"|(?:in|under) (?:an? )?(?:vacuum|argon|ar|air)(?: atmosphere)?"
    r"(?![a-z])(?![\s-]*(?:cool|quench))"
    r"|(?:as|at|for|to|by|and|then|followed|with|of|thickness|reduction|x)(?![a-z]))*",
    re.IGNORECASE,
)
AT_ROOM = r"(?-i:RT|R\.T\.?)|room[\s-]*temp(?:erature)?|ambient(?: temp(?:erature)?)?"
_WORD = re.compile(
    rf"(?:{COOLING_NAME})(?![a-z])|"
    rf"(?P<number>-?(?:\d+(?:\.\d+|,\d\d?(?!\d))?|\.\d+))\s*(?:°|˚|o(?=c)|deg(?:rees?)?)?\s*(?P<unit>[a-z]+|%)",
    re.IGNORECASE,
)


@dataclass(frozen=True)
class Step:
    """A process step. A setting of None is unknown, which is not the same as zero."""

    kind: StepKind
    temp_c: float | None = None
    time_h: float | None = None
    reduction_pct: float | None = None
    pressure_mpa: float | None = None
    cooling: Cooling | None = None

    def __post_init__(self) -> None:
        object.__setattr__(self, "kind", StepKind.parse(self.kind))
        for name in SETTINGS:
            value = getattr(self, name)
            if value is None:
                continue
            if name not in SETTINGS_OF[self.kind]:
                takes = " and ".join(SETTINGS_OF[self.kind])
                is_hot = self.kind in COLD_WORK and name == "temp_c"
                advice = ": it is at room temperature, and else write hot-roll" * is_hot
                raise InputError(f"{self.kind} takes {takes}, but no {name}{advice}")
            value = checked_number(f"{name} of {self.kind}", value, *_LIMITS[name])
            # Kept as printed (times to 0.1 s), so that the text parses back to the same step.
            kept = round(value * 3600, 1) / 3600 if name == "time_h" else round(value, 2)
            object.__setattr__(self, name, kept)
        if self.cooling is not None:
            if self.kind in COLD_WORK:
                raise InputError(f"cold work cannot end in {self.cooling}")
            object.__setattr__(self, "cooling", Cooling.parse(self.cooling))

    @classmethod
    def parse(cls, text: str) -> Step:
        """Read text such as `anneal 800C 1h WQ` or `annealed at 800 °C for 1 hour`."""
        text = " ".join(normalized(text).split())
        _refuse_unmodelled(text)
        name = STEP_NAME.search(text)
        kind = StepKind.parse(name[0] if name else re.split(r"\s*\d", text)[0] or text)
        rest = STEP_NAME.sub(" ", text, count=1)
        rest = re.sub(rf"(?i)\b(?:{AT_ROOM}|rt)(?!\w)", " ", rest) if kind in COLD_WORK else rest
        found: dict = {}
        position = 0
        while (position := _FILLER.match(rest, position).end()) < len(rest):  # type: ignore[union-attr]
            word = _WORD.match(rest, position)
            if word is None or (word["unit"] and word["unit"].lower() not in STEP_UNITS):
                raise InputError(
                    f"cannot read {rest[position:].strip()!r} in {text!r}: give each number a "
                    "unit (C, K, h, min, s, % or MPa), and join steps with >"
                )
            if word["unit"]:
                setting, scale, offset = STEP_UNITS[word["unit"].lower()]
                value: Any = float(word["number"].replace(",", ".")) * scale + offset
            else:
                setting, value = "cooling", word[0]
            if setting == "time_h" and _is_part_of_time(rest[:position], value):
                value += found.pop(setting, 0)
            if setting in found and not (setting == "cooling" and _is_same_cooling(found, value)):
                raise InputError(f"{text!r} gives {setting} twice")
            found[setting] = value
            position = word.end()
        return cls(kind, **found)

    @property
    def settings(self) -> dict[str, Any]:
        """The settings that are known, with the cooling."""
        return {name: v for name, v in vars(self).items() if v is not None and name != "kind"}

    def covers(self, other: Step) -> bool:
        """Whether this is the same step, with all of its known settings and perhaps more."""
        return self.kind == other.kind and other.settings.items() <= self.settings.items()

    def __str__(self) -> str:
        words = [str(self.kind)]
        for name in SETTINGS_OF[self.kind]:
            if (value := getattr(self, name)) is not None:
                words.append(
                    _time_text(value) if name == "time_h" else f"{value:g}{_PRINTED_UNITS[name]}"
                )
        return " ".join([*words, self.cooling] if self.cooling else words)


def _refuse_unmodelled(text: str) -> None:
    for names, advice in _UNMODELLED.items():
        if name := re.search(rf"(?<![a-z])(?:{names})(?![a-z])", text, re.IGNORECASE):
            raise InputError(f"the model has no step like {name[0]!r}: {advice}")


def _is_part_of_time(before: str, time_h: float) -> bool:
    """Whether this is the `30min` of `1h 30min`."""
    last = re.search(r"\d\s*([a-z]+)\s*(?:and\s*)?$", before.lower())
    setting, hours, _ = STEP_UNITS.get(last[1] if last else "", ("", 0, 0))
    return setting == "time_h" and time_h < hours and not re.search(r"\d\.\d+\D*$", before)


def _is_same_cooling(found: dict, text: str) -> bool:
    return Cooling.parse(found["cooling"]) == Cooling.parse(text)


def _time_text(time_h: float) -> str:
    tenths = round(time_h * 36000)
    if tenths >= 36000 and tenths % 360 == 0:
        return f"{time_h:.10g}h"
    return f"{tenths / 600:.10g}min" if tenths % 300 == 0 else f"{tenths / 10:.10g}s"
