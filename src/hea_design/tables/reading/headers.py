"""What a column's header says that it holds."""

import re
import unicodedata
from functools import lru_cache
from typing import NamedTuple

from hea_design.alloys.elements import symbol_named
from hea_design.tables.reading.units import UNITS, quantity_of, unit_named

# Patterns match a header in lower case, without its unit, spaces and punctuation.
_TEMP = r"(temp|temperature|t)"
_TESTED = r"(tensile|tension|compressive|compression|c(?=ys))?"
_FIELDS = {
    "formula": r"(alloy|chemical|nominal)?(formula|composition|chemistry)",
    "label": r"(alloy|material|hea)s?(name|designation)?|name|designation|sample(name)?",
    "route": r"(process|processing|thermomechanical)?(route|history)"
    r"|process(ing)?(method|steps|conditions?)?"
    r"|(heat|thermomechanical)?treatment|(material|sample|alloy)?(condition|state)",
    "yield_mpa": rf"(02)?(offset)?{_TESTED}(yield(strength|stress|point)?|t?ys"
    r"|proof(stress|strength)|(σ|sigma)(y|ys|02)|sy)(02)?(offset)?",
    "uts_mpa": r"uts|(compressive|tensile)strength|ultimate(tensile)?(strength|stress)|rm"
    r"|(σ|sigma)(uts|u|b)",
    "elongation_pct": rf"{_TESTED}(total|fracture|failure)?(elongation|elong|el|te|ductility"
    r"|(ε|epsilon)[ft]?|plasticity)((to|at|after)(failure|fracture|break))?"
    r"|(fracture|failure|compressive)strain|strain(to|at)(failure|fracture|break)",
    "hardness_hv": r"(vickers)?(micro)?hardness(vickers|hv\d*)?|hv\d*|vhn|vickers",
    "grain_size_um": r"(mean|average|avg)?grain(size|diameter)",
    "phase": r"(observed|xrd)?phases?(xrd|present|structure|constitution)?"
    r"|(crystal|micro)?structure",
    "test": r"test(ing)?(type|mode|method)?|typeoftest|loading(mode)?",
    "test_temp_c": rf"(tensile)?test(ing)?{_TEMP}|{_TEMP}(of)?test",
    "source": r"source",
    "doi": r"(reference)?doi",
    "url": r"url|link",
    "reference": r"refs?|references?|citation|paper",
    "collection": r"collection",
    "lower_bounds": r"lowerbounds",
    "cooling": r"cooling(method|medium)?|quench(ing)?medium",
    "water_quench": r"(water)?quench(ed|ing)?|wq",
    "slow_cool": r"(slow|furnace)cool(ed|ing)?",
}  # fmt: skip
_STAGES = {
    "homogenize": r"hom(o|og)?|homogeni[sz](e|ed|ing|ation)",
    "solution": r"solution(treat(ed|ment)?|anneal(ing)?|i[sz](e|ed|ing))?",
    "hot_roll": r"hotroll(ed|ing)?|hr",
    "forge": r"(hot)?forg(e|ed|ing)",
    "hip": r"hip(ped|ping)?",
    "cold_roll": r"(cold)?roll(ed|ing)?|cr|coldwork|cold(?=reduction)|(?=(thickness)?reduction$)",
    "anneal": r"(ann|anneal(ed|ing)?|recrystalli[sz]ation)1?",
    "anneal2": r"(ann|anneal(ing)?)2|(second|2nd)anneal(ing)?",
    "age": r"(aged?|age?ing)1?",
    "age2": r"(age|age?ing)2",
    "ht1": r"(ht|heattreat(ment)?)1",
    "ht2": r"(ht|heattreat(ment)?)2?",
    "ht3": r"(ht|heattreat(ment)?)3",
}
_SETTINGS = {
    "temp_c": _TEMP,
    "time_h": r"(hold(ing)?)?(time|duration|t)|hold",
    "pct": r"(thickness)?reduction(ratio)?|ratio",
    "pressure_mpa": r"press(ure)?|p",
    "cooling": r"cooling|quench",
}
_SETTING_BY_QUANTITY = {"c": "temp_c", "h": "time_h", "pct": "pct", "mpa": "pressure_mpa"}
MEASURED = r"measured|experimental|exp|actual|eds|icp"
_AMOUNT_WORDS = (
    r"nominal|planned|target|composition|content|amount|concentration|conc|elements?|of|x"
)
# What the tool's own outputs add to an alloy.
_COMPUTED = re.compile(
    r"(yield|elongation|uts|hardness)_(low|high)_\w+|(phase|goal)_probability"
    r"|meets_goal|misses|warning|in_domain|nearest|density_g_cm3|cost_usd_kg|solidus_c"
)
_PROCESS_LIKE = re.compile(
    r"anneal|homogen|roll|forg|quench|heattreat|age?ing|^age|^hip|^ht\d?|solutioni|swag|extru|sinter"
    r"|^hpt|ecap|coldwork|drawing|^temp(erature)?\d?$|^(hold(ing)?)?(time|duration)\d?$|reduction"
)
_NO_SETTING = re.compile(r"^t[msg]$|melt|solidus|liquidus|solvus|trans|curie")
_BOOKKEEPING = {
    "atmosphere", "batch", "by", "comment", "comments", "date", "direction", "furnace", "id",
    "mill", "no", "note", "notes", "operator",
}  # fmt: skip


