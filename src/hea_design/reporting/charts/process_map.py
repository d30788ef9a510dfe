"""Yield and elongation over cold rolling and anneal temperature."""

from hea_design.alloys.properties import PROPERTIES
from hea_design.reporting.charts import style
from hea_design.reporting.charts.style import Chart, Trace
from hea_design.tables.tabular import Record


def process_maps(grid: Record) -> list[Chart]:
    """One map a property, with the alloy's own route and the edge of the data marked."""
    return [_map(grid, name) for name in ("yield_mpa", "elongation_pct")]


def _map(grid: Record, name: str) -> Chart:
    x, y = grid["roll_pct"], grid["anneal_temp_c"]
    contours = {
        "type": "contour",
        "x": x,
        "y": y,
        "z": grid[name],
        "colorscale": "Viridis",
        "line": {"width": 0.5, "color": "white"},
        "colorbar": style.color_bar(style.TITLES[name]),
        "hovertemplate": "reduction %{x} %, anneal %{y} °C: "
        f"%{{z:.0f}} {PROPERTIES[name].unit}<extra></extra>",
    }
    outside = [
        (pct, temp_c)
        for temp_c, row in zip(y, grid["in_domain"], strict=True)
        for pct, is_supported in zip(x, row, strict=True)
        if not is_supported
    ]
    own = (grid["own_roll_pct"], grid["own_anneal_temp_c"])
    traces = [
        contours,
        _marks(outside, "Outside the data", "x", 6),
        _marks([] if None in own else [own], "This route", "star", 17),
    ]
    return style.chart_of(
        traces,
        style.axis("Cold reduction (%)", range=[x[0], x[-1]]),
        style.axis("Anneal temperature (°C)", range=[y[0], y[-1]]),
        height=470,
        showlegend=True,
    )


def _marks(spots: list[tuple[float, float]], name: str, symbol: str, size: int) -> Trace | None:
    look = {
        "symbol": symbol,
        "size": size,
        "color": "white",
        "line": {"color": style.INK, "width": 0.8},
    }
    marks = style.points([x for x, _ in spots], [y for _, y in spots], name, [], **look)
    return marks | {"hoverinfo": "skip", "cliponaxis": False} if spots else None
