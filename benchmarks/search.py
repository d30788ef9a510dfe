"""The search beside pymoo's NSGA-II and SMS-EMOA, Optuna's NSGA-II and random sampling.

    taskset -c 0 python benchmarks/search.py --scratch fronts

Times are CPU seconds of this process. Each run is kept in the scratch folder, so a stopped
benchmark resumes. `--peer-seconds inf` lets every peer make all of its evaluations.
"""

import argparse
import tempfile
import time
from contextlib import nullcontext
from pathlib import Path
from unittest.mock import patch

import numpy as np
from search_peers import PEERS, Run, Scorer
from search_problems import HELD_OUT, PROBLEMS
from search_tables import print_tables

import hea_design as hd
from hea_design.design.optimise import engine, evolution
from hea_design.design.optimise.gradient_step import GradientStep
from hea_design.design.optimise.problem import BATCH, Problem
from hea_design.design.optimise.variation import random_genes
from hea_design.design.search.search import search_length


def _restarts(problem, seed):
    random = np.random.default_rng([seed, 1])
    return lambda self, count: random_genes(problem.grid, count, random)


# What is turned off, each with as many evaluations as the default search.
WITHOUT = {
    "gradient steps": lambda problem, seed: patch.multiple(
        engine,
        FIRST_STEPS=1,
        STEPS=1,
        GENERATIONS=engine.GENERATIONS * engine.STEPS + engine.FIRST_STEPS - engine.STEPS,
    ),
    "selection and variation": lambda problem, seed: patch.object(
        evolution.Evolution, "ask", _restarts(problem, seed)
    ),
    "niches": lambda problem, seed: patch.object(evolution, "CROWDING", 0),
    "gap filling": lambda problem, seed: patch.object(engine, "FILLING", (0, 0)),
    "measured starts": lambda problem, seed: patch.object(engine, "starting_genes", random_genes),
}


def ours(problem, seed, efforts, change=None):
    """One search, continued for each further effort."""
    run = Run()
    with change(problem, seed) if change else nullcontext():
        for more, effort in enumerate(efforts):
            engine.optimise(problem, seed + 1000 * more, effort, run)
    return run


def peer(name, problem, seed, options):
    seconds = options.peer_seconds * (1 if name == "Optuna" else 5)
    scorer = Scorer(problem, options.evaluations, seconds)
    PEERS[name](scorer, seed)
    return scorer.run


def runs_of(problem, seed, options):
    """Each run of one seed by its name, to be made if it is not kept already."""
    length = search_length(problem, 1)
    runs = {
        "default": lambda: ours(problem, seed, [length]),
        "continued": lambda: ours(problem, seed, [1, 3]),
        **{
            name: lambda name=name: peer(name, problem, seed, options)
            for name in ("NSGA-II", "random")
        },
    }
    if seed < options.slow_seeds:
        runs |= {
            name: lambda name=name: peer(name, problem, seed, options)
            for name in ("SMS-EMOA", "Optuna")
        }
    if length == 1:
        runs |= {
            f"without {part}": lambda change=change: ours(problem, seed, [1], change)
            for part, change in WITHOUT.items()
        }
    if seed == 0:
        runs["long"] = lambda: ours(problem, 99, [options.long_effort])
    return runs


def keep(path, problem, run):
    """Save each recipe that passes, with the time at which it was found."""
    seconds, counts = np.array(run.marks).T
    times = seconds[np.searchsorted(counts, np.arange(len(run)), side="right")]
    passes, values = problem.violation(run.found.scores) == 0, problem.values(run.found.scores)
    np.savez(
        path,
        values=values[passes],
        times=times[passes],
        seconds=seconds[-1],
        evaluations=run.evaluations,
    )


def compile_seconds(problem):
    """What tracing and compiling add to the first call of each program."""
    genes = random_genes(problem.grid, BATCH, np.random.default_rng(0))
    inputs, seconds = problem.grid.snap(genes).inputs, {}
    for name, call in {
        "ours": lambda: GradientStep(problem).scores(inputs),
        "peer": lambda: Scorer(problem, 0, 0)(genes),
    }.items():
        start = time.process_time()
        call()
        seconds[name] = time.process_time() - start
    return seconds


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--scratch", type=Path, default=None)
    parser.add_argument("--seeds", type=int, default=5)
    parser.add_argument("--slow-seeds", type=int, default=1, help="for SMS-EMOA and Optuna")
    parser.add_argument("--evaluations", type=int, default=100_000)
    parser.add_argument(
        "--peer-seconds", type=float, default=5, help="Optuna's cap; others have 5 times it"
    )
    parser.add_argument("--long-effort", type=float, default=10)
    parser.add_argument("--problems", type=int, nargs="*", help="only these, counted from 0")
    parser.add_argument("--only", nargs="*", help="make only the runs with these names")
    options = parser.parse_args()
    model, stated = hd.Surrogate.load(), list((PROBLEMS | HELD_OUT).items())
    scratch = (options.scratch or Path(tempfile.mkdtemp())) / model.identity
    scratch.mkdir(parents=True, exist_ok=True)
    problems = {
        name: Problem.of(model, *statement)
        for name, statement in (stated[i] for i in options.problems or range(len(stated)))
    }
    compiling = compile_seconds(next(iter(problems.values())))
    kept = {name: {} for name in problems}
    for seed in range(options.seeds):
        for name, problem in problems.items():
            for method, make in runs_of(problem, seed, options).items():
                path = scratch / f"{name}, {method}, {seed}.npz"
                if not path.exists() and (options.only is None or method in options.only):
                    keep(path, problem, make())
                if path.exists():
                    kept[name].setdefault(method, []).append(path)
    if options.only is None or not options.only:
        print(f"Model {model.identity}")
        print_tables(kept, compiling)


if __name__ == "__main__":
    main()
