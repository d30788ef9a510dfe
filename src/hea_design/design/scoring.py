"""The one function that says how good an alloy is for a goal, and which limits it passes."""

from dataclasses import dataclass, replace
from typing import NamedTuple

import numpy as np

from hea_design.alloys.phase import PHASES
from hea_design.alloys.properties import CALCULATED, PROPERTIES, QUANTITIES
from hea_design.alloys.step import COLD_WORK, HOT_WORK, HOT_WORK_MOST_MPA, SOLIDUS_GAP_C
from hea_design.design.goal import Goal
from hea_design.design.guards import GUARDS
from hea_design.errors import InputError, Option
from hea_design.models.arrays import Array, Weights, library_of
from hea_design.models.inputs import TEMP, Inputs
from hea_design.models.model import Model
from hea_design.models.odds import NO_LIMIT, goal_probability
from hea_design.models.outputs import ELONGATION, IS_ROOT, MOST_LOG, YIELD, Outputs, to_latent
from hea_design.models.physics.element_table import ElementTable
from hea_design.models.physics.route_summary import filled_reductions, is_kind

OBJECTIVES = tuple(quantity.name for quantity in QUANTITIES)
GOAL_LIMITS = (*OBJECTIVES, "phase", "confidence")
MARGINS = (*GOAL_LIMITS, *GUARDS)

ROLLING_NEEDS_PCT = (5.0, 0.1)  # tensile elongation: this much, and this more for each % rolled
# The same, of strain in compression at the step's heat.
ROLLING_PRESSES_PCT, HOT_WORK_NEEDS_PCT = (10.0, 0.2), (20.0, 0.25)
FORBIDDEN_SHARE = 0.05  # of the yield may come from phases that the goal forbids
YIELDING_NEEDS_PCT = 0.5  # with less, a tensile specimen may break before it shows its strength
# One unit of each margin is about one standard error of a prediction, so that they can be summed.
_PROPERTY_UNITS = np.array([p.scale.standard_error for p in PROPERTIES.values()], np.float32)
_DENSITY_UNIT = 0.05
_COST_UNIT = 0.5
_FLOW_UNIT = 0.4
_LOG_ODDS_UNIT = 1.5
_SUPPORT_UNIT = 0.25
_SOLIDUS_UNIT_C = 100
_AMPLE = 50.0  # the margin of a limit that was not set


@dataclass(frozen=True)
class Guards:
    """How far a search may trust the model.

    `caution` is the number of the model's own standard deviations that are taken off an objective,
    and `limit_caution` off a limited property; below 0 they are optimistic. `min_support` is the
    least `Outputs.support`: 0 is the edge of the data, and None lets proposals go anywhere.
    """

    caution: float = 1.0
    limit_caution: float = 0.0
    min_support: float | None = 0.0

    @classmethod
    def of(cls, guards: Guards | None, extrapolate: bool) -> Guards:
        """These guards or the usual ones, and with `extrapolate` none on support."""
        return replace(guards or cls(), min_support=None) if extrapolate else guards or cls()


class Limits(NamedTuple):
    """A goal and its guards as arrays, so that one compiled function serves every query."""

    lower_latent: Array  # (p,)
    max_density: Array
    max_cost: Array
    allowed_phases: Array  # (6,)
    confidence: Array
    caution: Array
    limit_caution: Array
    min_support: Array
    least_root_strain: Array
    applies: Array  # one flag for each of MARGINS

    @classmethod
    def of(cls, goal: Goal, model: Model, guards: Guards | None = None) -> Limits:
        """Refuses a goal about a property that the model does not predict."""
        guards = guards or Guards()
        for quantity in PROPERTIES.values():
            asked = quantity in (*goal.limits, *goal.objectives)
            if asked and quantity.column not in model.properties:
                raise InputError(
                    f"the {model.name} model does not predict {quantity.name}: "
                    "leave it out of the goal, or choose another ",
                    Option("model"),
                )
        lowest = np.array([goal.limits.get(each, np.nan) for each in PROPERTIES.values()])
        highest = np.array([goal.limits.get(each, np.nan) for each in CALCULATED])
        others = [bool(goal.phase), bool(goal.confidence)]
        optional = {"support": guards.min_support is not None, "second_phases": bool(goal.phase)}
        others += [optional.get(name, True) for name in GUARDS]
        strengths = {"yield_mpa", "uts_mpa"} & {q.column for q in (*goal.limits, *goal.objectives)}
        must_yield = bool(strengths) and goal.test == "tension"
        values = (
            np.where(lowest > 0, to_latent(lowest), NO_LIMIT),
            *np.where(highest >= 0, np.maximum(highest, 1e-6), 1),
            [phase in (goal.phase or PHASES) for phase in PHASES],
            goal.confidence or 0.5,
            guards.caution,
            guards.limit_caution,
            guards.min_support or 0,
            YIELDING_NEEDS_PCT**0.5 if must_yield else NO_LIMIT,
            [*(lowest > 0), *(highest >= 0), *others],
        )
        return cls(*(np.asarray(value, np.float32) for value in values))


