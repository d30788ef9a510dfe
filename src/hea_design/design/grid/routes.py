"""The process routes of a design space, as genes from 0 to 1."""

from collections.abc import Callable, Sequence
from itertools import product, zip_longest
from typing import NamedTuple

import numpy as np

from hea_design.alloys import Cooling, Origin, Route, Step, StepKind
from hea_design.alloys.step import COLD_WORK, HEAT_TREATMENTS, HOT_WORK, SETTINGS
from hea_design.design.grid.levels import levels_of
from hea_design.design.space import DesignSpace
from hea_design.errors import InputError, Option
from hea_design.models.inputs import COOLING_CODES, NO_STEP, STEP_CODES, padded_slots

SLOTS = 4  # the most steps that a search proposes
# A route takes one step, or none, from each stage in turn.
STAGES = (
    (StepKind.HOMOGENIZE, StepKind.HIP),
    (StepKind.HOT_ROLL, StepKind.FORGE),
    (StepKind.ROLL,),
    (StepKind.ANNEAL,),
    (StepKind.AGE, StepKind.ROLL),
)
_COLUMNS = (*SETTINGS, "cooling")
SETTING_COLUMNS, COOLING_COLUMN = slice(len(SETTINGS)), _COLUMNS.index("cooling")
_KINDS = {code: kind for kind, code in STEP_CODES.items()}
_COOLINGS = {code: cooling for cooling, code in COOLING_CODES.items()}

Refusal = Callable[[Route], str | None]
Levels = dict[str, np.ndarray]  # the rising values of each setting of a step
StepChoice = tuple[StepKind, Levels] | None  # a step and its levels, or no step


class RouteArrays(NamedTuple):
    """n routes, stage by stage."""

    steps: np.ndarray  # (n, stages): STEP_CODES
    values: np.ndarray  # (n, stages, 5): the four settings and the cooling code; NaN if not given
    slopes: np.ndarray  # (n, stages, 5): the change of each value with its gene
    levels: (
        np.ndarray
    )  # (n, setting genes): how far each moves for one level; 0 where it is not used


