"""The units that tables come in."""

import re
import unicodedata
from functools import lru_cache

from hea_design.alloys.step import STEP_UNITS
from hea_design.alloys.typography import normalized

GRAMS = "g"  # of the elements of a charge, which need not sum to anything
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
    "cooling": {"k/s": (1, 0), "k/min": (1, 0), "k/h": (1, 0)},  # only read as `Cooling` does
    "amount": dict.fromkeys(("at%", "wt%", "%", "fraction", "ratio"), (1, 0)),
}  # fmt: skip
_SHARE = r"%|pct|percent(age)?|frac|fraction"
_SPELLINGS = {
    "%": r"%|pct|percent(age)?",
    "at%": rf"(at|atom|atomic|mol|mole|molar)({_SHARE})?|a/o|%at|%?byatom",
    "wt%": rf"(wt|weight|mass|gew|masse)({_SHARE})|wt|w/o|%wt|%?by(weight|mass|wt)",
    "fraction": r"frac|fraction|mm/mm",
    "ratio": r"(molar|mole|atomic)?ratio",
    "hv": r"(hv|vhn)[\d,]*",
    "um": r"μm|microns?",
    "c": r"(deg(rees?)?|o)c|celsius",
    "k": r"kelvins?|deg(rees?)?k",
    "f": r"deg(rees?)?f|fahrenheit",
    "kgf/mm2": r"k[gp]/mm2",
}
# Spellings that are no word of their own, or are several.
_REWRITTEN = {
    r"\bw ?\(([A-Z][a-z]?)\)(?:[ /,(]*%\)?)?": r"\1 wt%",
    r"(?i)(?:% ?\(?)?\bw/w\b(?:\)? ?%)?|% ?\(?m/m\b\)?|\bm/m\)? ?%|\bw ?/? ?%|\bwt\.? ?c/o"
    r"|[质質重]量(?:百?分[数數率比]?|比| ?%)|(?:중량|질량) ?%|\b(?:масс?|вес)\w*\.? ?(?:%|дол\w+)"
    r"|% ?(?:по )?(?:мас|вес)\w*|\b(?:massen?|gewichts)(?:anteile?|prozent)"
    r"|% ?(?:massique|(?:en|em|in) (?:masse|massa|masa|poids|peso))": " wt% ",
    r"(?i)\bhh?:(?:mm|min)(?::ss)?\b": "h",
    r"(?i)\b(?:10\^?3|1,?000|k) ?psi\b": "ksi",
}
_WRITTEN = {"mpa": "MPa", "gpa": "GPa", "pa": "Pa", "k": "K", "f": "°F", "c": "°C", "hv": "HV"}
_KNOWN = {unit for units in UNITS.values() for unit in units}


def with_usual_units(text: str) -> str:
    """`text` in plain type, with `wt%` for the likes of `% m/m`, and `ksi` for `10³ psi`."""
    text = normalized(text)
    for spelt, usual in _REWRITTEN.items():
        text = re.sub(spelt, usual, text)
    return text


@lru_cache(maxsize=1024)
def unit_named(text: str) -> str | None:
    """The unit that `text` spells, as a key of `UNITS`, or None."""
    plain = re.sub(
        r"^in\b|[\s._°˚^-]", "", with_usual_units(unicodedata.normalize("NFKC", text)).lower()
    )
    plain = re.sub(r"^c/", "k/", plain)
    if plain in _KNOWN:
        return plain
    return next((unit for unit, spelt in _SPELLINGS.items() if re.fullmatch(spelt, plain)), None)


def quantity_of(field: str) -> str | None:
    """The key of `UNITS` for a field or an element; None where the field is text."""
    ending = "amount" if field[:1].isupper() else field.rpartition("_")[2]
    return ending if ending in UNITS else None


def is_converted(unit: str | None, quantity: str) -> bool:
    """Whether values in this unit differ from those that state none."""
    return unit in ("wt%", GRAMS) or UNITS[quantity].get(unit or "", (1, 0)) != (1, 0)


def unit_text(unit: str) -> str:
    """A key of `UNITS` as it is usually written."""
    return _WRITTEN.get(unit, unit)
