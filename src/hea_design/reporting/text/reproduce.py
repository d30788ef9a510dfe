"""The paper's figures beside ours."""

from itertools import groupby
from typing import TYPE_CHECKING

from hea_design.alloys.elements import PAPER_ELEMENTS
from hea_design.reporting.text.alloys import aligned, wrapped
from hea_design.tables.tabular import Record

if TYPE_CHECKING:
    from hea_design.paper.reproduction import Reproduction


def reproduce_text(result: Reproduction) -> str:
    """The figures by section, and the verdicts last, where a terminal leaves them in view."""
    records = result.records()
    table = [["", "paper", "ours", "range", "rank"]]
    for section, figures in groupby(records, key=lambda record: record["section"]):
        if not section.startswith("Table 6"):
            table += [[f"\n{section}", "", "", "", ""], *map(_cells, figures)]
    lines = [
        f"Ours: the median of {result.settings['seeds']} seeds. Rank: those at or under the paper.",
        *aligned(table),
        "\nTable 6: per cent of rows in which an element strengthens, and of seeds that",
        "give the paper's sign. The json format has the process columns and every cell.",
        *aligned(_table_6({record["name"]: record for record in records})),
        "\nClaims",
    ]
    for claim in result.claims:
        lines.append(f"  {claim.verdict.upper():<9}{claim.claim}")
        lines += wrapped(claim.evidence, " " * 11, hanging=0)
    return "\n".join(lines)


def _cells(figure: Record) -> list[str]:
    rank = figure["published_percentile"]
    return [
        f"  {figure['label']}" + (f", {figure['unit']}" if figure["unit"] else ""),
        _number(figure["published"]),
        _number(figure["reproduced"]),
        _range(figure),
        "" if rank is None else f"{rank:.0f}%",
    ]


def _table_6(figures: dict[str, Record]) -> list[list[str]]:
    table = [["", "paper", "as computed", "seeds", "true sensitivity", "seeds"]]
    for symbol in PAPER_ELEMENTS:
        cells = []
        for section in ("Table 6, as computed", "Table 6, true sensitivity"):
            rows = figures[f"{section}: rows where {symbol} strengthens"]
            seeds = figures[f"{section}: seeds with the published sign of {symbol}"]
            cells += [
                f"{rows['reproduced']:.0f} ({rows['low']:.0f} to {rows['high']:.0f})",
                f"{seeds['reproduced']:.0f}",
            ]
        table.append([f"  {symbol}", _number(rows["published"]), *cells])
    return table


def _range(figure: Record) -> str:
    return f"{_number(figure['low'])} to {_number(figure['high'])}" if figure["runs"] > 1 else ""


def _number(value: float | None) -> str:
    if value is None:
        return "-"
    if abs(value) >= 10_000:
        return f"{value / 1000:.0f}k"
    return f"{value:.0f}" if abs(value) >= 100 else f"{round(value, 2):.3g}"
