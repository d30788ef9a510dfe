"""Pages in headless Chromium."""

import pytest

from hea_design import reporting

TEXT = "</script><img src=x onerror=alert(1)><a href='//example.org'>&amp;"


@pytest.fixture
def opened(browser):
    """Opens a page, and in the end fails if it logged anything, alerted or made a request."""
    page, events = browser.new_page(viewport={"width": 1200, "height": 900}, offline=True), []
    for kind in ("console", "pageerror", "dialog"):
        page.on(kind, events.append)
    page.on("request", lambda request: request.is_navigation_request() or events.append(request))

    def open_page(path):
        page.goto(path.as_uri(), timeout=120_000)
        page.wait_for_selector("body[data-drawn]", timeout=120_000)
        return page

    yield open_page
    page.close()
    assert events == []


def hover_text(page, trace):
    """Point at the first marker of a trace of the first chart."""
    x, y = page.evaluate(
        """(name) => {
            const chart = document.querySelector(".chart");
            const index = chart.data.findIndex((trace) => trace.name.startsWith(name));
            const drawn = chart.querySelectorAll(".scatterlayer .trace")[index];
            const point = drawn.querySelector(".point");
            point.scrollIntoView({ block: "center" });
            const box = point.getBoundingClientRect();
            return [box.x + box.width / 2, box.y + box.height / 2];
        }""",
        trace,
    )
    page.mouse.move(x, y)
    return " ".join(
        page.wait_for_selector(".hovertext").eval_on_selector_all(
            ".line", "s => s.map(l => l.textContent)"
        )
    )


def test_a_search_page_draws_hovers_and_sorts(opened, result_of, tmp_path):
    records = result_of("search").records()
    reporting.write_page(result_of("search"), tmp_path / "search.html")
    page = opened(tmp_path / "search.html")
    assert page.locator(".chart .cartesianlayer").count() == page.locator(".chart").count() == 2

    text = hover_text(page, "Predicted")
    assert any(record["formula"] in text and record["route"] in text for record in records), text

    table = page.locator("table").first
    yields = sorted(record["yield_mpa"] for record in records)
    for expected in (yields, yields[::-1]):
        table.get_by_text("Yield (MPa)").click()
        cells = table.locator("tbody td:nth-child(3)").all_inner_texts()
        assert [float(cell.split()[0]) for cell in cells] == expected


def test_measured_alloys_link_to_their_papers(opened, cli, tmp_path):
    route = "roll 80% > anneal 800C 1h"
    assert cli("predict", "CoCrFeMnNi", "--route", route, "-o", tmp_path / "p.html").status == 0
    assert opened(tmp_path / "p.html").locator("article a[href^='https://doi.org/10.']").count()


def test_users_text_stays_text(opened, cli, tmp_path):
    table = tmp_path / "lab.csv"
    table.write_text(f'id,{TEXT},formula,YS,El,source\n{TEXT},{TEXT},CoCrNi,300,60,"{TEXT}"\n')
    assert cli("predict", "-i", table, "--evidence", table, "-o", tmp_path / "p.html").status == 0
    page = opened(tmp_path / "p.html")
    assert page.locator("td").first.inner_text() == TEXT
    assert "<img src=x" in hover_text(page, "Predicted")
    assert page.locator("main img, main a[href*=example], main a[*|href*=example]").count() == 0


@pytest.mark.parametrize("kind", ["tune", "campaign", "evaluate"])
def test_other_pages_draw_every_chart(opened, result_of, tmp_path, kind):
    reporting.write_page(result_of(kind), tmp_path / "page.html")
    page = opened(tmp_path / "page.html")
    assert page.locator(".chart .cartesianlayer").count() == page.locator(".chart").count() > 3
