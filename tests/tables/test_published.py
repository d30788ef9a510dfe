from dataclasses import replace

import openpyxl
import pytest

from hea_design import Alloy, Dataset, Measurement
from hea_design.alloys import Origin
from hea_design.tables.published.borg import read_borg
from hea_design.tables.published.phase_corpus import presumed_origin, read_phase_corpus
from hea_design.tables.published.repeats import with_shared_sources, without_repeats
from hea_design.tables.published.ultera import read_ultera

FIRST = Measurement(
    Alloy("CoCrNi", "roll 70%"), yield_mpa=1200, elongation_pct=8, source="site/1", collection="A"
)
SECOND = replace(FIRST, alloy=Alloy("CoCrNi", "wrought"), source="10.1/x", collection="B")


def test_borg_keeps_tests_bounds_and_unknown_processes_apart():
    rows = read_borg()
    assert len(rows) == 1545
    stopped = [row for row in rows if "elongation_pct" in row.lower_bounds]
    assert {row.condition.test for row in stopped} == {"compression"}
    assert {35, 50, 75} <= {row.elongation_pct for row in stopped} <= set(range(30, 85, 5))
    assert not any(row.hardness_hv for row in rows if row.condition.test_temp_c > 100)
    assert {str(row.alloy.route) for row in rows} == {
        "as-cast",
        "anneal",
        "wrought",
        "powder",
        "unknown",
    }
    assert max(row.condition.test_temp_c for row in rows) == 1600


@pytest.mark.parametrize(
    ("first", "second", "same_paper"),
    [
        ({}, {}, True),
        ({}, {"yield_mpa": 1150}, False),
        ({}, {"elongation_pct": None}, False),
        (
            {"extra": {"citation": "Author (2020). Cold rolling of an equiatomic alloy. Journal"}},
            {"yield_mpa": 500, "extra": {"title": "Cold-Rolling of an Equiatomic Alloy"}},
            True,
        ),
        ({"source": "site/10.1/x", "extra": {"citation": "Author"}}, {"yield_mpa": 500}, True),
    ],
)
def test_a_paper_is_matched_by_a_copied_row_its_title_or_its_doi(first, second, same_paper):
    rows = with_shared_sources(Dataset([replace(FIRST, **first), replace(SECOND, **second)]))
    assert (rows[0].source == "10.1/x") == same_paper


@pytest.mark.parametrize("figures", [{}, {"yield_mpa": 1203, "elongation_pct": None}])
def test_a_result_quoted_under_another_doi_is_kept_once(figures):
    first = replace(SECOND, **figures)
    assert list(with_shared_sources(Dataset([first, replace(first, source="10.1/y")]))) == [first]


def test_a_repeat_is_dropped_and_lends_its_phase():
    repeat = replace(SECOND, source=FIRST.source, yield_mpa=1210, phase="FCC")
    other = replace(repeat, yield_mpa=400)
    assert list(without_repeats(Dataset([FIRST, repeat, other]))) == [
        replace(FIRST, phase="FCC"),
        other,
    ]


def test_only_irregular_five_metal_mixtures_are_taken_for_films():
    assert (
        presumed_origin({"Al": 12.4, "Cr": 18.9, "Fe": 25.3, "Co": 29.2, "Cu": 14.2}) == Origin.FILM
    )
    for formula in ("CoCrFeMnNi", "Al0.3CoCrFeNi", "Al5Cr12Fe35Mn28Ni20"):
        assert presumed_origin(Alloy(formula).composition) == Origin.UNKNOWN


def test_an_ultera_sheet_gives_one_row_a_specimen(tmp_path):
    comment = "homogenized at 1473K for 1 day; cold rolled 75%; annealed at 900*C for 30min"
    book = openpyxl.Workbook()
    for _ in range(9):
        book.active.append(["-"] * 14)
    for process, name, method, value in [
        ("AAM+H+WQ+CR+RX", "tensile yield stress ", "EXP", 5e8),
        ("AAM+H+WQ+CR+RX", "minimum tensile ductility", "EXP", 40),
        ("AAM+H+WQ+CR+RX", "UTS", "DFT", 9e8),
        ("SD", "hardness", "EXP", 5e9),
    ]:
        cells = ["", "Co Cr Ni", "FCC+L12", process, comment, name, method, "", 298, value]
        book.active.append([*cells, "", "", "", "10.1/X "])
    book.save(tmp_path / "sheet.xlsx")
    (row,) = read_ultera(tmp_path)
    assert str(row.alloy.route) == "homogenize 1199.85C 24h WQ > roll 75% > anneal 900C 30min"
    assert (row.yield_mpa, row.uts_mpa, row.phase, row.source) == (500, None, "FCC+IM", "10.1/x")
    assert row.lower_bounds == {"elongation_pct"}


@pytest.mark.parametrize(
    ("process", "comment", "route"),
    [
        ("VAM+A", "annealed at 1,173K for 2h and furnace cooled", "anneal 899.85C 2h FC"),
        ("AIM+A", "liquid maintained at 1550*C for 15min; annealed at 900*C", "anneal 900C"),
        ("AAM+H", "homogenized at 100*C for 24h", "homogenize 24h"),
        ("VAM+BM+SPS", "", "powder"),
    ],
)
def test_ultera_comments_give_the_route_and_slipped_rows_no_value(
    tmp_path, process, comment, route
):
    book = openpyxl.Workbook()
    for _ in range(9):
        book.active.append(["-"] * 14)
    for name, value in [("hardness", 3e9), *(("tensile yield stress", v) for v in (9e8, 5e8, 1e8))]:
        cells = ["", "Co Cr Ni", "FCC", process, comment, name, "EXP", "", 298, value]
        book.active.append([*cells, "", "", "", "10.1/x"])
    book.save(tmp_path / "sheet.xlsx")
    (row,) = read_ultera(tmp_path)
    assert (str(row.alloy.route), row.yield_mpa) == (route, None)


def test_the_corpus_reads_brackets_and_no_bare_compound():
    rows = read_phase_corpus()
    assert Alloy("(CoCrCuFeNi)96Nb4").composition in {row.alloy.composition for row in rows}
    assert sum(row.phase == "other" for row in rows) < sum(row.phase == "FCC" for row in rows)
