"""A model's scores, for a terminal."""

from typing import TYPE_CHECKING

from hea_design.alloys.properties import PROPERTIES
from hea_design.reporting.text.alloys import aligned, wrapped
from hea_design.tables.phrases import (
    measured_figure,
    own_fields,
    predicted_value,
    unusual_test,
)
from hea_design.tables.tabular import Record

if TYPE_CHECKING:
    from hea_design.models.evaluation import Evaluation

_LONGEST_LABEL = 30


def score_lines(summaries: dict[str, Record]) -> list[str]:
    """A table of one summary, or of several under their titles."""
    rows = [["", "", "rows", "mean error", "bias", "in 90 % interval"]]
    for name, each in PROPERTIES.items():
        for title, summary in summaries.items():
            if scores := summary.get(name):
                errors = [f"{scores['mae']:g} {each.unit}", f"{scores['bias']:+g} {each.unit}"]
                rows.append(
                    [each.label, title, str(scores["rows"]), *errors, f"{scores['coverage']:.0%}"]
                )
    for title, summary in summaries.items():
        if scores := summary.get("phase"):
            rows.append(
                ["phase", title, str(scores["rows"]), f"{1 - scores['accuracy']:.0%} wrong", "", ""]
            )
    return aligned(rows if len(summaries) > 1 else [[row[0], *row[2:]] for row in rows])


def evaluation_text(evaluation: Evaluation) -> str:
    """Errors, phase confusion and the worst rows."""
    lines = score_lines({"": evaluation.summary})
    if phases := evaluation.summary.get("phase"):
        confusion = phases["confusion"]
        header = ["measured \\ predicted", *next(iter(confusion.values()))]
        counts = [[phase, *map(str, row.values())] for phase, row in confusion.items()]
        lines += ["", *aligned([header, *counts])]
    if worst := evaluation.worst():
        lines += ["", "Furthest from their predictions:"]
    for row in worst:
        name = row["property"]
        measured = measured_figure(row, name, "measured_")
        heading = filter(None, [_label(row), row["formula"], unusual_test(row), row.get("source")])
        lines += [
            *wrapped("  ".join(heading), "  "),
            f"    {row['route']}",
            f"    {predicted_value(row, name)}, measured {measured}",
        ]
    return "\n".join(lines)


def _label(row: Record) -> str:
    """The user's first column, if that holds a name for the row and not a longer text."""
    name = next(iter(own_fields(row)), "")
    value = row.get(name)
    return "" if value is None or len(str(value)) > _LONGEST_LABEL else f"{name} {value}"
