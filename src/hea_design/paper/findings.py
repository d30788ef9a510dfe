"""A reproduced figure, and the verdict on a claim."""

from dataclasses import dataclass
from typing import Any

import numpy as np

from hea_design.tables.tabular import Record


@dataclass(frozen=True, eq=False)
class Figure:
    """A published number, where there is one, beside our value from each run."""

    section: str
    label: str
    unit: str
    published: float | None
    values: Any  # one a seed; a single number where nothing is random

    @property
    def name(self) -> str:
        """A name that no other figure has."""
        return f"{self.section}: {self.label}"

    def record(self) -> Record:
        """The median and range, and the per cent of runs at or under the published value."""
        values, published = np.ravel(self.values), self.published
        low, median, high = np.quantile(values, [0, 0.5, 1]).round(4).tolist()
        placed = published is not None and len(values) > 1
        return {
            "name": self.name,
            "published": published,
            "reproduced": median,
            "low": low,
            "high": high,
            "unit": self.unit,
            "runs": len(values),
            "published_percentile": share_pct(values <= published) if placed else None,
            "section": self.section,
            "label": self.label,
        }


@dataclass(frozen=True)
class Claim:
    """What the paper says, whether it `holds`, holds `in part` or `fails`, and why."""

    claim: str
    verdict: str
    evidence: str


def share_pct(true: Any) -> float:
    """The per cent of these that are true."""
    return round(100 * float(np.mean(true)), 1)
