"""Compiling takes longer than running a model on a few alloys, so it is done with care."""

from collections.abc import Callable
from functools import cache
from typing import Any

import jax

# XLA's older CPU code generator, which later versions of JAX lack, compiles four times as fast.
_OLD_EMITTERS = {"xla_cpu_use_fusion_emitters": False}


@cache
def compiled(function: Callable[..., Any], quick: bool) -> Callable[..., Any]:
    """`jax.jit(function)`. With `quick` it compiles sooner, and runs about four times as long."""
    level = {"xla_backend_optimization_level": 0 if quick else 1}
    return jax.jit(function, compiler_options=level | _offered_emitters())


@cache
def _offered_emitters() -> dict[str, Any]:
    try:
        jax.jit(lambda: None, compiler_options=_OLD_EMITTERS)()
    except jax.errors.JaxRuntimeError:
        return {}
    return _OLD_EMITTERS
