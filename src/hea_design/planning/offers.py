"""Alloys that could go into a round, each checked against the limits and appraised."""

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np

from hea_design.alloys import Alloy
from hea_design.design.checks import CERTAIN, check
from hea_design.planning.neighbours import nearest_distance, outcome_points, recipe_points
from hea_design.planning.prospects import CHUNK, Forecaster, Prospects
from hea_design.planning.situation import Situation

MIN_SUPPORT = -0.2  # a fifth of the data's reach beyond their edge
REPEAT = 0.25  # a recipe nearer than this to another is never suggested
MOST_OFFERS = 1500
_MAKEABLE = ("ductility", "solidus")


class Offers(NamedTuple):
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
    def prospects(self) -> Prospects:
        """The last three fields."""
        return Prospects(self.reach, self.chance, self.succeeds)

    def take(self, rows: np.ndarray) -> "Offers":
        """The offers in these rows."""
        return Offers(*(column[rows] for column in self))

    def extended(self, other: "Offers") -> "Offers":
        """These offers, then the others."""
        return Offers(*map(np.concatenate, zip(self, other, strict=True)))


class Appraiser:
    """Turns alloys into offers. `front` is what the campaign has, pending alloys included.

    The user's own candidates, marked by `own`, may be hard to make.
    """

    def __init__(self, situation: Situation, sample: Sequence[Alloy], own: bool, seed: int) -> None:
        self._situation, self._own = situation, own
        model, settings = situation.model, situation.settings
        self._forecaster = Forecaster(model, settings, situation.predict(sample[:CHUNK]), seed)
        made, records = situation.experiments()
        self.front = self._forecaster.front_of(made, records)
        self._outcomes = (
            outcome_points(made.inputs, made.outputs)
            if made
            else np.zeros((0, len(model.elements) + 2))
        )

    def offers(self, alloys: Sequence[Alloy]) -> Offers:
        """Those of the alloys that may be suggested; of very many, the most promising."""
        offers = self._appraised(alloys[:CHUNK])
        for start in range(CHUNK, len(alloys), CHUNK):
            offers = offers.extended(self._appraised(alloys[start : start + CHUNK]))
            worth = offers.prospects.gains(self.front)
            order = np.lexsort((-offers.probability, -worth, offers.hazard != ""))
            offers = offers.take(np.sort(order[:MOST_OFFERS]))
        return offers

    def _appraised(self, alloys: Sequence[Alloy]) -> Offers:
        situation = self._situation
        model = situation.model
        checked = check(model, alloys, situation.settings.goal)
        predictions = checked.predictions
        points = recipe_points(model.table, predictions.inputs).astype(float)
        apart, survival = nearest_distance(points, situation.tried), situation.survival(points)
        outcomes = outcome_points(predictions.inputs, predictions.outputs)
        offers = Offers(
            np.array(alloys, object),
            points,
            outcomes,
            apart,
            nearest_distance(outcomes, self._outcomes),
            checked.probability * survival,
            checked.meets_goal,
            predictions.outputs.support,
            survival,
            np.select([checked.broken[name] for name in _MAKEABLE], _MAKEABLE, ""),
            *self._forecaster.prospects(predictions, survival),
        )
        needed = CERTAIN if self._own else (*CERTAIN, *_MAKEABLE)
        return offers.take((apart >= REPEAT) & checked.holds(*needed))
