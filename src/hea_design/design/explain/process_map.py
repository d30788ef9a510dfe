"""One alloy over a grid of cold rolling and anneal temperature."""

from dataclasses import replace

import numpy as np

from hea_design.alloys import Alloy, Route, Step, StepKind
from hea_design.alloys.step import COLD_WORK, HEAT_TREATMENTS
from hea_design.design.guards import SOLIDUS_GAP_C
from hea_design.errors import InputError
from hea_design.models.outputs import ELONGATION, YIELD
from hea_design.models.predictions import Predictions
from hea_design.tables.tabular import Record

_ROLL_PCT = tuple(range(10, 91, 5))
_TEMPERATURES = 25


def process_map(prediction: Predictions) -> Record | None:
    """Grids are indexed [temperature][reduction]. None if the model cannot express such routes.

    The route's last rolling and the treatment after it are varied; one that it lacks is added.
    """
    alloy, condition = prediction.alloys[0], prediction.conditions[0]
    steps = list(alloy.route)
    last_roll = max((i for i, s in enumerate(steps) if s.kind in COLD_WORK), default=len(steps))
    working = steps[last_roll].kind if last_roll < len(steps) else StepKind.ROLL
    before, after = steps[:last_roll], steps[last_roll + 1 :]
    is_annealed = bool(after) and after[0].kind in HEAT_TREATMENTS
    anneal = after.pop(0) if is_annealed else Step(StepKind.ANNEAL, time_h=1)
    hottest_c = float(prediction.outputs.solidus_c[0]) - SOLIDUS_GAP_C
    temps_c = np.unique(np.linspace(hottest_c / 3, hottest_c, _TEMPERATURES) // 10 * 10).tolist()
    try:
        routes = [
            [
                *before,
                Step(working, reduction_pct=pct),
                replace(anneal, temp_c=temp_c),
                *after,
            ]
            for temp_c in temps_c
            for pct in _ROLL_PCT
        ]
        alloys = [Alloy(alloy.composition, Route(route, alloy.route.origin)) for route in routes]
        grid = Predictions.of(prediction.model, alloys, condition)
    except InputError:
        return None

    def laid_out(values: np.ndarray) -> list:
        return values.reshape(len(temps_c), -1).tolist()

    medians = grid.median.astype(float).round(1)
    return {
        "roll_pct": list(_ROLL_PCT),
        "anneal_temp_c": temps_c,
        "anneal_time_h": anneal.time_h,
        "own_roll_pct": steps[last_roll].reduction_pct if last_roll < len(steps) else None,
        "own_anneal_temp_c": anneal.temp_c,
        "yield_mpa": laid_out(medians[:, YIELD]),
        "elongation_pct": laid_out(medians[:, ELONGATION]),
        "in_domain": laid_out(grid.outputs.support >= 0),
    }
