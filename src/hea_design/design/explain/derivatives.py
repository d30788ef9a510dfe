"""One compiled pass that gives an alloy's state along its route and every derivative."""

from collections.abc import Callable
from dataclasses import dataclass
from functools import cache
from typing import Any, NamedTuple

import jax
import numpy as np

from hea_design.alloys import Alloy, Condition
from hea_design.alloys.step import SETTINGS
from hea_design.errors import InputError, Option
from hea_design.models.arrays import Array, Weights
from hea_design.models.compiling import compiled
from hea_design.models.inputs import NO_STEP, Inputs, encode, padded_slots
from hea_design.models.model import Architecture, Model
from hea_design.models.outputs import Outputs, from_latent
from hea_design.models.physics.element_table import ElementTable
from hea_design.tables.tabular import Record

_PER = {"temp_c": 10.0, "reduction_pct": 1.0, "pressure_mpa": 10.0}
_PER_WORDS = dict(zip(SETTINGS, ("10 °C", "doubling", "1 %", "10 MPa"), strict=True))
_AT_START, _MOVED, _AHEAD = range(3)  # each direction has a row this many units along it
_TRACE_AT_PCT = 1
_ROW_MULTIPLE = 128


class Direction(NamedTuple):
    """A direction in which the inputs move, by one of the units in `label["per"]`."""

    label: Record
    fractions: np.ndarray | float
    setting: tuple[int, int, float] | None = None  # the slot, which setting, and by how much


class Quantities(NamedTuple):
    """What has a sensitivity, for each row."""

    properties: Array
    members: Array  # (n, members, p)
    phases: Array
    density: Array
    cost: Array


class Slopes(NamedTuple):
    """The change of each output for one direction."""

    properties: Array
    members: Array  # (members, p): each member's `properties`
    likeliest_phase: Array
    density: Array
    cost: Array


def directions(model: Model, alloy: Alloy, replace: str | None) -> list[Direction]:
    """One for each of the model's elements, and one for each setting that the route gives."""
    if replace is not None and replace not in alloy.composition:
        raise InputError(
            Option("replace"), f" is {replace!r}: choose one of {', '.join(alloy.composition)}"
        )
    at_pct = np.array([alloy.composition.get(symbol, 0.0) for symbol in model.elements])
    giving = at_pct if replace is None else np.equal(model.elements, replace) * 1.0
    found = []
    for symbol, own in zip(model.elements, np.eye(len(at_pct)), strict=True):
        if (others := giving * (1 - own)).any():
            label = {"input": symbol, "kind": "element", "value": round(float(own @ at_pct), 4)}
            found.append(Direction(label | {"per": "1 at%"}, (own - others / others.sum()) / 100))
    for slot, step in enumerate(alloy.route):
        for index, name in enumerate(SETTINGS):
            if (value := getattr(step, name)) is not None:
                label = {
                    "input": f"{slot + 1} {step.kind} {name}",
                    "kind": "setting",
                    "value": value,
                }
                size = _PER.get(name, value * np.log(2))
                found.append(Direction(label | {"per": _PER_WORDS[name]}, 0.0, (slot, index, size)))
    return found


@dataclass(frozen=True, eq=False)
class Derivatives:
    """Rows are the alloy after each of its steps; and then three for each direction."""

    directions: list[Direction]
    first_direction: int
    inputs: Inputs
    outputs: Outputs
    breakdown: Any
    values: Quantities
    tangents: Quantities

    @classmethod
    def of(
        cls, model: Model, alloy: Alloy, condition: Condition, directions: list[Direction]
    ) -> Derivatives:
        """Run the model."""
        first = len(alloy.route.steps) + 1
        rows = first + 3 * len(directions)
        single = encode([alloy], model.elements, condition, padded_slots(first - 1))
        inputs = single.take(np.zeros(rows + -rows % _ROW_MULTIPLE, int))
        for done in range(first):
            inputs.steps[done, done:] = NO_STEP
            for column in (inputs.known, inputs.settings, inputs.cooling):
                column[done, done:] = 0
        by_fraction, by_setting = np.zeros_like(inputs.fractions), np.zeros_like(inputs.settings)
        for row, direction in enumerate(directions, start=first):
            by_fraction[row] = direction.fractions
            if direction.setting:
                by_setting[row, *direction.setting[:2]] = direction.setting[2]
            for units in (_MOVED, _AHEAD):
                inputs.fractions[row + units * len(directions)] += units * by_fraction[row]
                inputs.settings[row + units * len(directions)] += units * by_setting[row]
        fractions = inputs.fractions.clip(0)
        inputs = inputs._replace(fractions=fractions / fractions.sum(axis=1, keepdims=True))
        found = _program(model.architecture)(model.weights, inputs, by_fraction, by_setting)
        return cls(directions, first, inputs, *jax.device_get(found))

    @property
    def whole(self) -> tuple[Inputs, Outputs]:
        """The alloy itself, as a batch of one."""
        row = [self.first_direction - 1]
        return self.inputs.take(row), self.outputs.take(row)

    def slopes_of(self, direction: int) -> Slopes:
        """The derivatives along one direction, or the change over one unit where it bends.

        Odds do, and so does all that a trace of an element brings, as only so much dissolves.
        """
        start, moved = self._row(direction, _AT_START), self._row(direction, _MOVED)
        change = Quantities(*(values[moved] - values[start] for values in self.values))
        slope = Quantities(*(tangents[start] for tangents in self.tangents))
        label = self.directions[direction].label
        own = change if label["kind"] == "element" and label["value"] < _TRACE_AT_PCT else slope
        odds = change.phases[self.values.phases[start].argmax()]
        return Slopes(own.properties, own.members, odds, slope.density, slope.cost)

    def stays_supported(self, direction: int) -> bool:
        """Whether the data support the alloy once it is moved a little along this direction."""
        return bool(self.outputs.supports[self._row(direction, _AHEAD)].min() >= 0)

    def _row(self, direction: int, units: int) -> int:
        return self.first_direction + units * len(self.directions) + direction


@cache
def _program(architecture: Architecture) -> Callable[..., Any]:
    def explain_step(
        weights: Weights, inputs: Inputs, by_fraction: Array, by_setting: Array
    ) -> Any:
        def run(fractions: Array, settings: Array) -> tuple[Any, Any]:
            moved = inputs._replace(fractions=fractions, settings=settings)
            table = ElementTable(**weights["table"])
            outputs = architecture.forward(weights, moved)
            parts = architecture.breakdown(weights, moved) if architecture.breakdown else None
            members = outputs.mean[None] if parts is None else parts.member_mean
            medians = from_latent(outputs.mean), from_latent(members).swapaxes(0, 1)
            calculated = table.density(fractions), table.cost(fractions)
            return Quantities(*medians, outputs.phase_probability, *calculated), (outputs, parts)

        primals = (inputs.fractions, inputs.settings)
        values, tangents, found = jax.jvp(run, primals, (by_fraction, by_setting), has_aux=True)
        return *found, values, tangents

    return compiled(explain_step, quick=True)
