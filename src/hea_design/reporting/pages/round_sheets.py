"""A round's sheets, laid out to be printed and filled in by hand."""

from collections.abc import Sequence
from functools import partial
from typing import Any

from markupsafe import Markup

from hea_design.alloys.properties import PROPERTIES
from hea_design.alloys.weighing import gram_decimals
from hea_design.reporting.charts import style
from hea_design.reporting.pages.markup import Sorted, section, table, tag
from hea_design.reporting.pages.recipes import recipe_cell
from hea_design.tables.phrases import duration
from hea_design.tables.tabular import Record

_UNITS = {"g": " (g)", "c": " (°C)", "h": "", "pct": " (%)", "mpa": " (MPa)"}
_BLANK = "\u00a0"


def printed_sheets(sheets: Record, round: int) -> Markup | None:
    """The weigh sheet, the furnace schedule and the results sheet."""
    to_fill = [
        "Status",
        *(style.TITLES[name] for name in PROPERTIES),
        "Phase",
        "Note" + _BLANK * 24,
    ]
    results = {"Id": lambda row: tag("span", row["id"], kind="whole"), "Recipe": recipe_cell}
    parts = {
        "Weigh": _sheet(sheets["weigh"]),
        "Furnace": _sheet(sheets["furnace"]),
        "Results": table(results | dict.fromkeys(to_fill, lambda row: _BLANK), sheets["results"]),
    }
    return section(
        f"Sheets for round {round}",
        "",
        tag("button", "Print these sheets", kind="print", type="button"),
        *(tag("h3", heading) + part for heading, part in parts.items() if part),
        kind="sheets",
    )


def _sheet(records: Sequence[Record]) -> Markup | None:
    """Records as a table for the bench: `temp_c` is headed `Temp (°C)`."""
    masses = [v for record in records for name, v in record.items() if name.endswith("_g") and v]
    decimals = max(map(gram_decimals, masses), default=0)

    def cell(name: str, record: Record) -> Any:
        value = record.get(name)
        if value and name.endswith("_g"):
            return Sorted(f"{value:.{decimals}f}", value)
        if value and name == "time_h":
            return Sorted(duration(value), value)
        if isinstance(value, str):  # an id is never broken at its hyphen
            return Markup(" ").join(tag("span", word, kind="whole") for word in value.split())
        return value

    names = dict.fromkeys(name for record in records for name in record)
    return table({_heading(name): partial(cell, name) for name in names}, records)


def _heading(name: str) -> str:
    stem, _, unit = name.rpartition("_")
    text = stem + _UNITS[unit] if stem and unit in _UNITS else name
    return text[0].upper() + text[1:].replace("_", " ")
