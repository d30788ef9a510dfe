"""A table's rows with their predictions, made a chunk at a time so that memory stays level."""

from collections.abc import Callable, Collection, Iterator
from dataclasses import dataclass
from itertools import islice

import jax
import numpy as np

from hea_design.alloys import Route
from hea_design.cli.alloy_table import alloy_table
from hea_design.design.goal import Goal
from hea_design.design.scoring import GOAL_LIMITS, Target, score
from hea_design.models.predictions import Predictions
from hea_design.models.surrogate import Surrogate
from hea_design.tables import phrases
from hea_design.tables.carrying import carried
from hea_design.tables.dataset import Dataset, Measurement
from hea_design.tables.tabular import Record, Tabular

_CHUNK_ROWS = 4096
_PRINTED_ROWS = 1000
_PRINTED_ROWS_IF_SAVED = 10
_score = jax.jit(score)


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
        own = list(records[0])[: list(records[0]).index("formula")]
        lines = [alloy_table(records, lambda record: _remarks(record, own, self.count == 1))]
        if self.goal:
            lines.append(f"Goal: {self.goal}.")
        if self.count > most:
            where = "The file" if is_saved else "--output or --format csv"
            lines.append(f"These are the first {most:,} rows. {where} gives all {self.count:,}.")
        return "\n".join(lines)

    def _columns(self, chunk: Dataset) -> dict:
        predictions = self.model.predict(chunk)
        columns = (self._judged(predictions, self.goal) if self.goal else predictions).columns()
        return carried(chunk, columns, self.fields)

    def _judged(self, predictions: Predictions, goal: Goal) -> Predictions:
        target = Target.of(goal, self.model)
        scores = _score(self.model.weights, predictions.inputs, predictions.outputs, target)
        meets = (np.asarray(scores.margins)[:, : len(GOAL_LIMITS)] >= 0).all(axis=1)
        self._any_met |= bool(meets.any())
        # Density and cost are certain, so an alloy that breaks their limits has no chance.
        is_possible = (np.asarray(scores.margins)[:, 4:6] >= 0).all(axis=1)
        chance = np.asarray(scores.probability, float) * is_possible
        return predictions.with_columns(goal_probability=chance.round(4), meets_goal=meets)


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
    hottest = max([record["test_temp_c"], *(step.temp_c or 0 for step in Route(record["route"]))])
    if hottest >= record["solidus_c"]:
        yield f"It may melt at {hottest:g}C: a cautious solidus is {record['solidus_c']:.0f}C."