class Scores(NamedTuple):
    """How n alloys do."""

    objectives: Array  # OBJECTIVES, then the log odds of the goal; more is better in each
    margins: Array  # MARGINS; a limit holds where its margin is 0 or more
    probability: Array  # (n,): the chance that a melt meets the whole goal


SAFETY = len(OBJECTIVES)  # the column of `Scores.objectives` that holds the log odds


def score(weights: Weights, inputs: Inputs, outputs: Outputs, limits: Limits) -> Scores:
    """Score a model's outputs. Pure and differentiable.

    Objectives are in their own units, at their cautious values; density and cost are negated.
    """
    xp = library_of(*inputs, *outputs)
    table = ElementTable(**weights["table"])
    density, cost = table.density(inputs.fractions), table.cost(inputs.fractions)
    cautious = outputs.mean - limits.caution * outputs.model_sd
    # Elongation keeps its sign, so that a brittle alloy still has a slope towards ductility.
    properties = xp.where(IS_ROOT, cautious * abs(cautious), xp.exp(xp.minimum(cautious, MOST_LOG)))

    loadings = weights["error_loadings"]
    chance = goal_probability(outputs, limits.lower_latent, limits.allowed_phases, loadings)
    judged = outputs.mean - limits.limit_caution * outputs.model_sd
    heated = xp.where(inputs.known[..., TEMP] > 0, inputs.settings[..., TEMP], -np.inf)
    hottest = xp.maximum(heated.max(axis=1), inputs.test_temp_c)
    allowed = (outputs.phase_probability + 1e-7) * limits.allowed_phases
    if_allowed = (allowed * outputs.phase_shift[..., YIELD]).sum(axis=1) / allowed.sum(axis=1)
    by_name = {
        "density": xp.log(limits.max_density / density) / _DENSITY_UNIT,
        "cost": xp.log(limits.max_cost / cost) / _COST_UNIT,
        "phase": _log_odds(outputs.phase_probability @ limits.allowed_phases) / _LOG_ODDS_UNIT,
        "confidence": (_log_odds(chance) - _log_odds(limits.confidence)) / _LOG_ODDS_UNIT,
        "support": (outputs.support - limits.min_support) / _SUPPORT_UNIT,
        "ductility": xp.minimum(
            _workability(inputs, outputs),
            outputs.mean[:, ELONGATION] - limits.least_root_strain,
        ),
        "second_phases": (if_allowed + FORBIDDEN_SHARE) / _PROPERTY_UNITS[YIELD],
        "solidus": (outputs.solidus_c - SOLIDUS_GAP_C - hottest) / _SOLIDUS_UNIT_C,
    }
    others = [by_name[name] for name in MARGINS[len(PROPERTIES) :]]
    margins = _joined((judged - limits.lower_latent) / _PROPERTY_UNITS, others)
    objectives = _joined(properties, [-density, -cost, _log_odds(chance)])
    return Scores(objectives, xp.where(limits.applies > 0, margins, _AMPLE), chance)


def _workability(inputs: Inputs, outputs: Outputs) -> Array:
    """The margin of the worst working step.

    For hot work the alloy must be ductile at that heat, and either soft or as ductile when cold.
    """
    xp, reduction = library_of(*inputs, *outputs), filled_reductions(inputs)

    def margin(strain_pct: Array, needs_pct: tuple[float, float]) -> Array:
        least, by_reduction = needs_pct
        return xp.sqrt(strain_pct + 0.01) - xp.sqrt(least + by_reduction * 100 * reduction)

    ductile = margin(outputs.ductility_pct, ROLLING_NEEDS_PCT)
    cold = xp.minimum(ductile, margin(outputs.hot_strain_pct, ROLLING_PRESSES_PCT))
    soft = xp.log(HOT_WORK_MOST_MPA / outputs.flow_stress_mpa) / _FLOW_UNIT
    soft = xp.maximum(soft, margin(outputs.ductility_pct, HOT_WORK_NEEDS_PCT))
    hot = xp.minimum(margin(outputs.hot_strain_pct, HOT_WORK_NEEDS_PCT), soft)
    margins = xp.where(is_kind(inputs.steps, *HOT_WORK) > 0, hot, _AMPLE)
    return xp.where(is_kind(inputs.steps, *COLD_WORK) > 0, cold, margins).min(axis=1)


def _log_odds(probability: Array) -> Array:
    xp = library_of(probability)
    return xp.log((probability + 1e-7) / (xp.maximum(1 - probability, 0) + 1e-7))


def _joined(matrix: Array, columns: list[Array]) -> Array:
    return library_of(matrix).concatenate(
        [matrix, *(column[:, None] for column in columns)], axis=1
    )
