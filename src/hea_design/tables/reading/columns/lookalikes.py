"""Headers that name no field: those that look like one, and those that are the user's own."""

import difflib
import re
from collections.abc import Iterator, Sequence

from hea_design.alloys import Origin
from hea_design.alloys.elements import symbol_named
from hea_design.alloys.properties import HARDNESS, PROPERTIES, RANGES, TESTED
from hea_design.alloys.step import HEAT_TREATMENTS, STEP_NAME
from hea_design.errors import Message
from hea_design.tables.reading.columns.column import IGNORE, Column
from hea_design.tables.reading.columns.headers import (
    FIELDS,
    OBSERVED,
    Meaning,
    meaning_of,
    readings,
    unit_in,
    unitless_temperature,
)
from hea_design.tables.reading.columns.process import DONE, NOT_DONE
from hea_design.tables.reading.columns.stated_units import looks_like_kelvin
from hea_design.tables.reading.free_text import stated
from hea_design.tables.reading.other_work import DIFFERENCE, OTHER_WORK
from hea_design.tables.reading.units import UNITS

# Words that show a column to be about something other than the measurement in its row.
_PEOPLE_AND_PAPERS = {
    "analyst", "author", "authors", "by", "citation", "contact", "customer", "department", "dept",
    "engineer", "file", "initials", "inspector", "journal", "lab", "operator", "owner", "paper",
    "person", "project", "reference", "researcher", "staff", "student", "supervisor", "supplier",
    "team", "technician", "tester", "title", "user", "who",
}  # fmt: skip
# Headers under which a step, a test or a temperature is a place, a plan or a finding.
_PLACE_PLAN_OR_FINDING = re.compile(
    r"\b(room$|lot|shelf|box|building|office|storage|to ?do|plans?|actions?|tasks?|future"
    r"|keywords?|other tests?|residual|texture|morphology|(fracture|failure) (mode|type|surface))\b"
)
_CHARGE = re.compile(r"(raw|starting|charge) material|feedstock|precursor")
_NOT_MEASURED = {
    "calc", "calculated", "expected", "fit", "fitted", "literature", "model", "next", "planned",
    "pred", "predicted", "proposed", "required", "rom", "simulated", "spec", "target", "updated",
}  # fmt: skip
_STATISTICS = {
    "ci", "count", "cv", "dev", "deviation", "err", "error", "high", "low", "lower", "max", "n",
    "range", "scatter", "sd", "se", "sem", "std", "stddev", "stdev", "uncertainty", "upper",
}  # fmt: skip
_OTHER_QUANTITIES = {
    "area", "coefficient", "contribution", "drop", "exponent", "factor", "fraction", "hardening",
    "increment", "life", "load", "mechanism", "modulus", "plastic", "purity", "rank", "ratio",
    "rupture", "specific", "texture", "toughness", "twin", "twins", "uniform", "young", "youngs",
}  # fmt: skip
_BOOKKEEPING = {
    "atmosphere", "batch", "by", "comment", "comments", "date", "description", "direction",
    "furnace", "id", "label", "mill", "name", "no", "note", "notes", "number", "operator",
    "remark", "remarks", "sample", "specimen", "stamp", "started",
}  # fmt: skip
_PROCESS_LIKE = re.compile(
    r"anneal|homogen|roll|forg|quench|heattreat|age?ing|^age|^hip|^ht\d?|solutioni|swag|extru"
    r"|sinter|^hpt|ecap|coldwork|working|deform|prestrain|recrystall|cooling|drawing|reduction"
    r"|irradiat|dpa$|^(h|hydrogen)(pre)?charg"
    r"|^temp(erature|[^l]|$)|[^\x00-\u03ff]temperature|(test(ing)?|soak|furnace|oven)t(emp|$)|^(hold(ing)?|soak)?(time|duration)"
    r"|температур|轧|прокат|отжиг|walz|glüh|laminage|recuit|^rr$"
)
# Temperatures and times of the alloy itself, of its melting, or of the room.
_NO_SETTING = re.compile(
    r"^t[msglc]$|melt|solidus|liquidus|solvus|trans|curie|debye|dbtt|onset|peak"
    r"|^room|mou?ld|pouring|milling|^arc|coolingwater|^casting|(at|to)(break|fracture|failure)"
)
_DERIVED = re.compile(
    rf"(?i)±|(uts|strength|ys) ?[×*]|ability|degree of recrys|(?<!thickness ){DIFFERENCE}"
)
_ALSO_OF_SETTINGS = {"n", "max", "low", "high", "range", "ratio", "target", "planned"}
_OF_ALL_ELEMENTS = re.compile("total|sum|alloy|compos|sample|name|material")
_TIME_UNIT = re.compile(r"[(\[_] ?(h|hrs?|hours|min|minutes)[)\]]?$")
_HEAT_UNIT = re.compile(r"(?<![/\d])(?<!\d )(° ?[cf]\b|[℃℉])(?!/)|[(\[] ?(deg ?)?[ckf] ?[)\]]$")
# A date, or a time of day.
_MOMENT = re.compile(r"\d(:\d\d|[-/.]\d+[-/.]\d)")
# No language sets three of Windows-1252's accents and signs in a row.
_GARBLED = re.compile("[¡-¯´¶¸-¿À-ÖØ-öø-ÿ‚ƒ„†‡ˆ‰Š‹ŒŽ“”•˜™š›œžŸ·]{3}")
_OTHER_SCRIPT = re.compile(r"[^\x00-\u03ff]{2}")  # neither Latin nor Greek
_LEAST_IMPACT_RATE = 50  # per second
_NO_HINT = "pressure|hard|^true|ψ|收缩"  # the last two are the reduction of area
_ROW_FLAG = re.compile(
    r"(is )?((?P<out>invalid|outlier|(exclude|discard|reject|omit|ignore)(d|t?ed)?)"
    r"|(?P<kind>((test|data|value|result) )?(status|type|origin|source|quality|flag)"
    r"|(note|comment|remark)s?)"
    r"|valid(ity)?|included?|use|keep|accepted)( (test|row|result|data|point))?( y n| yes no)?"
)
_NO_MEASUREMENT = re.compile(
    r"(?i)invalid|outlier|(\w+ )?(reject|exclud|discard|predict|calculat|simulat)(ed|ion)"
    r"|(?-i:MD|ML|DFT|FEM|CALPHAD)"
)
_NO_COLUMN_STATES = {
    "after", "before", "cycles", "intermediate", "pass", "passes", "post", "pre", "prior", "strain",
    "subsequent", "turns", "irradiation", "dpa", "charging", "charged",
}  # fmt: skip
# Settings of printing, torsion and sintering, and the start of a route that stands for each.
_OF_AN_ORIGIN = {
    Origin.UNKNOWN: re.compile(r"(?i)laser[ _]power|scan(ning)?[ _]speed\W*mm|hatch|\bturns\b"),
    Origin.POWDER: re.compile(r"(?i)(\bsps|sinter\w*)[ _](temp|time|press|t\b)"),
}
_USUAL_NAMES = {
    **{column: each.long_names for column, each in PROPERTIES.items()},
    "grain_size_um": ("grainsize",),
    "test_temp_c": ("testtemp", "testtemperature"),
    **{name: (name,) for name in ("formula", "route", "phase")},
}
# The property that any header may be comes last.
_HINTED = sorted(
    (each for each in PROPERTIES.values() if each.symbols is not None), key=lambda p: not p.symbols
)


