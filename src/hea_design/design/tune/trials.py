"""Trying out points of a neighbourhood, and keeping what each showed."""

from dataclasses import replace

import jax
import numpy as np

from hea_design.alloys.properties import QUANTITIES, Quantity
from hea_design.alloys.step import SETTINGS
from hea_design.design.goal import Goal
from hea_design.design.scoring import MARGINS, Guards, Limits, Scores
from hea_design.design.tune.change import (
    BATCH,
    Aim,
    Climbers,
    judge,
    objective_values,
    tuning_program,
)
from hea_design.design.tune.neighbourhood import SWAP_AT_PCT, Neighbourhood
from hea_design.design.tune.settings import UNIT_CHANGES
from hea_design.models.inputs import TIME, Inputs, encode, padded_slots
from hea_design.models.model import Model
from hea_design.models.outputs import Outputs


class Trials:
    """Every rounded point that was tried: its gain, its size and how far it breaks the limits."""

    def __init__(
        self,
        model: Model,
        goal: Goal,
        objectives: tuple[Quantity, ...],
        near: Neighbourhood,
        guards: Guards,
    ) -> None:
        self.near, self.guards, self.target = near, guards, Limits.of(goal, model, guards)
        self._run, self._weights = tuning_program(model.forward), jax.device_put(model.weights)
        slots = padded_slots(len(near.start.route.steps))
        self._start = encode([near.start], model.elements, goal.condition, slots)
        self._columns = [model.elements.index(symbol) for symbol in near.amounts.symbols] + [
            len(model.elements) + len(SETTINGS) * ladder.slot + ladder.setting
            for ladder in near.ladders
        ]
        self._free = np.zeros(len(model.elements) + self._start.settings.size, np.float32)
        self._free[self._columns] = np.less(*near.bounds)
        aims = np.array([quantity in objectives for quantity in QUANTITIES], np.float32)
        self.aim = Aim(np.ones((2, len(aims))), aims / aims.sum(), 0 * aims)
        self.at_rest = Climbers(
            np.zeros((BATCH, len(self._free)), np.float32),
            np.zeros((BATCH, len(MARGINS) + len(aims)), np.float32),
        )
        self.points = np.zeros((0, len(self._columns)))
        self.gain, self.violation, self.size = np.zeros((3, 0))
        self._tried: set[bytes] = set()

    def begin(self, from_start: bool) -> None:
        """Measure the start, and try it, if `from_start`, and the anchor.

        No more support is asked for than the start has: the user makes it, whatever the data hold.
        """
        near = self.near
        _, outputs, scores = self.evaluate(near.origin[None])
        self.aim = self.aim._replace(reference=objective_values(scores, outputs)[0])
        if self.guards.min_support is not None:
            least = min(self.guards.min_support, float(outputs.support[0]) - 1e-3)
            self.guards = replace(self.guards, min_support=least)
            self.target = self.target._replace(min_support=np.asarray(least, np.float32))
        self.try_out(near.origin[None] if from_start else near.anchor[None])
        if from_start and self.violation[0] == 0 and np.count_nonzero(self.aim.shares) > 1:
            self.aim = self.aim._replace(kept=np.sign(self.aim.shares))
        self.try_out(near.anchor[None])

    def step(self, points: np.ndarray, last: Climbers) -> tuple[Outputs, Scores, Climbers]:
        """Run one whole batch."""
        aim = Aim(*(np.asarray(part, np.float32) for part in self.aim))
        found = self._run(self._weights, self.target, aim, self._inputs(points), self._free, last)
        return jax.device_get(found)

    def moves(self, climbers: Climbers) -> np.ndarray:
        """Where each row is heading, in the coordinates of the neighbourhood."""
        return climbers.velocity[:, self._columns]

    def evaluate(self, points: np.ndarray) -> tuple[Inputs, Outputs, Scores]:
        """What the model and the score say of any number of points."""
        count = len(points)
        batches = [
            self.step(points[np.arange(first, first + BATCH) % count], self.at_rest)[:2]
            for first in range(0, count, BATCH)
        ]
        outputs, scores = jax.tree.map(lambda *parts: np.concatenate(parts)[:count], *batches)
        return self._inputs(points), outputs, scores

    def try_out(self, points: np.ndarray) -> None:
        """Evaluate and keep those rounded points that are new."""
        keys = (points.round(5) + 0.0).astype(np.float32)
        new = {
            key.tobytes(): row for row, key in enumerate(keys) if key.tobytes() not in self._tried
        }
        self._tried.update(new)
        if new:
            points = points[list(new.values())]
            _, outputs, scores = self.evaluate(points)
            gain, margins = judge(scores, outputs, self.aim)
            violation = np.maximum(-margins, 0).sum(axis=1)
            self.points = np.vstack([self.points, points])
            self.gain, self.size = np.append(self.gain, gain), self.near.size(self.points).round(6)
            self.violation = np.append(self.violation, violation)

    def _inputs(self, points: np.ndarray) -> Inputs:
        inputs = self._start.take(np.zeros(len(points), int))
        elements = inputs.fractions.shape[1]
        flat = np.zeros((len(points), len(self._free)), np.float32)
        flat[:, self._columns] = points
        scaled = flat[:, elements:].reshape(inputs.settings.shape) * UNIT_CHANGES
        scaled[..., TIME] = 2 ** scaled[..., TIME]
        return inputs._replace(
            fractions=flat[:, :elements].clip(0) * (SWAP_AT_PCT / 100),
            settings=(scaled * inputs.known).astype(np.float32),
        )
