"""What a search returns, and what that shares with the result of tuning."""

from dataclasses import dataclass

from hea_design.design.goal import Goal
from hea_design.design.space import DesignSpace
from hea_design.models.predictions import Predictions
from hea_design.models.surrogate import Surrogate
from hea_design.tables.tabular import Record, Tabular

_NO_ONE_LIMIT = "Each limit can be met alone, but dropping any one is not enough: loosen several."


@dataclass(frozen=True, eq=False, repr=False)
class Proposals(Tabular):
    """Alloys that were proposed for a goal. If `met` is false, they are the nearest misses."""

    alloys: Predictions
    met: bool
    goal: Goal
    assumptions: tuple[str, ...]
    seed: int

    @property
    def model(self) -> Surrogate:
        """The model that was asked."""
        return self.alloys.model

    @property
    def status(self) -> str:
        """`met` or `unmet`."""
        return "met" if self.met else "unmet"

    def records(self) -> list[Record]:
        return self.alloys.records()

    def _heading(self) -> Record:
        return {
            "status": self.status,
            "model": self.model.identity,
            "seed": self.seed,
            "goal": self.goal.to_dict(),
        }


@dataclass(frozen=True, eq=False, repr=False)
class SearchResult(Proposals):
    """Recipes, the likeliest to meet the goal first.

    If `met` is false they are the nearest misses: each has its `misses`, and `blockers` has the
    `limit` that stands in the way, what was `asked`, what is `reachable`, and the same as `text`.
    """

    blockers: tuple[Record, ...]
    space: DesignSpace
    evaluations: int

    @property
    def notes(self) -> tuple[str, ...]:
        """What was assumed and, if the goal is unmet, what blocks it."""
        if self.met:
            return self.assumptions
        causes = [blocker["text"] for blocker in self.blockers] or [_NO_ONE_LIMIT]
        return (*self.assumptions, "Nothing that was found meets the goal.", *causes)

    def to_dict(self) -> Record:
        return self._heading() | {
            "space": self.space.to_dict(),
            "objectives": [quantity.column for quantity in self.goal.objectives],
            "assumptions": list(self.assumptions),
            "evaluations": self.evaluations,
            "blockers": list(self.blockers),
            "alloys": self.records(),
        }

    def __repr__(self) -> str:
        return f"<SearchResult, {self.status}: {len(self.alloys)} alloys for {self.goal}>"
