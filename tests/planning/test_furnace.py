from hypothesis import given
from hypothesis import strategies as st

from hea_design.alloys import Route
from hea_design.planning.furnace import runs_of, schedule, sharing_routes

STEPS = (
    "homogenize 1100C 6h",
    "roll 50%",
    "anneal 700C 1h WQ",
    "anneal 900C 1h",
    "forge 1000C 40%",
)
ROUTES = st.lists(st.sampled_from(STEPS), max_size=5).map(lambda steps: Route(" > ".join(steps)))


@given(st.lists(ROUTES, max_size=6))
def test_following_the_schedule_gives_every_alloy_its_route(routes):
    runs = schedule({f"A{number}": route for number, route in enumerate(routes)})
    for number, route in enumerate(routes):
        visited = [(r["step"], r["temp_c"]) for r in runs if f"A{number}" in r["ids"].split()]
        assert visited == [(step.kind, step.temp_c) for step in route if step.temp_c]


def test_alloys_share_a_run_and_the_work_between_runs_is_named():
    routes = {
        "A": Route("roll 80% > anneal 700C 1h WQ"),
        "B": Route("homogenize 1100C 6h > roll 50% > anneal 700C 1h"),
    }
    assert [(r["ids"], r["before"], r["after"]) for r in schedule(routes)] == [
        ("B", "", "roll 50%: B"),
        ("A B", "roll 80%: A", "WQ: A"),
    ]


def test_a_route_moves_onto_booked_runs_but_never_joins_two_rollings():
    booked = set(runs_of(Route("anneal 750C 30min")).values())
    route = Route("roll 80% > anneal 700C 1h WQ > roll 50%")
    assert Route("roll 80% > anneal 750C 30min WQ > roll 50%") in sharing_routes(route, booked)
    assert list(sharing_routes(route, set())) == [route]
