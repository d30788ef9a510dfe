import json
import re
from html.parser import HTMLParser

import plotly.graph_objects as go
import pytest
from hypothesis import given
from hypothesis import strategies as st

from hea_design import Alloy, reporting
from hea_design.reporting.charts import labels
from hea_design.reporting.pages.markup import source_link

HEADINGS = {
    "dataset": [],
    "predict": ["Strength and ductility", "Compositions"],
    "search": ["Strength and ductility", "At a glance", "Compositions", "Each recipe"],
    "tune": [
        "Before and after",
        "The path taken",
        "The parts of the strength",
        "Rolling and annealing",
    ],
    "explain": ["The parts of the strength", "Sensitivity to the process", "Rolling and annealing"],
    "explain paper": ["Sensitivity to its elements"],
    "campaign": ["The front, round by round", "Predicted against measured", "Sheets for round 2"],
    "suggest": ["Each recipe", "Sheets for round 3"],
    "evaluate": ["Predicted against measured", "Coverage", "Phases", "The worst rows"],
    "reproduce": ["Which claims hold", "Figure 1: network size", "Figures 4 and 5: the lasso"],
}


class Page(HTMLParser):
    def __init__(self, result, path):
        super().__init__()
        reporting.write_page(result, path)
        self.html, self.charts, self.loaded = path.read_text(encoding="utf-8"), [], []
        self.feed(self.html)

    def handle_starttag(self, tag, attributes):
        attributes = dict(attributes)
        self.charts += [json.loads(attributes["data-chart"])] if "data-chart" in attributes else []
        self.loaded += [
            v for k, v in attributes.items() if k == "src" or (k == "href" and tag != "a")
        ]


@pytest.mark.parametrize("kind", HEADINGS)
def test_each_result_has_a_page_a_chart_and_a_table(result_of, tmp_path, kind):
    result = result_of(kind)
    page = Page(result, tmp_path / "page.html")
    assert set(HEADINGS[kind]) <= set(re.findall("<h2>(.*?)</h2>", page.html))
    assert page.loaded == ["data:,"]
    assert page.charts
    for chart in page.charts:
        layout = go.Figure(chart).layout  # plotly refuses a setting that it does not know
        for title in filter(None, (layout.xaxis.title.text, layout.yaxis.title.text)):
            assert re.search(r"\(.+\)$|^Nodes|^Size|phase$", title), "an axis has no unit"
    assert result.plot().data
    assert len(result.to_frame()) == len(result.records())
    assert "<table" in result._repr_html_()


def test_a_trace_too_light_to_weigh_does_not_stop_a_page(model, tmp_path):
    page = Page(model.predict(Alloy("CoCrNiC0.0001")), tmp_path / "page.html")
    assert "too little for a balance" in page.html


def test_the_front_draws_the_numbers_of_the_result(result_of):
    result = result_of("search")
    traces = {trace.name: trace for trace in result.plot().data}
    drawn, records = traces["Predicted"], result.records()
    assert list(zip(drawn.x, drawn.y, strict=True)) == [
        (r["elongation_pct"], r["yield_mpa"]) for r in records
    ]
    assert drawn.y[0] + drawn.error_y.array[0] == records[0]["yield_high_mpa"]
    assert drawn.y[0] - drawn.error_y.arrayminus[0] == records[0]["yield_low_mpa"]
    assert min(traces["Goal"].y) == 600
    assert not any("compression" in text for text in traces["Measured FCC"].hovertext)


@pytest.mark.parametrize(
    ("source", "address"),
    [
        ("10.1000/a(1)", "https://doi.org/10.1000/a%281%29"),
        ("Wu 2014, doi:10.1000/b.", "https://doi.org/10.1000/b"),
        ("https://example.org/paper", "https://example.org/paper"),
        ("javascript:alert(1)", None),
        ("lab book 7", None),
    ],
)
def test_only_a_doi_or_a_web_address_becomes_a_link(source, address):
    assert re.findall('href="(.*?)"', source_link(source)) == ([address] if address else [])


@given(st.lists(st.tuples(st.floats(0, 1), st.floats(0, 1)), max_size=30))
def test_labels_never_overlap(spots):
    placed = labels.point_labels([("10", spot) for spot in spots], spots, [(0, 1), (0, 1)])
    centres = [(420 * label["x"] + label["ax"], 420 * label["y"] - label["ay"]) for label in placed]
    for index, (x, y) in enumerate(centres):
        assert all(abs(x - a) >= 16 or abs(y - b) >= 14 for a, b in centres[:index])


def test_a_tight_cluster_is_still_labelled():
    assert len(labels.point_labels([("1", (0.5, 0.5))] * 8, [(0.5, 0.5)], [(0, 1), (0, 1)])) == 8
