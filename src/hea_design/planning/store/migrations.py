"""The formats of a campaign's files. To change one, add a migration here."""

from typing import Any, NamedTuple

from hea_design.formats import Format
from hea_design.tables.own_columns import free_name
from hea_design.tables.tabular import Record

SETTINGS_FORMAT = Format(migrations=())
# A migration takes one event. A journal's lines are never rewritten: they migrate as they are read.
JOURNAL_FORMAT = Format(
    migrations=(),
    first_fields=frozenset({
        "status", "formula", "route", "test", "test_temp_c", "yield_mpa", "elongation_pct",
        "uts_mpa", "hardness_hv", "grain_size_um", "phase", "hardness_temp_c", "note",
    }),
)  # fmt: skip


class OwnColumn(NamedTuple):
    """The key of a user's own value in a result. It equals no field's name, now or later."""

    name: str


Values = dict[Any, Any]  # by the name of a field, or by `OwnColumn`


def values_in(event: Record) -> Values:
    """An event's values, with the user's own told from the fields."""
    fields = JOURNAL_FORMAT.fields_in(event)
    return {k if k in fields else OwnColumn(k): v for k, v in event.get("values", {}).items()}


def stored_values(values: Values) -> Record:
    """The part of an event that holds these values."""
    fields = [key for key in values if isinstance(key, str)]
    taken = JOURNAL_FORMAT.first_fields.union(fields)
    plain = {k if k in fields else free_name(k.name, taken): v for k, v in values.items()}
    return {"values": plain} | JOURNAL_FORMAT.declaration(fields)
