"""Time Figure 1's 2,600 networks, trained together, against a loop of scikit-learn fits.

Both get the same rows, sizes, rate and number of full-batch Adam steps. Times are process CPU
time, compiling included: run it on one core, as in `taskset -c 0 python benchmarks/sweep.py`.
"""

import argparse
import time
import warnings

import numpy as np
from sklearn.exceptions import ConvergenceWarning
from sklearn.neural_network import MLPRegressor

from hea_design.models.paper.training import LEARNING_RATE, STEPS
from hea_design.paper.rows import Rows, error_pct
from hea_design.paper.sweep import ALL_SIZES, train_sizes


def fit_with_scikit_learn(task, size, steps, seed):
    model = MLPRegressor(
        hidden_layer_sizes=size,
        alpha=0,
        learning_rate_init=LEARNING_RATE,
        max_iter=steps,
        n_iter_no_change=steps,
        shuffle=False,
        random_state=seed,
    )
    with warnings.catch_warnings(action="ignore", category=ConvergenceWarning):
        model.fit(task.inputs[task.trains], task.targets[task.trains, 0])
    assert model.n_iter_ == steps
    return model.predict(task.inputs)


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--steps", type=int, default=STEPS)
    parser.add_argument("--sample", type=int, default=60, help="sizes that the loop is timed on")
    options = parser.parse_args()
    rows, rng = Rows.printed(), np.random.default_rng(0)
    task, test = rows.task("all inputs", "yield"), ~rows.trains
    sample = rng.choice(len(ALL_SIZES), options.sample, replace=False)

    start = time.process_time()
    together = train_sizes(task, ALL_SIZES, rng, options.steps)[sample]
    together_s = time.process_time() - start

    start = time.process_time()
    looped = [fit_with_scikit_learn(task, ALL_SIZES[i], options.steps, i) for i in sample]
    looped_s = (time.process_time() - start) * len(ALL_SIZES) / len(sample)

    print(f"| {len(ALL_SIZES):,} networks, {options.steps:,} steps | CPU s | ratio | test error |")
    print("|---|---|---|---|")
    for name, seconds, scaled in (
        ("hea-design: masked, vmapped", together_s, together),
        (f"scikit-learn loop, scaled up from {len(sample)} sizes", looped_s, np.array(looped)),
    ):
        errors = error_pct(rows.in_units("yield", scaled)[:, test], rows.yield_mpa[test])
        print(
            f"| {name} | {seconds:.0f} | {seconds / together_s:.1f} | {np.median(errors):.0f} % |"
        )


if __name__ == "__main__":
    main()
