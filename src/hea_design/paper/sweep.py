"""Figure 1: the yield network at every size, and the paper's way of choosing one."""

from collections import defaultdict
from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass
from itertools import product

import numpy as np

from hea_design.models.paper.training import Size, Task, initial_networks, train_networks
from hea_design.paper import published
from hea_design.paper.findings import Figure
from hea_design.paper.rows import Rows, error_pct

ALL_SIZES: tuple[Size, ...] = (*product(range(1, 101)), *product(range(1, 51), repeat=2))
SOME_SIZES: tuple[Size, ...] = (*product(range(4, 101, 4)), *product(range(5, 51, 5), repeat=2))
# Networks trained at once: they fit in cache, and every stack of a shape shares a program.
STACK = 25
_WIDTHS = {1: (100,), 2: (25, 50)}  # what a layer is padded to, by the number of layers
_PLATEAU_NODES = {1: 60, 2: 25}


def train_sizes(
    task: Task,
    sizes: Sequence[Size],
    rng: np.random.Generator,
    steps: int,
    tick: Callable[[], None] = lambda: None,
) -> np.ndarray:
    """The scaled predictions (sizes, rows) of one network of each size. Ticks once a stack."""
    by_shape = defaultdict(list)
    for index, size in enumerate(sizes):
        shape = tuple(min(w for w in _WIDTHS[len(size)] if w >= nodes) for nodes in size)
        by_shape[shape].append(index)
    predicted = np.zeros((len(sizes), len(task.inputs)))
    for shape, indices in by_shape.items():
        for stack in np.resize(indices, (-(-len(indices) // STACK), STACK)):
            start = initial_networks(rng, task, [sizes[index] for index in stack], shape)
            predicted[stack] = train_networks(start, task, steps)[1][..., 0]
            tick()
    return predicted


@dataclass(frozen=True, eq=False)
class Sweep:
    """One network of each size, and the size that each way of choosing picks."""

    sizes: Sequence[Size]
    error_pct: np.ndarray  # on the test rows
    mse_mpa2: np.ndarray
    training_mse_mpa2: np.ndarray
    chosen: dict[str, int]  # by "test" and by "validation" error: an index into `sizes`
    retrained_pct: dict[str, np.ndarray]  # the test error of each chosen size, from new seeds

    @classmethod
    def of(
        cls,
        rows: Rows,
        sizes: Sequence[Size],
        rng: np.random.Generator,
        seeds: int,
        steps: int,
        tick: Callable[[], None],
    ) -> Sweep:
        """Sweep twice: on all training rows, and with eight of them set aside to choose by."""
        task, measured, test = rows.task("all inputs", "yield"), rows.yield_mpa, ~rows.trains

        def trained(on: np.ndarray, these: Sequence[Size]) -> np.ndarray:
            scaled = train_sizes(task._replace(trains=on), these, rng, steps, tick)
            return rows.in_units("yield", scaled)

        def error_on(part: np.ndarray, predicted: np.ndarray) -> np.ndarray:
            return error_pct(predicted[:, part], measured[part])

        aside = np.isin(range(len(test)), rng.choice(np.flatnonzero(~test), test.sum(), False))
        predicted = trained(rows.trains, sizes)
        errors = {
            "test": error_on(test, predicted),
            "validation": error_on(aside, trained(rows.trains & ~aside, sizes)),
        }
        chosen = {way: int(error.argmin()) for way, error in errors.items()}
        retrained = {
            way: error_on(test, trained(rows.trains, [sizes[index]] * seeds))
            for way, index in chosen.items()
        }
        squared = (predicted - measured) ** 2
        mse, training_mse = squared[:, test].mean(axis=1), squared[:, ~test].mean(axis=1)
        return cls(sizes, errors["test"], mse, training_mse, chosen, retrained)

    @staticmethod
    def ticks(sizes: Sequence[Size], seeds: int) -> int:
        """How often `of` ticks."""
        return 2 * (len(sizes) // STACK + -(-seeds // STACK))

    def chosen_size(self, way: str) -> str:
        """The nodes of the size that one way picks, as in `3-47`."""
        return "-".join(map(str, self.sizes[self.chosen[way]]))

    def figures(self) -> Iterator[Figure]:
        """Where the curves level off, and what choosing by the test rows is worth."""
        for layers, (plateau_pct, plateau_mse) in published.PLATEAUS.items():
            large = [len(s) == layers and min(s) > _PLATEAU_NODES[layers] for s in self.sizes]
            label = f"{('one layer', 'two layers')[layers - 1]} of over {_PLATEAU_NODES[layers]}"
            yield Figure("Figure 1", f"error, {label}", "%", plateau_pct, self.error_pct[large])
            yield Figure("Figure 1", f"MSE, {label}", "MPa²", plateau_mse, self.mse_mpa2[large])
        section = "Choice of size"
        best_pct = published.ACCURACY["network", "all inputs", "yield"][0]
        for way, index in self.chosen.items():
            yield Figure(
                section, f"error, best by {way} rows", "%", best_pct, self.error_pct[index]
            )
            label = f"size by {way} rows, new seeds"
            yield Figure(section, label, "%", best_pct, self.retrained_pct[way])
