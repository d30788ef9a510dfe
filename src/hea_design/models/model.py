"""The interface that predictions, searches, tuning and campaigns use, whatever the model."""

import hashlib
from collections.abc import Callable, Sequence
from dataclasses import dataclass, replace
from functools import cached_property
from typing import Any, Self

import jax
import numpy as np
from flax.traverse_util import flatten_dict

from hea_design.alloys import Alloy, Condition
from hea_design.alloys.alloy import element_refusal
from hea_design.alloys.properties import PROPERTIES, RANGES
from hea_design.errors import InputError, Option, checked_number
from hea_design.models.arrays import Weights, in_batches
from hea_design.models.compiling import compiled
from hea_design.models.inputs import Inputs, encode, padded_slots
from hea_design.models.outputs import BY_STEP, Outputs
from hea_design.models.physics.element_table import ElementTable
from hea_design.tables.dataset import Dataset

# Each shape compiles anew, so batches are cut or padded to one size; a long job is worth a second.
_BATCH, _LONG_BATCH, _LONG_JOB = 128, 2048, 40_000


@dataclass(frozen=True)
class Architecture:
    """What sets one kind of model apart. Its functions are pure and defined once, at module level.

    `forward(weights, inputs)` gives `Outputs`. `refusal(alloy, condition)` says why the inputs
    cannot express an alloy, or gives None. `breakdown(weights, inputs)` gives the parts of the
    strength and the state after each step, where the model has them. `run(model, inputs)` is a
    quicker way to the outputs than compiling `forward`.
    """

    name: str
    forward: Callable[[Weights, Inputs], Outputs]
    properties: tuple[str, ...] = tuple(PROPERTIES)
    refusal: Callable[[Alloy, Condition], str | None] | None = None
    breakdown: Callable[[Weights, Inputs], Any] | None = None
    run: Callable[[Model, Inputs], Outputs] | None = None
    takes_grain_size: bool = False


@dataclass(frozen=True, eq=False, repr=False)
class Model:
    """Weights, and the architecture that reads them.

    Every model's weights hold `table`, the fields of an `ElementTable`, and `error_loadings`: each
    property's correlation with one shared error, which makes strong alloys brittle ones.
    """

    name: str
    architecture: Architecture
    elements: tuple[str, ...]
    weights: Weights
    evidence: Dataset  # measured alloys that may be shown beside a prediction
    about: dict[str, Any]  # how it was trained, as plain JSON values

    @property
    def forward(self) -> Callable[[Weights, Inputs], Outputs]:
        """The pure function from weights and `Inputs` to `Outputs`."""
        return self.architecture.forward

    @property
    def properties(self) -> tuple[str, ...]:
        """The properties that this model predicts."""
        return self.architecture.properties

    @property
    def table(self) -> ElementTable:
        """The element properties and prices that the model was trained with."""
        return ElementTable(**self.weights["table"])

    @cached_property
    def identity(self) -> str:
        """The name and a digest of the weights."""
        return f"{self.name}-{weights_digest(self.weights)[:8]}"

    def with_evidence(self, measurements: Dataset) -> Self:
        """The same model, with more measured alloys to show as the nearest."""
        return replace(self, evidence=measurements + self.evidence)

    def refusal(self, alloy: Alloy, condition: Condition) -> str | None:
        """Why the model cannot predict this alloy under this test, or None if it can."""
        if reason := element_refusal(alloy, self.elements):
            return reason
        return self.architecture.refusal(alloy, condition) if self.architecture.refusal else None

    def checked_grain_size(self, size_um: float | None) -> float | None:
        """A size that a user gives for every alloy. Refuses one that would have no effect."""
        if size_um is None:
            return None
        option = Option("grain_size")
        if not self.architecture.takes_grain_size:
            raise InputError(f"the {self.name} model knows no grain size: leave out ", option)
        return checked_number(option, size_um, *RANGES["grain_size_um"])

    def encode(
        self,
        alloys: Sequence[Alloy],
        conditions: Condition | Sequence[Condition] | None = None,
        grain_sizes_um: Sequence[float | None] | None = None,
    ) -> Inputs:
        """Arrays for `forward`. Refuses an alloy that the model cannot express."""
        conditions = Condition() if conditions is None else conditions
        inputs = encode(alloys, self.elements, conditions, grain_sizes_um=grain_sizes_um)
        if refusal := self.architecture.refusal:
            for row, alloy in enumerate(alloys):
                condition = conditions if isinstance(conditions, Condition) else conditions[row]
                if reason := refusal(alloy, condition):
                    raise InputError(f"{alloy}: {reason}")
        return inputs

    def run(self, inputs: Inputs) -> Outputs:
        """`forward`, compiled, on a batch of any size. The result holds NumPy arrays."""
        count, slots = inputs.steps.shape
        if count == 0:
            raise InputError("there are no alloys to predict")
        if self.architecture.run:
            return self.architecture.run(self, inputs)
        size = _BATCH if count < _LONG_JOB else _LONG_BATCH
        forward = compiled(self.forward, quick=size == _BATCH)
        padded = _with_slots(inputs, padded_slots(slots))
        weights = jax.device_put(self.weights) if count > size else self.weights
        outputs = in_batches(lambda rows: forward(weights, padded.take(rows)), count, size)
        return outputs._replace(**{name: getattr(outputs, name)[:, :slots] for name in BY_STEP})

    def __repr__(self) -> str:
        return f"<{type(self).__name__} {self.identity}>"


def weights_digest(weights: Weights) -> str:
    """SHA-256 of the names, shapes and values of the weights."""
    digest = hashlib.sha256()
    for name, array in sorted(flatten_dict(weights, sep="/").items()):
        digest.update(f"{name}{np.shape(array)}".encode() + np.asarray(array).tobytes())
    return digest.hexdigest()


def _with_slots(inputs: Inputs, slots: int) -> Inputs:
    def widen(column: np.ndarray) -> np.ndarray:
        widths = [(0, 0)] * column.ndim
        widths[1] = (0, slots - column.shape[1])
        return np.pad(column, widths)

    names = ("steps", "settings", "known", "cooling")
    columns = Inputs(*map(np.asarray, inputs))
    return columns._replace(**{name: widen(getattr(columns, name)) for name in names})
