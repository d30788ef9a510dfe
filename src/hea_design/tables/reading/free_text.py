"""What free text says of tests, process and units: a title, a sheet's name, a header or a note."""

import re
from contextlib import suppress
from dataclasses import dataclass, field, replace
from functools import lru_cache
from typing import Any, NamedTuple

from hea_design.alloys import Condition, Route, Step, StepKind
from hea_design.alloys.step import (
    AT_ROOM,
    COLD_WORK,
    COOLING_NAME,
    SETTINGS_OF,
    STEP_NAME,
    STEP_UNITS,
    UNMODELLED,
)
from hea_design.errors import InputError
from hea_design.tables.reading.glossary import in_english
from hea_design.tables.reading.other_work import DIFFERENCE, is_of_other_work
from hea_design.tables.reading.units import GRAMS, unit_named, with_usual_units

LIQUID_NITROGEN_C, _LIQUID_HELIUM_C = -196.0, -269.0
_LONGEST = 2000
_NUMBER = r"\d+(?:\.\d+)?"
_SHARE = r"[.\s-]*(?:%|pct|per ?cent(?:age)?s?|fractions?)"
_RESULTS = r"tens|compress|test|yield|strength|propert|mechanical|data|results|hardness"
# In order of precedence. Each is a whole word.
_TOKENS = {
    "purity": r"(?:>|≥|purity\W+(?:of )?)?\s*99\.\d+\s*(?:wt|at|mass)?[.\s-]*%",
    "name": r"(?:heat|batch|lot|melt|ingot|room|lab|building|box|shelf)"
    r"[ .:#]*\d+(?: ?(?-i:[CKF]))?(?![\d.]| ?°)",
    "figure": rf"(?<!table ){_NUMBER}\s*(?:ksi|psi|gpa)",
    # What a test was done in, how fast, and on what shape.
    "setup": rf"{_NUMBER}(?:\s*[x×*]\s*10)?(?:[e^]?[-−]\d)?\s*(?:(?:1|mm)? ?/\s*(?:s|sec|min)"
    r"|s\^?[-−]1)|strain rate|(?:in )?(?:air|vacuum|argon|(?-i:Ar))(?![\s-]*(?:cool|quench))"
    r"|quasi-?static|dog[\s-]*bones?|cylinders?|coupons?",
    "grams": r"(?:weights|masses|amounts|charges?|compositions?|units?)\W+(?:in )?g(?:rams?)?"
    r"|^\W*(?:(?:weighed|elements?|raw materials?|mass|weight|all)\W+)*"
    r"(?:in )?g(?:rams)?\W*$(?<!^g)",
    "scale": r"rockwell(?:[ -]?[abc])?|brinell|knoop|(?-i:HR[ABC]|HB[WS]?|BHN|HK)",
    "basis": rf"(?P<share>{_NUMBER}\s*)?(?:(?P<weight>(?:wt|weight|mass|gew|masse){_SHARE}|wt"
    rf"|(?:%\s*|by )(?:wt|weight|mass))|(?:at|atom|atomic|mol|mole|molar){_SHARE})",
    "cooling": rf"(?!(?:water|air|oil|furnace|slow)(?![\s_-]*(?:cool|quench)))(?:{COOLING_NAME})",
    "value": rf"(?<![a-z]-)(?<!\.)(?P<others>(?P<first>-?{_NUMBER})\s*(?:[-–~/,]|to|and|or)\s*)?"
    rf"(?P<number>-?{_NUMBER})\s*(?P<degree>°|o(?=c)|deg(?:rees?)? ?)?\s*"
    r"(?P<of>(?-i:[CKF])|(?<=°)[cf]|(?<=\d{3})[ck]|%|mpa|h|hrs?|hours?|min(?:ute)?s?|days?|s)"
    r"(?!\s*/\s*(?:s|min|h)\b|-1)",
    "room": AT_ROOM,
    "cryogen": r"(?-i:LN2?|LNT)|liquid[\s-]*(?:nitrogen|n2)"
    r"|(?P<helium>(?-i:LHe)|liquid[\s-]*he(?:lium)?)",
    "vague": rf"(?:(?:high|elevated|low)[\s-]*temp(?:erature)?|hot|warm|(?-i:[HL]T))"
    rf"(?=[\s-]*(?:{_RESULTS}))|(?:(?<=at )|^(?=\w+[\s-]*temp\w*\W*$))"
    r"(?:high|hi|elevated|low)[\s-]*temp(?:erature)?s?|(?<!for )cryo(?:genic)?(?![\s-]*roll)",
    "unitless": rf"temp(?:erature)?\W{{1,3}}-?{_NUMBER}"
    r"(?![\d.]|\s*(?:°|[ckfoh]\b|deg|[-–]|to|min|hour))",
    "test": r"(?P<tension>tension|tensile|tens(?! of)|astm[ -]?e ?(?:8m?|21)|iso ?6892(?:-\d)?)"
    r"|compr(?:ess(?:ion|ive|ed)?)?|astm[ -]?e ?(?:9|209)",
    # `Extrusion` alone is a topic.
    "unknown_process": rf"(?!\w+(?:ing|ion)\b(?! ?\d)(?<!rolling))(?:{UNMODELLED})|irradiated"
    r"|(?-i:SHPB)|hopkinson|(?:hydrogen|(?-i:H))[\s-]*(?:pre-?)?charged",
    "step": rf"(?!(?:cr|cw|hr|hw|hf)(?![a-z])(?!\s*\d+\s*%))(?:as[\s-]*)?(?:{STEP_NAME.pattern})",
    "origin": r"as[\s-]*cast|(?:as[\s-]*)?sintered|(?-i:SPS)",
    "unit": r"ksi|psi|[mg]pa|kgf?/mm2|kelvins?|fahrenheit|celsius|°\s*[cf]"
    r"|(?:(?<=in )|(?<=[(\[]))(?:(?-i:K|F)|deg ?[cf]|min(?:ute)?s?|seconds|hours|days|[nmμ]m)"
    r"|(?<=in )[hs]|fractions?",
    "word": r"[^\W_]+",
}
_TOKEN = re.compile(
    "|".join(rf"(?<![^\W_])(?P<{kind}>{pattern})(?![^\W_])" for kind, pattern in _TOKENS.items())
    + r"|(?P<stop>;|\.(?=\s)|\n)",
    re.IGNORECASE,
)
TEST_NAME = re.compile(
    r"(?:uniaxial )?(?:(?P<tension>t|tens(?:ion|ile)?)"
    r"|(?P<compression>c|comp(?:r|ression|ressive)?))(?: test)?\.?",
    re.IGNORECASE,
)
_MINUS = re.compile(
    r"(?<![^\W_])(?<![%)\]])[−–](?=\d)|(?:(?<=[(\[])|(?<=\bat )|(?<=@ ))[−–-] (?=\d)|^[−–]"
)
_TOLERANCE = re.compile(rf"(?: ?(?:±|\+/?-) ?{_NUMBER})(?= ?(?:°|[CKF%]|h|min)(?![a-z]))")
# `Temperature (K): 77` is `Temperature 77 K`.
_UNIT_FIRST = re.compile(rf"[(\[] ?(°? ?[CKF]|h|min|%) ?[)\]]\W{{0,3}}?(-?{_NUMBER})(?![\w.])")
# `Comp.` is as often a composition, so it needs a test's word beside it.
_COMP = re.compile(
    r"\b((?:ys|uts|yield|strength|stress|test\w*)\W+(?:in )?)comp\b\.?"
    r"|\bcomp\b\.?(?=\W*(?:test|ys\b|yield|strength|stress|strain|propert|\d+ ?°?[ck]\b))",
    re.IGNORECASE,
)
# A share of a solution, or a limit to an impurity, says nothing of how the alloys are stated.
_OF_ANOTHER_THING = re.compile(
    r"(?:[<≤]|below|under|less than|within)\s*@|@\s*(?:[A-Z][a-z]?\d*){2,}\b|@ \w* ?solution"
)
_OF_OTHER_MATTER = re.compile(
    rf"(?i)(phase (fraction|content|amount)s?|{DIFFERENCE})\W*(in )?@"
    r"|@ of (\w+ )?(phase|precipitate|carbide)"
)
_ELSEWHERE = re.compile(r"(?i)\b(in|see) (table|fig|sheet)|exclud|except|omitt|not (shown|includ)")
_NOT_DONE = re.compile(
    r"\b(no|not|needs?|next|planned|pending|later|for|than|vs)\b|\?", re.IGNORECASE
)
_DENIAL = re.compile(r"\b(not|never|non|un|without|no|skipped|forgot to)\W*$")
_LEFT_OUT = re.compile(r"(?i)\W*(was )?(skipped|omitted|left out|not done)")
_MEASURED_AS_CAST = re.compile(r"(?i)\b(on|in|measured|tested) (the )?as[\s-]*cast")
_PLANNED = re.compile(r"\W*(still )?(to|will|should|must) be\b", re.IGNORECASE)
OF_THE_FURNACE = re.compile(r"(?i)\b(furnace|oven)\b.*\b(reached|ran|only|was at|overshot|set to)")
_SHORT_REMARK = 4  # words
_LINKS = {"at", "for", "to", "by", "x", "and", "then", "reduction", "temperature", "temp", "time"}
_TEST_WORD = re.compile(rf"(?:{_RESULTS})\w*|measured|ys|uts|elongation|stress\w*|ductility")
# Any other word may bring in a treatment, which a temperature after it would belong to.
_NEUTRAL_WORD = re.compile(
    r"(?!.*ed$|after|before|prior|exposure|treatment|oxidation|held).*"
    r"|obtained|performed|conducted|determined|carried|based|selected"
)
_FILLER = _LINKS | {
    "a", "after", "all", "alloy", "alloys", "are", "as", "before", "below", "condition", "data",
    "followed", "following", "from", "here", "in", "is", "measured", "note", "of", "on", "only",
    "properties", "results", "rows", "sample", "samples", "specimen", "specimens", "state", "test",
    "tested", "testing", "tests", "the", "these", "this", "under", "uniaxial", "units", "values",
    "was", "were", "with", "stress", "stresses", "strengths", "compositions", "amounts",
    "composition", "given",
    "bar", "plate", "rod", "sheet", "strip",
}  # fmt: skip
# For a unit: the words that say which fields it is for, those fields, and the fields if none does.
_STRESS = (
    (r"stress|strength|yield|uts|\bys\b|σ", "yield_mpa|uts_mpa"),
    (r"hardness", "hardness_hv"),
    (r"pressure", ".*pressure_mpa"),
    (r"modul|young|elastic|toughness|\b[egbk]\b", None),
    (r"", "yield_mpa|uts_mpa"),
)
_TEMPERATURE = (
    (r"melt|solidus|liquidus|solvus|\btm\b", None),
    (rf"^(?!.*(?:{STEP_NAME.pattern})).*test", "test_temp_c"),
    (rf"^(?!.*test).*(?:{STEP_NAME.pattern})", r".*\.temp_c"),
    (r"", ".*temp_c"),
)
_TIME = ((r"life|rupture|creep|dwell|mill", None), (r"", ".*time_h"))
_ELEMENT = "[A-Z][a-z]?"
AMOUNTS = f"formula|label|{_ELEMENT}"
_SUBJECTS = {
    **dict.fromkeys(("ksi", "psi", "mpa", "gpa", "kgf/mm2"), _STRESS),
    **dict.fromkeys(("c", "k", "f"), _TEMPERATURE),
    **{unit: _TIME for unit, (setting, *_) in STEP_UNITS.items() if setting == "time_h"},
    **dict.fromkeys(("nm", "um", "mm"), ((r"grain", "grain_size_um"),)),
    "fraction": ((r"strain|elongation|ductility", "elongation_pct"),),
}


