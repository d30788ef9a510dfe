"""The only file that imports plotly."""

from typing import Any

import plotly.graph_objects as go
from plotly.offline import get_plotlyjs


def figure(chart: dict[str, Any]) -> go.Figure:
    """A chart as a figure, which a notebook shows."""
    return go.Figure(chart).update_layout(template="none")


def script() -> str:
    """plotly.js, for a page to carry."""
    return get_plotlyjs()
