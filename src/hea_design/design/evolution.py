"""The outer loop: pymoo's NSGA-II selects, crosses and mutates recipes."""

from typing import Any

import numpy as np
from pymoo.algorithms.moo.nsga2 import NSGA2
from pymoo.core.mutation import Mutation
from pymoo.core.population import Population
from pymoo.core.problem import Problem as PymooProblem
from pymoo.core.termination import NoTermination
from pymoo.operators.crossover.sbx import SBX

from hea_design.design.archive import Found
from hea_design.design.problem import Problem
from hea_design.design.region import Region
from hea_design.design.variation import jumped


class _Jumps(Mutation):
    def __init__(self, region: Region) -> None:
        super().__init__()
        self.region = region

    def _do(self, problem: Any, X: np.ndarray, *args: Any, **kwargs: Any) -> np.ndarray:
        return jumped(self.region, X, kwargs["random_state"])


class Evolution:
    """A population that is told scored recipes, and asked for their offspring."""

    def __init__(self, problem: Problem, size: int, offspring: int, seed: int) -> None:
        self._problem = problem
        self._algorithm = NSGA2(
            pop_size=size,
            n_offsprings=offspring,
            crossover=SBX(prob=0.6),
            mutation=_Jumps(problem.region),
            eliminate_duplicates=False,
        )
        shape = PymooProblem(
            problem.region.size, len(problem.objectives), n_ieq_constr=1, xl=0.0, xu=1.0
        )
        self._algorithm.setup(shape, seed=seed, termination=NoTermination())
        self._algorithm._initialize()

    def tell(self, found: Found) -> None:
        """Let these recipes compete for a place."""
        violation = self._problem.violation(found.scores)[:, None]
        values = self._problem.values(found.scores).astype(float)
        self._algorithm.tell(Population.new(X=found.genes, F=-values, G=violation, CV=violation))

    def ask(self) -> np.ndarray:
        """The genes of the next offspring."""
        return self._algorithm.ask().get("X")
