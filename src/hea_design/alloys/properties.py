"""The one table of what is predicted or calculated of an alloy. All else is derived from it."""

from dataclasses import dataclass
from typing import NamedTuple


class LatentScale(NamedTuple):
    """The scale on which a property's errors are about even: its logarithm, or its root."""

    is_root: bool
    standard_error: float  # of a usual prediction
    best_surprise: float  # the most that a campaign hopes for over the median


LOG = LatentScale(is_root=False, standard_error=0.25, best_surprise=0.7)
ROOT = LatentScale(is_root=True, standard_error=1.25, best_surprise=3.0)


@dataclass(frozen=True, kw_only=True)
class Quantity:
    """Something that a goal can limit or optimise."""

    name: str  # in options, as in `maximize="uts"`
    column: str  # in records: the name, then the unit
    label: str  # in sentences
    title: str  # on charts
    unit: str
    sign: int = 1  # 1 where more is better
    highest_limit: float
    example_limit: float
    limit_help: str

    @property
    def limit(self) -> str:
        """The field of `Goal` that limits it."""
        return f"{self.side}_{self.column}"

    @property
    def side(self) -> str:
        """`min` or `max`."""
        return "min" if self.sign > 0 else "max"

    def limited_to(self, value: float) -> str:
        """A limit in words, such as `yield ≥ 1500 MPa`."""
        return f"{self.name} {'≥' if self.sign > 0 else '≤'} {value:g} {self.unit}"


@dataclass(frozen=True, kw_only=True)
class Property(Quantity):
    """A quantity that is measured, and that models predict."""

    range: tuple[float, float]  # of a believable measurement
    decimals: int = 0
    scale: LatentScale = LOG
    least_lab_sd: float  # labs differ by this much on the latent scale, whatever a model claims
    is_from_test: bool = True  # a tension or compression test gives it
    headers: str  # matches a header in lower case, without its unit, spaces and punctuation
    long_names: tuple[str, ...]  # that a mistyped header is compared with
    symbols: str | None = None  # found in a header that is only hinted to be this property

    def field(self, part: str) -> str:
        """The name of a field about it, as `yield_low_mpa` is for the part `low`."""
        return f"{self.name}_{part}{self.column.removeprefix(self.name)}"


_TESTED = r"(tensile|tension|compressive|compression|c(?=ys))?"
YIELD = Property(
    name="yield", column="yield_mpa", label="yield", title="Yield strength", unit="MPa",
    range=(5, 10_000), least_lab_sd=0.08,
    highest_limit=10_000, example_limit=800, limit_help="Lowest yield strength.",
    headers=rf"(02)?(offset|lower(?=yield))?{_TESTED}(yield(strength|stress|point)?|t?ys"
    r"|proof(stress|strength)|(σ|sigma)(y|ys|s|02)|sy|rp02|stressatyield(offset)?)(02)?(offset)?",
    long_names=("yield", "yieldstrength", "yieldstress"),
    symbols="",
)  # fmt: skip
ELONGATION = Property(
    name="elongation", column="elongation_pct", label="elongation", title="Elongation", unit="%",
    range=(0, 2000), decimals=1, scale=ROOT, least_lab_sd=0.5,
    highest_limit=500, example_limit=15, limit_help="Lowest elongation.",
    headers=rf"{_TESTED}(total|fracture|failure)?(elongation|elong|el|te|ductility"
    r"|(ε|epsilon)[ft]?|plasticity)((to|at|after)(failure|fracture|break))?"
    r"|(fracture|failure|compressive)strain|a(5|10|50|80)(mm)?"
    rf"|{_TESTED}strain(to|at)(failure|fracture|break)",
    long_names=("elongation",),
    symbols=r"^(a\d*|e|e?[tf])$|strain|dehnung|along|[^\x00-\x7f]",
)  # fmt: skip
UTS = Property(
    name="uts", column="uts_mpa", label="UTS", title="UTS", unit="MPa",
    range=(5, 10_000), least_lab_sd=0.07,
    highest_limit=10_000, example_limit=1000, limit_help="Lowest ultimate strength.",
    headers=r"u[tc]s|(compressive|compression|tensile)strength|rm|(σ|sigma)(uts|u|b)"
    r"|ultimate(tensile|compressive)?(strength|stress)|tensilestressatmax(imum)?(load|force)",
    long_names=("tensilestrength",),
    symbols=r"max|peak|ultimate|fracture|break|zug|抗拉|uts|tensile|^s?u$|^ts$",
)  # fmt: skip
HARDNESS = Property(
    name="hardness", column="hardness_hv", label="hardness", title="Hardness", unit="HV",
    range=(10, 3000), least_lab_sd=0.07, is_from_test=False,
    highest_limit=3000, example_limit=300, limit_help="Lowest hardness.",
    headers=r"(vickers)?(micro)?hardness(vickers|hv\d*)?|hv\d*|vhn|vickers",
    long_names=("hardness",),
)  # fmt: skip
DENSITY = Quantity(
    name="density", column="density_g_cm3", label="density", title="Density", unit="g/cm³",
    sign=-1, highest_limit=100, example_limit=8, limit_help="Highest density.",
)  # fmt: skip
COST = Quantity(
    name="cost", column="cost_usd_kg", label="cost", title="Cost", unit="USD/kg",
    sign=-1, highest_limit=1e7, example_limit=20, limit_help="Highest element cost.",
)  # fmt: skip

# By column, in the order of every array of properties.
PROPERTIES = {each.column: each for each in (YIELD, ELONGATION, UTS, HARDNESS)}
CALCULATED = (DENSITY, COST)
QUANTITIES: tuple[Quantity, ...] = (*PROPERTIES.values(), *CALCULATED)
HEADLINE = (YIELD, ELONGATION)  # in every table, and optimised unless a goal says otherwise

TESTED = tuple(column for column, each in PROPERTIES.items() if each.is_from_test)
APART_FROM_TEST = tuple(column for column in PROPERTIES if column not in TESTED)
# All that a measurement holds as a number.
RANGES = {column: each.range for column, each in PROPERTIES.items()} | {
    "grain_size_um": (0.001, 1e5)
}


def index_of(quantity: Quantity) -> int:
    """Its place in an array of PROPERTIES or of QUANTITIES."""
    return QUANTITIES.index(quantity)


def bound_names(column: str) -> tuple[str, str]:
    """The fields that hold a property's interval, as `yield_low_mpa` and `yield_high_mpa`."""
    return PROPERTIES[column].field("low"), PROPERTIES[column].field("high")