class StatedUnit(NamedTuple):
    """A unit, and a pattern of the fields that it is said of. Unless `is_sure`, it may not be."""

    unit: str
    fields: str
    is_sure: bool = True


@dataclass
class Statement:
    """All that a text says which could change the meaning of a row."""

    text: str
    tests: set[str] = field(default_factory=set)
    test_temps_c: set[float] = field(default_factory=set)
    is_not_room: bool = False  # as in "hot compression", with no temperature
    is_altered: bool = False  # either treated or tested hot, and it does not say which
    steps: list[Step] = field(default_factory=list)
    omitted: set[StepKind] = field(default_factory=set)  # as in "not annealed"
    origin: str | None = None
    loose: list[tuple[str, float]] = field(default_factory=list)  # settings of nothing named
    unreadable: list[str] = field(default_factory=list)  # a process that no route can state
    units: list[StatedUnit] = field(default_factory=list)
    scale: str | None = None  # of hardness, other than Vickers
    tokens: list[re.Match[str]] = field(default_factory=list)

    @property
    def route(self) -> Route | None:
        """The process, if it names one."""
        if not (self.steps or self.origin):
            return None
        return Route(self.steps[:16], Route(self.origin or "").origin)

    @property
    def loose_temps_c(self) -> set[float]:
        """Temperatures that may be a test's or a treatment's."""
        return {value for setting, value in self.loose if setting == "temp_c"}

    @property
    def names_test(self) -> bool:
        """Whether it says anything of how the alloy was tested."""
        return bool(self.tests or self.test_temps_c or self.is_not_room)

    @property
    def names_process(self) -> bool:
        """Whether it says anything of how the alloy was made."""
        return bool(self.steps or self.origin or self.unreadable)

    @property
    def is_all(self) -> bool:
        """Whether the text holds nothing else, as a cell of conditions does and prose does not."""
        return all(token[0].lower() in _FILLER for token in self.tokens if token["word"])

    @property
    def is_of_all_rows(self) -> bool:
        """Whether it starts as `All tests at 800 °C` does."""
        return bool(self and re.match(r"\W*(note\W+)?(all|every)\b", self.text, re.IGNORECASE))

    @property
    def names_other_data(self) -> bool:
        """Whether a test that it names may be another table's, as in `77 K data in Table 3`."""
        clauses = filter(_ELSEWHERE.search, re.split(r"[;()\n]|\.\s", self.text))
        return any(stated(clause).names_test for clause in clauses)

    def __bool__(self) -> bool:
        says_more = self.is_altered or self.loose_temps_c or self.units or self.scale
        return self.names_test or self.names_process or bool(says_more)

    def without(self, *kinds: str) -> str:
        """The text less these kinds of token, and the words that only link them."""
        text = self.text
        for token in reversed(self.tokens):
            is_link = token[0].lower() in ("at", "in", "for", "after", "and", "tested", "test")
            if any(token[kind] for kind in kinds) or is_link:
                text = f"{text[: token.start()]} {text[token.end() :]}"
        return text


