"""What the results of a search and of tuning share."""

from abc import abstractmethod
from dataclasses import dataclass, replace
from typing import Self

from hea_design.design.goal import Goal
from hea_design.errors import Spelling
from hea_design.models.model import Model
from hea_design.models.predictions import Predictions
from hea_design.tables.tabular import Heading, Record, Tabular


@dataclass(frozen=True, eq=False, repr=False)
class Proposals(Tabular):
    """Alloys that were proposed for a goal. If `met` is false, they are the nearest misses."""

    alloys: Predictions
    met: bool
    goal: Goal
    assumptions: tuple[str, ...]
    seed: int

    @property
    def model(self) -> Model:
        """The model that was asked."""
        return self.alloys.model

    @property
    def status(self) -> str:
        """`met` or `unmet`."""
        return "met" if self.met else "unmet"

    @property
    @abstractmethod
    def notes(self) -> tuple[str, ...]:
        """What was assumed, and what came of it."""

    @property
    def heading(self) -> Heading:
        return Heading("Recipes", self.goal, not self.met, self.notes, self.assumptions)

    def worded(self, spelling: Spelling) -> Self:
        return replace(self, alloys=self.alloys.worded(spelling))

    def records(self) -> list[Record]:
        return self.alloys.records()

    def _first_fields(self) -> Record:
        return {
            "status": self.status,
            "model": self.model.identity,
            "seed": self.seed,
            "goal": self.goal.to_dict(),
        }
