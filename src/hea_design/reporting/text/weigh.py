"""The masses for one button."""

from dataclasses import dataclass

from hea_design.alloys import Composition, weighing
from hea_design.reporting.text.alloys import aligned
from hea_design.tables.tabular import Record, Tabular


@dataclass(frozen=True)
class Charge(Tabular):
    """A composition with its masses."""

    composition: Composition
    mass_g: float
    excess_pct: dict[str, float]
    resolution_g: float
    masses_g: dict[str, float]

    def records(self) -> list[Record]:
        return [
            {
                "element": symbol,
                "at_pct": round(self.composition[symbol], 4),
                "wt_pct": round(wt_pct, 4),
                "excess_pct": self.excess_pct.get(symbol, 0.0),
                "mass_g": self.masses_g[symbol],
            }
            for symbol, wt_pct in self.composition.wt_pct.items()
        ]

    def to_dict(self) -> Record:
        return {
            "formula": self.composition.formula,
            "mass_g": self.mass_g,
            "excess_pct": self.excess_pct,
            "resolution_g": self.resolution_g,
            "masses_g": self.masses_g,
            "total_g": round(sum(self.masses_g.values()), 9),
        }


def weigh_text(charge: Charge) -> str:
    decimals = weighing.gram_decimals(charge.resolution_g)
    total = f"{sum(charge.masses_g.values()):.{decimals}f}"
    width = max(len(total), len("grams"))
    rows = [
        [
            row["element"],
            f"{row['at_pct']:6.2f}",
            f"{row['wt_pct']:6.2f}",
            f"{row['mass_g']:{width}.{decimals}f}",
            f"with {row['excess_pct']:g} % extra" if row["excess_pct"] else "",
        ]
        for row in charge.records()
    ]
    heading = ["", "   at%", "   wt%", "grams".rjust(width), ""]
    lines = aligned([heading, *rows, ["total", "", "", total.rjust(width), ""]])
    return "\n".join([f"{charge.composition}, for a button of {charge.mass_g:g} g", "", *lines])
