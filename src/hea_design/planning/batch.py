"""Choosing a round's alloys together.

Each pick adds the most expected hypervolume to the front that the measured, pending and already
picked alloys may have, draw by draw. Hypervolume has diminishing returns, so picking in turn comes
near the best batch, and a second alloy that would win in the same draws is worth little.
"""

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np

from hea_design.alloys import Alloy
from hea_design.planning.furnace import Run, runs_of, sharing_routes
from hea_design.planning.neighbours import nearest_distance
from hea_design.planning.offers import MIN_SUPPORT, MOST_OFFERS, REPEAT, Appraiser, Offers
from hea_design.planning.situation import Situation

_RUN_DISCOUNT = 0.93  # an alloy keeps this share of its worth for each furnace run that it adds
_SCARCE_RUN_DISCOUNT = 0.8  # the same, where runs are limited
_RESHAPED = 24  # how many of the best offers are tried on the runs booked so far, at each pick
_LIKELY_TO_FAIL = 0.5
_OUTSIDE_SHARE = 0.25  # of a searched round, may lie outside the data


class Pick(NamedTuple):
    """An alloy of the round, and what it was picked for."""

    alloy: Alloy
    probability: float
    meets_goal: bool
    support: float
    survival: float
    hazard: str
    gain: float  # expected hypervolume, in the units of `Batch.before`
    chance_of_gain: float  # that it extends the front of all experiments and earlier picks


class Batch(NamedTuple):
    """The picks, with the campaign's hypervolume in each draw before and after them."""

    picks: list[Pick]
    before: np.ndarray
    after: np.ndarray


def choose_batch(
    situation: Situation, pool: Sequence[Alloy], count: int, own: bool, seed: int
) -> Batch:
    """Up to `count` alloys from the pool. Unless it is the user's `own`, routes may be changed."""
    if not pool:
        return Batch([], np.zeros(1), np.zeros(1))
    appraiser = Appraiser(situation, pool, own, seed)
    offers, front, seen = appraiser.offers(pool), appraiser.front, set(pool)
    round = _Round(situation, count, own, offers)
    while len(round.picks) < count and len(offers.alloys):
        gains = offers.prospects.gains(front)
        if new := [alloy for alloy in round.reshaped(offers, gains) if alloy not in seen]:
            seen.update(new)
            more = appraiser.offers(new)
            offers, gains = offers.extended(more), np.append(gains, more.prospects.gains(front))
        if (row := round.best(offers, gains)) is None:
            break
        extends = (offers.reach[row] > front).any(axis=1).mean() * offers.chance[row]
        extends = min(extends, offers.probability[row])
        shown = (getattr(offers, name)[row].item() for name in Pick._fields[1:-2])
        pick = Pick._make([offers.alloys[row], *shown, float(gains[row]), float(extends)])
        round.add(pick, offers, row)
        front = offers.prospects.joined_to(front, [row])
        best = np.sort(np.argsort(-gains, kind="stable")[:MOST_OFFERS])
        offers = offers.take(best[nearest_distance(offers.points[best], round.points) >= REPEAT])
    return Batch(round.picks, appraiser.front.mean(axis=1), front.mean(axis=1))


class _Round:
    """The picks so far, and the rules that they set for the next."""

    def __init__(self, situation: Situation, count: int, own: bool, offers: Offers) -> None:
        self._situation, self._count, self._own = situation, count, own
        self._most_runs = situation.settings.lab.furnace_runs
        self._booked: set[Run] = set()
        self.picks: list[Pick] = []
        self.points, self._outcomes = offers.points[:0], offers.outcomes[:0]

    def add(self, pick: Pick, offers: Offers, row: int) -> None:
        self.picks.append(pick)
        self.points = np.vstack([self.points, offers.points[row]])
        self._outcomes = np.vstack([self._outcomes, offers.outcomes[row]])
        self._booked.update(runs_of(pick.alloy.route).values())

    def best(self, offers: Offers, gains: np.ndarray) -> int | None:
        """The row of the next pick. Where no draw shows a gain, the best odds decide."""
        runs = np.array([len({*runs_of(a.route).values()} - self._booked) for a in offers.alloys])
        if self._most_runs is None:
            worth, fits = gains * _RUN_DISCOUNT**runs, runs >= 0
        else:
            worth = gains * _SCARCE_RUN_DISCOUNT**runs
            fits = runs <= self._most_runs - len(self._booked)
        row = np.lexsort((-offers.probability, -worth, self._ranks(offers), ~fits))[0]
        return int(row) if fits[row] else None

    def reshaped(self, offers: Offers, gains: np.ndarray) -> list[Alloy]:
        """The best offers' compositions, on routes that need fewer new furnace runs."""
        limited = self._most_runs is not None
        if self._own or self._situation.settings.space.route or not (self._booked or limited):
            return []
        taken = [pick.alloy.route for pick in self.picks[-4:]] if limited else []
        alloys = dict.fromkeys(
            Alloy(alloy.composition, route)
            for alloy in offers.alloys[np.lexsort((-gains, self._ranks(offers)))[:_RESHAPED]]
            for route in (*sharing_routes(alloy.route, self._booked), *taken)
        )
        return [alloy for alloy in alloys if not self._situation.refusal(alloy)]

    def _ranks(self, offers: Offers) -> np.ndarray:
        """An offer is considered only when none of a lower rank is left."""
        apart = np.minimum(offers.apart, nearest_distance(offers.points, self.points))
        unlike = np.minimum(offers.unlike, nearest_distance(offers.outcomes, self._outcomes))
        # The first pick lies in the data and meets the goal. With a confidence, all meet it.
        must_meet = not self.picks or self._situation.settings.goal.confidence is not None
        explored = sum(pick.support < 0 for pick in self.picks) + 1 > max(
            _OUTSIDE_SHARE * self._count, 1
        )
        guarded = not (self._own or self._situation.settings.extrapolate)
        faults = [  # the least first; a user's own list may be finely spaced
            (offers.support < 0) & (guarded and (explored or not self.picks)),
            ~offers.meets_goal & must_meet,
            (np.minimum(apart, unlike) < 1) & (not self._own),
            (offers.support < MIN_SUPPORT) & guarded,
            (apart < 0.5) & (not self._own),
            (offers.hazard != "") | (offers.survival < _LIKELY_TO_FAIL),
        ]
        return 2 ** np.arange(len(faults)) @ np.array(faults)
