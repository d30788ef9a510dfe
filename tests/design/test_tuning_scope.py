import re

import numpy as np
import pytest
from hypothesis import given, reject, settings
from hypothesis import strategies as st

from hea_design import Alloy, Condition, DesignSpace, InputError
from hea_design.cli.wording import with_flags
from hea_design.design.optimise.local_moves import single_moves
from hea_design.design.tune.scope import Scope
from hea_design.design.tune.words import change_in_words

STARTS = [
    Alloy("Al0.3CoCrFeNi", "homogenize 1200C 24h WQ > roll 72% > anneal 905C 50min"),
    Alloy("Co60Cr38.7Ni1.3", "forge > hip 1500C 207MPa 200h > roll 97%"),
    Alloy("CoCrNi"),
]
SYMBOL = st.sampled_from(["Al", "Co", "Cr", "Ni", "V", "C"])
SOME = st.lists(SYMBOL, max_size=2, unique=True)


def maybe(*values):
    return st.none() | st.sampled_from(values)


def anchor_of(scope, model):
    grid = scope.grid(model, Condition())
    return grid.alloys(scope.anchor(grid)[None])[0]


@st.composite
def scopes(draw):
    start = draw(st.sampled_from(STARTS))
    try:
        space = DesignSpace(
            exclude=draw(st.lists(SYMBOL, max_size=1)),
            require=draw(st.lists(SYMBOL, max_size=1)),
            ranges=draw(
                st.dictionaries(
                    SYMBOL, maybe((5, 5), (22.2, 36)).map(lambda r: r or (0, 10)), max_size=1
                )
            ),
            min_elements=draw(maybe(2, 4)),
            max_elements=draw(maybe(3, 4, 6)),
            step_at_pct=draw(maybe(0.1, 1, 2.5)),
            max_temp_c=draw(maybe(850, 1195)),
            max_time_h=draw(maybe(0.7, 10)),
            max_roll_pct=draw(maybe(33, 80)),
        )
        lock = draw(st.lists(st.sampled_from(list(start.composition)), max_size=1))
        return Scope(start, space, draw(maybe(0, 0.3, 3, 30)), lock, draw(SOME))
    except InputError:
        reject()


@settings(max_examples=50)
@given(scopes())
def test_the_grid_holds_just_the_moves_that_need_no_rounding(model, scope):
    grid = scope.grid(model, Condition())
    (genes,) = grid.snap(scope.anchor(grid)[None]).genes
    moved = genes + single_moves(grid, genes, is_far=False)
    is_unchanged = abs(grid.snap(moved).genes - moved).max(axis=1) < 1e-9
    assert (grid.holds(moved) == is_unchanged).all()


@settings(max_examples=200)
@given(scopes())
def test_any_accepted_options_give_alloys_within_every_limit(model, scope):
    grid, start = scope.grid(model, Condition()), scope.start
    anchor = scope.anchor(grid)
    spreads = np.append(0, np.geomspace(0.001, 2, 8))[:, None]
    for alloy in grid.alloys(np.random.default_rng(0).normal(anchor, spreads)):
        assert scope.space.refusal(alloy) is None
        assert set(alloy.composition) <= {
            *start.composition,
            *scope.add,
            *scope.space.require,
            *scope.space.ranges,
        }
        for symbol in {*start.composition, *alloy.composition}:
            moved = abs(alloy.composition.get(symbol, 0) - start.composition.get(symbol, 0))
            most = 0 if symbol in scope.lock else scope.max_change_at_pct
            assert most is None or moved <= most + 1e-6
        assert [(s.kind, s.cooling) for s in alloy.route] == [
            (s.kind, s.cooling) for s in start.route
        ]


@pytest.mark.parametrize("start", STARTS)
def test_the_start_is_exempt_from_a_searchs_bounds_and_grid(model, start):
    assert anchor_of(Scope(start, DesignSpace()), model) == start


def test_a_step_that_is_given_puts_changes_on_its_grid(model):
    anchor = anchor_of(Scope(STARTS[0], DesignSpace(step_at_pct=1)), model)
    assert all(at_pct % 1 == 0 for at_pct in anchor.composition.values())


def test_settings_stay_within_their_reach(model):
    for reach, coolest_c in ((None, 810), (3, 610)):
        grid = Scope(STARTS[0], DesignSpace(), route_reach=reach).grid(model, Condition())
        assert grid.alloys(np.zeros((1, grid.size)))[0].route.steps[-1].temp_c == coolest_c


@pytest.mark.parametrize(
    ("space", "options", "message"),
    [
        ({}, {"lock": "V"}, "holds none"),
        ({"exclude": "V"}, {"add": "V"}, "shuts out"),
        ({"exclude": "Co"}, {"max_change_at_pct": 5}, "has to go"),
        ({"ranges": {"Cr": (0, 10)}}, {"lock": "Cr"}, "--lock does not allow"),
        ({"min_elements": 6}, {}, "--add more"),
        ({"max_temp_c": 1100}, {"lock_route": True}, "--lock-route keeps it"),
        ({"steps": "roll,anneal"}, {}, "keeps every step"),
        ({}, {"max_change_at_pct": float("nan")}, "--max-change"),
    ],
)
def test_clashes_are_named(space, options, message):
    with pytest.raises(InputError, check=lambda error: re.search(message, with_flags(error))):
        Scope(STARTS[0], DesignSpace(**space), **options)


@pytest.mark.parametrize(
    ("formula", "route", "words"),
    [
        ("Co25Cr25Fe23Ni25V2", "roll 80% > anneal 750C 1h", "+2 at% V for Fe; anneal 50 °C cooler"),
        (
            "Co28Cr24Fe23Ni25",
            "roll 90% > anneal 800C 30min",
            "+3 at% Co for 2 Fe, 1 Cr; roll by 90 % instead of 80 %; "
            "anneal for 30 min instead of 1 h",
        ),
        ("CoCrFeNi", "roll 80% > anneal 800C 1h", "no change"),
    ],
)
def test_changes_in_words(formula, route, words):
    before = Alloy("CoCrFeNi", "roll 80% > anneal 800C 1h")
    assert change_in_words(before, Alloy(formula, route)) == words
