"""A design space as a model sees it: genes from 0 to 1, and the recipes that they stand for."""

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np

from hea_design.alloys import Alloy, Condition, Route
from hea_design.design.grid.compositions import CompositionGrid
from hea_design.design.grid.routes import COOLING_COLUMN, SETTING_COLUMNS, Levels, RouteGrid
from hea_design.design.space import DesignSpace
from hea_design.errors import InputError, Option
from hea_design.models.inputs import NO_STEP, ORIGIN_CODES, Inputs
from hea_design.models.model import Model

_TINY = 1e-9
_HASH = np.random.default_rng(0).integers(2**64, size=256, dtype=np.uint64)


class GridPoints(NamedTuple):
    """Recipes that a lab can weigh and set."""

    genes: np.ndarray  # repaired: snapping these again changes nothing
    inputs: Inputs
    stage_of_slot: np.ndarray
    slopes: np.ndarray  # these two as in `RouteArrays`
    levels: np.ndarray

    @property
    def keys(self) -> np.ndarray:
        """One number a row, the same for the same recipe whatever its unused genes hold."""
        inputs, count = self.inputs, len(self.genes)
        parts = [inputs.fractions, inputs.steps, inputs.settings.reshape(count, -1)]
        words = np.hstack([part.view(np.uint32) for part in parts])
        return words.astype(np.uint64) @ _HASH[: words.shape[1]]


class RecipeGrid:
    """Genes are the atomic fraction of each element of the compositions, then those of the routes.

    Any row of genes stands for a recipe within the space's limits, so a search cannot leave it.
    """

    def __init__(
        self,
        model: Model,
        space: DesignSpace,
        condition: Condition,
        compositions: CompositionGrid | None = None,
        levels: Sequence[Levels] = (),
    ) -> None:
        """Tuning gives its own `compositions`, and the `levels` of its route's settings."""
        self.model, self.space, self.condition = model, space, condition
        self.compositions = compositions or CompositionGrid.of(space)
        if lacking := [
            symbol for symbol in self.compositions.symbols if symbol not in model.elements
        ]:
            raise InputError(
                f"this model has no {', '.join(lacking)}: choose ",
                Option("elements"),
                f" from {','.join(model.elements)}, or add one with `hea-design train`",
            )
        self._columns = [model.elements.index(symbol) for symbol in self.compositions.symbols]
        self._example = self.compositions.composition(
            self.compositions.snap(self.compositions.workable[None] * 1.0)[0]
        )
        self.routes = RouteGrid(space, self._refusal, levels)
        self.size = len(self._columns) + self.routes.size
        self.amounts = slice(0, len(self._columns))
        self.route = slice(self.amounts.stop, self.size)
        self.choices = slice(self.route.start, self.route.start + len(self.routes.choosing))
        self.settings = slice(self.choices.stop, self.size)

    def snap(self, genes: np.ndarray) -> GridPoints:
        """Round any genes to recipes."""
        genes = genes.clip(0, 1)
        genes[:, self.amounts] = self.compositions.snap(
            genes[:, self.amounts] * self.compositions.total
        )
        genes[:, self.amounts] /= self.compositions.total
        return self.points(genes)

    def holds(self, genes: np.ndarray) -> np.ndarray:
        """Which rows are within the limits, of genes that lie whole steps from a recipe."""
        is_inside = (abs(genes - 0.5) <= 0.5 + _TINY).all(axis=1)
        return is_inside & self.compositions.holds(genes[:, self.amounts] * self.compositions.total)

    def points(self, genes: np.ndarray) -> GridPoints:
        """The recipes of genes whose amounts need no rounding."""
        count, slots = len(genes), self.routes.slots
        fractions = np.zeros((count, len(self.model.elements)), np.float32)
        fractions[:, self._columns] = genes[:, self.amounts]

        arrays = self.routes.arrays(genes[:, self.route])
        order = np.argsort(arrays.steps == NO_STEP, axis=1, kind="stable")[:, :slots]
        rows, used = np.arange(count)[:, None], order.shape[1]
        steps = np.zeros((count, slots), np.int32)
        values = np.full((count, slots, arrays.values.shape[2]), np.nan, np.float32)
        steps[:, :used], values[:, :used] = arrays.steps[rows, order], arrays.values[rows, order]
        known = values == values
        values[~known] = 0
        inputs = Inputs(
            fractions=fractions,
            origin=np.full(count, ORIGIN_CODES[self.routes.origin], np.int32),
            steps=steps,
            settings=values[..., SETTING_COLUMNS].copy(),
            known=known[..., SETTING_COLUMNS].astype(np.float32),
            cooling=values[..., COOLING_COLUMN].astype(np.int32),
            compression=np.full(count, self.condition.test == "compression", np.float32),
            test_temp_c=np.full(count, self.condition.test_temp_c, np.float32),
            grain_size_um=np.zeros(count, np.float32),
        )
        return GridPoints(genes, inputs, order, arrays.slopes, arrays.levels)

    def gene_gradient(
        self, snapped: GridPoints, by_fraction: np.ndarray, by_setting: np.ndarray
    ) -> tuple[np.ndarray, np.ndarray]:
        """A gradient in the model's inputs, as one in the genes of amounts and of settings."""
        order = snapped.stage_of_slot
        by_stage = np.zeros_like(snapped.slopes)
        by_stage[np.arange(len(order))[:, None], order, SETTING_COLUMNS] = by_setting[
            :, : order.shape[1]
        ]
        return by_fraction[:, self._columns], (by_stage * snapped.slopes)[:, *self.routes.setting]

    def alloys(self, genes: np.ndarray) -> list[Alloy]:
        """The recipes that these genes stand for."""
        amounts = self.compositions.snap(
            genes[:, self.amounts].clip(0, 1) * self.compositions.total
        )
        arrays = self.routes.arrays(genes[:, self.route].clip(0, 1))
        return [
            Alloy(self.compositions.composition(row), self.routes.route(steps, values))
            for row, steps, values in zip(amounts, arrays.steps, arrays.values, strict=True)
        ]

    def _refusal(self, route: Route) -> str | None:
        return self.model.refusal(Alloy(self._example, route), self.condition)