def is_about_its_row(column: Column) -> bool:
    """Whether text in a user's own column may be a remark on the measurement beside it."""
    header = " ".join(readings(column.header)[-1][0])
    is_other_work = OTHER_WORK.search(header) and not STEP_NAME.search(header)
    is_elsewhere = is_other_work or _PLACE_PLAN_OR_FINDING.search(header)
    if is_elsewhere or _words(column) & (_PEOPLE_AND_PAPERS | _NOT_MEASURED):
        return False
    steps = (step for cell in column.sample for step in stated(str(cell)).steps)
    if "microstructure" in header:  # `recrystallized` is what was seen, and no step
        return any(step.settings for step in steps)
    return not _CHARGE.search(header) or any(steps)  # a powder may have been melted


def is_bookkeeping(column: Column) -> bool:
    """Whether its header is that of a name, a date or a note."""
    return bool(_words(column) & _BOOKKEEPING)


def refuse_lookalikes(columns: Sequence[Column], own: Sequence[str]) -> None:
    """Refuse a column whose header looks like a field, since passing over it would change a row."""
    fields = {column.field.removeprefix("own:") for column in columns if column.sample}
    states_process = "route" in fields or any(c.is_process and c.sample for c in columns)
    for column in columns:
        cells = [str(cell) for cell in column.sample]
        is_filled = any(not (NOT_DONE.fullmatch(c) or _MOMENT.search(c)) for c in cells)
        if column.is_unknown and _marks_rows_out(column) and not fields.isdisjoint(OBSERVED):
            advice = "marks rows to leave out: delete or hide them, or give "
            column.refuse(Message(advice, column.mapped_to(IGNORE)))
        if column.is_unknown and is_filled and _GARBLED.search(column.typed_header):
            advice = "is garbled: save the table as CSV UTF-8 or xlsx, or give "
            column.refuse(Message(advice, column.mapped_to(IGNORE)))
        if column.is_unknown and _holds_impact_rates(column) and not fields.isdisjoint(TESTED):
            advice = (
                "has impact tests, and only slow ones are modelled: delete those rows, or give "
            )
            column.refuse(Message(advice, column.mapped_to(IGNORE)))
        for origin, settings in _OF_AN_ORIGIN.items():
            if column.is_unknown and is_filled and settings.search(column.header):
                advice = f"tells of a process that the model lacks: start the route with {origin}"
                column.refuse(Message(advice, ", and give ", column.mapped_to(IGNORE)))
        if not (column.is_unknown and is_filled) or _is_plainly_own(column):
            continue
        if states_process and "planned" in _words(column):
            continue
        if _details_rolling(column) and any(f == "route" or f.endswith(".pct") for f in fields):
            continue
        field = _field_like(column, own)
        if field in TESTED and unitless_temperature(column.header):
            refuse_unclear_result(column, field)
        elif _needs_a_route(column):
            advice = "tells of a step that no column can state: write it in a route, or give "
            column.refuse(Message(advice, column.mapped_to(IGNORE)))
        elif _is_lone_addition(column, columns):
            advice = "may be an addition: put it in each formula, and give "
            column.refuse(Message(advice, column.mapped_to(IGNORE)))
        elif options := settings_like(column):
            reason = "looks like an element or a process setting, but is not understood"
            stage = _only_treatment_in(columns)
            column.refuse(reason, *(each.replace("anneal", stage) for each in options), IGNORE)
        elif field and field not in fields and not refuse_unclear_result(column, field):
            column.refuse(f"looks like {field}, but is not understood", field, IGNORE)


