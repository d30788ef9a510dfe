"""What every result can do: become records, a data frame, a notebook table or a chart."""

from abc import ABC, abstractmethod
from collections.abc import Iterable
from typing import TYPE_CHECKING, Any

if TYPE_CHECKING:
    import pandas as pd

Record = dict[str, Any]


class Tabular(ABC):
    """A result with rows."""

    @abstractmethod
    def records(self) -> list[Record]:
        """One map of plain JSON values a row."""

    def iter_records(self) -> Iterable[Record]:
        """The records, which a very long result may make as they are asked for."""
        return self.records()

    def to_dict(self) -> Record:
        """The whole result as plain JSON values."""
        return {"alloys": self.records()}

    def to_frame(self) -> "pd.DataFrame":
        """The rows as a data frame."""
        import pandas as pd

        return pd.DataFrame(self.records())

    def plot(self) -> Any:
        """The result's main chart, as a plotly figure."""
        from hea_design import reporting

        return reporting.main_chart(self)

    def _repr_html_(self) -> str:
        return self.to_frame().to_html(max_rows=60)
