"""A design space as a model sees it: genes from 0 to 1, and the recipes that they stand for."""

from typing import NamedTuple

import numpy as np

from hea_design.alloys import Alloy, Condition, Route
from hea_design.design.grid import Grid
from hea_design.design.menu import Menu
from hea_design.design.space import DesignSpace
from hea_design.errors import InputError
from hea_design.models.encoding import NO_STEP, ORIGIN_CODES, Inputs
from hea_design.models.surrogate import Surrogate

_HASH = np.random.default_rng(0).integers(2**64, size=256, dtype=np.uint64)


class Snapped(NamedTuple):
    """Recipes that a lab can weigh and set."""

    genes: np.ndarray  # repaired: snapping these again changes nothing
    inputs: Inputs
    stage_of_slot: np.ndarray
    slopes: np.ndarray  # these two as in `Laid`
    rungs: np.ndarray

    @property
    def keys(self) -> np.ndarray:
        """One number a row, the same for the same recipe whatever its unused genes hold."""
        inputs, count = self.inputs, len(self.genes)
        parts = [inputs.fractions, inputs.steps, inputs.settings.reshape(count, -1)]
        words = np.hstack([part.view(np.uint32) for part in parts])
        return words.astype(np.uint64) @ _HASH[: words.shape[1]]


class Region:
    """Genes are the atomic fraction of each element of the grid, then the genes of the menu.

    Any row of genes stands for a recipe within the space's limits, so a search cannot leave it.
    """

    def __init__(self, model: Surrogate, space: DesignSpace, condition: Condition) -> None:
        self.model, self.space, self.condition = model, space, condition
        self.grid = Grid.of(space)
        if lacking := [symbol for symbol in self.grid.symbols if symbol not in model.elements]:
            raise InputError(
                f"this model has no {', '.join(lacking)}: choose --elements from "
                f"{','.join(model.elements)}, or add one with `hea-design train`"
            )
        self._columns = [model.elements.index(symbol) for symbol in self.grid.symbols]
        self._example = self.grid.composition(self.grid.snap(self.grid.workable[None] * 1.0)[0])
        self.menu = Menu(space, self._refusal)
        self.size = len(self._columns) + self.menu.size
        self.amounts = slice(0, len(self._columns))
        self.route = slice(self.amounts.stop, self.size)
        self.choices = slice(self.route.start, self.route.start + len(self.menu.choosing))
        self.settings = slice(self.choices.stop, self.size)

    def snap(self, genes: np.ndarray) -> Snapped:
        """Round any genes to recipes."""
        count, slots = len(genes), self.menu.slots
        genes = genes.clip(0, 1)
        genes[:, self.amounts] = self.grid.snap(genes[:, self.amounts] * self.grid.total)
        genes[:, self.amounts] /= self.grid.total
        fractions = np.zeros((count, len(self.model.elements)), np.float32)
        fractions[:, self._columns] = genes[:, self.amounts]

        laid = self.menu.lay(genes[:, self.route])
        order = np.argsort(laid.steps == NO_STEP, axis=1, kind="stable")[:, :slots]
        rows, used = np.arange(count)[:, None], order.shape[1]
        steps = np.zeros((count, slots), np.int32)
        values = np.full((count, slots, laid.values.shape[2]), np.nan, np.float32)
        steps[:, :used], values[:, :used] = laid.steps[rows, order], laid.values[rows, order]
        known = values == values
        values[~known] = 0
        inputs = Inputs(
            fractions=fractions,
            origin=np.full(count, ORIGIN_CODES[self.menu.origin], np.int32),
            steps=steps,
            settings=values[..., :-1].copy(),
            known=known[..., :-1].astype(np.float32),
            cooling=values[..., -1].astype(np.int32),
            compression=np.full(count, self.condition.test == "compression", np.float32),
            test_temp_c=np.full(count, self.condition.test_temp_c, np.float32),
        )
        return Snapped(genes, inputs, order, laid.slopes, laid.rungs)

    def gene_gradient(
        self, snapped: Snapped, by_fraction: np.ndarray, by_setting: np.ndarray
    ) -> tuple[np.ndarray, np.ndarray]:
        """A gradient in the model's inputs, as one in the genes of amounts and of settings."""
        order = snapped.stage_of_slot
        by_stage = np.zeros_like(snapped.slopes)
        by_stage[np.arange(len(order))[:, None], order, :-1] = by_setting[:, : order.shape[1]]
        return by_fraction[:, self._columns], (by_stage * snapped.slopes)[:, *self.menu.setting]

    def alloys(self, genes: np.ndarray) -> list[Alloy]:
        """The recipes that these genes stand for."""
        amounts = self.grid.snap(genes[:, self.amounts].clip(0, 1) * self.grid.total)
        laid = self.menu.lay(genes[:, self.route].clip(0, 1))
        return [
            Alloy(self.grid.composition(row), self.menu.route(steps, values))
            for row, steps, values in zip(amounts, laid.steps, laid.values, strict=True)
        ]

    def _refusal(self, route: Route) -> str | None:
        return self.model.refusal(Alloy(self._example, route), self.condition)
