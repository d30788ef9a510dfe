"""What the default model learns from besides measured alloys."""

from collections.abc import Mapping
from dataclasses import dataclass, field
from pathlib import Path

from hea_design.alloys import Composition
from hea_design.models.thermodynamics.teaching import Equilibria, around_solvus, read_equilibria
from hea_design.tables.published.sets import PublishedSets


@dataclass(frozen=True)
class Teachers:
    """Each is of the default elements, and may be absent."""

    equilibria: Equilibria | None = None  # from the open databases
    solvus: Equilibria | None = None  # around measured solvus temperatures of L1₂
    solidus_c: Mapping[Composition, float] = field(default_factory=dict)

    @classmethod
    def of(cls, sets: PublishedSets, labels: Path | None) -> Teachers:
        """From the published tables, and from the folder that `data label` filled."""
        solvus = sets.solvus()
        return cls(
            equilibria=read_equilibria(labels) if labels else None,
            solvus=around_solvus(solvus) if solvus else None,
            solidus_c=sets.solidus_c(),
        )