def refuse_unclear_result(column: Column, field: str) -> bool:
    """Refuse a header that says more than `field` alone would keep, and tell whether it does."""
    if field == HARDNESS.column and (scale := stated(column.header).scale):
        column.refuse(
            Message(f"is in {scale}: convert it to HV, or give ", column.mapped_to(IGNORE))
        )
    elif field in TESTED and (number := unitless_temperature(column.header)):
        scales = "KC" if number.endswith(("3", "77", "98")) else "CK"
        options = [f"{field} at {number}{scale}" for scale in scales]
        column.refuse(f"does not say what {number} is", *options, IGNORE)
    return column.problem is not None


def hints(columns: Sequence[Column]) -> Iterator[str]:
    """The option for each of the user's columns that may be a result which the table lacks."""
    fields = {column.field for column in columns}
    for column in columns:
        if not column.is_unknown or not column.sample or column.holds_text:
            continue
        unit = unit_in(column.header)
        name = "".join(readings(column.header)[0][0])
        is_modulus = unit == "gpa" and len(name) == 1 and name != "σ"
        if not unit or is_modulus or _is_plainly_own(column) or re.search(_NO_HINT, name):
            continue
        fitting = (p for p in _HINTED if Meaning(p.column).takes(unit))
        likely = next((each for each in fitting if re.search(each.symbols or "", name)), None)
        if likely and likely.column not in fields:
            yield Message(f"  if it is the {likely.label}, give ", column.mapped_to(likely.column))


def _is_lone_addition(column: Column, columns: Sequence[Column]) -> bool:
    amounts = [c for c in columns if c.is_element or unit_in(c.header) in ("at%", "wt%")]
    return [c for c in amounts if c.field != "formula"] == [column] and bool(settings_like(column))


def _needs_a_route(column: Column) -> bool:
    """Whether it gives a step's place, or its working in other terms than a reduction."""
    words = _words(column)
    return bool(_details_rolling(column) or (words & _NO_COLUMN_STATES and settings_like(column)))


def _details_rolling(column: Column) -> bool:
    """Whether it gives the thickness or the passes of a rolling, which its reduction sums up."""
    words = _words(column)
    if "thickness" in words and "reduction" not in words:
        return bool(words & {"initial", "starting", "original", "before", "after"})
    return "rolling" in words and bool(words & {"pass", "passes"})


def _only_treatment_in(columns: Sequence[Column]) -> str:
    """The heat treatment that a column of words such as `aged` names, or else an anneal."""
    cells = (str(cell) for column in columns if column.field == "route" for cell in column.sample)
    steps = (step for cell in cells for step in stated(cell).steps if not step.settings)
    kinds = {step.kind for step in steps if step.kind in HEAT_TREATMENTS}
    return kinds.pop() if len(kinds) == 1 else "anneal"


