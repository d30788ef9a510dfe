"""What code needs in order to run on NumPy and on JAX arrays alike."""

from collections.abc import Callable
from typing import Any

import numpy as np

from hea_design.alloys.properties import PROPERTIES

Array = Any  # a NumPy array, a JAX array or a tracer
Weights = dict[str, Any]  # nested string-keyed dicts of arrays


def library_of(*arrays: Array) -> Any:
    """NumPy for NumPy arrays, which spares JAX compiling each operation; else `jax.numpy`."""
    if all(isinstance(array, np.ndarray) for array in arrays):
        return np
    import jax.numpy as jnp

    return jnp


def by_property(**values: float) -> np.ndarray:
    """One constant for each property, by its column. To leave one out is an error."""
    return np.array([values[column] for column in PROPERTIES], np.float32)


def in_batches[Columns: tuple](
    run: Callable[[np.ndarray], Columns], count: int, size: int
) -> Columns:
    """`run(rows)` over `count` rows. The last batch is filled up, as each shape compiles anew."""
    parts = [run(np.arange(start, start + size) % count) for start in range(0, count, size)]
    return type(parts[0])(*(np.concatenate(each)[:count] for each in zip(*parts, strict=True)))
