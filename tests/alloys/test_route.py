import contextlib

import pytest
from hypothesis import given
from hypothesis import strategies as st

from hea_design import InputError, Route, Step
from hea_design.alloys import Cooling, Origin, StepKind
from hea_design.alloys.step import SETTINGS_OF

USUAL = "roll 80% > anneal 800C 1h"


@pytest.mark.parametrize(
    ("text", "printed"),
    [
        ("Roll 80 % > Anneal 1073.15 K 60 min", USUAL),
        ("cold rolled 80%, annealed at 800 °C for 1 hour", USUAL),
        ("80% cold rolling + 800℃/1h annealing", USUAL),
        ("CR80% → anneal 800ºC, 3600 s", USUAL),
        ("cast -> cold-rolled to 80% reduction then anneal (800 oC × 1 hr).", USUAL),
        ("as-cast; roll 80%; anneal 800C-1h", USUAL),
        ("roll 80%\n    > anneal 1472F 1h", USUAL),
        ("homogenised 1200C 2 days, water quenched", "homogenize 1200C 48h WQ"),
        ("homogenization 1200C", "homogenize 1200C"),
        ("hot rolling 50% at 1000C; air cooled", "hot-roll 1000C 50% AC"),
        ("HIP 1200C/207MPa/2h > aged 700C 0,5h f.c.", "hip 1200C 207MPa 2h > age 700C 30min FC"),
        ("solution treated 1150C 1hr and forged", "anneal 1150C 1h > forge"),
        ("", "as-cast"),
        ("As Cast", "as-cast"),
        ("unknown > anneal", "unknown > anneal"),
    ],
)
def test_routes_as_people_type_them(text, printed):
    assert str(Route(text)) == printed


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ("anneal 800 1h", "give each number a unit"),
        ("anneal 1,200C 1h", "cannot read"),
        ("anneal 800-900C 1h", "cannot read"),
        ("anneal 800C 1m", "cannot read"),
        ("aneal 800C 1h", r"did you mean anneal\?"),
        ("roll 80% anneal 800C 1h", "join steps with >"),
        ("warm rolled 50%", "like 'warm rolled': the nearest is roll"),
        ("cryo-rolled 50%", "like 'cryo-rolled': the nearest is roll"),
        ("roll 80% 900C", "no temp_c"),
        ("roll 100%", "from 0.1 to 99.9"),
        ("roll -5%", "is -5"),
        ("roll 80% >", "no step beside it"),
        ("anneal 800C 900C", "twice"),
        (" > ".join(["forge"] * 17), "at most 16 steps"),
        ("forge " * 200, "at most 1000 characters"),
    ],
)
def test_refusals_say_why(text, message):
    with pytest.raises(InputError, match=message):
        Route(text)


SETTINGS = {
    "temp_c": st.floats(20, 3400),
    "time_h": st.floats(1e-4, 1e5),
    "reduction_pct": st.floats(0.1, 99.9),
    "pressure_mpa": st.floats(0.1, 1e4),
}


@st.composite
def steps(draw):
    kind = draw(st.sampled_from(StepKind))
    settings = {name: draw(st.none() | SETTINGS[name]) for name in SETTINGS_OF[kind]}
    cooling = None if kind == StepKind.ROLL else draw(st.none() | st.sampled_from(Cooling))
    return Step(kind, **settings, cooling=cooling)


@given(st.lists(steps(), max_size=16), st.sampled_from(Origin))
def test_whatever_is_printed_parses_back(steps, origin):
    route = Route(steps, origin)
    assert Route(str(route)) == route


PIECES = ["roll", "anneal", "hr", "cast", ">", ",", " ", "800", "C", "%", "h", "-", "WQ", "."]


@given(st.lists(st.sampled_from(PIECES)).map("".join) | st.text())
def test_any_text_is_a_route_or_a_clear_refusal(text):
    with contextlib.suppress(InputError):
        assert Route(str(Route(text))) == Route(text)
