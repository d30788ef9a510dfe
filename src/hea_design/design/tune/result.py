"""What tuning found."""

from dataclasses import dataclass, replace
from functools import cached_property
from typing import TYPE_CHECKING, Self

from hea_design.design.proposals import Proposals
from hea_design.errors import Message, Spelling
from hea_design.models.predictions import Prediction, Predictions
from hea_design.tables.tabular import Record

if TYPE_CHECKING:
    from hea_design.design.explain.explanation import Explanation


@dataclass(frozen=True, eq=False, repr=False)
class TuneResult(Proposals):
    """`alloys` holds the result, then the best change of a few other sizes.

    Each has `change` in words, `change_size`, `gain_pct` and `gain_probability`. If `met` is False,
    the one alloy is the nearest miss. `path` runs from the start to the result.
    """

    report = "tune"

    path: Predictions
    objectives: tuple[str, ...]
    verdict: str

    @property
    def start(self) -> Prediction:
        """The alloy that was tuned."""
        return self.path[0]

    @property
    def notes(self) -> tuple[str, ...]:
        """What was assumed, and what came of it."""
        return (*self.assumptions, self.verdict)

    @cached_property
    def explanation(self) -> Explanation:
        """The result, explained."""
        from hea_design.design.explain.explanation import explain

        return explain(
            self.alloys.alloys[0], None, self.goal.test, self.goal.test_temp_c, self.model
        )

    def worded(self, spelling: Spelling) -> Self:
        verdict, path = Message(self.verdict).worded(spelling), self.path.worded(spelling)
        return replace(super().worded(spelling), verdict=verdict, path=path)

    def to_dict(self) -> Record:
        path = self.path.records()
        return self._first_fields() | {
            "objectives": list(self.objectives),
            "notes": list(self.notes),
            "alloys": self.records(),
            "start": path[0],
            "path": [{k: v for k, v in record.items() if k != "nearest"} for record in path],
        }

    def __repr__(self) -> str:
        return f"<TuneResult, {self.status}: {self.alloys.added['change'][0]}>"
