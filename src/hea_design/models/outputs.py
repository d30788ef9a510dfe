"""What a model says of a batch of alloys, and the scale that it says it on."""

from typing import Any, NamedTuple

import numpy as np

from hea_design.alloys import properties
from hea_design.alloys.properties import PROPERTIES, index_of
from hea_design.models.arrays import Array, library_of
from hea_design.models.phase_odds import presence_of

YIELD, ELONGATION = index_of(properties.YIELD), index_of(properties.ELONGATION)
IS_ROOT = np.array([each.scale.is_root for each in PROPERTIES.values()])
Z_90 = 1.6448536  # half-width of a 90 % interval, in standard deviations
SUPPORTS = ("composition", "route", "test")
BY_STEP = ("ductility_pct", "hot_strain_pct", "flow_stress_mpa")  # of `Outputs`
MOST_LOG = 12  # a wild latent value is cut to this, so that it stays finite


class Outputs(NamedTuple):
    """Predictions for n alloys.

    The p properties are normal on their latent scales, as `alloys/properties.py` gives them.
    A property that the model does not predict holds a finite filler.
    """

    mean: Array  # (n, p): the median, once `from_latent` is applied
    model_sd: Array  # (n, p): what more data on this alloy would remove
    noise_sd: Array  # (n, p): scatter between labs on one recipe
    phase_probability: Array  # (n, 6), in the order of alloys.phase.PHASES
    phase_shift: Array  # (n, 6, p): added to `mean` if the alloy turns out to be that phase
    supports: Array  # (n, 3): 0 or more where the data support each of SUPPORTS
    ductility_pct: Array  # (n, s): a cautious strain in tension at 25 °C, on entering each step
    hot_strain_pct: Array  # (n, s): the same in compression, at that step's heat
    flow_stress_mpa: Array  # (n, s): the yield in that test
    solidus_c: Array  # (n,): a cautious estimate
    embedding: Array  # (n, d): alloys much under 1 apart behave alike and share the model's error
    second_log_odds: Array  # (n, SECOND_PHASES), as in `phase_odds`; (n, 0) if a model names none

    @property
    def support(self) -> Array:
        """0 or more (n,) where the data support the alloy, its route and its test."""
        return self.supports.min(axis=1)

    @property
    def phase_presence(self) -> Array:
        """The chance (n, 9) that each of alloys.phase.NAMED_PHASES is there."""
        return presence_of(self.phase_probability, self.second_log_odds)

    @property
    def names_phases(self) -> bool:
        """Whether there is a `phase_presence`."""
        return self.second_log_odds.shape[-1] > 0

    @property
    def sd(self) -> Array:
        """Standard deviation of one new measurement."""
        return (self.model_sd**2 + self.noise_sd**2) ** 0.5

    def take(self, rows: Any) -> Outputs:
        """The outputs of these rows."""
        return Outputs(*(column[rows] for column in self))


def to_latent(values: Array) -> Array:
    """Properties (..., p) in their units, on the latent scale. NaN stays NaN."""
    xp = library_of(values)
    positive = xp.maximum(values, 1e-6)
    return xp.where(IS_ROOT, xp.sqrt(positive), xp.log(positive))


def from_latent(latent: Array) -> Array:
    """Latent values (..., p) in MPa, per cent, MPa and HV."""
    xp = library_of(latent)
    return xp.where(IS_ROOT, xp.maximum(latent, 0) ** 2, xp.exp(xp.minimum(latent, MOST_LOG)))


# "precipitation" is all that second phases add, those from the melt included.
PARTS = ("solid_solution", "grain_size", "cold_work", "precipitation")


class Breakdown(NamedTuple):
    """Why n alloys are as predicted. States are (n, slots + 1): as made, then after each slot."""

    parts_mpa: Array  # (n, 4), in the order of PARTS; they sum to the median yield
    member_mean: Array  # (members, n, 4): each member's `Outputs.mean`
    stored_strain: Array
    recrystallised: Array  # 0 where there was no deformation to recrystallise from
    grain_size_um: Array
    precipitated: Array  # the expected fraction of second phases
