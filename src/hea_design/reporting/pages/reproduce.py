"""The paper's six figures, drawn from our runs."""

from itertools import groupby
from statistics import median

from hea_design.paper.reproduction import Reproduction
from hea_design.reporting.charts import style
from hea_design.reporting.charts.parity import parity_chart
from hea_design.reporting.charts.style import Chart
from hea_design.reporting.pages.markup import (
    Sorted,
    charts,
    document,
    section,
    source_link,
    summary,
    table,
    tag,
)
from hea_design.tables.tabular import Record

_PARITY_CAPTION = (
    "The eight test rows. For a network, each point is the median of all seeds, and its bar runs "
    "from their 5th to their 95th percentile."
)


def chart(reproduction: Reproduction) -> Chart:
    """Figure 2: the network's yield strengths."""
    return _parity(reproduction.charts()["parity"][0])


def page(reproduction: Reproduction) -> str:
    """The verdicts, the figures, and every number beside its published one."""
    drawn, settings = reproduction.charts(), reproduction.settings
    verdicts = {
        "Claim": lambda claim: claim.claim,
        "Verdict": lambda claim: tag("b", claim.verdict, kind="whole"),
        "Evidence": lambda claim: claim.evidence,
    }
    networks, lassos = (
        [_parity(data) for data in drawn["parity"] if data["figure"] in pair]
        for pair in ((2, 3), (4, 5))
    )
    blocks = [
        summary(
            "Metals 11, 1559 (2021), "
            + source_link(settings["paper"])
            + ", rebuilt from its Table 1.",
            f"{settings['seeds']} seeds a network, {settings['steps']} steps of Adam, "
            f"{settings['sizes']} network sizes.",
        ),
        section("Which claims hold", "", table(verdicts, reproduction.claims)),
        section(
            "Figure 1: network size",
            "One network of each size, on the test rows.",
            charts(*_sweep(drawn["sweep"])),
        ),
        section("Figures 2 and 3: the networks", _PARITY_CAPTION, charts(*networks)),
        section("Figures 4 and 5: the lasso", "The eight test rows.", charts(*lassos)),
        section(
            "Figure 6: the lasso's coefficients",
            "Each element's signed share of the coefficients, with composition alone as the input.",
            charts(_shares(drawn["lasso_shares"])),
        ),
        section(
            "Every figure",
            "The percentile is the share of our runs at or under the published value.",
            *(
                tag(
                    "details",
                    tag("summary", name),
                    _numbers(list(records)),
                    open="" if index < 2 else None,
                )
                for index, (name, records) in enumerate(
                    groupby(reproduction.records(), lambda r: r["section"])
                )
            ),
        ),
    ]
    return document("The paper, reproduced", blocks)


def _numbers(records: list[Record]) -> object:
    def short(value: float | None) -> Sorted | None:
        if value is None:
            return None
        return Sorted(f"{value:.0f}" if abs(value) > 99 else f"{value:.3g}", value)

    return table(
        {
            "Figure": lambda row: row["label"],
            "Unit": lambda row: row["unit"],
            "Published": lambda row: row["published"],
            "Reproduced": lambda row: short(row["reproduced"]),
            "Lowest": lambda row: short(row["low"]) if row["runs"] > 1 else None,
            "Highest": lambda row: short(row["high"]) if row["runs"] > 1 else None,
            "Percentile": lambda row: row["published_percentile"],
        },
        records,
    )


def _parity(data: Record) -> Chart:
    def hover(values: list[float], whose: str) -> list[str]:
        return [
            style.hover_text(
                f"Row {row}", f"measured {x:g} {data['unit']}", f"{whose} {y:.4g} {data['unit']}"
            )
            for row, x, y in zip(data["rows"], data["measured"], values, strict=True)
        ]

    ours = style.points(
        data["measured"], data["median"], "Reproduced", hover(data["median"], "reproduced")
    )
    traces = [ours | {"error_y": style.whiskers(data["median"], data["low"], data["high"])}]
    if theirs := data["published"]:
        look = {"color": style.ORANGE, "symbol": "diamond"}
        traces.append(
            style.points(data["measured"], theirs, "Published", hover(theirs, "published"), **look)
        )
    return parity_chart(traces, data["unit"], f"Figure {data['figure']}. {data['title']}")


def _sweep(data: Record) -> list[Chart]:
    drawn = []
    for name, title in (("error_pct", "Mean error (%)"), ("mse_mpa2", "Mean squared error (MPa²)")):
        values = {tuple(size): value for size, value in zip(data["sizes"], data[name], strict=True)}
        single = {size[0]: value for size, value in values.items() if len(size) == 1}
        curve = style.line(list(single), list(single.values()), color=style.BLUE)
        curve |= {"mode": "lines+markers", "hoverinfo": "x+y"}
        drawn.append(
            style.chart_of(
                [curve], "Nodes", style.axis(title, rangemode="tozero"), "One hidden layer"
            )
        )
        double = {size: value for size, value in values.items() if len(size) == 2}
        tiles = {
            "type": "heatmap",
            "x": [size[0] for size in double],
            "y": [size[1] for size in double],
            "z": list(double.values()),
            "zmin": min(double.values()),
            "zmax": min(max(double.values()), 2 * median(double.values())),  # a few never train
            "colorscale": "Cividis",
            "colorbar": style.color_bar(title),
            "hovertemplate": "%{x}-%{y}: %{z:.3~s}<extra></extra>",
        }
        drawn.append(
            style.chart_of(
                [tiles],
                "Nodes in the first layer",
                "Nodes in the second layer",
                "Two hidden layers",
            )
        )
    return drawn


def _shares(data: Record) -> Chart:
    traces = []
    looks = {
        1: ("positive", style.BLUE, ""),
        -1: ("negative", style.ORANGE, "/"),
        0: ("zero", style.GREY, "."),
    }
    for sign, (word, color, hatching) in looks.items():
        rows = [row for row, published in enumerate(data["published_sign"]) if published == sign]
        bars = {
            "x": [data["elements"][row] for row in rows],
            "y": [data["share_pct"][row] for row in rows],
        }
        marker = {
            "color": color,
            "pattern": style.hatching(hatching),
        }
        traces.append({"type": "bar", "name": f"Published as {word}", "marker": marker} | bars)
    elements = style.names_axis(categoryorder="array", categoryarray=data["elements"])
    return style.chart_of(
        traces, elements, style.axis("Share (%)", zeroline=True), barmode="overlay"
    )
