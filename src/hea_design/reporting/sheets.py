"""A round's sheets, laid out to be printed and filled in by hand."""

from markupsafe import Markup

from hea_design.reporting import style
from hea_design.reporting.markup import record_table, section, table, tag
from hea_design.reporting.recipes import recipe_cell
from hea_design.tables.dataset import PROPERTIES
from hea_design.tables.tabular import Record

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
        "Weigh": record_table([_headed(row) for row in sheets["weigh"]]),
        "Furnace": record_table([_headed(row) for row in sheets["furnace"]]),
        "Results": table(results | dict.fromkeys(to_fill, lambda row: _BLANK), sheets["results"]),
    }
    return section(
        f"Sheets for round {round}",
        "",
        tag("button", "Print these sheets", kind="print", type="button"),
        *(tag("h3", heading) + part for heading, part in parts.items() if part),
        kind="sheets",
    )


def _headed(record: Record) -> Record:
    """`temp_c` becomes `Temp (°C)`."""
    units = {"g": "g", "c": "°C", "h": "h", "pct": "%", "mpa": "MPa"}
    headed = {}
    for name, value in record.items():
        stem, _, unit = name.rpartition("_")
        text = f"{stem} ({units[unit]})" if stem and unit in units else name
        headed[text[0].upper() + text[1:].replace("_", " ")] = value
    return headed
