"""Finding the papers and measurements that several published sets share."""

import re
from collections import defaultdict
from dataclasses import replace
from itertools import combinations

from scipy.cluster.hierarchy import DisjointSet

from hea_design.alloys import Route
from hea_design.alloys.properties import APART_FROM_TEST, PROPERTIES, RANGES
from hea_design.tables.dataset import Dataset, Measurement
from hea_design.tables.published.phase_corpus import PHASE_CORPUS

_TITLE_LETTERS = 60  # enough of a title to tell papers apart
_SAME_AT_PCT = 1.0
_SAME_PAPER_TOLERANCE = 0.08  # two readings of one plot
_STRENGTHS = tuple(column for column, each in PROPERTIES.items() if not each.scale.is_root)
_COPY_TOLERANCE = 0.004
_ROUND_MPA = 5


def with_shared_sources(dataset: Dataset) -> Dataset:
    """Give one source to the rows of one paper, known by its DOI, its title or a shared result.

    A result that another paper only quotes is kept once, so that no fold holds its twin.
    """
    papers = DisjointSet(row.source for row in dataset)
    titles = {row.source: _letters(row.extra.get("title", ""))[:_TITLE_LETTERS] for row in dataset}
    citations = {row.source: _letters(row.extra.get("citation", "")) for row in dataset}
    for source, citation in citations.items():
        for other, title in titles.items() if citation else ():
            if (len(title) > 25 and title in citation) or (_is_doi(other) and other in source):
                papers.merge(source, other)
    copies = [
        (first, second)
        for rows in _by_system(dataset)
        for first, second in combinations([row for row in rows if row.yield_mpa], 2)
        if first.source != second.source and _is_copy(first, second)
    ]
    for first, second in copies:
        lacks_doi = not (_is_doi(first.source) and _is_doi(second.source))
        is_sure = len(_gaps(first, second, tuple(PROPERTIES))) > 1
        if lacks_doi and is_sure and first.collection != second.collection:
            papers.merge(first.source, second.source)
    quoted = {
        id(second) for first, second in copies if not papers.connected(first.source, second.source)
    }
    names = {
        source: min(subset, key=lambda name: (not _is_doi(name), name))
        for subset in papers.subsets()
        for source in subset
    }
    return Dataset(
        replace(row, source=names[row.source]) for row in dataset if id(row) not in quoted
    )


def without_repeats(dataset: Dataset) -> Dataset:
    """Keep the first report of each measurement, with its blanks filled from the later ones."""
    result = []
    for rows in _by_system(dataset):
        kept: list[Measurement] = []
        for row in rows:
            if row.collection == PHASE_CORPUS:
                papers = (other for other in kept if other.collection != PHASE_CORPUS)
                if not any(other.phase and _same_composition(row, other) for other in papers):
                    kept.append(row)
                continue
            twins = [index for index, other in enumerate(kept) if _repeats(row, other)]
            if not twins:
                kept.append(row)
                continue
            nearest = min(twins, key=lambda index: _difference(row, kept[index]))
            kept[nearest] = _filled_in(kept[nearest], row)
        result += kept
    return Dataset(result)


def _filled_in(first: Measurement, later: Measurement) -> Measurement:
    blanks = (*APART_FROM_TEST, "grain_size_um")
    is_finer = not first.phases or (later.phases and later.phases.refines(first.phases))
    values = {name: getattr(first, name) or getattr(later, name) for name in blanks}
    return replace(first, **values, phase=(later if is_finer else first).phases)


def _by_system(dataset: Dataset) -> list[list[Measurement]]:
    systems = defaultdict(list)
    for row in dataset:
        systems[row.alloy.composition.system].append(row)
    return list(systems.values())


def _letters(text: str) -> str:
    return re.sub(r"[^a-z]", "", text.lower())


def _is_doi(source: str) -> bool:
    return source.startswith("10.")


def _same_composition(first: Measurement, second: Measurement) -> bool:
    pairs = zip(first.alloy.composition.values(), second.alloy.composition.values(), strict=True)
    return all(abs(a - b) <= _SAME_AT_PCT for a, b in pairs)


def _same_specimen(first: Measurement, second: Measurement) -> bool:
    a, b = first.condition, second.condition
    same_test = a.test == b.test and abs(a.test_temp_c - b.test_temp_c) <= 10
    return same_test and _same_composition(first, second)


def _gaps(first: Measurement, second: Measurement, names: tuple[str, ...]) -> list[float]:
    pairs = [(getattr(first, name), getattr(second, name)) for name in names]
    return [abs(a - b) / max(a, b) for a, b in pairs if a and b]


def _difference(first: Measurement, second: Measurement) -> float:
    """Relative gap in the first strength that both rows give."""
    return next(iter(_gaps(first, second, _STRENGTHS)), 1.0)


def _is_copy(first: Measurement, second: Measurement) -> bool:
    """Two figures agree, or the only one does to its last digit and is not round."""
    if not (first.yield_mpa and second.yield_mpa) or abs(first.yield_mpa - second.yield_mpa) > 10:
        return False
    gaps = _gaps(first, second, tuple(PROPERTIES))
    is_telling = len(gaps) >= 2 or (gaps == [0] and first.yield_mpa % _ROUND_MPA != 0)
    return is_telling and max(gaps) <= _COPY_TOLERANCE and _same_specimen(first, second)


def _ends_alike(first: Route, second: Route) -> bool:
    ends = [
        (route.origin, [round(step.temp_c or 0, -1) for step in route.steps[-1:]])
        for route in (first, second)
    ]
    return ends[0] == ends[1]


def _repeats(row: Measurement, earlier: Measurement) -> bool:
    if row.collection == earlier.collection:
        same_values = all(getattr(row, name) == getattr(earlier, name) for name in RANGES)
        same_values = same_values or _is_copy(row, earlier)
        same_report = row.has_properties or row.source == earlier.source
        return (
            same_values
            and same_report
            and row.alloy == earlier.alloy
            and _same_specimen(row, earlier)
        )
    if not row.has_properties:
        is_same_alloy = row.source == earlier.source and _same_composition(row, earlier)
        return is_same_alloy and _ends_alike(row.alloy.route, earlier.alloy.route)
    close = _difference(row, earlier) <= _SAME_PAPER_TOLERANCE
    return row.source == earlier.source and close and _same_specimen(row, earlier)
