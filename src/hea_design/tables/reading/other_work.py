"""Work on a sample that is neither its process nor the test in its row, and what it gives."""

import re

_AT_THE_BENCH = (
    r"polish|grind|\betch|cutting|mixing|cleaning|sonicat|mounting|curing|drying|dried|pump"
)
_ON_AN_INSTRUMENT = r"\b(dsc|dta|tga|scan)|acquisition|calibrat"
# These may leave a sample changed, so a temperature of theirs is never passed over in a title.
_OTHER_TESTS = r"charpy|impact|creep|fatigue|\bwear|oxidation|corrosion|immersion"
OTHER_WORK = re.compile(f"{_AT_THE_BENCH}|{_ON_AN_INSTRUMENT}|{_OTHER_TESTS}", re.IGNORECASE)
DIFFERENCE = r"\b(loss(es)?|gain|excess|change)\b"  # and not the amount itself
_BENCH_C = (-80, 250)
_CLAUSE_END = re.compile(r"[;,\n]|\.\s|\b(?:and|then|before|after)\b", re.IGNORECASE)


def is_of_other_work(temp_c: float, text: str, position: int) -> bool:
    """Whether the temperature at this place in `text` is that of such work in its own clause."""
    clause = _CLAUSE_END.split(text[:position])[-1] + _CLAUSE_END.split(text[position:])[0]
    at_bench = _BENCH_C[0] <= temp_c <= _BENCH_C[1] and re.search(_AT_THE_BENCH, clause.lower())
    return bool(at_bench or re.search(_ON_AN_INSTRUMENT, clause.lower()))
