"""Charts and self-contained pages. Charts are plain plotly specifications until they are shown."""

import os
from importlib import import_module
from pathlib import Path
from types import ModuleType
from typing import Any

from hea_design.errors import InputError
from hea_design.tables.tabular import Tabular
from hea_design.tables.writer import replacing

# The module of `pages` that has `chart` and `page` for each kind of result, loaded when needed.
_MODULES = {
    "Dataset": "measured",
    "Predictions": "alloys",
    "PredictedRows": "alloys",
    "SearchResult": "alloys",
    "Suggestions": "alloys",
    "TuneResult": "tune",
    "Explanation": "explain",
    "Evaluation": "evaluate",
    "Status": "campaign",
    "Recorded": "recorded",
    "Reproduction": "reproduce",
}


def main_chart(result: Tabular) -> Any:
    """The chart that says most about a result, as a plotly figure."""
    from hea_design.reporting.plotly_library import figure

    return figure(_module_for(result).chart(result))


def write_page(result: Tabular, path: str | os.PathLike[str]) -> None:
    """Write a result as one HTML file that works offline."""
    html = _module_for(result).page(result)
    with replacing(Path(path)) as draft:
        draft.write_text(html, encoding="utf-8")


def _module_for(result: Tabular) -> ModuleType:
    for kind in type(result).__mro__:
        if kind.__name__ in _MODULES:
            return import_module(f"{__name__}.pages.{_MODULES[kind.__name__]}")
    raise InputError("this result has no chart or page: write it as .csv, .xlsx or .json")
