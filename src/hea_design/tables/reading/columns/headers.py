"""What a column's header says that it holds."""

import re
from functools import lru_cache
from typing import NamedTuple

from hea_design.alloys import Route
from hea_design.alloys.elements import symbol_named
from hea_design.alloys.properties import PROPERTIES, RANGES, TESTED
from hea_design.tables.reading.free_text import Statement, stated
from hea_design.tables.reading.glossary import in_english
from hea_design.tables.reading.units import GRAMS, UNITS, quantity_of, unit_named, with_usual_units

# Patterns match a header in lower case, without its unit, spaces and punctuation.
_TEMP = r"(temp|temperature|t)"
SYNTHESIS = r"(syn?thesis|fabrication|preparation|production|manufactur(e|ing)|melting|casting)"
FIELDS = {
    "formula": r"(alloy|chemical|nominal)?(formula|composition|chemistry)",
    "label": r"(alloy|material|hea)s?(name|designation)?|name|designation|sample(name)?",
    "route": r"(process|processing|thermomechanical)?(route|history)"
    rf"|process(ing)?(method|steps|conditions?)?|{SYNTHESIS}(method|route|process|technique)"
    r"|synthesis|fabrication|manufacturing"
    r"|(heat|thermomechanical)?treatment|(material|sample|alloy)?(condition|state)",
    **{column: each.headers for column, each in PROPERTIES.items()},
    "grain_size_um": r"grain(size|diameter)",
    "phase": r"(observed|named|xrd|constituent|(type|kind)s?of)?phases?"
    r"(xrd|present|structure|constitution|type|observed|identified)?|(crystal|micro)?structure",
    "test": r"test(ing)?(type|mode|method)?|typeoftest|loading(mode)?",
    "test_temp_c": rf"(tensile|compression)?test(ing)?{_TEMP}|{_TEMP}(of)?test",
    "source": r"source",
    "doi": r"(reference)?dois?",
    "url": r"url|link",
    "reference": r"refs?|references?|citation|paper",
    "collection": r"collection",
    "lower_bounds": r"lowerbounds",
    "cooling": r"cooling(method|medium|rate)?|quench(ing)?medium",
    "water_quench": r"(water)?quench(ed|ing)?|wq",
    "slow_cool": r"(slow|furnace)cool(ed|ing)?",
}  # fmt: skip
_STAGES = {
    "homogenize": r"hom(o|og)?|homogeni[sz](e|ed|ing|ation)",
    "solution": r"solution(treat(ed|ment)?|anneal(ing)?|i[sz](e|ed|ing))?|sh?t",
    "hot_roll": r"hotroll(ed|ing)?|hr",
    "forge": r"(hot)?forg(e|ed|ing)|hotwork(ed|ing)?",
    "hip": r"hip(ped|ping)?",
    "cold_roll": r"coldroll(ed|ing)?|c[rw]|coldwork(ed|ing)?|cold(?=reduction)",
    "roll": r"roll(ed|ing)?|(?=(thickness)?reduction$)",
    "anneal": r"(ann|anneal(ed|ing)?|recrystalli[sz]ation|rx(?=t))1?",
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
MEASURED = r"measured|experimental|experiment|exp|actual|analy[sz]ed|e[dp][sx]|wds|epma|xrf|icp"
NOT_MEASURED = re.compile(r"predict|calculat|simulat|model|literature|target|required", re.I)
_AMOUNT_WORDS = (
    r"nominal|planned|target|composition|content|amount|concentration|conc|elements?|of|x|by|in"
)
_MEAN = r"mean|average|avg|ave"
_REPEAT = r"(no|test|run|indent|point|spec|specimen|sample)?(?!77)\d\d?"
_LONGEST = 200
OBSERVED = (*RANGES, "phase")


class Meaning(NamedTuple):
    """A field, an element's symbol or a process column such as `anneal.temp_c`, and its unit.

    The rest is what a header adds, as `YS at 800 °C` and `Annealing temp (1 h)` do.
    """

    field: str
    unit: str | None = None
    test: str | None = None
    test_temp_c: float | None = None
    route: Route | None = None
    settings: tuple[tuple[str, float], ...] = ()

    @property
    def quantity(self) -> str | None:
        """The key of `UNITS` for its numbers; None for text."""
        return quantity_of(self.field.rpartition(".")[2])

    def takes(self, unit: str | None) -> bool:
        """Whether its values can be in this unit."""
        if unit == GRAMS:
            return self.quantity == "amount"
        quantity = "amount" if self.field in ("formula", "label") else self.quantity
        return unit is None or unit in UNITS.get(quantity or "", ())

    def under(self, statement: Statement) -> Meaning | None:
        """The meaning with the test or process that `statement` adds; None if that is unclear."""
        if "." in self.field:
            settings = [
                *statement.loose,
                *(item for s in statement.steps for item in s.settings.items()),
            ]
            return self._replace(settings=(*self.settings, *settings))
        if self.field not in OBSERVED:
            return self
        temps_c = statement.test_temps_c | statement.loose_temps_c
        # Hardness is as often listed by the temperature of an anneal as by that of its test.
        is_bare = self.field not in TESTED and not re.search(
            r"\bat\b|@|hot", statement.text.lower()
        )
        is_unclear = statement.unreadable or len(statement.loose) > len(statement.loose_temps_c)
        if self.field not in PROPERTIES:
            return None if is_unclear else self._replace(route=self.route or statement.route)
        if is_unclear or len(temps_c) > 1 or len(statement.tests) > 1:
            return None
        if (statement.is_not_room and not temps_c) or (is_bare and max(temps_c, default=0) > 35):
            return None
        return self._replace(
            test=self.test or next(iter(statement.tests), None),
            test_temp_c=next(iter(temps_c), None) if self.test_temp_c is None else self.test_temp_c,
            route=self.route or statement.route,
        )


@lru_cache(maxsize=4096)
def meaning_of(header: str) -> Meaning | None:
    """What `header` names, as `Meaning("yield_mpa", "gpa")` for `Yield Strength (GPa)`."""
    header = header[:_LONGEST]
    statement = stated(header)
    conditions = ("value", "room", "cryogen", "vague", "cooling")
    texts = [header]
    if statement or statement.loose:
        texts += [
            statement.without(*conditions),
            statement.without(*conditions, "test", "step", "origin"),
        ]
    for text in texts:
        if meaning := _plain_meaning(text):
            is_stage = "." in meaning.field
            if text is header and meaning.field not in PROPERTIES:
                return meaning
            if meaning.field in OBSERVED or (is_stage and not statement.names_test):
                is_cys = re.search(r"\b(cys|ucs)\b", header.lower())
                rest = stated(re.sub(r"0[.,]2 ?%", "", header))
                return meaning._replace(test="compression" if is_cys else None).under(rest)
    return None


def is_result(header: str) -> bool:
    """Whether it names something that is observed."""
    meaning = meaning_of(header)
    return meaning is not None and meaning.field in OBSERVED


def unit_in(header: str) -> str | None:
    """The unit that a header ends in, or else holds."""
    return next((unit for _, unit in readings(header) if unit), None)


def readings(header: str) -> list[tuple[list[str], str | None]]:
    """The header's words with each part that may be its unit taken out, and then with none."""
    text = in_english(with_usual_units(header[:_LONGEST])).lower()
    text = re.sub(r"^(property|identifier): ", "", text)
    tokens = re.findall(r"[^\W_]+|%|/", re.sub(r"0\.2 ?%", "0.2 ", text))
    spans = [(start, len(tokens)) for start in range(len(tokens))][-4:]
    spans += [(at, at + size) for size in (3, 2, 1) for at in range(len(tokens) - size)]
    found = [
        (tokens[:start] + tokens[end:], unit)
        for start, end in spans
        if (unit := unit_named(" ".join(tokens[start:end])))
    ]
    return [([w for w in words if w != "/"], unit) for words, unit in [*found, (tokens, None)]]


def _plain_meaning(header: str) -> Meaning | None:
    for words, unit in readings(header):
        name = re.sub(f"^({MEASURED})", "", "".join(words))
        result = re.sub(f"^({_MEAN})|({_MEAN}|{MEASURED}|{_REPEAT})$", "", name)
        fields = [
            field
            for field, pattern in FIELDS.items()
            if re.fullmatch(pattern, name) or (field in RANGES and re.fullmatch(pattern, result))
        ]
        for field in [*fields, _element(words), *_process_fields(name, unit)]:
            if field and (meaning := Meaning(field, unit)).takes(unit):
                return meaning
    return None


def unitless_temperature(header: str) -> str | None:
    """The `800` of `YS_800`, which may be in °C or in K."""
    text = stated(header).without("value", "setup", "figure", "test")
    found = re.search(r"(?<![\d.,])(?:77|(?<!\w)-\d+|[1-9]\d\d|1[0-8]\d\d)(?![\d.,])", text)
    return found[0] if found else None


def is_mean(header: str) -> bool:
    """Whether a header calls its values a mean."""
    return any(re.fullmatch(_MEAN, word) for word in readings(header)[-1][0])


def _element(words: list[str]) -> str | None:
    rest = [word for word in words if not re.fullmatch(f"{_AMOUNT_WORDS}|{MEASURED}", word)]
    if not rest and words[-1:] == ["in"]:
        return "In"
    return symbol_named(rest[0].removeprefix("x")) if len(rest) == 1 else None


def _process_fields(name: str, unit: str | None) -> list[str]:
    fields = []
    for stage, spelt in _STAGES.items():
        if not re.search(spelt, name):
            continue
        for setting, word in _SETTINGS.items():
            is_its_own = stage == "hip" or setting != "pressure_mpa"  # or `Page` would be one
            if is_its_own and re.fullmatch(f"({spelt})({word})|({word})(of)?({spelt})", name):
                fields.append(f"{stage}.{setting}")
        if name and re.fullmatch(f"({spelt})(conditions?|treatment|schedule|parameters)?", name):
            by_unit = [s for q, s in _SETTING_BY_QUANTITY.items() if unit in UNITS[q]]
            fields.append(f"{stage}.{by_unit[0] if by_unit else 'step'}")
    return fields
