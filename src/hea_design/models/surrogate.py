"""The model that users hold: one that also loads, saves and predicts."""

from collections.abc import Iterable
from dataclasses import fields, replace

from hea_design.alloys import Alloy, Condition
from hea_design.models.model import Model
from hea_design.models.predictions import Predictions
from hea_design.models.storage.folder import Location
from hea_design.models.storage.loading import load_model
from hea_design.models.storage.saving import save_model
from hea_design.tables.dataset import Dataset


class Surrogate(Model):
    """A trained model.

    `model.forward(model.weights, inputs)` is a pure function of arrays, open to `jax.jit`,
    `jax.vmap` and `jax.grad`; `model.encode` makes its inputs.
    """

    @classmethod
    def load(cls, model: Model | Location = "default") -> Surrogate:
        """Load `default`, `paper`, or the folder that `save` or `hea-design train` wrote.

        A model that is already loaded is given back.
        """
        if isinstance(model, cls):
            return model
        loaded = model if isinstance(model, Model) else load_model(model)
        return cls(**{field.name: getattr(loaded, field.name) for field in fields(Model)})

    def save(self, folder: Location, *, force: bool = False) -> None:
        """Write the model to a folder. One that holds other rows is replaced only with `force`."""
        save_model(self, folder, force)

    def predict(
        self,
        alloys: Alloy | Iterable[Alloy] | Dataset,
        test: str = "tension",
        test_temp_c: float = 25.0,
        grain_size_um: float | None = None,
    ) -> Predictions:
        """Predict alloys under one test, or a `Dataset`'s rows each under its own.

        A measured grain size, in a row or else in `grain_size_um`, replaces the predicted one.
        """
        predictions = Predictions.of(self, alloys, Condition(test, test_temp_c), grain_size_um)
        return replace(predictions, rows=alloys) if isinstance(alloys, Dataset) else predictions
