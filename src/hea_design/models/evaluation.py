"""Scoring a model against measurements."""

import os
from collections import Counter
from dataclasses import dataclass
from functools import cached_property

import numpy as np

from hea_design.alloys.phase import PHASES
from hea_design.models.model import Model
from hea_design.models.outputs import Outputs
from hea_design.models.predictions import Predictions
from hea_design.models.surrogate import Surrogate
from hea_design.models.training.labels import Labels
from hea_design.models.training.metrics import errors_of, summary_of
from hea_design.tables.dataset import Dataset
from hea_design.tables.measured_rows import measured_rows
from hea_design.tables.reading.sheets.opening import Source
from hea_design.tables.tabular import Record, Tabular

_WORST_SHOWN = 5


@dataclass(frozen=True, eq=False, repr=False)
class Evaluation(Tabular):
    """Predictions beside measurements. Each record has both; `summary` has the scores."""

    report = "evaluate"

    dataset: Dataset
    predictions: Predictions

    @property
    def model(self) -> Model:
        """The model that was scored."""
        return self.predictions.model

    @cached_property
    def summary(self) -> Record:
        """For each property its errors and coverage; for `phase`, accuracy and confusion."""
        outputs, labels = self.predictions.outputs, self._labels
        scores = summary_of(outputs.mean, outputs.sd, labels, self.model.properties)
        return scores | _phase_scores(outputs, labels)

    @cached_property
    def seen_rows(self) -> int:
        """How many of the rows the model holds as evidence: its errors on those flatter it."""
        known = {(r.alloy, r.yield_mpa, r.hardness_hv) for r in self.model.evidence}
        return sum((r.alloy, r.yield_mpa, r.hardness_hv) in known for r in self.dataset)

    def worst(self, count: int = _WORST_SHOWN) -> list[Record]:
        """The rows furthest from their predictions, with the `property` and its `error_sd`."""
        outputs, names = self.predictions.outputs, self.model.properties
        errors = (errors_of(outputs.mean, self._labels) / outputs.sd)[:, : len(names)]
        sizes = abs(errors).max(axis=1)
        rows = [row for row in np.argsort(-sizes, kind="stable")[:count] if sizes[row] > 0]
        columns = abs(errors[rows]).argmax(axis=1)
        return (
            self.predictions.take(rows)
            .with_columns(
                property=[names[column] for column in columns],
                error_sd=errors[rows, columns].astype(float).round(2),
            )
            .records()
        )

    def records(self) -> list[Record]:
        return self.predictions.records()

    def to_dict(self) -> Record:
        return {
            "model": self.model.identity,
            "rows": len(self.dataset),
            "seen_rows": self.seen_rows,
            "summary": self.summary,
            "worst": self.worst(),
            "alloys": self.records(),
        }

    @cached_property
    def _labels(self) -> Labels:
        return Labels.of(self.dataset)

    def __repr__(self) -> str:
        return f"<Evaluation of {self.model.identity} on {len(self.dataset)} rows>"


def evaluate(
    data: Source | None = None,
    model: Surrogate | str | os.PathLike[str] = "default",
) -> Evaluation:
    """Score `model` on a table of measurements; with none, on the rows that it was shipped with."""
    model = Surrogate.load(model)
    rows = measured_rows(model.evidence if data is None else data)
    return Evaluation(rows, model.predict(rows))


def _phase_scores(outputs: Outputs, labels: Labels) -> Record:
    rows = labels.phase.any(axis=1)
    if not rows.any():
        return {}
    measured, predicted = (
        labels.phase[rows].argmax(axis=1),
        outputs.phase_probability[rows].argmax(axis=1),
    )
    counts = Counter(zip(measured.tolist(), predicted.tolist(), strict=True))
    confusion = {
        phase.value: {other.value: counts[i, j] for j, other in enumerate(PHASES)}
        for i, phase in enumerate(PHASES)
        if i in measured
    }
    accuracy = round(float(np.mean(measured == predicted)), 3)
    return {"phase": {"rows": len(measured), "accuracy": accuracy, "confusion": confusion}}