@lru_cache(maxsize=4096)
def stated(text: str) -> Statement:
    """Read `text`. A setting belongs to the step or the test that it stands beside."""
    plain = _TOLERANCE.sub("", _MINUS.sub("-", with_usual_units(text[:_LONGEST])))
    plain = _COMP.sub(r"\1compression ", in_english(plain).replace("_", " "))
    plain = _UNIT_FIRST.sub(r"\2 \1", re.sub(r"(?<=\d),(?=\d{3}\b)", "", plain))
    statement = Statement(plain, tokens=list(_TOKEN.finditer(plain)))
    scan = _Scan(statement)
    for token, following in zip(statement.tokens, [*statement.tokens[1:], None], strict=False):
        is_next_to = following and not plain[token.end() : following.start()].strip(" -")
        scan.take(token, following if is_next_to else None)
    for token, settings in scan.mentions:
        _add_step(statement, token, settings)
    if len(statement.steps) > 1:
        _put_in_order(statement, plain[scan.mentions[0][0].end() : scan.mentions[-1][0].start()])
    statement.is_not_room &= not statement.test_temps_c
    return statement


def stated_by_name(name: str) -> Statement:
    """Read a sheet's name, whose words may be run together or cut short."""
    text = re.sub(
        r"(?<=[A-Za-z][a-z]{2})(?=[A-Z\d])|(?<=[A-Z]{2}|\d[CK])(?=[A-Z][a-z]{2})|_"
        r"|(?<=\d[CK])(?=\d+(?:h|min))",
        " ",
        name,
    )
    text = re.sub(r"\b(C[RW]|HR) ?(\d\d)\b(?! ?%)", r"\1 \2%", text)
    text = re.sub(r"(?i)\b((?:tens|comp)\w*\W+)(77|1?[1-9]\d\d|10\d\d)$", r"\1temperature \2", text)
    statement = stated(text)
    if not statement.tests and re.search(r"(?i)\bcomp\b(?!\W*(at|wt))", text):
        return replace(statement, tests={"tension", "compression"})  # it may be either
    if statement.is_all and max(statement.loose_temps_c, default=0) < 0:  # no treatment is so cold
        return replace(statement, test_temps_c=statement.loose_temps_c, loose=[])
    if not statement and re.search(r"\bHT\b", text):  # heat treated, or high temperature
        return replace(statement, is_altered=True)
    return statement


