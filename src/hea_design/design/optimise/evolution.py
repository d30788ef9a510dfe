"""The outer loop: pymoo selects, crosses and mutates recipes."""

from typing import Any

import numpy as np
from pymoo.algorithms.base.genetic import GeneticAlgorithm
from pymoo.core.mutation import Mutation
from pymoo.core.population import Population
from pymoo.core.problem import Problem as PymooProblem
from pymoo.core.survival import Survival
from pymoo.core.termination import NoTermination
from pymoo.operators.crossover.sbx import SBX
from pymoo.operators.selection.tournament import TournamentSelection

from hea_design.design.grid.recipes import RecipeGrid
from hea_design.design.optimise.archive import ScoredRecipes
from hea_design.design.optimise.problem import Problem
from hea_design.design.optimise.variation import jumped

POPULATION = 64
CROSSING = 0.3  # the chance that two parents are crossed; families rarely mix well
# Handicaps, as shares of the front's range: for each unit of broken limits, and for each twin kept.
BREAKING, CROWDING = 0.3, 0.05
NICHE = 0.3  # its radius, in scaled objectives and in summed atomic fractions
OTHER_ROUTE = 0.1  # how much a recipe crowds one with other steps


class _Jumps(Mutation):
    def __init__(self, grid: RecipeGrid) -> None:
        super().__init__()
        self.grid = grid

    def _do(self, problem: Any, X: np.ndarray, *args: Any, **kwargs: Any) -> np.ndarray:
        return jumped(self.grid, X, kwargs["random_state"])


class _Niches(Survival):
    """Keeps the least dominated recipes, each handicapped by those like it that are already kept.

    So a route or a family that is behind for now has time to climb.
    """

    def __init__(self, grid: RecipeGrid) -> None:
        super().__init__(filter_infeasible=False)
        self.grid, self.scale = grid, np.ones(1)

    def _do(self, problem: Any, pop: Any, *args: Any, n_survive: Any = None, **kwargs: Any) -> Any:
        genes, costs, violation = pop.get("X", "F", "G")
        ahead = (costs[:, None] - costs) * self.scale  # how far each other recipe is ahead
        depth = np.where(violation.T == 0, ahead.min(axis=2), 0).max(axis=1).clip(0)
        handicap = depth + BREAKING * violation[:, 0] + 0.02 * (violation[:, 0] > 0)
        amounts = genes[:, self.grid.amounts]
        plans = self.grid.routes.plans_of(genes[:, self.grid.route])
        kept = []
        for _ in range(n_survive):
            kept.append(row := handicap.argmin())
            in_objectives = (ahead[row] ** 2).sum(axis=1) / NICHE**2
            in_composition = abs(amounts - amounts[row]).sum(axis=1) / NICHE
            by_route = np.where((plans == plans[row]).all(axis=1), 1, OTHER_ROUTE)
            handicap += CROWDING * np.exp(-(in_objectives + in_composition)) * by_route
            handicap[row] = np.inf
        return pop[kept]


def _earlier(pop: Any, pairs: np.ndarray, **kwargs: Any) -> np.ndarray:
    """Survivors stand in order of merit, so the earlier one wins a tournament."""
    return pairs.min(axis=1)


class Evolution:
    """A population that is told scored recipes, and asked for their offspring."""

    def __init__(self, problem: Problem, seed: int) -> None:
        self._problem, self._survival = problem, _Niches(problem.grid)
        self._algorithm = GeneticAlgorithm(
            pop_size=POPULATION,
            selection=TournamentSelection(_earlier),
            crossover=SBX(prob=CROSSING),
            mutation=_Jumps(problem.grid),
            survival=self._survival,
            eliminate_duplicates=False,
            advance_after_initial_infill=True,
        )
        shape = PymooProblem(
            problem.grid.size, len(problem.objectives), n_ieq_constr=1, xl=0.0, xu=1.0
        )
        self._algorithm.setup(shape, seed=seed, termination=NoTermination())

    def tell(self, found: ScoredRecipes, scale: np.ndarray) -> None:
        """Let these recipes compete for a place."""
        self._survival.scale = scale
        violation = self._problem.violation(found.scores)[:, None]
        values = self._problem.values(found.scores).astype(float)
        self._algorithm.tell(Population.new(X=found.genes, F=-values, G=violation, CV=violation))

    def ask(self, count: int) -> np.ndarray:
        """The genes of the next offspring."""
        self._algorithm.n_offsprings = count
        return self._algorithm.ask().get("X")
