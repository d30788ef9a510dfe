"""Alloys that could go into a round, each checked against the limits and appraised."""

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np

from hea_design.alloys import Alloy
from hea_design.design.checks import CERTAIN, check
from hea_design.design.guards import MAKEABLE
from hea_design.models.similarity import nearest_distance
from hea_design.planning.failures import outcome_points, recipe_points
from hea_design.planning.planner.outcomes import CHUNK, PosteriorDraws, PosteriorSampler
from hea_design.planning.state import CampaignState

MIN_SUPPORT = -0.2  # a fifth of the data's reach beyond their edge
REPEAT = 0.25  # a recipe nearer than this to another is never suggested
MOST_CANDIDATES = 1500


class Candidates(NamedTuple):
    """One entry an alloy, in each field."""

    alloys: np.ndarray  # of `Alloy`
    points: np.ndarray  # `recipe_points`
    outcomes: np.ndarray  # `outcome_points`
    apart: np.ndarray  # from the nearest experiment
    unlike: np.ndarray  # the same, among `outcome_points`
    probability: np.ndarray  # that a melt meets the goal
    meets_goal: np.ndarray  # by its predictions
    support: np.ndarray  # `Outputs.support`
    survival: np.ndarray  # the chance of not failing as other melts did
    hazard: np.ndarray  # the name of a check of makeability that it fails, or ""
    reach: np.ndarray
    chance: np.ndarray
    succeeds: np.ndarray

    @property
    def draws(self) -> PosteriorDraws:
        """The last three fields."""
        return PosteriorDraws(self.reach, self.chance, self.succeeds)

    def take(self, rows: np.ndarray) -> Candidates:
        """The candidates in these rows."""
        return Candidates(*(column[rows] for column in self))

    def extended(self, other: Candidates) -> Candidates:
        """These candidates, then the others."""
        return Candidates(*map(np.concatenate, zip(self, other, strict=True)))


class Assessor:
    """Turns alloys into candidates. `front` is what the campaign has, pending alloys included.

    The user's own candidates, marked by `own`, may be hard to make.
    """

    def __init__(self, state: CampaignState, sample: Sequence[Alloy], own: bool, seed: int) -> None:
        self._state, self._own = state, own
        model, settings = state.model, state.settings
        self._sampler = PosteriorSampler(model, settings, state.predict(sample[:CHUNK]), seed)
        made, records = state.experiments()
        self.front = self._sampler.front_of(made, records)
        self._outcomes = (
            outcome_points(made.inputs, made.outputs)
            if made
            else np.zeros((0, len(model.elements) + 2))
        )

    def candidates(self, alloys: Sequence[Alloy]) -> Candidates:
        """Those of the alloys that may be suggested; of very many, the most promising."""
        candidates = self._assessed(alloys[:CHUNK])
        for start in range(CHUNK, len(alloys), CHUNK):
            candidates = candidates.extended(self._assessed(alloys[start : start + CHUNK]))
            worth = candidates.draws.gains(self.front)
            order = np.lexsort((-candidates.probability, -worth, candidates.hazard != ""))
            candidates = candidates.take(np.sort(order[:MOST_CANDIDATES]))
        return candidates

    def _assessed(self, alloys: Sequence[Alloy]) -> Candidates:
        state = self._state
        model = state.model
        checked = check(model, alloys, state.settings.goal)
        predictions = checked.predictions
        points = recipe_points(model.table, predictions.inputs).astype(float)
        apart, survival = nearest_distance(points, state.tried), state.survival(points)
        outcomes = outcome_points(predictions.inputs, predictions.outputs)
        candidates = Candidates(
            np.array(alloys, object),
            points,
            outcomes,
            apart,
            nearest_distance(outcomes, self._outcomes),
            checked.probability * survival,
            checked.meets_goal,
            predictions.outputs.support,
            survival,
            np.select([checked.broken[name] for name in MAKEABLE], MAKEABLE, ""),
            *self._sampler.draws(predictions, survival),
        )
        needed = CERTAIN if self._own else (*CERTAIN, *MAKEABLE)
        return candidates.take((apart >= REPEAT) & checked.holds(*needed))
