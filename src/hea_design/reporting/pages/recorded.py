"""Results that a campaign has just taken in."""

from hea_design.errors import InputError
from hea_design.planning.suggestions import Recorded
from hea_design.reporting.charts.parity import parity_charts
from hea_design.reporting.charts.style import Chart
from hea_design.reporting.pages.campaign import as_issued, experiment_table
from hea_design.reporting.pages.markup import document, summary


def chart(recorded: Recorded) -> Chart:
    """Predicted against measured, for the first property that has both."""
    for first in parity_charts(recorded.experiments):
        return first
    raise InputError("no result here had been predicted, so there is nothing to plot")


def page(recorded: Recorded) -> str:
    """The results beside their predictions."""
    rows = recorded.experiments
    blocks = [summary(*recorded.notes), as_issued(rows), experiment_table(rows)]
    return document("Recorded results", blocks)
