"""The interface that predictions, searches, tuning and campaigns use, whatever the model."""

import os
from collections.abc import Callable, Iterable, Sequence
from dataclasses import dataclass, replace
from functools import cached_property
from typing import TYPE_CHECKING, Any

import jax
import numpy as np

from hea_design.alloys import Alloy, Condition
from hea_design.errors import InputError
from hea_design.models.compiling import compiled
from hea_design.models.element_table import ElementTable
from hea_design.models.encoding import Inputs, encode, padded_slots
from hea_design.models.folder import element_refusal
from hea_design.models.outputs import Outputs
from hea_design.tables.dataset import PROPERTIES, Dataset

if TYPE_CHECKING:
    from hea_design.models.predictions import Predictions

Weights = dict[str, Any]  # nested string-keyed dicts of arrays

# Each shape compiles anew, so batches are cut or padded to one size; a long job is worth a second.
_BATCH, _LONG_BATCH, _LONG_JOB = 128, 2048, 40_000


@dataclass(frozen=True)
class Architecture:
    """What sets one kind of model apart. Its functions are pure and defined once, at module level.

    `forward(weights, inputs)` gives `Outputs`. `refusal(alloy, condition)` says why the inputs
    cannot express an alloy, or gives None. `breakdown(weights, inputs)` gives the parts of the
    strength and the state after each step, where the model has them.
    """

    name: str
    forward: Callable[[Weights, Inputs], Outputs]
    properties: tuple[str, ...] = PROPERTIES
    refusal: Callable[[Alloy, Condition], str | None] | None = None
    breakdown: Callable[[Weights, Inputs], Any] | None = None


@dataclass(frozen=True, eq=False, repr=False)
class Surrogate:
    """A trained model.

    `model.forward(model.weights, inputs)` is a pure function of arrays, open to `jax.jit`,
    `jax.vmap` and `jax.grad`; `model.encode` makes its inputs.

    Every model's weights hold `table`, the fields of an `ElementTable`, and `error_loadings`: each
    property's correlation with one shared error, which makes strong alloys brittle ones.
    """

    name: str
    architecture: Architecture
    elements: tuple[str, ...]
    weights: Weights
    evidence: Dataset  # measured alloys that may be shown beside a prediction
    about: dict[str, Any]  # how it was trained, as plain JSON values

    @staticmethod
    def load(model: "Surrogate | str | os.PathLike[str]" = "default") -> "Surrogate":
        """Load `default`, `paper`, or the folder that `save` or `hea-design train` wrote.

        A model that is already loaded is given back as it is.
        """
        from hea_design.models.storage import load_model

        return model if isinstance(model, Surrogate) else load_model(model)

    def save(self, folder: "str | os.PathLike[str]", *, force: bool = False) -> None:
        """Write the model to a folder. One that holds other rows is replaced only with `force`."""
        from hea_design.models.storage import save_model

        save_model(self, folder, force)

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
        from hea_design.models.storage import weights_digest

        return f"{self.name}-{weights_digest(self.weights)[:8]}"

    def with_evidence(self, measurements: Dataset) -> "Surrogate":
        """The same model, with more measured alloys to show as the nearest."""
        return replace(self, evidence=measurements + self.evidence)

    def refusal(self, alloy: Alloy, condition: Condition) -> str | None:
        """Why the model cannot predict this alloy under this test, or None if it can."""
        if reason := element_refusal(alloy, self.elements):
            return reason
        return self.architecture.refusal(alloy, condition) if self.architecture.refusal else None

    def encode(
        self, alloys: Sequence[Alloy], conditions: Condition | Sequence[Condition] | None = None
    ) -> Inputs:
        """Arrays for `forward`. Refuses an alloy that the model cannot express."""
        conditions = Condition() if conditions is None else conditions
        inputs = encode(alloys, self.elements, conditions)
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
        size = _BATCH if count < _LONG_JOB else _LONG_BATCH
        forward = compiled(self.forward, quick=size == _BATCH)
        padded = _with_slots(inputs, padded_slots(slots))
        weights = jax.device_put(self.weights) if count > size else self.weights
        chunks = [
            forward(weights, padded.take(np.arange(start, start + size) % count))
            for start in range(0, count, size)
        ]
        outputs = Outputs(*(np.concatenate(parts)[:count] for parts in zip(*chunks, strict=True)))
        return outputs._replace(ductility_pct=outputs.ductility_pct[:, :slots])

    def predict(
        self,
        alloys: Alloy | Iterable[Alloy] | Dataset,
        test: str = "tension",
        test_temp_c: float = 25.0,
    ) -> "Predictions":
        """Predict alloys under one test, or a `Dataset`'s rows each under its own."""
        from hea_design.models.predictions import Predictions

        predictions = Predictions.of(self, alloys, Condition(test, test_temp_c))
        return replace(predictions, rows=alloys) if isinstance(alloys, Dataset) else predictions

    def __repr__(self) -> str:
        return f"<Surrogate {self.identity}>"


def _with_slots(inputs: Inputs, slots: int) -> Inputs:
    def widen(column: np.ndarray) -> np.ndarray:
        widths = [(0, 0)] * column.ndim
        widths[1] = (0, slots - column.shape[1])
        return np.pad(column, widths)

    names = ("steps", "settings", "known", "cooling")
    columns = Inputs(*map(np.asarray, inputs))
    return columns._replace(**{name: widen(getattr(columns, name)) for name in names})
