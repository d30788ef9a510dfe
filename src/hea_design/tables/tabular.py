"""What every result can do: become records, a data frame, a notebook table or a chart."""

from abc import ABC, abstractmethod
from collections.abc import Callable, Iterable, Sequence
from typing import TYPE_CHECKING, Any, ClassVar, NamedTuple, Self

from hea_design.errors import Spelling

if TYPE_CHECKING:
    import pandas as pd

Record = dict[str, Any]


class Heading(NamedTuple):
    """What a report says of predicted alloys, above their rows."""

    title: str = "Predictions"
    goal: Any = None  # a `Goal`
    is_unmet: bool = False
    notes: Sequence[str] = ()
    assumptions: Sequence[str] = ()
    sheets: Record | None = None  # of a campaign's round, with its number under `round`


class Tabular(ABC):
    """A result with rows."""

    report: ClassVar[str | None] = None  # the module of `reporting.pages` that draws it
    draw: ClassVar[Callable[[Tabular], Any]]  # the package's root connects this to `reporting`

    @abstractmethod
    def records(self) -> list[Record]:
        """One map of plain JSON values a row."""

    def iter_records(self) -> Iterable[Record]:
        """The records, which a very long result may make as they are asked for."""
        return self.records()

    def to_dict(self) -> Record:
        """The whole result as plain JSON values."""
        return {"alloys": self.records()}

    def to_frame(self) -> pd.DataFrame:
        """The rows as a data frame."""
        import pandas as pd

        return pd.DataFrame(self.records())

    def plot(self) -> Any:
        """The result's main chart, as a plotly figure."""
        return Tabular.draw(self)

    @property
    def heading(self) -> Heading:
        """What a report says above the rows."""
        return Heading()

    def worded(self, spelling: Spelling) -> Self:
        """The result, with the options in its texts written as an interface writes them."""
        return self

    def _repr_html_(self) -> str:
        return self.to_frame().to_html(max_rows=60)
