"""One process step, and its text."""

import re
import unicodedata
from dataclasses import dataclass
from enum import StrEnum

from hea_design.errors import InputError, checked_number

ZERO_CELSIUS_K = 273.15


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
    def parse(cls, text: str) -> "StepKind":
        """The kind with this name, in any of its usual spellings."""
        name = re.sub(r"[\s_-]+", "-", text.strip().lower())
        try:
            return cls(_OTHER_NAMES.get(name, name))
        except ValueError:
            raise InputError(f"{text!r} is no process step: use {', '.join(cls)}") from None


class Cooling(StrEnum):
    """How a heat treatment ends: water quench, air cool or furnace cool."""

    WQ = "WQ"
    AC = "AC"
    FC = "FC"


HEAT_TREATMENTS = (StepKind.HOMOGENIZE, StepKind.ANNEAL, StepKind.AGE)
SETTINGS = ("temp_c", "time_h", "reduction_pct", "pressure_mpa")
SETTINGS_OF: dict[StepKind, tuple[str, ...]] = {
    **dict.fromkeys(HEAT_TREATMENTS, ("temp_c", "time_h")),
    StepKind.HOT_ROLL: ("temp_c", "reduction_pct"),
    StepKind.FORGE: ("temp_c", "reduction_pct"),
    StepKind.HIP: ("temp_c", "pressure_mpa", "time_h"),
    StepKind.ROLL: ("reduction_pct",),
}
_LIMITS = {
    "temp_c": (20, 3400),
    "time_h": (1e-4, 1e5),
    "reduction_pct": (0.1, 99.9),
    "pressure_mpa": (0.1, 1e4),
}
_OTHER_NAMES = {"homogenise": "homogenize", "cold-roll": "roll", "hotroll": "hot-roll"}
# unit: (setting, scale, offset)
_UNITS = {
    "c": ("temp_c", 1, 0),
    "k": ("temp_c", 1, -ZERO_CELSIUS_K),
    "h": ("time_h", 1, 0),
    "min": ("time_h", 1 / 60, 0),
    "s": ("time_h", 1 / 3600, 0),
    "%": ("reduction_pct", 1, 0),
    "mpa": ("pressure_mpa", 1, 0),
}
_PRINTED_UNITS = {"temp_c": "C", "reduction_pct": "%", "pressure_mpa": "MPa"}
_NAME = re.compile(r"(?:hot|cold)[\s_-]*roll|[a-z]+", re.IGNORECASE)
_WORD = re.compile(r"\s*(?:(-?\d*\.?\d+)\s*°?\s*([a-z]+|%)|(WQ|AC|FC)\b)", re.IGNORECASE)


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
                raise InputError(f"{self.kind} takes {takes}, but no {name}")
            value = checked_number(f"{name} of {self.kind}", value, *_LIMITS[name])
            # Kept as printed (times to 0.1 s), so that the text parses back to the same step.
            kept = round(value * 3600, 1) / 3600 if name == "time_h" else round(value, 2)
            object.__setattr__(self, name, kept)
        if self.cooling is not None:
            if self.kind == StepKind.ROLL:
                raise InputError(f"cold rolling cannot end in {self.cooling}")
            if self.cooling not in list(Cooling):
                raise InputError(f"cooling is {self.cooling!r}: use {', '.join(Cooling)}")
            object.__setattr__(self, "cooling", Cooling(self.cooling))

    @classmethod
    def parse(cls, text: str) -> "Step":
        """Read text such as `anneal 800C 1h WQ`."""
        text = unicodedata.normalize("NFKC", text).strip()
        name = _NAME.match(text)
        kind = StepKind.parse(name[0] if name else text)
        found: dict = {}
        position = name.end() if name else 0
        while position < len(text):
            word = _WORD.match(text, position)
            if word is None or (word[2] and word[2].lower() not in _UNITS):
                raise InputError(
                    f"cannot read {text[position:].strip()!r} in {text!r}: give each number a "
                    "unit (C, K, h, min, s, % or MPa), and join steps with >"
                )
            if word[3]:
                setting, value = "cooling", word[3].upper()
            else:
                setting, scale, offset = _UNITS[word[2].lower()]
                value = float(word[1]) * scale + offset
            if setting in found:
                raise InputError(f"{text!r} gives {setting} twice")
            found[setting] = value
            position = word.end()
        return cls(kind, **found)

    def __str__(self) -> str:
        words = [str(self.kind)]
        for name in SETTINGS_OF[self.kind]:
            if (value := getattr(self, name)) is not None:
                words.append(
                    _time_text(value) if name == "time_h" else f"{value:g}{_PRINTED_UNITS[name]}"
                )
        return " ".join([*words, self.cooling] if self.cooling else words)


def _time_text(time_h: float) -> str:
    tenths = round(time_h * 36000)
    if tenths >= 36000 and tenths % 360 == 0:
        return f"{time_h:.10g}h"
    return f"{tenths / 600:.10g}min" if tenths % 300 == 0 else f"{tenths / 10:.10g}s"