class _Scan:
    """Goes through the tokens in order, and keeps track of what the text is now speaking of."""

    def __init__(self, statement: Statement) -> None:
        self._statement = statement
        self.mentions: list[tuple[re.Match[str], dict[str, Any]]] = []  # of steps, with settings
        self._step: dict[str, Any] | None = None
        self._next_step: dict[str, Any] = {}  # as in "80 % rolled"
        self._is_test = False
        self._subject_from = 0  # where the words before the next unit begin

    def take(self, token: re.Match[str], neighbour: re.Match[str] | None) -> None:
        statement, word = self._statement, token[0].lower()
        if token["step"]:
            kind = StepKind.parse(STEP_NAME.findall(token[0])[0])
            self._step, self._next_step = {"kind": kind} | self._next_step, {}
            if earlier := self._lacking(kind, neighbour):
                self._step = earlier
            else:
                self.mentions.append((token, self._step))
            self._is_test &= kind in COLD_WORK  # which takes no temperature
        elif token["vague"] or _names_a_test(token):
            self._step, self._is_test = None, True
            statement.is_not_room |= bool(token["vague"])
            if token["test"]:
                statement.tests.add("tension" if token["tension"] else "compression")
        elif setting := _setting(token):
            self._take_setting(token, neighbour, *setting)
        elif token["basis"] or token["unit"]:
            statement.units += _units(
                token, statement.text[self._subject_from : token.start()].lower()
            )
            self._subject_from = token.end()
        elif token["grams"]:
            statement.units.append(StatedUnit(GRAMS, _ELEMENT))
        elif token["scale"]:
            statement.scale = token[0]
        elif token["origin"]:
            statement.origin = token[0]
        elif token["unknown_process"] or token["unitless"]:
            statement.unreadable.append(token[0])
            self._step, self._is_test = None, False
        elif token["stop"]:
            self._step, self._is_test, self._subject_from = None, False, token.end()
        elif word not in _LINKS and not token["setup"]:
            self._step = None
            self._is_test &= bool(_NEUTRAL_WORD.fullmatch(word))

    def _lacking(self, kind: StepKind, neighbour: re.Match[str] | None) -> dict[str, Any] | None:
        """The earlier step that a key such as `Annealing time` gives one more setting to."""
        key = re.match("temp|time|reduction|pressure", neighbour[0].lower()) if neighbour else None
        steps = [step for _, step in self.mentions if step["kind"] == kind]
        is_lacking = key and steps and not any(name.startswith(key[0]) for name in steps[-1])
        return steps[-1] if is_lacking else None

    def _take_setting(
        self, token: re.Match[str], neighbour: re.Match[str] | None, name: str, value: Any
    ) -> None:
        statement, step = self._statement, self._step
        is_linked = re.search(r"\b(at|for|to|by) ?$|@ ?$", statement.text[: token.start()].lower())
        leads_test = neighbour is not None and _names_a_test(neighbour)
        is_test = name == "temp_c" and (self._is_test or token["room"] or leads_test)
        is_unattached = name == "temp_c" and not (
            is_test or step or (neighbour and neighbour["step"])
        )
        if is_unattached and is_of_other_work(value, statement.text, token.start()):
            return
        if token["others"]:  # a range or a list is no one step's setting
            values = {value, float(token["first"])}
            statement.test_temps_c |= values if is_test else set()
            statement.loose += [] if is_test else [(name, each) for each in values]
        elif step and name not in step and _takes(step["kind"], name) and not token["room"]:
            step[name] = value
        elif neighbour and neighbour["step"] and not is_linked and not token["room"]:
            self._next_step[name] = value
        elif is_test:
            statement.test_temps_c.add(value)
        elif name != "cooling":
            statement.loose.append((name, value))