class RouteGrid:
    """Genes are one choice of step for each stage, then a place among each setting's levels.

    `refusal(route)` says why the model cannot express a route; such routes are left out. Where the
    space fixes the route, `levels` may give each of its steps other values for its settings.
    """

    def __init__(self, space: DesignSpace, refusal: Refusal, levels: Sequence[Levels] = ()) -> None:
        fixed = space.route if isinstance(space.route, Route) else None
        stages = _open_stages(space, refusal) if fixed is None else _fixed_stages(fixed, levels)
        self.origin = Origin.CAST if fixed is None else fixed.origin
        self.slots = SLOTS if fixed is None else padded_slots(len(stages))
        self.options = np.array([len(stage) for stage in stages])
        self._tabulate(stages)
        self.choosing = np.flatnonzero(self.options > 1)  # the stages that have a gene
        self.setting = np.nonzero(
            self._level_counts.max(axis=1) > 1
        )  # and the (stage, column) pairs
        self.size = len(self.choosing) + len(self.setting[0])

        plans = np.array(list(product(*map(range, self.options))))
        arrays = self._arrays(plans, np.full((len(plans), len(self.setting[0])), 0.5))
        routes = [self.route(*row) for row in zip(arrays.steps, arrays.values, strict=True)]
        offered = {step.kind for route in routes for step in route}
        sensible = [fixed is not None or _is_sensible(route, offered) for route in routes]
        usable = [fits and not refusal(route) for fits, route in zip(sensible, routes, strict=True)]
        usable = [
            fits and not space.lacking_step(r) for fits, r in zip(usable, routes, strict=True)
        ]
        if not any(usable) and space.require_steps and fixed is None:
            raise InputError(
                f"no route of up to {SLOTS} steps has all of ",
                Option("require_steps"),
                " within the limits of the lab and the model: require fewer, or give ",
                Option("route"),
            )
        if not any(usable):
            raise InputError(f"{routes[0]}: {refusal(routes[0])}")
        self.plans = plans[usable]
        changes = (plans[:, None] != self.plans) + 0.1 * (self.plans > 0)
        self._nearest_plan = self.plans[changes.sum(axis=2).argmin(axis=1)]

    @property
    def kinds(self) -> list[StepKind]:
        """The steps that some route holds."""
        codes = self._codes[np.arange(len(self.options)), self.plans]
        return [kind for kind, code in STEP_CODES.items() if code in codes]

    def choice_genes(self, plans: np.ndarray) -> np.ndarray:
        """The genes that choose these options of each stage."""
        return ((plans + 0.5) / self.options)[..., self.choosing]

    def plans_of(self, genes: np.ndarray) -> np.ndarray:
        """The option (n, stages) that is taken at each stage: the usable plan nearest the genes."""
        plans = np.zeros((len(genes), len(self.options)), int)
        plans[:, self.choosing] = genes[:, : len(self.choosing)] * self.options[self.choosing]
        return self._nearest_plan[np.ravel_multi_index(plans.T, tuple(self.options), mode="clip")]

    def arrays(self, genes: np.ndarray) -> RouteArrays:
        """The routes that these genes stand for."""
        return self._arrays(self.plans_of(genes), genes[:, len(self.choosing) :])

    def with_setting(
        self, genes: np.ndarray, kind: StepKind, name: str, value: float
    ) -> np.ndarray:
        """These genes, with a setting of each step of one kind on the level nearest to `value`."""
        genes, plans = genes.copy(), self.plans_of(genes)
        for gene, (stage, column) in enumerate(zip(*self.setting, strict=True), len(self.choosing)):
            for option in np.flatnonzero(self._codes[stage] == STEP_CODES[kind]):
                at = (stage, option, column)
                if _COLUMNS[column] == name and self._level_counts[at] > 1:
                    genes[plans[:, stage] == option, gene] = self._gene(at, value)
        return genes

    def genes_of(self, route: Route) -> np.ndarray:
        """The genes nearest to a route with the steps that the space fixes."""
        genes = []
        for stage, column in zip(*self.setting, strict=True):
            genes.append(
                self._gene((stage, 0, column), route.steps[stage].settings[_COLUMNS[column]])
            )
        return np.array(genes)

    def _gene(self, at: tuple[int | np.integer, ...], value: float) -> float:
        first, count = self._first_level[at], self._level_counts[at]
        return abs(self._values[first : first + count] - value).argmin() / (count - 1)

    def route(self, steps: np.ndarray, values: np.ndarray) -> Route:
        """One row of `RouteArrays` as a route."""
        made = []
        for code, row in zip(steps.tolist(), values.tolist(), strict=True):
            if code != NO_STEP:
                *settings, cooling = (None if value != value else value for value in row)
                named = dict(zip(SETTINGS, settings, strict=True))
                made.append(Step(_KINDS[code], **named, cooling=_COOLINGS[int(cooling or 0)]))
        return Route(made, self.origin)

    def _arrays(self, plans: np.ndarray, places: np.ndarray) -> RouteArrays:
        stage = np.arange(len(self.options))
        place = np.zeros((len(plans), len(stage), len(_COLUMNS)))
        place[:, self.setting[0], self.setting[1]] = places
        gaps = self._level_counts[stage, plans] - 1
        index = self._first_level[stage, plans] + np.rint(place * gaps).astype(int)
        levels = ((gaps > 0) / np.maximum(gaps, 1))[:, self.setting[0], self.setting[1]]
        return RouteArrays(
            self._codes[stage, plans], self._values[index], self._slopes[index], levels
        )

    def _tabulate(self, stages: list[list[StepChoice]]) -> None:
        """Join all levels end to end, so that a batch of routes is one look-up."""
        shape = (len(stages), self.options.max())
        self._codes = np.full(shape, NO_STEP, np.int32)
        self._level_counts = np.ones((*shape, len(_COLUMNS)), int)
        self._first_level = np.zeros_like(self._level_counts)
        values, slopes = [np.nan], [0.0]
        for stage, option in np.ndindex(shape):
            if option >= len(stages[stage]) or (step := stages[stage][option]) is None:
                continue
            self._codes[stage, option] = STEP_CODES[step[0]]
            for name, levels in step[1].items():
                at = (stage, option, _COLUMNS.index(name))
                self._level_counts[at], self._first_level[at] = len(levels), len(values)
                values += list(levels)
                slopes += list(np.gradient(levels) * (len(levels) - 1)) if len(levels) > 1 else [0]
        self._values, self._slopes = np.array(values), np.array(slopes)


def _open_stages(space: DesignSpace, refusal: Refusal) -> list[list[StepChoice]]:
    """Heat treatments end in a quench, which keeps what they made, if the model can express one."""
    quenches = not refusal(Route("roll 50% > anneal 800C 1h WQ"))
    options = {}
    for kind in space.step_kinds:
        found = levels_of(kind, space)
        if kind in HEAT_TREATMENTS and quenches:
            found["cooling"] = np.array([COOLING_CODES[Cooling.WQ]])
        if all(len(levels) for levels in found.values()):
            options[kind] = (kind, found)
    return [[None, *(options[kind] for kind in stage if kind in options)] for stage in STAGES]


def _fixed_stages(route: Route, levels: Sequence[Levels]) -> list[list[StepChoice]]:
    stages: list[list[StepChoice]] = []
    for step, others in zip_longest(route, levels):
        given = {name: getattr(step, name) for name in SETTINGS}
        given["cooling"] = COOLING_CODES[step.cooling]
        own = {name: np.array([value]) for name, value in given.items() if value is not None}
        stages.append([(step.kind, own | (others or {}))])
    return stages or [[None]]


def _is_sensible(route: Route, offered: set[StepKind]) -> bool:
    """Whether a route is short enough, and not another route under a worse name."""
    kinds = [step.kind for step in route]
    for before, kind in zip([None, *kinds], kinds, strict=False):
        worked = before in (*COLD_WORK, *HOT_WORK, StepKind.HIP)
        misnamed = StepKind.AGE if worked else StepKind.ANNEAL
        better = {StepKind.ANNEAL} if worked else {StepKind.HOMOGENIZE, StepKind.AGE}
        # Two rollings in a row are one that is past the lab's limit.
        is_repeat = kind == before or (kind in COLD_WORK and before in COLD_WORK)
        if is_repeat or (kind == misnamed and better <= offered):
            return False
    return len(kinds) <= SLOTS
