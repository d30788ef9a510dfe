"""Why a model predicts what it does for one alloy."""

import os
from dataclasses import dataclass
from functools import cached_property

import numpy as np

from hea_design.alloys import Alloy, Condition
from hea_design.alloys.alloy import checked_alloy
from hea_design.alloys.properties import PROPERTIES, index_of
from hea_design.design.explain.derivatives import Derivatives, directions
from hea_design.design.explain.process_map import process_map
from hea_design.models.model import Model
from hea_design.models.outputs import ELONGATION, PARTS, YIELD, from_latent
from hea_design.models.predictions import Predictions, presence_maps
from hea_design.models.surrogate import Surrogate
from hea_design.tables.tabular import Record, Tabular


@dataclass(frozen=True, eq=False, repr=False)
class Explanation(Tabular):
    """A prediction taken apart. Its records are the sensitivities.

    `parts_mpa` sum to the median yield, and `steps` hold the state of the alloy along its route.
    Both are empty for a model that has no such parts, as the paper's has none.
    """

    report = "explain"

    prediction: Predictions  # of one alloy
    replace: str | None
    parts_mpa: dict[str, float]
    steps: list[Record]
    sensitivities: list[Record]

    @property
    def model(self) -> Model:
        """The model that is explained."""
        return self.prediction.model

    @cached_property
    def process_map(self) -> Record | None:
        """Yield and elongation over cold rolling and anneal temperature, if the model allows."""
        return process_map(self.prediction)

    def records(self) -> list[Record]:
        return self.sensitivities

    def to_dict(self) -> Record:
        parts = {"parts_mpa": self.parts_mpa, "steps": self.steps} if self.parts_mpa else {}
        rest = {"replace": self.replace, "sensitivities": self.sensitivities}
        return self.prediction.to_dict() | parts | rest

    def __repr__(self) -> str:
        return f"<Explanation of {self.prediction.alloys[0]}>"


def explain(
    alloy: Alloy,
    replace: str | None = None,
    test: str = "tension",
    test_temp_c: float = 25.0,
    model: Model | str | os.PathLike[str] = "default",
) -> Explanation:
    """Split an alloy's yield into its parts, and find how each input moves each property.

    An element's sensitivity is per at%: the others give way in proportion, or `replace` alone does.
    Each comes with `_sd`, its spread over the members of the ensemble.
    """
    checked_alloy(alloy)
    condition = Condition(test, test_temp_c)
    model = Surrogate.load(model)
    model.encode([alloy], condition)
    derivatives = Derivatives.of(model, alloy, condition, directions(model, alloy, replace))
    prediction = Predictions(model, [alloy], [condition], *derivatives.whole)
    has_parts = derivatives.breakdown is not None and derivatives.breakdown.parts_mpa is not None
    return Explanation(
        prediction,
        replace,
        _parts_mpa(derivatives, len(alloy.route.steps)) if has_parts else {},
        _steps(derivatives, alloy) if has_parts else [],
        _sensitivities(derivatives, model),
    )


def _parts_mpa(derivatives: Derivatives, steps_done: int) -> dict[str, float]:
    """A model that has learned from a lab adds one more part, for what that changed."""
    parts = derivatives.breakdown.parts_mpa[steps_done].astype(float)
    named = dict(zip(PARTS, parts.round(1).tolist(), strict=True))
    learned_mpa = float(from_latent(derivatives.outputs.mean)[steps_done, YIELD] - parts.sum())
    return named | ({"own_measurements": round(learned_mpa, 1)} if abs(learned_mpa) > 0.1 else {})


def _steps(derivatives: Derivatives, alloy: Alloy) -> list[Record]:
    outputs = derivatives.outputs.take(slice(derivatives.first_direction))
    states, medians = derivatives.breakdown, from_latent(outputs.mean)
    names = [str(alloy.route.origin), *map(str, alloy.route)]
    presence = presence_maps(outputs) if outputs.names_phases else None
    fields = ("stored_strain", "recrystallised", "grain_size_um", "precipitated")
    return [
        {
            "step": name,
            "yield_mpa": round(float(medians[done, YIELD]), 0),
            "elongation_pct": round(float(medians[done, ELONGATION]), 1),
            **{field: _figures(getattr(states, field)[done, done]) for field in fields},
            **({"phase_presence": presence[done]} if presence else {}),
            "parts_mpa": _parts_mpa(derivatives, done),
            "in_domain": bool(outputs.support[done] >= 0),
        }
        for done, name in enumerate(names)
    ]


def _sensitivities(derivatives: Derivatives, model: Model) -> list[Record]:
    records = []
    for row, direction in enumerate(derivatives.directions):
        slopes, record = derivatives.slopes_of(row), dict(direction.label)
        for name in model.properties:
            index = index_of(PROPERTIES[name])
            record[name] = _figures(slopes.properties[index])
            record[PROPERTIES[name].field("sd")] = _figures(np.std(slopes.members[:, index]))
        record["likeliest_phase_probability"] = _figures(slopes.likeliest_phase)
        record["density_g_cm3"] = _figures(slopes.density)
        record["cost_usd_kg"] = _figures(slopes.cost)
        records.append(record | {"in_domain": derivatives.stays_supported(row)})
    return records


def _figures(value: float) -> float:
    return round(float(f"{value:.4g}"), 6) + 0.0
