import pytest

from hea_design import Alloy, Dataset, Measurement
from hea_design.tables.revisions import revision, updated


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
    assert tuple(map(len, revision(OLD, later))) == (untouched, replaced)


def test_a_table_with_fewer_columns_loses_no_value():
    _, later = updated(OLD, rows((300, None), (400, None), (550, None)))
    assert [(row.yield_mpa, row.elongation_pct) for row in later] == [
        (300, 50),
        (400, 40),
        (550, 30),
    ]
