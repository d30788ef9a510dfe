"""Mending what compilations of papers have in common: loose phase lists, traces, stopped tests."""

import hashlib
import re
from collections import Counter
from collections.abc import Iterable, Mapping
from contextlib import suppress
from dataclasses import replace

from hea_design.alloys import Alloy, Composition, Condition, Route
from hea_design.alloys.elements import DEFAULT_ELEMENTS
from hea_design.alloys.phase import SPELLINGS, NamedPhase, Phases, plain_spelling
from hea_design.alloys.route import UNKNOWN_ROUTE
from hea_design.errors import InputError
from hea_design.tables.dataset import Measurement

_STANDING_TEST_BYTES = 77  # of 256: three papers in ten
_MOST_TRACES_AT_PCT = 1.0
_USUAL_STOP_PCT = 50
ROUND_STRAINS_PCT = range(30, 85, 5)
_MOST_REPEATS = 2
_MATRIX, _INSOLUBLE = ("Co", "Fe", "Ni", "Mn", "Cu"), ("Nb", "Ta", "Zr", "Hf")
_LEAST_MATRIX_AT_PCT, _LAVES_AT_PCT, _LAVES_MOST_PCT = 40, 4.5, 25
_STRONG_CAST_MPA, _STRONG_MOST_PCT = 1600, 5
_ALSO_SPELT = {
    NamedPhase.L12: r"ni3 ?\(?(al|ti, ?al)\w*",
    NamedPhase.B2: r"b2'",
    NamedPhase.FCC: r"f\.c\.c|austenitic|cf4|face-centered-cubic",
    NamedPhase.BCC: r"b\.c\.c|ci2|^β(-ti|-nb)?$|body-centered-cubic",
    NamedPhase.HCP: r"h\.c\.p|α-ti|ɛ",
}
_NO_PHASE = re.compile(
    r"^(single|dual)|^matrix$|recrystalli|eutect|twin|grains|crystals|nanocrystalline|porous|^duplex$"
)
_UNCLEAR = re.compile(r"^(α|unknown|martensite|\?|)$|solid solution")


def is_in_standing_test_set(doi: str) -> bool:
    """Whether a paper's extracted records and calculated solidus are kept from every model."""
    return hashlib.sha256(doi.strip().lower().encode()).digest()[0] < _STANDING_TEST_BYTES


def reported_phases(texts: Iterable[str]) -> Phases | None:
    """The phases in a paper's own words, such as `Cu-rich FCC`. None if the list is unclear."""
    found: list[NamedPhase | None] = []
    for part in (part for text in texts for part in re.split(r"[+&]|(?<=cc|CC)/", text)):
        words = plain_spelling(part).replace("_", " ").strip()
        named = [
            name
            for name, pattern in SPELLINGS.items()
            for spelling in (pattern, _ALSO_SPELT.get(name, pattern))  # type: ignore[arg-type]
            if re.search(rf"(?<![^\W_])({spelling})(?![^\W_]|')", words)
        ]
        if NamedPhase.OTHER in named and re.search(r"l21|d0\d|heusler", words):
            named = [NamedPhase.OTHER]  # ordered further than the lattice that is named with it
        with suppress(InputError):
            named = named or list(Phases.parse(part).names)
        if not named and _UNCLEAR.search(words):
            return None
        found += named[:1] or ([] if _NO_PHASE.search(words) else [None])
    return Phases.of(found) if any(found) else None


def without_traces(at_pct: Mapping[str, float]) -> Composition:
    """Less the elements that the model lacks, if they are no more than traces."""
    whole = Composition(at_pct)
    kept = {symbol: pct for symbol, pct in whole.items() if symbol in DEFAULT_ELEMENTS}
    return Composition(kept) if sum(kept.values()) >= 100 - _MOST_TRACES_AT_PCT else whole


def is_compression_in_disguise(row: Measurement) -> bool:
    """Listed as tension, but no casting so strong, or so rich in Laves phase, stretches so far."""
    at_pct, strain = row.alloy.composition, row.elongation_pct or 0
    if row.condition != Condition() or row.alloy.route != Route():
        return False
    matrix, insoluble = (sum(at_pct.get(s, 0) for s in each) for each in (_MATRIX, _INSOLUBLE))
    is_laves = matrix >= _LEAST_MATRIX_AT_PCT and insoluble > _LAVES_AT_PCT
    is_strong = (row.yield_mpa or 0) > _STRONG_CAST_MPA
    return (is_laves and strain > _LAVES_MOST_PCT) or (is_strong and strain > _STRONG_MOST_PCT)


def with_stopped_tests(rows: list[Measurement]) -> list[Measurement]:
    """Compression ends at 50 %, or at another round strain that its paper gives more than once."""
    strains = Counter((row.source, row.condition.test, row.elongation_pct) for row in rows)

    def is_stopped(row: Measurement) -> bool:
        strain, repeats = row.elongation_pct, strains[row.source, "compression", row.elongation_pct]
        is_round = strain == _USUAL_STOP_PCT or (strain in ROUND_STRAINS_PCT and repeats > 1)
        return row.condition.test == "compression" and is_round

    bounds = frozenset(("elongation_pct", "uts_mpa"))
    return [replace(row, lower_bounds=bounds) if is_stopped(row) else row for row in rows]


def with_lost_treatments(rows: list[Measurement], only_cast: bool = False) -> list[Measurement]:
    """Several results for one recipe under one test differ in a treatment that is not given."""
    results = Counter((row.source, row.alloy, row.condition) for row in rows)

    def is_lost(row: Measurement) -> bool:
        is_many = results[row.source, row.alloy, row.condition] > _MOST_REPEATS
        return is_many and (not only_cast or str(row.alloy.route) == "as-cast")

    return [
        replace(row, alloy=Alloy(row.alloy.composition, UNKNOWN_ROUTE)) if is_lost(row) else row
        for row in rows
    ]
