"""What a user's table brings along to its predictions."""

from collections.abc import Collection, Container, Sequence
from typing import Any

from hea_design.alloys.properties import RANGES
from hea_design.tables.dataset import NAMED, Measurement

_NAMES = {name: f"measured_{name}" for name in (*RANGES, "phase")} | {"source": "source"}
# Tables and pages show these as the tool's own word, so no column of a user's may be named so.
_RESERVED = ("goal_probability", "meets_goal", "misses", "masses_g")

Columns = dict[str, Sequence[Any]]


def carried(
    rows: Sequence[Measurement], predicted: Columns, fields: Collection[str] | None = None
) -> Columns:
    """The user's own columns, then `predicted`, then the measured values, with no name twice.

    `fields` are those to carry; unless given, they are the ones that some row has.
    """
    columns = dict(predicted)
    for field, name in _NAMES.items():
        values = [getattr(row, field) for row in rows]
        if any(v not in (None, "") for v in values) if fields is None else field in fields:
            columns[name] = values
    if "measured_phase" in columns:
        columns[f"measured_{NAMED}"] = [row.phases and str(row.phases) for row in rows]
    if any(f"measured_{field}" in columns for field in RANGES):
        columns["lower_bounds"] = [sorted(row.lower_bounds) for row in rows]
    own: Columns = {}
    for key in dict.fromkeys(key for row in rows for key in row.extra):
        own[free_name(key, {*columns, *own, *_RESERVED})] = [row.extra.get(key) for row in rows]
    return own | columns


def free_name(name: str, taken: Container[str]) -> str:
    """The name of a user's column, behind `input_` as often as it takes to be unlike `taken`."""
    while name in taken:
        name = f"input_{name}"
    return name
