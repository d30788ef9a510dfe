import shutil
from pathlib import Path

import pytest

import hea_design as hd
from hea_design.tables.published.paper_table import corrected_table

ROUTE = "roll 80% > anneal 800C 1h"
CAMPAIGN = Path(__file__).parents[1] / "planning" / "format_1"


@pytest.fixture(scope="session")
def result_of(model, tmp_path_factory):
    """A real result of each kind, made when it is first asked for."""

    def campaign():
        return hd.Campaign(shutil.copytree(CAMPAIGN, tmp_path_factory.mktemp("c") / "campaign"))

    goal = hd.Goal(min_yield_mpa=600, phase="FCC")
    makers = {
        "dataset": corrected_table,
        "predict": lambda: model.predict(corrected_table()),
        "search": lambda: hd.search(goal, model=model, effort=0.2),
        "tune": lambda: hd.tune(
            hd.Alloy("CoCrFeMnNi", ROUTE), hd.Goal(min_elongation_pct=20), model=model
        ),
        "explain": lambda: hd.explain(hd.Alloy("CoCrNi", ROUTE), model=model),
        "explain paper": lambda: hd.explain(hd.Alloy("CoCrFeNi", ROUTE), model="paper"),
        "campaign": lambda: campaign().status(outlook=False),
        "suggest": lambda: campaign().suggest(
            2, [hd.Alloy(f, ROUTE) for f in ("CoFeNi", "CoCrFeNi", "CoFeMnNi")]
        ),
        "evaluate": lambda: hd.evaluate(corrected_table(), model),
        "reproduce": lambda: hd.reproduce(seeds=2, steps=5),
    }
    made = {}
    return lambda kind: made[kind] if kind in made else made.setdefault(kind, makers[kind]())


@pytest.fixture(scope="session")
def browser():
    playwright = pytest.importorskip("playwright.sync_api")
    names = ("chromium", "chromium-browser", "google-chrome")
    path = next(filter(None, map(shutil.which, names)), None)
    if path is None:
        pytest.skip("no Chromium on PATH")
    quiet = ["--disable-gpu", "--disable-quic", "--disable-background-networking"]
    with playwright.sync_playwright() as driver:
        yield driver.chromium.launch(executable_path=path, args=quiet)
