"""Pieces of a page. Plain strings are escaped wherever they go in, so users' text stays text."""

import json
import re
from collections.abc import Callable, Iterable, Mapping, Sequence
from importlib.resources import files
from typing import Any, NamedTuple
from urllib.parse import quote

from markupsafe import Markup

from hea_design import __version__
from hea_design.reporting.charts import plotly_library
from hea_design.reporting.charts.style import Chart

_DOI = re.compile(r"10\.\d{4,9}/[^\s?#]+")
_PAGE = Markup("""<!DOCTYPE html>
<html lang="en"><head><meta charset="utf-8">
<meta name="viewport" content="width=device-width, initial-scale=1">
<meta http-equiv="Content-Security-Policy"
 content="default-src 'none'; script-src 'unsafe-inline'; style-src 'unsafe-inline';
 img-src data: blob:">
<link rel="icon" href="data:,"><title>{title}</title><style>{style}</style></head>
<body><main><h1>{title}</h1>{body}<footer>{footer}</footer></main>
<script>{plotly}</script><script>{script}</script></body></html>
""")


class Sorted(NamedTuple):
    """A table cell that sorts by a number other than its text."""

    content: Any
    key: float | None


def document(title: str, blocks: Iterable[Any], model: str | None = None) -> str:
    """A whole page, with its style and scripts inside it."""
    style, script = (
        Markup((files(__package__) / name).read_text(encoding="utf-8"))
        for name in ("page.css", "page.js")
    )
    footer = f"Made by hea-design {__version__}" + (f" with the model {model}" if model else "")
    plotly = Markup(plotly_library.script())
    return _PAGE.format(
        title=title, style=style, body=joined(blocks), footer=footer, plotly=plotly, script=script
    )


def tag(name: str, *children: Any, **attributes: Any) -> Markup:
    """An element. `kind` is its class, and `data_x` its `data-x`."""
    written = (
        Markup(' {}="{}"').format({"kind": "class"}.get(key, key.replace("_", "-")), value)
        for key, value in attributes.items()
        if value is not None
    )
    return Markup("<{0}{1}>{2}</{0}>").format(name, joined(written), joined(children))


def joined(blocks: Iterable[Any]) -> Markup:
    """The blocks one after another, without those that are None, False or empty."""
    return Markup("").join(block for block in blocks if block)


def section(
    heading: str, caption: str | None, *blocks: Any, kind: str | None = None
) -> Markup | None:
    """A heading, a line on how to read what follows, and the blocks; None if there are none."""
    if not any(blocks):
        return None
    lead = tag("p", caption, kind="caption") if caption else None
    return tag("section", tag("h2", heading), lead, *blocks, kind=kind)


def summary(*lines: Any, is_warning: bool = False) -> Markup | None:
    """The lines that a reader should see first."""
    paragraphs = [tag("p", line) for line in lines if line]
    kind = "summary warning" if is_warning else "summary"
    return tag("div", *paragraphs, kind=kind) if paragraphs else None


def charts(*drawn: Chart | None) -> Markup | None:
    """Charts side by side, as far as they fit."""
    holders = [
        tag("div", kind="chart", data_chart=json.dumps(chart, allow_nan=False))
        for chart in drawn
        if chart and chart["data"]
    ]
    return tag("div", *holders, kind="charts") if holders else None


def table(columns: Mapping[str, Callable[[Any], Any]], rows: Sequence[Any]) -> Markup | None:
    """A sortable table. Each heading has a function that gives a row's cell; empty ones go."""
    cells = {heading: [cell(row) for row in rows] for heading, cell in columns.items()}
    filled = {h: column for h, column in cells.items() if any(c not in (None, "") for c in column)}
    if not filled:
        return None
    head = tag("tr", *(tag("th", heading, tabindex=0) for heading in filled))
    body = (tag("tr", *map(_cell, row)) for row in zip(*filled.values(), strict=True))
    return tag("div", tag("table", tag("thead", head), tag("tbody", *body)), kind="scrolls")


def source_link(source: str) -> Any:
    """A link, where the source is a DOI or a web address."""
    if re.fullmatch(r"https?://\S+", source):
        return tag("a", source, href=source, rel="noreferrer")
    if doi := _DOI.search(source):
        return tag(
            "a", source, href=f"https://doi.org/{quote(doi[0].rstrip('.,;'))}", rel="noreferrer"
        )
    return source


def _cell(value: Any) -> Markup:
    if isinstance(value, int | float) and not isinstance(value, bool):
        value = Sorted(f"{value:.10g}", value)
    if isinstance(value, Sorted):
        return tag("td", value.content, kind="number", data_key=value.key)
    return tag("td", value)
