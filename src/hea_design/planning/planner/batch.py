"""Choosing a round's alloys together.

Each pick adds the most expected hypervolume to the front that the measured, pending and already
picked alloys may have, draw by draw. Hypervolume has diminishing returns, so picking in turn comes
near the best batch, and a second alloy that would win in the same draws is worth little.
"""

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np

from hea_design.alloys import Alloy
from hea_design.models.similarity import nearest_distance
from hea_design.planning.furnace import Run, runs_of, sharing_routes
from hea_design.planning.planner.candidates import (
    MIN_SUPPORT,
    MOST_CANDIDATES,
    REPEAT,
    Assessor,
    Candidates,
)
from hea_design.planning.state import CampaignState

_RUN_DISCOUNT = 0.93  # an alloy keeps this share of its worth for each furnace run that it adds
_SCARCE_RUN_DISCOUNT = 0.8  # the same, where runs are limited
_RESHAPED = 24  # how many of the best candidates are tried on the runs booked so far, at each pick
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
    state: CampaignState, pool: Sequence[Alloy], count: int, own: bool, seed: int
) -> Batch:
    """Up to `count` alloys from the pool. Unless it is the user's `own`, routes may be changed."""
    if not pool:
        return Batch([], np.zeros(1), np.zeros(1))
    assessor = Assessor(state, pool, own, seed)
    candidates, front, seen = assessor.candidates(pool), assessor.front, set(pool)
    round = _Round(state, count, own, candidates)
    while len(round.picks) < count and len(candidates.alloys):
        gains = candidates.draws.gains(front)
        if new := [alloy for alloy in round.reshaped(candidates, gains) if alloy not in seen]:
            seen.update(new)
            more = assessor.candidates(new)
            candidates, gains = candidates.extended(more), np.append(gains, more.draws.gains(front))
        if (row := round.best(candidates, gains)) is None:
            break
        extends = (candidates.reach[row] > front).any(axis=1).mean() * candidates.chance[row]
        extends = min(extends, candidates.probability[row])
        shown = (getattr(candidates, name)[row].item() for name in Pick._fields[1:-2])
        pick = Pick._make([candidates.alloys[row], *shown, float(gains[row]), float(extends)])
        round.add(pick, candidates, row)
        front = candidates.draws.joined_to(front, [row])
        best = np.sort(np.argsort(-gains, kind="stable")[:MOST_CANDIDATES])
        candidates = candidates.take(
            best[nearest_distance(candidates.points[best], round.points) >= REPEAT]
        )
    return Batch(round.picks, assessor.front.mean(axis=1), front.mean(axis=1))


class _Round:
    """The picks so far, and the rules that they set for the next."""

    def __init__(self, state: CampaignState, count: int, own: bool, candidates: Candidates) -> None:
        self._state, self._count, self._own = state, count, own
        self._most_runs = state.settings.lab.furnace_runs
        self._booked: set[Run] = set()
        self.picks: list[Pick] = []
        self.points, self._outcomes = candidates.points[:0], candidates.outcomes[:0]

    def add(self, pick: Pick, candidates: Candidates, row: int) -> None:
        self.picks.append(pick)
        self.points = np.vstack([self.points, candidates.points[row]])
        self._outcomes = np.vstack([self._outcomes, candidates.outcomes[row]])
        self._booked.update(runs_of(pick.alloy.route).values())

    def best(self, candidates: Candidates, gains: np.ndarray) -> int | None:
        """The row of the next pick. Where no draw shows a gain, the best odds decide."""
        runs = np.array(
            [len({*runs_of(a.route).values()} - self._booked) for a in candidates.alloys]
        )
        if self._most_runs is None:
            worth, fits = gains * _RUN_DISCOUNT**runs, runs >= 0
        else:
            worth = gains * _SCARCE_RUN_DISCOUNT**runs
            fits = runs <= self._most_runs - len(self._booked)
        row = np.lexsort((-candidates.probability, -worth, self._ranks(candidates), ~fits))[0]
        return int(row) if fits[row] else None

    def reshaped(self, candidates: Candidates, gains: np.ndarray) -> list[Alloy]:
        """The best candidates' compositions, on routes that need fewer new furnace runs."""
        limited = self._most_runs is not None
        if self._own or self._state.settings.space.route or not (self._booked or limited):
            return []
        taken = [pick.alloy.route for pick in self.picks[-4:]] if limited else []
        alloys = dict.fromkeys(
            Alloy(alloy.composition, route)
            for alloy in candidates.alloys[
                np.lexsort((-gains, self._ranks(candidates)))[:_RESHAPED]
            ]
            for route in (*sharing_routes(alloy.route, self._booked), *taken)
        )
        return [alloy for alloy in alloys if not self._state.refusal(alloy)]

    def _ranks(self, candidates: Candidates) -> np.ndarray:
        """A candidate is considered only when none of a lower rank is left."""
        apart = np.minimum(candidates.apart, nearest_distance(candidates.points, self.points))
        unlike = np.minimum(
            candidates.unlike, nearest_distance(candidates.outcomes, self._outcomes)
        )
        # The first pick lies in the data and meets the goal. With a confidence, all meet it.
        must_meet = not self.picks or self._state.settings.goal.confidence is not None
        explored = sum(pick.support < 0 for pick in self.picks) + 1 > max(
            _OUTSIDE_SHARE * self._count, 1
        )
        guarded = not (self._own or self._state.settings.extrapolate)
        faults = [  # the least first; a user's own list may be finely spaced
            (candidates.support < 0) & (guarded and (explored or not self.picks)),
            ~candidates.meets_goal & must_meet,
            (np.minimum(apart, unlike) < 1) & (not self._own),
            (candidates.support < MIN_SUPPORT) & guarded,
            (apart < 0.5) & (not self._own),
            (candidates.hazard != "") | (candidates.survival < _LIKELY_TO_FAIL),
        ]
        return 2 ** np.arange(len(faults)) @ np.array(faults)
