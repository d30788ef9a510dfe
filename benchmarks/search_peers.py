"""Other optimisers, on the search's own genes, repair, rounding and compiled model."""

import time
from functools import cache

import jax
import numpy as np
from pymoo.algorithms.moo.nsga2 import NSGA2
from pymoo.algorithms.moo.sms import SMSEMOA
from pymoo.core.population import Population
from pymoo.core.problem import Problem as PymooProblem
from pymoo.core.termination import NoTermination

from hea_design.design.optimise.archive import Archive
from hea_design.design.optimise.problem import BATCH
from hea_design.design.optimise.variation import random_genes, starting_genes
from hea_design.design.scoring import Scores
from hea_design.models.compiling import compiled


@cache
def forward_program(forward, score):
    """Scores without gradients, which is all that a peer needs."""
    return compiled(lambda w, inputs, limits: score(w, inputs, forward(w, inputs), limits), False)


class Run(Archive):
    """An archive that notes the CPU time at which each of its recipes was known."""

    def __init__(self):
        super().__init__()
        self.start, self.marks = time.process_time(), []

    def add(self, snapped, scores):
        super().add(snapped, scores)
        self.marks.append((time.process_time() - self.start, len(self)))


class Scorer:
    """Repairs and scores a peer's genes. Like the search, a peer keeps all that it ever scored."""

    def __init__(self, problem, evaluations, seconds):
        self.problem, self.run, self.budget = problem, Run(), (evaluations, seconds)
        model = problem.grid.model
        self.program = forward_program(model.forward, problem.score)
        self.weights, self.limits = jax.device_put((model.weights, problem.arguments))

    @property
    def spent(self):
        seconds = time.process_time() - self.run.start
        return self.run.evaluations >= self.budget[0] or seconds >= self.budget[1]

    def __call__(self, genes):
        """The repaired genes, the objectives to minimise and the violation."""
        snapped = self.problem.grid.snap(genes)
        scores = self.program(
            self.weights, snapped.inputs.take(np.arange(BATCH) % len(genes)), self.limits
        )
        scores = Scores(*(np.asarray(column)[: len(genes)] for column in scores))
        self.run.add(snapped, scores)
        costs = -self.problem.values(scores).astype(float)
        return snapped.genes, costs, self.problem.violation(scores)[:, None].astype(float)


def _pymoo(kind):
    def run(scorer, seed):
        grid, objectives = scorer.problem.grid, len(scorer.problem.objectives)
        start = starting_genes(grid, BATCH, np.random.default_rng(seed))
        algorithm = kind(pop_size=BATCH, n_offsprings=BATCH, sampling=start)
        shape = PymooProblem(grid.size, objectives, n_ieq_constr=1, xl=0.0, xu=1.0)
        algorithm.setup(shape, seed=seed, termination=NoTermination())
        while not scorer.spent and (asked := algorithm.ask()) is not None:
            genes, costs, violation = scorer(asked.get("X"))
            algorithm.tell(Population.new(X=genes, F=costs, G=violation, CV=violation))

    return run


def _optuna(scorer, seed):
    import optuna

    optuna.logging.set_verbosity(optuna.logging.ERROR)
    grid = scorer.problem.grid
    genes = {f"{i}": optuna.distributions.FloatDistribution(0, 1) for i in range(grid.size)}
    sampler = optuna.samplers.NSGAIISampler(population_size=BATCH, seed=seed)
    study = optuna.create_study(
        directions=["minimize"] * len(scorer.problem.objectives), sampler=sampler
    )
    for row in grid.snap(starting_genes(grid, BATCH, np.random.default_rng(seed))).genes:
        study.enqueue_trial(dict(zip(genes, row.tolist(), strict=True)))
    while not scorer.spent:
        trials = [study.ask(genes) for _ in range(BATCH)]
        _, costs, violation = scorer(np.array([[t.params[name] for name in genes] for t in trials]))
        for trial, cost, broken in zip(trials, costs.tolist(), violation[:, 0], strict=True):
            trial.set_constraint("violation", float(broken))
            study.tell(trial, cost)


def _random(scorer, seed):
    random = np.random.default_rng(seed)
    while not scorer.spent:
        scorer(random_genes(scorer.problem.grid, BATCH, random))


PEERS = {
    "NSGA-II": _pymoo(NSGA2),
    "SMS-EMOA": _pymoo(SMSEMOA),
    "Optuna": _optuna,
    "random": _random,
}
