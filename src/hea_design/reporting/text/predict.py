"""The predictions for a table, or for one alloy."""

from collections.abc import Iterator
from itertools import islice
from typing import TYPE_CHECKING

from hea_design.alloys.properties import HEADLINE, PROPERTIES
from hea_design.reporting.text.alloys import alloy_table
from hea_design.tables import phrases
from hea_design.tables.tabular import Record

if TYPE_CHECKING:
    from hea_design.design.predicted_rows import PredictedRows


_PRINTED_ROWS = 1000
_PRINTED_ROWS_IF_SAVED = 10


def predict_text(result: PredictedRows, is_saved: bool) -> str:
    """The first rows, for a terminal."""
    most = _PRINTED_ROWS_IF_SAVED if is_saved else _PRINTED_ROWS
    records = list(islice(result.iter_records(), most))
    own = [name for name in phrases.own_fields(records[0]) if name != "id"]
    lines = [alloy_table(records, lambda record: _remarks(record, own, result.count == 1))]
    if result.goal:
        lines.append(f"Goal: {result.goal}.")
    if result.count > most:
        where = "The file" if is_saved else "A file, or the csv format,"
        lines.append(f"These are the first {most:,} rows. {where} gives all {result.count:,}.")
    return "\n".join(lines)


def _remarks(record: Record, own: list[str], in_full: bool) -> Iterator[str]:
    if in_full:
        others = (
            name for name, each in PROPERTIES.items() if each not in HEADLINE and name in record
        )
        yield ", ".join(phrases.predicted_value(record, name) for name in others)
        yield f"classes: {phrases.phase_odds(record)}"
    yield "; ".join(f"{name}: {record[name]}" for name in own[:3] if record[name] is not None)
    if test := phrases.unusual_test(record):
        yield f"in {test}"
    if measured := phrases.measured_values(record, "measured_"):
        yield f"measured: {measured}"
    if size_um := record.get("measured_grain_size_um"):
        yield f"measured grain size: {size_um:g} µm"
    if record["warning"]:
        yield f"warning: {record['warning']}"
