"""A table's rows with their predictions, made a chunk at a time so that memory stays level."""

from collections.abc import Callable, Collection, Iterator
from dataclasses import dataclass
from itertools import islice
from typing import Any

from hea_design.design.checks import held_against
from hea_design.design.goal import Goal
from hea_design.design.guards import GUARDS, MAKEABLE
from hea_design.models.model import Model
from hea_design.models.predictions import Predictions
from hea_design.tables.dataset import Dataset, Measurement
from hea_design.tables.own_columns import carried
from hea_design.tables.tabular import Heading, Record, Tabular

_CHUNK_ROWS = 4096


@dataclass
class PredictedRows(Tabular):
    """Each record has the user's own columns, then the predictions, then `measured_*` values."""

    report = "alloys"

    model: Model
    rows: Callable[[], Iterator[Measurement]]  # each call starts again
    count: int
    fields: Collection[str]  # those that the user's table has columns for
    limits: Goal
    seed: int
    progress: Callable[[float, float], None]
    _any_met: bool = False

    @property
    def goal(self) -> Goal | None:
        """The goal, if the options set any limit."""
        return self.limits if self.limits.limits or self.limits.phase else None

    @property
    def heading(self) -> Heading:
        return Heading(goal=self.goal)

    def records(self) -> list[Record]:
        return list(self.iter_records())

    def iter_records(self) -> Iterator[Record]:
        rows, done = self.rows(), 0
        while chunk := Dataset(islice(rows, _CHUNK_ROWS)):
            columns = self._columns(chunk)
            yield from (
                dict(zip(columns, row, strict=True)) for row in zip(*columns.values(), strict=True)
            )
            self.progress(done := done + len(chunk), self.count)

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

    def _columns(self, chunk: Dataset) -> dict:
        predictions = Predictions.of(self.model, chunk, self.limits.condition)
        checked = held_against(predictions, self.limits)
        added: dict[str, Any] = {}
        if self.goal:
            chance, meets = checked.probability.round(4), checked.meets_goal
            added = {"goal_probability": chance, "meets_goal": meets}
            self._any_met |= bool(meets.any())
        added["warning"] = [
            "; ".join(GUARDS[name].warning for name in MAKEABLE if checked.broken[name][row])
            for row in range(len(chunk))
        ]
        return carried(chunk, predictions.with_columns(**added).columns(), self.fields)
