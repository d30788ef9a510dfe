"""The last check of limits, on alloys exactly as they will be printed."""

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np

from hea_design.alloys import Alloy
from hea_design.design.goal import QUANTITIES, Goal
from hea_design.design.scoring import MARGINS, SOLIDUS_GAP_C, Guards, Scores, Target, score
from hea_design.design.space import DesignSpace
from hea_design.models.predictions import Predictions
from hea_design.models.surrogate import Surrogate


class Checked(NamedTuple):
    """Alloys held against a goal. Their predictions have `goal_probability` and `misses`."""

    predictions: Predictions
    scores: Scores
    figures: np.ndarray  # (n, 8): what each of scoring.GOAL_LIMITS is held against
    misses: list[list[str]]  # each limit that an alloy breaks, in words

    @property
    def passes(self) -> np.ndarray:
        """Whether each alloy is within every limit."""
        return np.array([not misses for misses in self.misses])


def check(
    model: Surrogate,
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
    """`check`, for alloys that have been predicted under the goal's test."""
    model, alloys = predictions.model, predictions.alloys
    target = Target.of(goal, model, guards)
    fractions, outputs = predictions.inputs.fractions, predictions.outputs
    scores = Scores(*map(np.asarray, score(model.weights, predictions.inputs, outputs, target)))
    figures = np.column_stack(
        [
            predictions.median,
            model.table.density(fractions),
            model.table.cost(fractions),
            outputs.phase_probability @ target.allowed_phases,
            scores.probability,
        ]
    )
    misses = []
    for row, alloy in enumerate(alloys):
        broken = np.flatnonzero(~(scores.margins[row] >= 0)).tolist()
        said = [_in_words(limit, outputs.solidus_c[row], goal) for limit in broken]
        outside = space and space.refusal(alloy)
        misses.append([*said, outside] if outside else said)
    chances = scores.probability.astype(float).clip(0, 1).round(4)
    shown = predictions.with_columns(
        goal_probability=chances, misses=["; ".join(m) for m in misses]
    )
    return Checked(shown, scores, figures, misses)


def _in_words(limit: int, solidus_c: float, goal: Goal) -> str:
    if limit < len(QUANTITIES):
        quantity = QUANTITIES[limit]
        side = "under" if quantity.sign > 0 else "over"
        return f"{quantity.name} is {side} {goal.limits[quantity]:g} {quantity.unit}"
    match MARGINS[limit]:
        case "phase":
            return f"{' or '.join(goal.phase)} is less likely than not"
        case "confidence":
            return f"the chance of meeting the goal is under {goal.confidence:g}"
        case "support":
            return "the training data do not support it"
        case "ductility":
            return "it is too brittle to be worked that far, or to yield in tension"
    return f"it is heated to within {SOLIDUS_GAP_C:g} °C of its solidus ({solidus_c:.0f} °C)"
