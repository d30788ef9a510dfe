"""An experiment as one flat record: what was planned, predicted and measured, and the verdict."""

from collections.abc import Iterable

import numpy as np

from hea_design.design.goal import QUANTITIES
from hea_design.models.element_table import ElementTable
from hea_design.planning.experiment import FAILED, FIELDS, LOST, TEST, Experiment
from hea_design.planning.settings import Settings
from hea_design.tables.carrying import free_name
from hea_design.tables.dataset import PROPERTIES
from hea_design.tables.phrases import bound_names
from hea_design.tables.tabular import Record

PREDICTED = (*(field for name in PROPERTIES for field in (name, *bound_names(name))), "phase")


def experiment_records(
    experiments: Iterable[Experiment],
    settings: Settings,
    elements: tuple[str, ...],
    table: ElementTable,
) -> list[Record]:
    """Properties are measured ones. Predictions, under `predicted_`, are as they were issued."""
    goal, wanted, records = settings.goal, settings.wanted, []
    for each in experiments:
        made, results = each.made(), each.standing.values()
        fractions = np.array([made.composition.get(symbol, 0) / 100 for symbol in elements])
        is_known = set(made.composition) <= set(elements)
        record = {
            "id": each.id,
            "round": each.round,
            "status": each.status(wanted),
            "formula": made.formula,
            "route": str(made.route),
            "planned_formula": each.planned.formula,
            "planned_route": str(each.planned.route),
            **{name: getattr(goal, name) for name in TEST},
            **each.summary(goal.condition, wanted),
            "specimens": len(results),
            "density_g_cm3": round(float(table.density(fractions)), 3) if is_known else None,
            "cost_usd_kg": round(float(table.cost(fractions)), 2) if is_known else None,
        }
        in_space = settings.space.refusal(each.planned) is None
        record["meets_goal"] = _meets(record, settings) if in_space and is_known else False
        predicted = each.issued.get("predicted", {})
        record |= {
            "note": "; ".join(r.values["note"] for r in results if "note" in r.values) or None,
            "why": each.issued.get("why"),
            "goal_probability": predicted.get("goal_probability"),
            **{f"predicted_{name}": predicted.get(name) for name in PREDICTED},
        }
        own = {k: v for r in results for k, v in r.values.items() if k not in FIELDS}
        for name, value in own.items():
            record[free_name(name, record)] = value
        records.append(record)
    return records


def quantities_of(records: list[Record]) -> np.ndarray:
    """The QUANTITIES (n, 6) of these records, with NaN where one was not measured."""
    rows = [[record[quantity.column] for quantity in QUANTITIES] for record in records]
    return np.array(rows, float).reshape(-1, len(QUANTITIES))


def _meets(record: Record, settings: Settings) -> bool | None:
    """False once any limit is known to be broken, and None while one is unchecked."""
    goal = settings.goal
    verdicts: list[bool | None] = [record["status"] not in (FAILED, LOST)]
    for quantity, limit in goal.limits.items():
        value = record[quantity.column]
        passes = None if value is None else quantity.sign * (value - limit) >= 0
        verdicts.append(passes or None if quantity.column in record["lower_bounds"] else passes)
    if goal.phase:
        verdicts.append(record["phase"] and record["phase"] in goal.phase)
    if any(record[quantity.column] is None for quantity in goal.objectives):
        verdicts.append(None)
    return False if False in verdicts else None if None in verdicts else True
