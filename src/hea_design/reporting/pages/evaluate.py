"""How well a model predicts a table of measurements."""

from markupsafe import Markup
from scipy.stats import binomtest

from hea_design.alloys.properties import PROPERTIES, bound_names
from hea_design.models.evaluation import Evaluation
from hea_design.reporting.charts import style
from hea_design.reporting.charts.parity import parity_charts
from hea_design.reporting.charts.style import Chart
from hea_design.reporting.pages import recipes
from hea_design.reporting.pages.markup import charts, document, section, source_link, summary, table
from hea_design.tables import phrases
from hea_design.tables.tabular import Record

_WORST_ROWS = 25


def chart(evaluation: Evaluation) -> Chart:
    """Predicted against measured for the first property; with phases alone, their confusion."""
    return next(iter(_parities(evaluation)), None) or _confusion(evaluation.summary["phase"])


def page(evaluation: Evaluation) -> str:
    """The scores, parity, coverage, phase confusion and the worst rows."""
    scores = {name: score for name, score in evaluation.summary.items() if name in PROPERTIES}
    phase = evaluation.summary.get("phase")
    seen, count = evaluation.seen_rows, len(evaluation.dataset)
    blocks = [
        summary(
            f"{evaluation.model.identity} against {count:,} measured rows.",
            seen and f"It has seen {seen:,} of them, so these scores flatter it.",
            is_warning=bool(seen),
        ),
        section("Predicted against measured", "", _scores(scores), charts(*_parities(evaluation))),
        section(
            "Coverage",
            "Nine measurements in ten should fall inside their intervals. Whiskers are 90 % ranges "
            "for this many independent rows; shared sources widen them.",
            scores and charts(_coverage(scores)),
        ),
        section(
            "Phases",
            phase
            and f"{phase['accuracy']:.0%} of {phase['rows']:,} rows are right. "
            "The shade is the share of each measured phase.",
            phase and charts(_confusion(phase)),
        ),
        section(
            "The worst rows",
            "Those furthest from their predictions, in standard deviations. Check them for slips.",
            _worst(evaluation.worst(_WORST_ROWS)),
        ),
    ]
    return document("Model against measurements", blocks, evaluation.model.identity)


def _parities(evaluation: Evaluation) -> list[Chart]:
    rows = zip(evaluation.dataset, evaluation.records(), strict=True)
    names = [n for name in evaluation.model.properties for n in (name, *bound_names(name))]
    return parity_charts(
        [row.record() | {f"predicted_{n}": record[n] for n in names} for row, record in rows]
    )


def _scores(scores: dict[str, Record]) -> Markup | None:
    return table(
        {
            "Property": lambda name: style.TITLES[name],
            "Rows": lambda name: scores[name]["rows"],
            "Mean absolute error": lambda name: scores[name]["mae"],
            "Bias": lambda name: scores[name]["bias"],
            "Inside the 90 % interval": lambda name: recipes.chance_cell(scores[name]["coverage"]),
        },
        list(scores),
    )


def _worst(records: list[Record]) -> Markup | None:
    return table(
        {
            **dict(recipes.own_columns(records)[:1]),
            "Recipe": recipes.recipe_cell,
            "Test": phrases.unusual_test,
            "Property": lambda row: style.TITLES[row["property"]],
            "Measured": lambda row: phrases.measured_figure(row, row["property"], "measured_"),
            "Predicted": lambda row: recipes.interval_cell(row, row["property"]),
            "Error (sd)": lambda row: row["error_sd"],
            "Source": lambda row: source_link(row.get("source", "")),
        },
        records,
    )


def _coverage(scores: dict[str, Record]) -> Chart:
    names = [f"{PROPERTIES[name].label}, {score['rows']:,} rows" for name, score in scores.items()]
    inside = [100 * score["coverage"] for score in scores.values()]
    ranges = [
        binomtest(round(s["coverage"] * s["rows"]), s["rows"]).proportion_ci(0.9)
        for s in scores.values()
    ]
    bars = style.whiskers(inside, (100 * r.low for r in ranges), (100 * r.high for r in ranges))
    marks = style.points(inside, names, "", [f"{share:.1f} %" for share in inside], size=12)
    aim = {"type": "line", "x0": 90, "x1": 90, "yref": "paper", "y0": 0, "y1": 1}
    return style.chart_of(
        [marks | {"error_x": bars | {"color": style.BLUE, "width": 4}}],
        style.axis(
            "Measurements inside the 90 % interval (%)",
            range=[min(50, *(100 * r.low for r in ranges)) - 1, 101],
        ),
        style.names_axis(range=[len(names) - 0.5, -0.5]),
        height=100 + 44 * len(names),
        shapes=[aim | {"line": {"color": style.GREEN, "dash": "dash"}}],
    )


def _confusion(phase: Record) -> Chart:
    rows = [list(row.values()) for row in phase["confusion"].values()]
    tiles = {
        "type": "heatmap",
        "x": list(next(iter(phase["confusion"].values()))),
        "y": list(phase["confusion"]),
        "z": [[100 * count / sum(row) for count in row] for row in rows],
        "text": [[str(count or "") for count in row] for row in rows],
        "texttemplate": "%{text}",
        "hovertemplate": "measured %{y}, predicted %{x}: %{z:.0f} %<extra></extra>",
        "colorscale": [[0, "#f5f8fb"], [1, style.BLUE]],
        "colorbar": style.color_bar("Share of the row (%)"),
        "zmin": 0,
        "zmax": 100,
        "xgap": 2,
        "ygap": 2,
    }
    x, y = (
        style.names_axis("Predicted phase"),
        style.names_axis("Measured phase", autorange="reversed"),
    )
    return style.chart_of([tiles], x, y, height=max(260, 110 + 50 * len(rows)))
