"""Predicted against measured."""

from collections.abc import Sequence

from hea_design.alloys.properties import PROPERTIES, bound_names
from hea_design.reporting.charts import style
from hea_design.reporting.charts.style import Chart, Trace
from hea_design.tables import phrases
from hea_design.tables.tabular import Record

_MOST_POINTS = 5000
_MOST_INTERVALS = 300
# name: (colour, symbol)
_LOOKS = {
    "Inside its 90 % interval": (style.BLUE, "circle"),
    "Outside it": (style.VERMILION, "x"),
    "Stopped test: at least this": (style.INK, "triangle-right"),
}


def parity_charts(records: Sequence[Record]) -> list[Chart]:
    """A chart for each property that some records have both measured and as `predicted_*`."""
    charts = []
    for name in PROPERTIES:
        both = [r for r in records if None not in (r.get(name), r.get(f"predicted_{name}"))]
        if both:
            charts.append(_parity(both[:: -(-len(both) // _MOST_POINTS)], name))
    return charts


def parity_chart(traces: list[Trace], unit: str, title: str) -> Chart:
    """Points over the line on which prediction equals measurement."""
    top = 1.05 * max(
        [1, *(value for trace in traces for value in (*trace["x"], *style.upper_ends(trace, "y")))]
    )
    bottom = min([0, *(1.1 * value for trace in traces for value in trace["y"])]) - 0.015 * top
    x, y = (
        style.axis(f"{side} ({unit})", range=[bottom, top]) for side in ("Measured", "Predicted")
    )
    diagonal = style.line([bottom, top], [bottom, top], dash="dash", width=1)
    return style.chart_of([diagonal, *traces], x, y, title, height=480, showlegend=True)


def _parity(records: Sequence[Record], name: str) -> Chart:
    inside, outside, stopped = _LOOKS
    low, high = (f"predicted_{bound}" for bound in bound_names(name))
    groups: dict[str, list[Record]] = {look: [] for look in _LOOKS}
    for record in records:
        is_inside = record[low] <= record[name] <= record[high]
        is_stopped = name in (record.get("lower_bounds") or ())
        groups[stopped if is_stopped else inside if is_inside else outside].append(record)
    traces = []
    for look, group in groups.items():
        color, symbol = _LOOKS[look]
        x, y = ([record[prefix + name] for record in group] for prefix in ("", "predicted_"))
        is_few = len(records) <= _MOST_INTERVALS
        hover = [_hover(record, name) for record in group]
        trace = style.points(x, y, look, hover, color=color, symbol=symbol, size=9 if is_few else 7)
        bars = style.interval_bars(group, name, color, "predicted_") if is_few else {}
        traces += [trace | {"error_y": bars}] if group else []
    return parity_chart(traces, PROPERTIES[name].unit, PROPERTIES[name].title)


def _hover(record: Record, name: str) -> str:
    return style.hover_text(
        f"{record.get('id') or ''}  {record['formula']}".strip(),
        record["route"],
        phrases.unusual_test(record),
        f"measured {phrases.measured_figure(record, name)} {PROPERTIES[name].unit}",
        f"predicted {phrases.interval(record, name, 'predicted_')} {PROPERTIES[name].unit}",
        record.get("source"),
    )
