"""Compiling takes longer than running a model on a few alloys, so it is done with care."""

from collections.abc import Callable
from functools import cache
from typing import Any

import jax


@cache
def compiled(function: Callable[..., Any], quick: bool) -> Callable[..., Any]:
    """`jax.jit(function)`. With `quick` it compiles in half the time, and runs thrice as long."""
    return jax.jit(function, compiler_options={"xla_backend_optimization_level": 0 if quick else 1})
