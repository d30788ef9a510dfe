"""Giving a trained model elements that it has never seen."""

from collections.abc import Sequence
from dataclasses import replace

import jax
import numpy as np

from hea_design.errors import InputError
from hea_design.models.model import Model
from hea_design.models.network.ensemble import ARCHITECTURE
from hea_design.models.network.features import element_constants
from hea_design.models.network.support import support_with_elements

_NETWORKS = ("phases", "members", "melting")


def with_elements[AnyModel: Model](model: AnyModel, symbols: Sequence[str]) -> AnyModel:
    """`model` with more elements. Its predictions for alloys without them do not change.

    A new element acts through its tabulated properties alone, and has no support.
    """
    new = tuple(symbol for symbol in dict.fromkeys(symbols) if symbol not in model.elements)
    if not new:
        return model
    if model.architecture != ARCHITECTURE:
        raise InputError(
            f"the {model.name} model has no input for {', '.join(new)}: adapt the default model"
        )
    elements, old = (*model.elements, *new), model.weights
    constants = element_constants(elements)
    for name, frozen in old["table"].items():
        constants["table"][name][tuple(map(slice, frozen.shape))] = frozen

    def widened(path: tuple, leaf: np.ndarray) -> np.ndarray:
        if path[-1].key == "is_unseen":
            return np.pad(leaf, (0, len(new)), constant_values=1)
        takes_elements = [part.key for part in path[-2:]] == ["by_element", "kernel"]
        return np.pad(leaf, ((0, 0), (0, 2 * len(new)), (0, 0))) if takes_elements else leaf

    families = np.pad(old["scaling"]["families"], ((0, 0), (0, len(new))))
    grown = {
        **{part: jax.tree.map_with_path(widened, old[part]) for part in _NETWORKS if part in old},
        "scaling": old["scaling"] | {"families": families},
        "support": support_with_elements(old["support"], len(new)),
    }
    return replace(model, elements=elements, weights=old | constants | grown)
