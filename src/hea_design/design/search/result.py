"""What a search returns."""

from dataclasses import dataclass, replace
from typing import Self

from hea_design.design.proposals import Proposals
from hea_design.design.space import DesignSpace
from hea_design.errors import Message, Spelling
from hea_design.tables.tabular import Record

_NO_ONE_LIMIT = "Each limit can be met alone, but dropping any one is not enough: loosen several."


@dataclass(frozen=True, eq=False, repr=False)
class SearchResult(Proposals):
    """Recipes, the likeliest to meet the goal first.

    If `met` is false they are the nearest misses: each has its `misses`, and `blockers` has the
    `limit` that stands in the way, what was `asked`, what is `reachable`, and the same as `text`.
    """

    report = "alloys"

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

    def worded(self, spelling: Spelling) -> Self:
        blockers = (
            each | {"text": Message(each["text"]).worded(spelling)} for each in self.blockers
        )
        return replace(super().worded(spelling), blockers=tuple(blockers))

    def to_dict(self) -> Record:
        return self._first_fields() | {
            "space": self.space.to_dict(),
            "objectives": [quantity.column for quantity in self.goal.objectives],
            "assumptions": list(self.assumptions),
            "evaluations": self.evaluations,
            "blockers": list(self.blockers),
            "alloys": self.records(),
        }

    def __repr__(self) -> str:
        return f"<SearchResult, {self.status}: {len(self.alloys)} alloys for {self.goal}>"
