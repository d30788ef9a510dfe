"""A table's rows with their predictions, made a chunk at a time so that memory stays level."""

from collections.abc import Callable, Collection, Iterator
from dataclasses import dataclass
from itertools import islice
from typing import Any

from hea_design.cli.alloy_table import alloy_table
from hea_design.design.checks import held_against
from hea_design.design.goal import Goal
from hea_design.design.scoring import SOLIDUS_GAP_C
from hea_design.models.predictions import Predictions
from hea_design.models.surrogate import Surrogate
from hea_design.tables import phrases
from hea_design.tables.carrying import carried
from hea_design.tables.dataset import Dataset, Measurement
from hea_design.tables.tabular import Record, Tabular

_CHUNK_ROWS = 4096
_PRINTED_ROWS = 1000
_PRINTED_ROWS_IF_SAVED = 10
_WARNINGS = {
    "ductility": "it is brittle: it may crack when worked, or break before it yields",
    "solidus": f"it may start to melt: keep {SOLIDUS_GAP_C:g} °C or more under its solidus",
}


@dataclass
class PredictedRows(Tabular):
    """Each record has the user's own columns, then the predictions, then `measured_*` values."""

    model: Surrogate
    rows: Callable[[], Iterator[Measurement]]  # each call starts again
    count: int
    fields: Collection[str]  # those that the user's table has columns for
    limits: Goal
    seed: int
    report: Callable[[float, float], None]
    _any_met: bool = False

    @property
    def goal(self) -> Goal | None:
        """The goal, if the options set any limit."""
        return self.limits if self.limits.limits or self.limits.phase else None

    def records(self) -> list[Record]:
        return list(self.iter_records())

    def iter_records(self) -> Iterator[Record]:
        rows, done = self.rows(), 0
        while chunk := Dataset(islice(rows, _CHUNK_ROWS)):
            columns = self._columns(chunk)
            yield from (
                dict(zip(columns, row, strict=True)) for row in zip(*columns.values(), strict=True)
            )
            self.report(done := done + len(chunk), self.count)

    def to_dict(self) -> Record:
        whole: Record = {
            "model": self.model.identity,
            "seed": self.seed,
            "alloys": self.iter_records(),
        }
        if self.goal:
            whole |= {
                "goal": self.goal.to_dict(),
                "status": lambda: "met" if self._any_met else "unmet",
            }
        return whole

    def text(self, is_saved: bool) -> str:
        """The first rows, for a terminal."""
        most = _PRINTED_ROWS_IF_SAVED if is_saved else _PRINTED_ROWS
        records = list(islice(self.iter_records(), most))
        own = [name for name in phrases.own_fields(records[0]) if name != "id"]
        lines = [alloy_table(records, lambda record: _remarks(record, own, self.count == 1))]
        if self.goal:
            lines.append(f"Goal: {self.goal}.")
        if self.count > most:
            where = "The file" if is_saved else "--output or --format csv"
            lines.append(f"These are the first {most:,} rows. {where} gives all {self.count:,}.")
        return "\n".join(lines)

    def _columns(self, chunk: Dataset) -> dict:
        predictions = Predictions.of(self.model, chunk, self.limits.condition)
        checked = held_against(predictions, self.limits)
        added: dict[str, Any] = {}
        if self.goal:
            chance, meets = checked.probability.round(4), checked.meets_goal
            added = {"goal_probability": chance, "meets_goal": meets}
            self._any_met |= bool(meets.any())
        added["warning"] = [
            "; ".join(text for guard, text in _WARNINGS.items() if checked.broken[guard][row])
            for row in range(len(chunk))
        ]
        return carried(chunk, predictions.with_columns(**added).columns(), self.fields)


def _remarks(record: Record, own: list[str], in_full: bool) -> Iterator[str]:
    if in_full:
        others = (name for name in ("uts_mpa", "hardness_hv") if name in record)
        yield ", ".join(phrases.predicted_value(record, name) for name in others)
        yield f"phases: {phrases.phase_odds(record)}"
    yield "; ".join(f"{name}: {record[name]}" for name in own[:3] if record[name] is not None)
    if test := phrases.unusual_test(record):
        yield f"in {test}"
    if measured := phrases.measured_values(record, "measured_"):
        yield f"measured: {measured}"
    if record["warning"]:
        yield f"warning: {record['warning']}"
