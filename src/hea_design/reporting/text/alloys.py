"""Predicted alloys as text for a terminal of 80 columns."""

import textwrap
from collections.abc import Callable, Iterable, Iterator, Sequence

from hea_design.tables.phrases import (
    interval,
    likeliest_phase,
    measured_alloy,
    named_phases,
    nearness,
    per_cent,
)
from hea_design.tables.published.evidence import evidence_file
from hea_design.tables.tabular import Record

WIDTH = 80
_INDENT = "    "
# field: (heading, the cell's text)
_COLUMNS: dict[str, tuple[str, Callable[[Record], str]]] = {
    "yield_mpa": ("yield MPa", lambda row: interval(row, "yield_mpa")),
    "elongation_pct": ("elongation %", lambda row: interval(row, "elongation_pct")),
    "phase": ("phase", likeliest_phase),
    "goal_probability": ("goal", lambda row: per_cent(row["goal_probability"])),
    "density_g_cm3": ("g/cm3", lambda row: f"{row['density_g_cm3']:.2f}"),
    "cost_usd_kg": ("USD/kg", lambda row: f"{row['cost_usd_kg']:.1f}"),
    "in_domain": ("support", lambda row: "yes" if row["in_domain"] else "NO"),
}


def alloy_table(
    records: Sequence[Record], remarks: Callable[[Record], Iterable[str]] = lambda record: ()
) -> str:
    """A few lines an alloy. `remarks(record)` adds lines under its numbers."""
    if not records:
        return "No alloys."
    columns = [cell for name, cell in _COLUMNS.items() if records[0].get(name) is not None]
    heading, *numbers = aligned(
        [[title for title, _ in columns], *([text(row) for _, text in columns] for row in records)]
    )
    lines = [_INDENT + heading]
    for number, (record, figures) in enumerate(zip(records, numbers, strict=True), start=1):
        lines += ["", *_recipe(str(record.get("id") or number), record), _INDENT + figures]
        phases = [f"phases: {named_phases(record)}"] if record.get("phase_presence") else []
        for remark in [*phases, *remarks(record), *_evidence(record)]:
            lines += wrapped(remark, _INDENT)
    lines += ["", "Medians, with 90 % intervals in brackets."]
    if any(record.get("nearest") == [] for record in records) and not evidence_file().exists():
        lines.append("`hea-design data download` adds measured alloys to compare with.")
    return "\n".join(lines)


def _evidence(record: Record) -> Iterator[str]:
    if causes := record.get("unsupported"):
        yield f"unsupported: the training data hold nothing like this {' and '.join(causes)}"
    if nearest := record.get("nearest"):
        yield f"nearest ({nearness(nearest[0])}): {measured_alloy(nearest[0])}"
    elif "nearest" in record:
        yield "nearest: none at hand is like it"


def aligned(rows: Sequence[Sequence[str]]) -> list[str]:
    """One line a row, with each column as wide as its longest cell."""
    widths = [max(map(len, column)) for column in zip(*rows, strict=True)]
    return ["  ".join(map(str.ljust, row, widths, strict=True)).rstrip() for row in rows]


def wrapped(text: str, indent: str = "", hanging: int = 2) -> list[str]:
    """Lines that break only at spaces. Those after the first start `hanging` columns further in."""
    return textwrap.wrap(
        text,
        WIDTH,
        initial_indent=indent,
        subsequent_indent=" " * (len(indent) + hanging),
        break_long_words=False,
        break_on_hyphens=False,
    )


def _recipe(label: str, record: Record) -> list[str]:
    """Formula and route in full. A long route breaks between steps, and still parses."""
    first = f"{label:<2}  {record['formula']}"
    if len(both := f"{first}   {record['route']}") <= WIDTH:
        return [both]
    start, *steps = record["route"].split(" > ")
    lines = [first, _INDENT + start]
    for step in steps:
        if len(lines[-1]) + len(step) + 3 <= WIDTH:
            lines[-1] += f" > {step}"
        else:
            lines.append(f"{_INDENT}> {step}")
    return lines
