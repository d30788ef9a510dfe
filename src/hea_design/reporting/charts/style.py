"""What all charts share: colours that colour-blind readers can tell apart, axes and hover text."""

import textwrap
from collections.abc import Iterable, Sequence
from html import escape
from typing import Any

from hea_design.alloys.properties import QUANTITIES, bound_names
from hea_design.tables.tabular import Record

Chart = dict[str, Any]  # plotly's `data` and `layout`
Trace = dict[str, Any]

# Okabe and Ito's palette
BLUE, ORANGE, GREEN, VERMILION, PURPLE, SKY, YELLOW = PALETTE = (
    "#0072b2", "#e69f00", "#009e73", "#d55e00", "#cc79a7", "#56b4e9", "#f0e442",
)  # fmt: skip
# Paul Tol's light palette, for areas that carry labels
_FILLS = ("#77aadd", "#ee8866", "#eedd88", "#44bb99", "#ffaabb", "#99ddff", "#bbcc33", "#dddddd")
INK, GREY, LIGHT_GREY = "#1c2530", "#7d8793", "#c5cbd2"
SYMBOLS = (
    "circle",
    "square",
    "diamond",
    "triangle-up",
    "triangle-down",
    "star",
    "hexagon",
    "cross",
)
_WRAPPER = textwrap.TextWrapper(60, break_long_words=False, break_on_hyphens=False)
TITLES = {each.column: f"{each.title} ({each.unit})" for each in QUANTITIES}


def chart_of(
    traces: Iterable[Trace | None],
    x: str | dict[str, Any],
    y: str | dict[str, Any],
    title: str = "",
    height: int = 420,
    **layout: Any,
) -> Chart:
    """A chart with its legend under it. `x` and `y` are axis titles, or axes from `axis`."""
    return {
        "data": [trace for trace in traces if trace],
        "layout": {
            "xaxis": axis(x) if isinstance(x, str) else x,
            "yaxis": axis(y) if isinstance(y, str) else y,
            "title": {"text": plain(title), "x": 0.5, "font": {"size": 15}},
            "height": height,
            "margin": {"l": 64, "r": 20, "t": 44 if title else 24, "b": 52},
            "font": {"family": "system-ui, sans-serif", "size": 13, "color": INK},
            "legend": {"orientation": "h", "yref": "container", "y": 0, "yanchor": "bottom"},
            "hovermode": "closest",
            "hoverlabel": {"bgcolor": "white", "font": {"color": INK}, "align": "left"},
            "plot_bgcolor": "white",
            **layout,
        },
    }


def axis(title: str, **settings: Any) -> dict[str, Any]:
    """An axis with a line, ticks and a faint grid."""
    return {
        "title": {"text": title, "standoff": 8},
        "showline": True,
        "linecolor": GREY,
        "ticks": "outside",
        "gridcolor": "#edf0f3",
        "zeroline": False,
        "automargin": True,
        "exponentformat": "none",
        **settings,
    }


def names_axis(title: str = "", **settings: Any) -> dict[str, Any]:
    """An axis of names, all of which are shown."""
    return axis(title, type="category", showgrid=False, dtick=1, **settings)


def points(
    x: Sequence[Any], y: Sequence[Any], name: str, hover: Sequence[str], **marker: Any
) -> Trace:
    """Markers, each with its own hover text."""
    marker = {"size": 9, "color": BLUE, "line": {"width": 1, "color": "white"}} | marker
    trace = {"type": "scatter", "mode": "markers", "x": list(x), "y": list(y), "marker": marker}
    return trace | {"name": plain(name), "hovertext": list(hover), "hoverinfo": "text"}


def line(x: Sequence[Any], y: Sequence[Any], name: str = "", **style: Any) -> Trace:
    """A line, which is in the legend if it has a name."""
    trace = {"type": "scatter", "mode": "lines", "x": list(x), "y": list(y), "hoverinfo": "skip"}
    return trace | {
        "name": name,
        "showlegend": bool(name),
        "line": {"width": 1.5, "color": GREY} | style,
    }


def whiskers(
    middles: Iterable[float], lows: Iterable[float], highs: Iterable[float], color: str = BLUE
) -> dict[str, Any]:
    """Faint error bars from each low to each high."""
    middles = list(middles)
    red, green, blue = bytes.fromhex(color[1:])
    return {
        "array": [high - middle for middle, high in zip(middles, highs, strict=True)],
        "arrayminus": [middle - low for middle, low in zip(middles, lows, strict=True)],
        "color": f"rgba({red},{green},{blue},{0.4 if len(middles) < 50 else 0.15})",
        "thickness": 1.2,
        "width": 0,
    }


def interval_bars(
    records: Sequence[Record], name: str, color: str = BLUE, prefix: str = ""
) -> dict[str, Any]:
    """The 90 % intervals of a field, where it has them."""
    names = [prefix + n for n in (name, *bound_names(name))] if name.count("_") == 1 else []
    if not records or not names or any(record.get(n) is None for record in records for n in names):
        return {}
    middles, lows, highs = ([record[n] for record in records] for n in names)
    return whiskers(middles, lows, highs, color)


def upper_ends(trace: Trace, side: str) -> list[float]:
    """How far each point and its error bar reach along `x` or `y`."""
    errors = trace.get(f"error_{side}", {}).get("array") or [0] * len(trace[side])
    return [v + error for v, error in zip(trace[side], errors, strict=True) if v is not None]


def plain(text: object) -> str:
    """Text that plotly shows as it is, though it knows some HTML."""
    return escape(str(text), quote=False)


def hover_text(heading: object, *lines: object) -> str:
    """A bold heading, and lines under it."""
    wrapped = (part for line in lines if line for part in _WRAPPER.wrap(str(line)))
    return "<br>".join([f"<b>{plain(heading)}</b>", *map(plain, wrapped)])


def color_bar(title: str) -> dict[str, Any]:
    """The key of a colour scale."""
    return {"title": {"text": title, "side": "right"}, "thickness": 14, "exponentformat": "none"}


def hatching(shape: str) -> dict[str, Any]:
    """A white pattern over a bar's colour."""
    return {"shape": shape, "fillmode": "overlay", "fgcolor": "white"}


def stacked_bar(values: Sequence[float], name: str, labels: Sequence[str], index: int) -> Trace:
    """One part of each bar of `stacked_chart`. Parts past the eighth are told apart by hatching."""
    lap, place = divmod(index, len(_FILLS))
    marker = {"color": _FILLS[place], "pattern": hatching(["", "/", "."][lap % 3])}
    return {
        "type": "bar",
        "orientation": "h",
        "name": name,
        "x": list(values),
        "text": list(labels),
        "textposition": "inside",
        "insidetextanchor": "middle",
        "textangle": 0,
        "textfont": {"color": INK},
        "marker": marker | {"line": {"color": "white", "width": 1}},
    }


def stacked_chart(
    bars: Sequence[Trace], names: Sequence[str], x: dict[str, Any], row_px: int = 30
) -> Chart:
    """One bar a name. A label that does not fit in its part is left out."""
    ticks = {"tickvals": list(range(len(names))), "ticktext": list(map(plain, names))}
    chart = chart_of(
        bars,
        x,
        axis("", autorange="reversed", showgrid=False, **ticks),
        height=130 + row_px * len(names),
        barmode="relative",
        uniformtext={"mode": "hide", "minsize": 11},
    )
    chart["layout"]["legend"]["traceorder"] = "normal"
    return chart
