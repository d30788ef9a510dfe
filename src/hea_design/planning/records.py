"""An experiment as one flat record: what was planned, predicted and measured, and the verdict."""

from collections.abc import Iterable

import numpy as np

from hea_design.alloys.alloy import element_refusal
from hea_design.alloys.phase import PHASES
from hea_design.alloys.properties import PROPERTIES, QUANTITIES, bound_names
from hea_design.design.goal import Goal
from hea_design.design.verdict import Verdict
from hea_design.models.physics.element_table import ElementTable
from hea_design.planning.settings import Settings
from hea_design.planning.store.experiment import Experiment
from hea_design.planning.store.migrations import OwnColumn
from hea_design.planning.store.result import FAILED, LOST, PENDING, TEST
from hea_design.planning.store.settings_file import in_file_terms
from hea_design.tables.own_columns import free_name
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
        meets = _meets(record, goal)
        outside = settings.space.refusal(each.planned) or element_refusal(made, elements)
        record["meets_goal"] = False if outside else meets
        is_loss = outside and meets is not False and record["status"] != PENDING
        record["not_counted"] = in_file_terms(outside) if outside and is_loss else None
        predicted = each.issued.get("predicted", {})
        record |= {
            "note": each.note,
            "why": each.issued.get("why"),
            "goal_probability": predicted.get("goal_probability"),
            **{f"predicted_{name}": predicted.get(name) for name in PREDICTED},
        }
        own = {k: v for r in results for k, v in r.values.items() if isinstance(k, OwnColumn)}
        for key, value in own.items():
            record[free_name(key.name, record)] = value
        records.append(record)
    return records


def quantities_of(records: list[Record]) -> np.ndarray:
    """The QUANTITIES of these records, with NaN where one was not measured."""
    rows = [[record[quantity.column] for quantity in QUANTITIES] for record in records]
    return np.array(rows, float).reshape(-1, len(QUANTITIES))


def lower_bounds_of(records: list[Record]) -> np.ndarray:
    """Which of `quantities_of` are from tests that were stopped."""
    return np.array(
        [[q.column in record["lower_bounds"] for q in QUANTITIES] for record in records]
    )


def allowed_phase_of(records: list[Record], goal: Goal) -> np.ndarray:
    """1 where the goal allows the observed phase, 0 where it does not, and NaN for none."""
    allowed = goal.phase or PHASES
    return np.array([r["phase"] in allowed if r["phase"] else np.nan for r in records], float)


def _meets(record: Record, goal: Goal) -> bool | None:
    """False once any limit is known to be broken, and None while one is unchecked."""
    one = [record]
    verdict = Verdict(goal, quantities_of(one), allowed_phase_of(one, goal), lower_bounds_of(one))
    if record["status"] in (FAILED, LOST) or verdict.breaks().any():
        return False
    is_measured = all(record[quantity.column] is not None for quantity in goal.objectives)
    return True if is_measured and not verdict.is_open.any() else None
