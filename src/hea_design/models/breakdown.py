"""Why a model predicts what it does."""

from typing import NamedTuple

from hea_design.models.arrays import Array

# "precipitation" is all that second phases add, those from the melt included.
PARTS = ("solid_solution", "grain_size", "cold_work", "precipitation")


class Breakdown(NamedTuple):
    """For n alloys. States have shape (n, slots + 1): before any step, then after each slot."""

    parts_mpa: Array  # (n, 4), in the order of PARTS; they sum to the median yield
    member_mean: Array  # (members, n, 4): each member's `Outputs.mean`
    stored_strain: Array
    recrystallised: Array  # 0 where there was no deformation to recrystallise from
    grain_size_um: Array
    precipitated: Array  # 0 to 1: near 1 only where much can precipitate, and has