def _holds_impact_rates(column: Column) -> bool:
    is_rate = {"strain", "rate"} <= _words(column) and not re.search("min|sens", column.header)
    return is_rate and max(column.bare_numbers(), default=0) >= _LEAST_IMPACT_RATE


def _marks_rows_out(column: Column) -> bool:
    """Whether it says no under `Valid`, or yes under `Exclude`, or `invalid` under `Status`."""
    flag = _ROW_FLAG.fullmatch(" ".join(readings(column.header)[-1][0]))
    if flag is None:
        return False
    marks = DONE if flag["out"] else _NO_MEASUREMENT if flag["kind"] else NOT_DONE
    return any(marks.fullmatch(str(cell)) for cell in column.sample)


def _words(column: Column) -> set[str]:
    return set(readings(column.header)[-1][0])


def _is_plainly_own(column: Column) -> bool:
    words = readings(column.header)[-1][0]
    if words[-1:] and words[-1] in _BOOKKEEPING:
        return True
    telling = _PEOPLE_AND_PAPERS | _NOT_MEASURED | _STATISTICS | _OTHER_QUANTITIES
    if settings_like(column):
        telling -= _ALSO_OF_SETTINGS
    return bool(telling.intersection(words) or _DERIVED.search(column.header))


def settings_like(column: Column) -> list[str]:
    """The fields that a header like a setting's or an element's may stand for, likeliest first."""
    header = column.header.lower()
    (words, unit), (whole, _) = readings(header)[0], readings(header)[-1]
    name = "".join(words)
    if unit in ("at%", "wt%") and "%" in header:
        symbols = [symbol for word in words if (symbol := symbol_named(word))]
        return symbols[:1] or ([] if _OF_ALL_ELEMENTS.search(name) else ["SYMBOL"])
    stages = [m.field.split(".")[0] for w in words if (m := meaning_of(w)) and "." in m.field]
    is_of_room = "ambient" in name and all(
        10 < n < 45 or 283 < n < 318 for n in column.bare_numbers()
    )
    is_other = _NO_SETTING.search(name) or OTHER_WORK.search(" ".join(words))
    if (is_of_room or is_other) and not stages:
        return []
    is_process = _PROCESS_LIKE.search(name) or _PROCESS_LIKE.search("".join(whole))
    if _TIME_UNIT.search(header) or (is_process and unit in UNITS["h"]):
        return [f"{[*stages, 'anneal'][0]}_time_h"]
    is_t = re.match(r"t\s*($|[(\[/,])", header) and max(column.bare_numbers(), default=0) >= 20
    if is_t or _HEAT_UNIT.search(header) or (is_process and re.search("temp|темп", name)):
        scales = "c" if unit in UNITS["c"] else "kc" if looks_like_kelvin(column) else "ck"
        stages = stages[:1] or (["test"] if "test" in name else ["test", "anneal"])
        return [f"{stage}_temp_{scale}" for stage in stages for scale in scales]
    if is_process and re.search("time|duration", name):
        return [f"{[*stages, 'anneal'][0]}_time_{scale}" for scale in ("h", "min")]
    if is_process:
        return ["route" if column.holds_text else f"{[*stages, 'cold_roll'][0]}_pct"]
    return ["cold_roll_pct", "elongation_pct"] if _may_be_reductions(column, name, unit) else []


def _may_be_reductions(column: Column, name: str, unit: str | None) -> bool:
    """Round per cents, under a header in a script that tells nothing here."""
    numbers = column.bare_numbers() if unit == "%" and _OTHER_SCRIPT.search(name) else []
    return bool(numbers) and all(10 <= number <= 95 and number % 5 == 0 for number in numbers)


def _field_like(column: Column, own: Sequence[str]) -> str | None:
    """The field that a header starts as, or misspells."""
    words, unit = readings(column.header)[0]
    whole = readings(re.sub(r"(?<=[A-Za-z])(?=77|\d{3})", " ", column.header))[-1][0]
    for field in RANGES:
        starts = (re.fullmatch(FIELDS[field], "".join(whole[:n])) for n in range(1, len(whole) + 1))
        is_other_thing = len(words) == 1 and unit == "%" and not Meaning(field).takes(unit)
        if any(starts) and column.bare_numbers() and not is_other_thing:
            return field
    names = {name: field for field, usual in _USUAL_NAMES.items() for name in usual}
    names |= {field.replace("_", ""): field for field in own if len(field) > 4}
    name = "".join(words)
    close = difflib.get_close_matches(name, [n for n in names if n[0] == name[:1]], 1, 0.8)
    is_slip = close and not name.startswith(close[0]) and abs(len(name) - len(close[0])) < 2
    return names[close[0]] if is_slip else None
