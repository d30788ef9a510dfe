"""Results for people to read: terminal text, charts and self-contained pages."""

import os
from importlib import import_module
from pathlib import Path
from types import ModuleType
from typing import Any

from hea_design.errors import InputError
from hea_design.tables.tabular import Tabular


def main_chart(result: Tabular) -> Any:
    """The chart that says most about a result, as a plotly figure."""
    from hea_design.reporting.charts.plotly_library import figure

    return figure(_module_for(result).chart(result))


def write_page(result: Tabular, path: str | os.PathLike[str]) -> None:
    """Write a result as one HTML file that works offline."""
    from hea_design.tables.writing import replacing

    html = _module_for(result).page(result)
    with replacing(Path(path)) as draft:
        draft.write_text(html, encoding="utf-8")


def _module_for(result: Tabular) -> ModuleType:
    """Each has `chart` and `page`, and is loaded only when it is needed."""
    if result.report is None:
        raise InputError("this result has no chart or page: write it as .csv, .xlsx or .json")
    return import_module(f"{__name__}.pages.{result.report}")
