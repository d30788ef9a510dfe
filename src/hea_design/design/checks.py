"""The last check of limits, on alloys exactly as they will be printed."""

from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property
from itertools import compress

import numpy as np

from hea_design.alloys import Alloy
from hea_design.design.goal import Goal
from hea_design.design.guards import GUARDS
from hea_design.design.scoring import (
    GOAL_LIMITS,
    MARGINS,
    Guards,
    Limits,
    Scores,
    score,
)
from hea_design.design.space import DesignSpace
from hea_design.design.verdict import Verdict
from hea_design.errors import Message
from hea_design.models.model import Model
from hea_design.models.outputs import SUPPORTS, from_latent
from hea_design.models.predictions import Predictions

CERTAIN = ("density", "cost")  # calculated, so an alloy that breaks their limits has no chance


@dataclass(frozen=True, eq=False)
class Checked:
    """Alloys held against a goal, the guards and a space."""

    predictions: Predictions
    goal: Goal
    space: DesignSpace | None
    scores: Scores
    figures: np.ndarray  # what each of scoring.GOAL_LIMITS is held against
    broken: dict[str, np.ndarray]  # for each of scoring.MARGINS, the alloys that break it
    probability: np.ndarray  # that a melt meets the goal

    def holds(self, *limits: str) -> np.ndarray:
        """Whether each alloy is within all of these limits and guards."""
        return ~np.any([self.broken[name] for name in limits], axis=0)

    @property
    def meets_goal(self) -> np.ndarray:
        """Whether each alloy's predictions meet the goal, whatever the guards say."""
        return self.holds(*GOAL_LIMITS)

    def in_words(self, limit: str, row: int) -> str:
        """How an alloy breaks one of scoring.MARGINS."""
        goal, outputs = self.goal, self.predictions.outputs
        for quantity, value in goal.limits.items():
            if quantity.name == limit:
                side = "under" if quantity.sign > 0 else "over"
                return f"{quantity.name} is {side} {value:g} {quantity.unit}"
        match limit:
            case "phase":
                return f"{' or '.join(goal.phase)} is less likely than not"
            case "confidence":
                return f"the chance of meeting the goal is under {goal.confidence:g}"
        supports = outputs.supports[row]
        unsupported = " and ".join(compress(SUPPORTS, supports <= max(supports.min(), 0)))
        return GUARDS[limit].miss.format(solidus_c=outputs.solidus_c[row], unsupported=unsupported)

    @cached_property
    def misses(self) -> list[list[str]]:
        """Each limit that an alloy breaks, in words."""
        misses = []
        for row, alloy in enumerate(self.predictions.alloys):
            broken = [self.in_words(name, row) for name in MARGINS if self.broken[name][row]]
            outside = self.space and self.space.refusal(alloy)
            misses.append([*broken, outside] if outside else broken)
        return misses

    @property
    def passes(self) -> np.ndarray:
        """Whether each alloy is within every limit."""
        return np.array([not misses for misses in self.misses])

    @property
    def shown(self) -> Predictions:
        """The predictions, with `goal_probability` and `misses`."""
        return self.predictions.with_columns(
            goal_probability=self.probability.round(4),
            misses=[Message.joined("; ", misses) for misses in self.misses],
        )


def check(
    model: Model,
    alloys: Sequence[Alloy],
    goal: Goal,
    space: DesignSpace | None = None,
    guards: Guards | None = None,
) -> Checked:
    """Predict any alloys, and hold them against the goal, the guards and the space's own limits."""
    return held_against(Predictions.of(model, list(alloys), goal.condition), goal, space, guards)


def held_against(
    predictions: Predictions,
    goal: Goal,
    space: DesignSpace | None = None,
    guards: Guards | None = None,
) -> Checked:
    """`check`, for alloys that have been predicted."""
    model, fractions, outputs = predictions.model, predictions.inputs.fractions, predictions.outputs
    limits = Limits.of(goal, model, guards)
    scores = Scores(*map(np.asarray, score(model.weights, predictions.inputs, outputs, limits)))
    calculated = [model.table.density(fractions), model.table.cost(fractions)]
    phase_probability = outputs.phase_probability @ limits.allowed_phases
    judged = from_latent(outputs.mean - limits.limit_caution * outputs.model_sd)
    verdict = Verdict(goal, np.column_stack([judged, *calculated]), phase_probability)
    probability = scores.probability.astype(float).clip(0, 1) * ~verdict.breaks(*CERTAIN)
    broken = {name: verdict.breaks(name) for name in GOAL_LIMITS}
    broken["confidence"] = probability < (goal.confidence or 0)
    broken |= {name: ~(scores.margins[:, MARGINS.index(name)] >= 0) for name in GUARDS}
    figures = [predictions.median, *calculated, phase_probability, probability]
    return Checked(predictions, goal, space, scores, np.column_stack(figures), broken, probability)
