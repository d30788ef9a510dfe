"""All that a campaign knows, in the form that planning a round needs."""

import math
from collections.abc import Iterable
from dataclasses import dataclass
from functools import cached_property

import numpy as np

from hea_design.alloys import Alloy, Condition
from hea_design.alloys.properties import PROPERTIES
from hea_design.models.inputs import encode
from hea_design.models.lab.conditioning import conditioned
from hea_design.models.predictions import Predictions
from hea_design.models.storage.folder import SHIPPED_NAMES
from hea_design.models.surrogate import Surrogate
from hea_design.planning.failures import failure_risk, recipe_points
from hea_design.planning.records import experiment_records
from hea_design.planning.settings import Settings
from hea_design.planning.store.ledger import Ledger
from hea_design.planning.store.result import COMPLETE, FAILED, LOST, PARTIAL, PENDING, TEST
from hea_design.tables.tabular import Record

_SAME_PREDICTION = 0.01  # predictions are issued with three digits


@dataclass(frozen=True, eq=False)
class CampaignState:
    """A campaign's settings and experiments, and the model that it starts from."""

    settings: Settings
    ledger: Ledger
    prior: Surrogate
    prior_sha256: str  # as its folder states it

    @cached_property
    def model(self) -> Surrogate:
        """The model, given the results."""
        rows = self.ledger.training_rows(self.settings.goal.condition)
        return conditioned(self.prior, (r for r in rows if not self.refusal(r.alloy, r.condition)))

    @cached_property
    def records(self) -> list[Record]:
        """One for each experiment, in the ledger's order."""
        return experiment_records(self.ledger, self.settings, self.prior.elements, self.prior.table)

    @cached_property
    def notes(self) -> list[str]:
        """That the model has changed, and which results the new one cannot take."""
        notes = []
        if since := self._model_changed_since():
            notes.append(
                f"The campaign's model, {self.settings.model}, has changed since {since}. "
                "Predictions as issued are the old model's, and all else is the new one's."
            )
        if refused := {e.id: reason for e in self.ledger if (reason := self.refusal(e.made()))}:
            id, reason = next(iter(refused.items()))
            others = f" and {len(refused) - 1} more" * (len(refused) > 1)
            notes.append(f"The model learns nothing from {id}{others}: {reason}.")
        return notes

    def _model_changed_since(self) -> str | None:
        known, rounds = self.ledger.model, self.ledger.rounds
        key, now = ("sha256", self.prior_sha256) if "sha256" in known else ("name", self.prior.name)
        if known.get(key) not in (None, "", now):
            return f"round {rounds} was issued" if rounds else "it began"
        if key == "sha256" or self.settings.model in SHIPPED_NAMES:
            return None
        return None if self._predicts_as_first_issued() else "round 1 was issued"

    def _predicts_as_first_issued(self) -> bool:
        """Tells whether the model is the same, for a journal that holds no checksum of it."""
        first, rows = self.ledger.issued_in(1), self.ledger.first_rows
        if not first:
            return True
        alloys, condition = (
            [e.planned for e in first],
            Condition(*(first[0].issued[n] for n in TEST)),
        )
        if any(self.refusal(alloy, condition) for alloy in alloys):
            return False
        model = conditioned(self.prior, (r for r in rows if not self.refusal(r.alloy, r.condition)))
        return all(
            math.isclose(record.get(name) or 0, issued, rel_tol=_SAME_PREDICTION, abs_tol=0.1)
            for each, record in zip(
                first, Predictions.of(model, alloys, condition).records(), strict=True
            )
            for name, issued in each.issued["predicted"].items()
            if name in PROPERTIES
        )

    def refusal(self, alloy: Alloy, condition: Condition | None = None) -> str | None:
        """Why the model cannot express an alloy, under the goal's test unless one is given."""
        return self.prior.refusal(alloy, condition or self.settings.goal.condition)

    def predict(self, alloys: Iterable[Alloy]) -> Predictions:
        """Predictions under the goal's test."""
        return Predictions.of(self.model, list(alloys), self.settings.goal.condition)

    def experiments(self) -> tuple[Predictions | None, list[Record]]:
        """The experiments that were made or will be: their predictions, and their records."""
        kept = [
            (each.made(), record)
            for each, record in zip(self.ledger, self.records, strict=True)
            if record["status"] not in (FAILED, LOST) and not self.refusal(each.made())
        ]
        return self.predict(a for a, _ in kept) if kept else None, [record for _, record in kept]

    @cached_property
    def tried(self) -> np.ndarray:
        """The `recipe_points` that are not to be repeated: as planned and as made."""
        return self._points(COMPLETE, PARTIAL, PENDING, FAILED)

    @cached_property
    def failed(self) -> np.ndarray:
        """The `recipe_points` of the melts that failed."""
        return self._points(FAILED)

    def survival(self, points: np.ndarray) -> np.ndarray:
        """The chance that these recipes do not fail as others did."""
        return 1 - failure_risk(points, self.failed, self._made, len(self.prior.elements))

    @cached_property
    def _made(self) -> np.ndarray:
        return self._points(COMPLETE) if len(self.failed) else self.failed

    def _points(self, *statuses: str) -> np.ndarray:
        alloys = dict.fromkeys(
            alloy
            for each, record in zip(self.ledger, self.records, strict=True)
            if record["status"] in statuses
            for alloy in (each.planned, each.made())
            if set(alloy.composition) <= set(self.prior.elements)
        )
        inputs = encode(list(alloys), self.prior.elements, self.settings.goal.condition)
        return recipe_points(self.prior.table, inputs).astype(float)
