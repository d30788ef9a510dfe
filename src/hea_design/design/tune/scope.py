"""How far tuning may go from the start. This needs no model, so clashes are refused at once."""

from collections.abc import Iterable
from dataclasses import dataclass
from typing import TYPE_CHECKING

import numpy as np

from hea_design.alloys import Alloy, Condition
from hea_design.design.plain_values import symbols_in
from hea_design.design.space import DesignSpace
from hea_design.design.tune.amounts import Allowance, Amounts
from hea_design.design.tune.settings import nearby_levels, reach_in_words, within_lab_limits
from hea_design.errors import InputError, Option, checked_number

if TYPE_CHECKING:  # these load JAX
    from hea_design.design.grid.recipes import RecipeGrid
    from hea_design.models.model import Model

USUAL_CHANGE_AT_PCT = 5.0


@dataclass(frozen=True)
class Scope:
    """The start, the limits of the space, and tuning's own options. None takes the default."""

    start: Alloy
    space: DesignSpace
    max_change_at_pct: float | None = None
    lock: str | Iterable[str] = ()
    add: str | Iterable[str] = ()
    lock_route: bool = False
    route_reach: float | None = None

    def __post_init__(self) -> None:
        for name in ("lock", "add"):
            object.__setattr__(self, name, symbols_in(name, getattr(self, name)))
        if self.max_change_at_pct is not None:
            checked_number(Option("max_change_at_pct"), self.max_change_at_pct, 0, 100)
        if self.route_reach is not None:
            checked_number(Option("route_reach"), self.route_reach, 0, 20)
        if self.space.route is not None:
            if self.space.route != self.start.route:
                raise InputError(
                    f"the space fixes the route, but the alloy's is {self.start.route}"
                )
            object.__setattr__(self, "lock_route", True)
        if self.lock_route and self.route_reach:
            raise InputError(
                Option("lock_route"), " and ", Option("route_reach"), " clash: drop one of the two"
            )
        if self.lock_route and (reason := self.space.lab_refusal(self.start.route)):
            raise InputError(
                reason, ", but ", Option("lock_route"), " keeps it: drop one of the two"
            )
        if reason := self.space.lacking_step(self.start.route):
            raise InputError("tuning keeps the steps of the start, but ", reason)
        self.amounts()
        within_lab_limits(self.start.route, self.space)

    @property
    def has_defaults(self) -> bool:
        """Whether widening the defaults would allow more."""
        route_is_open = self.route_reach is None and not self.lock_route
        return self.max_change_at_pct is None or (route_is_open and bool(self.start.route.steps))

    def amounts(self, widening: float = 1) -> Amounts:
        """`widening` multiplies what the user left to the defaults, here and below."""
        usual_at_pct = USUAL_CHANGE_AT_PCT * widening
        allowance = Allowance(
            tuple(self.lock), tuple(self.add), self.max_change_at_pct, usual_at_pct
        )
        return Amounts.of(self.start.composition, self.space, allowance)

    def grid(self, model: Model, condition: Condition, widening: float = 1) -> RecipeGrid:
        """The recipes in scope."""
        from hea_design.design.grid.recipes import RecipeGrid

        route = within_lab_limits(self.start.route, self.space)
        levels = [nearby_levels(step, self.space, self._reach(widening)) for step in route]
        return RecipeGrid(
            model, DesignSpace(route=route), condition, self.amounts(widening).grid, levels
        )

    def anchor(self, grid: RecipeGrid) -> np.ndarray:
        """The genes nearest to the start that are within the limits of the space and the lab."""
        amounts = self.amounts()
        at_pct = dict(zip(amounts.symbols, amounts.anchor, strict=True))
        fractions = [at_pct[symbol] / 100 for symbol in grid.compositions.symbols]
        return np.append(fractions, grid.routes.genes_of(self.start.route))

    def in_words(self, widening: float = 1) -> tuple[str, str]:
        """What may change in the composition, and in the route."""
        amounts, reach = self.amounts(widening), self._reach(widening)
        free = [
            s for s, room in zip(amounts.symbols, amounts.high - amounts.low, strict=True) if room
        ]
        change = self.max_change_at_pct or USUAL_CHANGE_AT_PCT * widening
        elements = f"{', '.join(free)} may move by {change:g} at%, {amounts.step_at_pct:g} a step"
        settings = f"the same steps; settings may move by {reach_in_words(reach)}"
        return (
            f"Composition: {elements if len(free) > 1 else 'fixed'}.",
            f"Route: {settings if reach and self.start.route.steps else 'fixed'}.",
        )

    def _reach(self, widening: float) -> float:
        return 0 if self.lock_route else widening if self.route_reach is None else self.route_reach