def _names_a_test(token: re.Match[str]) -> bool:
    return bool(token["test"] or _TEST_WORD.fullmatch(token[0].lower()))


def _takes(kind: StepKind, setting: str) -> bool:
    return setting in SETTINGS_OF[kind] or (setting == "cooling" and kind not in COLD_WORK)


def _setting(token: re.Match[str]) -> tuple[str, Any] | None:
    if token["cooling"]:
        return "cooling", token[0]
    if token["room"]:
        return "temp_c", Condition().test_temp_c
    if token["cryogen"]:
        return "temp_c", _LIQUID_HELIUM_C if token["helium"] else LIQUID_NITROGEN_C
    if not token["value"]:
        return None
    name, scale, offset = STEP_UNITS[token["of"].lower()]
    number = float(token["number"])
    least = {"c": 20, "k": 4, "f": 100}.get(token["of"].lower(), 0)  # `2C` names a sample
    if abs(number) < least and not token["degree"]:
        return None
    return name, round(number * scale + offset, 2 if name == "temp_c" else 10)


def _units(token: re.Match[str], subject: str) -> list[StatedUnit]:
    if token["basis"]:
        around = f"{token.string[: token.start()]}@{token.string[token.end() :]}"
        if token["share"] and _OF_ANOTHER_THING.search(around):
            return []
        is_of_other = _OF_OTHER_MATTER.search(around)
        if is_of_other and "composition" not in around.lower():
            return []
        is_sure = not (token["share"] or is_of_other)
        return [StatedUnit("wt%" if token["weight"] else "at%", AMOUNTS, is_sure)]
    unit = unit_named(token[0].replace("fractions", "fraction")) or ""
    fields = next((f for words, f in _SUBJECTS.get(unit, ()) if re.search(words, subject)), None)
    return [StatedUnit(unit, fields, unit != "gpa" or "modul" not in subject)] if fields else []


