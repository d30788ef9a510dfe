"""A route of any length as a few numbers that do not depend on any model's weights."""

import numpy as np

from hea_design.alloys import Origin, StepKind
from hea_design.alloys.step import COLD_WORK, HEAT_TREATMENTS, HOT_WORK, ZERO_CELSIUS_K
from hea_design.models.arrays import Array, library_of
from hea_design.models.inputs import (
    NO_STEP,
    ORIGIN_CODES,
    REDUCTION,
    STEP_CODES,
    TEMP,
    TIME,
    Inputs,
)

# What papers usually do: temperature over the mean melting point, hours, and per cent reduction.
_USUAL = {
    StepKind.HOMOGENIZE: (0.76, 12, 0),
    StepKind.HOT_ROLL: (0.66, 0.25, 50),
    StepKind.FORGE: (0.68, 0.25, 50),
    StepKind.HIP: (0.68, 2, 0),
    StepKind.ROLL: (0.15, 1, 75),
    StepKind.ANNEAL: (0.64, 2, 0),
    StepKind.AGE: (0.52, 12, 0),
}
_USUAL_BY_CODE = np.array([(0.15, 1, 0), *(_USUAL[kind] for kind in STEP_CODES)], np.float32)
_USUAL_TEMP, _USUAL_HOURS, _USUAL_REDUCTION = range(3)
TEST_COLUMNS = 2  # the last of `route_summary`


def is_kind(steps: Array, *kinds: StepKind) -> Array:
    """1.0 where a step is of one of these kinds, else 0.0."""
    return sum(steps == STEP_CODES[kind] for kind in kinds).astype(np.float32)  # type: ignore[union-attr]


def filled_settings(inputs: Inputs, melting_k: Array) -> tuple[Array, Array, Array]:
    """Each step's homologous temperature, log hours and reduction (0 to 1); usual where unknown."""
    xp = library_of(melting_k, *inputs)
    usual = xp.asarray(_USUAL_BY_CODE)[inputs.steps]
    known, settings = inputs.known > 0, inputs.settings
    given = (settings[..., TEMP] + ZERO_CELSIUS_K) / melting_k[:, None]
    hours = xp.where(known[..., TIME], settings[..., TIME], usual[..., _USUAL_HOURS])
    return (
        xp.where(known[..., TEMP], given, usual[..., _USUAL_TEMP]),
        xp.log(xp.maximum(hours, 1e-4)),
        filled_reductions(inputs),
    )


def filled_reductions(inputs: Inputs) -> Array:
    """Each step's reduction, from 0 to 1; the usual one where it is unknown."""
    xp = library_of(*inputs)
    usual = xp.asarray(_USUAL_BY_CODE[:, _USUAL_REDUCTION])[inputs.steps]
    return xp.where(inputs.known[..., REDUCTION] > 0, inputs.settings[..., REDUCTION], usual) / 100


def unstated_variance(inputs: Inputs) -> Array:
    """The variance (n,) of log yield that comes from settings which the route leaves out."""
    xp = library_of(*inputs)
    rolls = is_kind(inputs.steps, *COLD_WORK)
    heats = (inputs.steps != NO_STEP) - rolls
    later = np.tri(inputs.steps.shape[1], k=-1, dtype=np.float32)
    finishing, after_rolling = heats * (rolls @ later == 0), rolls @ later.T > 0
    missing = 1 - inputs.known
    # Round figures for how far yield ranges over the settings that papers use.
    spreads = [
        finishing * missing[..., TEMP] * xp.where(after_rolling, 0.4, 0.08),
        finishing * missing[..., TIME] * xp.where(after_rolling, 0.12, 0.03),
        rolls * missing[..., REDUCTION] * xp.where(heats @ later == 0, 0.25, 0.1),
    ]
    return sum(spread**2 for spread in spreads).sum(axis=1)  # type: ignore[union-attr]


def log_strain_of(reduction: Array) -> Array:
    """The log of the ratio of thicknesses, from a reduction of 0 to 1."""
    xp = library_of(reduction)
    return -xp.log1p(-xp.minimum(reduction, 0.999))


def total_strain(inputs: Inputs) -> Array:
    """`log_strain_of` all the working steps together, (n,)."""
    return log_strain_of(filled_reductions(inputs)).sum(axis=1)


def route_summary(inputs: Inputs, melting_k: Array) -> Array:
    """Route and test as (n, 15) numbers, scaled so that a difference of 1 is a large one."""
    xp = library_of(melting_k, *inputs)
    homologous, log_hours, reduction = filled_settings(inputs, melting_k)
    rolls = is_kind(inputs.steps, *COLD_WORK)
    heats = is_kind(inputs.steps, *HEAT_TREATMENTS, StepKind.HIP)
    hot_works = is_kind(inputs.steps, *HOT_WORK)
    later = np.tri(inputs.steps.shape[1], k=-1, dtype=np.float32)
    finishing = heats * (rolls @ later == 0)  # heat treatments that no cold rolling follows
    last = finishing * (finishing @ later == 0)
    earlier, preparing = finishing - last, heats - finishing
    warmth = (homologous - 0.3) / 0.2

    def total(values: Array) -> Array:
        return xp.sum(values, axis=1)

    def extra(steps: Array) -> Array:
        return xp.maximum(total(steps) - 1, 0)

    return xp.stack(
        [
            2 * (1 - xp.exp(-total(rolls * log_strain_of(reduction)))),
            total(last),
            total(last * warmth),
            total(last * log_hours) / 4,
            total(earlier),
            total(earlier * warmth) / 2,
            total(preparing) / 2,
            total(preparing * warmth) / 4,
            extra(rolls) + extra(preparing) + extra(earlier),
            total(hot_works) / 2,
            total(hot_works * (heats @ later == 0)),  # and left as worked
            total(is_kind(inputs.steps, StepKind.HIP)) / 2,
            (inputs.origin != ORIGIN_CODES[Origin.CAST]).astype(np.float32),
            1.5 * inputs.compression,
            (inputs.test_temp_c - 25) / (0.2 * melting_k),
        ],
        axis=1,
    )