class Meaning(NamedTuple):
    """A field, an element's symbol or a process column such as `anneal.temp_c`, and its unit."""

    field: str
    unit: str | None = None

    @property
    def quantity(self) -> str | None:
        """The key of `UNITS` for its numbers; None for text."""
        return quantity_of(self.field.rpartition(".")[2])

    def takes(self, unit: str | None) -> bool:
        """Whether its values can be in this unit."""
        quantity = "amount" if self.field in ("formula", "label") else self.quantity
        return unit is None or unit in UNITS.get(quantity or "", ())


@lru_cache(maxsize=4096)
def meaning_of(header: str) -> Meaning | None:
    """What `header` names, as `Meaning("yield_mpa", "gpa")` for `Yield Strength (GPa)`."""
    for words, unit in _readings(header):
        name = re.sub(f"^({MEASURED})", "", "".join(words))
        fields = [field for field, pattern in _FIELDS.items() if re.fullmatch(pattern, name)]
        for field in [*fields, _element(words), *_process_fields(name, unit)]:
            if field and (meaning := Meaning(field, unit)).takes(unit):
                return meaning
    return None


def unit_in(header: str) -> str | None:
    """The unit that a header ends in."""
    return next((unit for _, unit in _readings(header) if unit), None)


def is_computed(header: str) -> bool:
    """Whether this is a column that the tool itself works out."""
    return _COMPUTED.fullmatch(header.lower()) is not None


def looks_like_setting(header: str) -> bool:
    """Whether a header that was not understood may hold an element or a process setting."""
    for words, unit in _readings(header):
        if words[-1:] and words[-1] in _BOOKKEEPING:
            return False
        name = "".join(words)
        is_amount = unit in ("at%", "wt%") and "%" in header and not {"total", "sum"} & set(words)
        is_bare = not words or (words == ["t"] and unit is not None)
        is_heat = unit in UNITS["c"] and re.search(r"°|temp", header.lower())
        is_process = (is_heat and not _NO_SETTING.search(name)) or _PROCESS_LIKE.search(name)
        if is_amount or is_bare or is_process:
            return bool(words or unit)
    return False


def _readings(header: str) -> list[tuple[list[str], str | None]]:
    """The header's words with each part that may be its unit taken out, and then with none."""
    text = unicodedata.normalize("NFKC", header).lower()[:200]
    text = re.sub(r"^(property|identifier): |\$|\^\\circ", "", text).replace("\\mu", "μ")
    tokens = re.findall(r"[^\W_]+|%|/", re.sub(r"0\.2 ?%", "0.2 ", text))
    spans = [(start, len(tokens)) for start in range(len(tokens))][-4:]
    spans += [(0, 2), (0, 1), *((start, start + 1) for start in range(1, len(tokens) - 1))]
    readings = [
        (tokens[:start] + tokens[end:], unit)
        for start, end in spans
        if (unit := unit_named(" ".join(tokens[start:end])))
    ]
    return [
        ([word for word in words if word != "/"], unit)
        for words, unit in [*readings, (tokens, None)]
    ]


def _element(words: list[str]) -> str | None:
    rest = [word for word in words if not re.fullmatch(f"{_AMOUNT_WORDS}|{MEASURED}", word)]
    return symbol_named(rest[0].removeprefix("x")) if len(rest) == 1 else None


def _process_fields(name: str, unit: str | None) -> list[str]:
    fields = []
    for stage, spelt in _STAGES.items():
        if not re.search(spelt, name):
            continue
        for setting, word in _SETTINGS.items():
            if re.fullmatch(f"({spelt})({word})|({word})(of)?({spelt})", name):
                fields.append(f"{stage}.{setting}")
        if name and re.fullmatch(spelt, name):
            by_unit = [s for q, s in _SETTING_BY_QUANTITY.items() if unit in UNITS[q]]
            fields.append(f"{stage}.{by_unit[0] if by_unit else 'step'}")
    return fields