def _add_step(statement: Statement, token: re.Match[str], settings: dict[str, Any]) -> None:
    """`Annealing study` names a topic; `annealed` and `after annealing` say what was done."""
    before = statement.text[: token.start()].lower()
    is_done = token[0].lower().endswith("ed") or token[0] == "HIP" or "after" in before
    if _DENIAL.search(before) or _LEFT_OUT.match(statement.text, token.end()):
        statement.omitted.add(settings["kind"])
        return
    is_later = re.search(r"\bbefore\W*$", before) and not (statement.steps and len(settings) > 1)
    if is_later or not (is_done or len(settings) > 1):
        return
    with suppress(InputError):
        statement.steps.append(Step(**settings))
        return
    statement.unreadable.append(token[0])


def _put_in_order(statement: Statement, between: str) -> None:
    """`Annealed after rolling` names its steps backwards. Among more steps, that is in doubt."""
    if found := re.search(r"(?i)\b(after(?! (that|which|this))|following)\b", between):
        if len(statement.steps) == 2:
            statement.steps.reverse()
        else:
            statement.steps.clear()
            statement.unreadable.append(f"steps done {found[0]} others")


@lru_cache(maxsize=4096)
def remarks_in(text: str) -> tuple[Statement, ...]:
    """The parts of a user's note that read as a process or a test, and not as talk about one."""
    remarks = []
    for part in re.split(r"[;()]|[,.](?=\s+\D)", text[:_LONGEST]):
        statement = stated(part)
        if _MEASURED_AS_CAST.search(part) and not statement.steps:
            statement = replace(statement, omitted=set(StepKind))
        is_exact = any(step.settings for step in statement.steps) or (
            statement.names_test and re.search(r"\b(tested|measured|compressed)\b", part.lower())
        )
        is_short = len(statement.tokens) <= _SHORT_REMARK and not _NOT_DONE.search(part)
        is_label = is_short and (statement.tests or statement.unreadable or statement.scale)
        is_meant = statement.is_all or is_exact or is_label or statement.is_of_all_rows
        is_meant = is_meant or bool(statement.loose_temps_c and OF_THE_FURNACE.search(part))
        if (statement.omitted or (statement and is_meant)) and not _PLANNED.match(part):
            remarks.append(statement if is_meant else Statement(part, omitted=statement.omitted))
    return tuple(remarks)
