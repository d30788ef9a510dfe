"""What tuning changed."""

from typing import TYPE_CHECKING

from hea_design.alloys.properties import QUANTITIES
from hea_design.reporting.text.alloys import alloy_table, wrapped
from hea_design.tables.phrases import figure, per_cent
from hea_design.tables.tabular import Record

if TYPE_CHECKING:
    from hea_design.design.tune.result import TuneResult


def tune_text(result: TuneResult) -> str:
    start, (best, *others) = result.start.record, result.records()
    lines = wrapped(result.verdict, hanging=0)
    if best["change_size"] == 0:
        return "\n".join([*lines, "", alloy_table([start | {"id": "start"}])])
    gain = ", ".join(
        f"{q.name} {start[q.column]:g} to {best[q.column]:g} {q.unit}"
        for q in QUANTITIES
        if q.name in result.objectives
    )
    chance = f"; the chance of a real gain is {per_cent(best['gain_probability'])}"
    lines += ["", *wrapped(best["change"], "Change: ", hanging=0)]
    lines += wrapped(gain + chance * (best["gain_pct"] > 0), "Effect: ", hanging=0)
    after = best | {"id": "after" if result.met else "miss"}
    lines += ["", alloy_table([start | {"id": "before"}, after])]
    if others:
        lines += ["", "The best change of each size (1 is 1 at% swapped, 20 °C or 5 points rolled)"]
        lines.append(" size   gain  chance   yield  elong.  change")
        for record in sorted([best, *others], key=lambda record: record["change_size"]):
            lines += wrapped(record["change"], _figures(record), hanging=0)
    return "\n".join(lines)


def _figures(record: Record) -> str:
    return (
        f"{record['change_size']:5.1f}  {record['gain_pct']:+4.0f}%  "
        f"{per_cent(record['gain_probability']):>6}  {figure(record['yield_mpa']):>6}  "
        f"{figure(record['elongation_pct']):>6}  "
    )
