"""The results of `suggest` and of `record`."""

from dataclasses import dataclass, replace
from typing import TYPE_CHECKING, Self

from hea_design.design.goal import Goal
from hea_design.errors import InputError, Message, Spelling
from hea_design.tables.tabular import Heading, Record, Tabular

if TYPE_CHECKING:
    from hea_design.models.model import Model
    from hea_design.models.predictions import Prediction, Predictions


class NothingToSuggest(InputError):
    """No new alloy is within the limits, so no round was issued."""


@dataclass(frozen=True, eq=False, repr=False)
class Suggestions(Tabular):
    """A round: the alloys to melt, each with its `id`, `why` and `masses_g`, and its sheets."""

    report = "alloys"

    round: int
    goal: Goal
    seed: int
    predictions: Predictions
    sheets: Record
    notes: tuple[str, ...] = ()

    @property
    def model(self) -> Model:
        """The model that chose them, which knows the results so far."""
        return self.predictions.model

    @property
    def alloys(self) -> list[Prediction]:
        """The alloys, with their predicted fields as attributes."""
        return list(self.predictions)

    @property
    def status(self) -> str:
        """`met` if the predictions of any alloy meet the goal, else `unmet`."""
        return "met" if any(self.predictions.added["meets_goal"]) else "unmet"

    @property
    def heading(self) -> Heading:
        sheets = {"round": self.round} | self.sheets
        return Heading(
            f"Round {self.round}", self.goal, self.status == "unmet", self.notes, (), sheets
        )

    def records(self) -> list[Record]:
        return [{"id": record["id"]} | record for record in self.predictions.records()]

    def to_dict(self) -> Record:
        return {
            "status": self.status,
            "round": self.round,
            "model": self.model.identity,
            "seed": self.seed,
            "goal": self.goal.to_dict(),
            "alloys": self.records(),
            "furnace": self.sheets["furnace"],
            "notes": list(self.notes),
        }

    def __repr__(self) -> str:
        return f"<Round {self.round}: {len(self.predictions)} alloys>"


@dataclass(frozen=True, eq=False, repr=False)
class Recorded(Tabular):
    """The experiments that a table changed: measured, `predicted_` as issued, and `updated_` now.

    `unchanged` counts the rows that had been recorded before.
    """

    report = "recorded"

    experiments: list[Record]
    unchanged: int
    lab_offsets: dict[str, float]
    notes: tuple[str, ...] = ()

    def worded(self, spelling: Spelling) -> Self:
        return replace(self, notes=tuple(Message(note).worded(spelling) for note in self.notes))

    def records(self) -> list[Record]:
        return self.experiments

    def to_dict(self) -> Record:
        return {
            "alloys": self.experiments,
            "unchanged": self.unchanged,
            "lab_offsets": self.lab_offsets,
            "notes": list(self.notes),
        }

    def __repr__(self) -> str:
        return f"<Recorded {len(self.experiments)} alloys; {self.unchanged} rows were not new>"
