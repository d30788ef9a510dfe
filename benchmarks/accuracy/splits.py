"""Which rows are held out together."""

import zlib

import numpy as np


def _hashed(text, salt):
    return zlib.crc32(f"{salt} {text}".encode()) % 5


def is_locked(row):
    """A fifth of the papers, kept out when structures and settings are compared."""
    return _hashed(row.source, "locked") == 0


def has_route(row):
    """Whether it is of a set that gives routes, and has one."""
    sets = ("Wang 2023", "ULTERA", "Sisyphus", "Machaka 2021", "paper")
    return row.collection in sets and str(row.alloy.route) != "unknown"


def is_aged(row):
    """Tested in tension, and last aged or seen to hold L1₂."""
    ends_aged = any(step.kind == "age" for step in row.alloy.route.steps[-1:])
    has_l12 = row.phases is not None and "L12" in row.phases.names
    return has_route(row) and row.condition.test == "tension" and (ends_aged or has_l12)


def paper_of(row):
    return row.source


def system_of(row):
    return row.alloy.composition.system


def five_folds(rows, group_of):
    """Five tests of a row. Groups go, largest first, to the fold that has least of their set."""
    sizes = {}
    for row in rows:
        counts = sizes.setdefault(group_of(row), np.zeros(3))
        kind = 0 if row.collection == "Wang 2023" else 1 if row.yield_mpa else 2
        counts[kind] += 1
    loads, fold_of = np.zeros((5, 3)), {}
    for group, counts in sorted(sizes.items(), key=lambda item: (tuple(-item[1]), item[0])):
        fold_of[group] = loads[:, np.flatnonzero(counts)[0]].argmin()
        loads[fold_of[group]] += counts
    return [lambda row, fold=fold: fold_of.get(group_of(row)) == fold for fold in range(5)]


def _at_pct(row, *symbols):
    return sum(row.alloy.composition.get(symbol, 0) for symbol in symbols)


def _is_3d(row):
    return _at_pct(row, "Co", "Fe", "Ni", "Mn", "Cu") >= 40


REGIONS = {
    "nickel-rich (35 at% or more)": lambda row: _at_pct(row, "Ni") >= 35,
    "3d metals with vanadium": lambda row: _is_3d(row) and _at_pct(row, "V") > 0,
    "3d metals without cobalt": lambda row: _is_3d(row) and _at_pct(row, "Co") == 0,
    "3d metals with molybdenum": lambda row: _is_3d(row) and _at_pct(row, "Mo") > 0,
    "refractory, in tension": lambda row: (
        not _is_3d(row) and row.condition.test == "tension" and row.yield_mpa is not None
    ),
}
