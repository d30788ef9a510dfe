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
_LOOK_AHEAD = 2  # support is checked this many direction away
_ROW_MULTIPLE = 128


class Direction(NamedTuple):
    """A direction in which the inputs move, by one of the units in `label["per"]`."""

    label: Record
    fractions: np.ndarray | float
    setting: tuple[int, int, float] | None = None  # the slot, which setting, and by how much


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
    """Rows are the alloy after each of its steps; once for each direction; and moved in each."""

    directions: list[Direction]
    first_direction: int
    inputs: Inputs
    outputs: Outputs
    breakdown: Any
    tangents: tuple[Array, ...]

    @classmethod
    def of(
        cls, model: Model, alloy: Alloy, condition: Condition, directions: list[Direction]
    ) -> "Derivatives":
        """Run the model."""
        first = len(alloy.route.steps) + 1
        rows = first + 2 * len(directions)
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
            inputs.fractions[row + len(directions)] += _LOOK_AHEAD * by_fraction[row]
            inputs.settings[row + len(directions)] += _LOOK_AHEAD * by_setting[row]
        inputs = inputs._replace(fractions=inputs.fractions.clip(0))
        found = _program(model.architecture)(model.weights, inputs, by_fraction, by_setting)
        return cls(directions, first, inputs, *jax.device_get(found))

    @property
    def whole(self) -> tuple[Inputs, Outputs]:
        """The alloy itself, as a batch of one."""
        row = [self.first_direction - 1]
        return self.inputs.take(row), self.outputs.take(row)

    def slopes_of(self, direction: int) -> Slopes:
        """The derivatives along one direction."""
        row = self.first_direction + direction
        properties, members, phases, density, cost = self.tangents
        likeliest = self.outputs.phase_probability[row].argmax()
        return Slopes(
            properties[row], members[:, row], phases[row, likeliest], density[row], cost[row]
        )

    def stays_supported(self, direction: int) -> bool:
        """Whether the data support the alloy once it is moved a little along this direction."""
        return bool(
            self.outputs.support[self.first_direction + len(self.directions) + direction] >= 0
        )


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
            values = (from_latent(outputs.mean), from_latent(members), outputs.phase_probability)
            return (*values, table.density(fractions), table.cost(fractions)), (outputs, parts)

        primals = (inputs.fractions, inputs.settings)
        _, tangents, found = jax.jvp(run, primals, (by_fraction, by_setting), has_aux=True)
        return *found, tangents

    return compiled(explain_step, quick=True)
