from hea_design.alloys import Phase
from hea_design.tables.published.paper_table import corrected_table, printed_rows

ROWS = {row.extra["row"]: row for row in corrected_table()}


def test_only_the_repeated_row_is_left_out():
    assert {row["id"] for row in printed_rows()} - set(ROWS) == {"5"}


def test_phases_tests_and_fractions_are_corrected():
    assert (ROWS["15"].phase, ROWS["15"].condition.test) == (Phase.FCC, "tension")
    assert (ROWS["34"].phase, ROWS["34"].condition.test) == (Phase.BCC, "compression")
    assert ROWS["26"].alloy.composition.system == "Hf-Mo-Nb-Ti-Zr"
    assert ROWS["29"].alloy.composition == ROWS["11"].alloy.composition


def test_routes_are_in_the_order_that_they_were_done():
    assert [step.kind for step in ROWS["21"].alloy.route] == ["hip", "homogenize", "roll", "anneal"]
    assert str(ROWS["1t"].alloy.route) == "homogenize 1000C 6h > roll 84%"


def test_stopped_tests_are_lower_bounds():
    stopped = {name for name, row in ROWS.items() if row.lower_bounds}
    assert stopped == {"6", "14", "19", "31", "35", "6t"}
