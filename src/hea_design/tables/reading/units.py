"""The units that tables come in."""

import re
import unicodedata
from functools import lru_cache

from hea_design.alloys.step import STEP_UNITS

_HV_PER_GPA = 1000 / 9.80665
# quantity: {unit: (scale, offset)}, into the unit that the quantity's name ends in
UNITS: dict[str, dict[str, tuple[float, float]]] = {
    "mpa": {"mpa": (1, 0), "gpa": (1e3, 0), "pa": (1e-6, 0), "n/mm2": (1, 0), "ksi": (6.894757, 0),
            "psi": (6.894757e-3, 0), "bar": (0.1, 0), "kgf/mm2": (9.80665, 0)},
    "pct": {"%": (1, 0), "fraction": (100, 0)},
    "hv": {"hv": (1, 0), "kgf/mm2": (1, 0), "gpa": (_HV_PER_GPA, 0), "mpa": (_HV_PER_GPA / 1e3, 0)},
    "um": {"um": (1, 0), "nm": (1e-3, 0), "mm": (1e3, 0)},
    "c": {unit: (a, b) for unit, (name, a, b) in STEP_UNITS.items() if name == "temp_c"},
    "h": {unit: (a, b) for unit, (name, a, b) in STEP_UNITS.items() if name == "time_h"},
    "amount": dict.fromkeys(("at%", "wt%", "%", "fraction", "ratio"), (1, 0)),
}  # fmt: skip
_SPELLINGS = {
    "%": r"%|pct|percent",
    "at%": r"(at|atom|atomic|mol|mole|molar)(%|pct|percent|frac|fraction)?|a/o|%at",
    "wt%": r"(wt|weight|mass)(%|pct|percent|frac|fraction)|wt|w/o|%wt",
    "fraction": r"frac|fraction|mm/mm",
    "ratio": r"(molar|mole|atomic)?ratio",
    "hv": r"(hv|vhn)[\d,]*",
    "um": r"μm|microns?",
    "c": r"(deg(rees?)?|o)c|celsius",
    "k": r"kelvin",
    "f": r"degf",
}
_KNOWN = {unit for units in UNITS.values() for unit in units}


@lru_cache(maxsize=1024)
def unit_named(text: str) -> str | None:
    """The unit that `text` spells, as a key of `UNITS`, or None."""
    plain = re.sub(r"^in\b|[\s._°˚^-]", "", unicodedata.normalize("NFKC", text).lower())
    if plain in _KNOWN:
        return plain
    return next((unit for unit, spelt in _SPELLINGS.items() if re.fullmatch(spelt, plain)), None)


def quantity_of(field: str) -> str | None:
    """The key of `UNITS` for a field or an element; None where the field is text."""
    ending = "amount" if field[:1].isupper() else field.rpartition("_")[2]
    return ending if ending in UNITS else None
