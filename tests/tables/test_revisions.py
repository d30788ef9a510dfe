from dataclasses import replace

import pytest

from hea_design import Alloy, Condition, Dataset, InputError, Measurement
from hea_design.tables.revisions import updated


def rows(*values, route="as-cast"):
    return Dataset(
        Measurement(Alloy(f"Al0.{x}CoCrNi", route), yield_mpa=y, elongation_pct=e)
        for x, (y, e) in enumerate(values, 1)
    )


OLD = rows((300, 50), (400, 40), (500, 30))


@pytest.mark.parametrize(
    ("later", "untouched", "replaced"),
    [
        (OLD, 0, 0),
        (rows((300, 50), (400, 40), (50, 3)), 0, 1),
        (rows((30, 50), (40, 40), (50, 30)), 0, 3),
        (OLD[:2] + rows((300, 50), (400, 40), (500, 30), route="roll 5%")[2:], 0, 1),
        (rows((310, 50), (410, 41), (510, 31)), 3, 0),
        (OLD + rows((310, 51)), 0, 0),
    ],
    ids=["same", "a typo", "a wrong column", "a wrong route", "repeats", "an added repeat"],
)
def test_corrections_are_told_from_repeats(later, untouched, replaced):
    kept, _, changed = updated(OLD, later)
    assert (len(kept), len(changed)) == (untouched, replaced)


def test_a_table_with_fewer_columns_loses_no_value():
    _, later, _ = updated(OLD, rows((300, None), (400, None), (550, None)))
    assert [(row.yield_mpa, row.elongation_pct) for row in later] == [
        (300, 50),
        (400, 40),
        (550, 30),
    ]


def yields(*values, route="as-cast"):
    return rows(*((value, None) for value in values), route=route)


def edited(table, at, **changes):
    return Dataset(replace(row, **changes) if n == at else row for n, row in enumerate(table))


def named(table, prefix="M", **more):
    return Dataset(replace(r, extra={"id": f"{prefix}{n}"} | more) for n, r in enumerate(table))


def learned(earlier, later):
    kept, new, _ = updated(earlier, later)
    return [row.bare() for row in kept + new]


LAB = yields(300.46, 400.46, 500.46, 600.46)
UNROUTED = yields(300.46, 400.46, 500.46, 600.46, route="unknown")


@pytest.mark.parametrize(
    ("earlier", "later"),
    [
        (yields(300, 400, 500, 600), LAB),
        (UNROUTED, LAB),
        (UNROUTED, edited(LAB, 1, yield_mpa=440)),
        (LAB, edited(LAB, 1, alloy=Alloy("CrFeNi"))),
        (LAB, edited(LAB, 1, condition=Condition("compression"))),
        (LAB, named(edited(LAB, 1, yield_mpa=440))),
        (named(LAB), named(LAB, "N")),
        (LAB, LAB + LAB[:1]),
    ],
    ids=[
        "digits",
        "routes",
        "routes and a typo",
        "a formula",
        "a test",
        "ids",
        "new ids",
        "a twin",
    ],
)
def test_an_edited_table_takes_the_place_of_the_earlier(earlier, later):
    assert learned(earlier, later) == [row.bare() for row in later]


@pytest.mark.parametrize(
    "later", [yields(300.5, 400.5, 500.5, 600.5), yields(300, 400, 500, 600), UNROUTED]
)
def test_a_table_that_says_less_changes_nothing(later):
    assert learned(LAB, later) == list(LAB)


@pytest.mark.parametrize("value", [300.46, 320])
@pytest.mark.parametrize("names", [{"id": "M9"}, {"id": "M0", "specimen": "b"}])
def test_a_row_with_another_name_is_a_repeat(value, names):
    earlier = named(LAB, specimen="a")
    later = edited(earlier, 0, yield_mpa=value, extra=names)
    assert len(learned(earlier, later)) == len(learned(earlier, later[:1])) == 5


def test_one_row_corrects_only_the_specimen_that_it_names():
    earlier = named(LAB, specimen="a")
    assert len(learned(earlier, edited(earlier, 0, yield_mpa=320)[:1])) == 4
    with pytest.raises(InputError, match="a row of the same name"):
        updated(named(LAB), edited(named(LAB), 0, yield_mpa=320)[:1])


def test_a_correction_replaces_the_row_of_its_own_table():
    second = yields(310, 4100, 510, 610)
    corrected = edited(second, 1, yield_mpa=410)
    assert learned(LAB + second, corrected) == [*LAB, *corrected]
