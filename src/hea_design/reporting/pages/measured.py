"""A dataset."""

from hea_design.reporting.charts import front, style
from hea_design.reporting.charts.style import Chart
from hea_design.reporting.pages.markup import charts, document, summary
from hea_design.reporting.pages.recipes import measured_table
from hea_design.tables.dataset import Dataset
from hea_design.tables.tabular import Record


def chart(dataset: Dataset) -> Chart:
    """Strength against ductility, with each kind of test apart."""
    groups: dict[str, list[Record]] = {}
    for row in dataset:
        temp_c = row.condition.test_temp_c
        warmth = "cold" if temp_c < 0 else "hot" if temp_c > 50 else "room temperature"
        groups.setdefault(f"{row.condition.test.capitalize()}, {warmth}", []).append(row.record())
    looks = zip(sorted(groups.items(), reverse=True), style.PALETTE, style.SYMBOLS, strict=False)
    return front.front_chart(
        [
            front.measured_points(
                records, front.STRENGTH_DUCTILITY, name, color=color, symbol=symbol
            )
            for (name, records), color, symbol in looks
        ]
    )


def page(dataset: Dataset) -> str:
    """The chart and every row."""
    rows = measured_table(dataset.records(), "Alloy")
    return document("Measured alloys", [summary(*dataset.notes), charts(chart(dataset)), rows])
