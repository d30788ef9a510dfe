"""The goal, space and lab options, declared once for every command that takes them."""

import inspect
import re
from collections.abc import Callable, Collection
from functools import wraps
from typing import Annotated, Any

import typer

from hea_design.alloys.properties import QUANTITIES
from hea_design.alloys.step import StepKind
from hea_design.cli.run_options import TestOption, TestTempOption
from hea_design.cli.wording import flag
from hea_design.design.goal import Goal
from hea_design.design.space import DesignSpace
from hea_design.errors import InputError, Option

Number = float | None
Count = int | None
Texts = list[str] | None


def with_options(
    omit: Collection[str] = (), **groups: Callable[..., Any]
) -> Callable[[Callable], Callable]:
    """Give a command the options of each group, and hand it what the group makes of them.

    A command `search(goal: Goal, ...)` under `@with_options(goal=goal_options)` takes every
    parameter of `goal_options` in the place of `goal`, but for those named in `omit`.
    """

    def decorate(command: Callable) -> Callable:
        own = inspect.signature(command).parameters
        members = {
            name: {k: p for k, p in inspect.signature(group).parameters.items() if k not in omit}
            for name, group in groups.items()
        }

        @wraps(command)
        def expanded(**given: Any) -> Any:
            for name, group in groups.items():
                given[name] = group(**{member: given.pop(member) for member in members[name]})
            return command(**given)

        parameters = [
            parameter.replace(kind=inspect.Parameter.KEYWORD_ONLY)
            for name in own
            for parameter in members.get(name, {name: own[name]}).values()
        ]
        expanded.__signature__ = inspect.Signature(parameters)  # type: ignore[attr-defined]
        expanded.__annotations__ = {p.name: p.annotation for p in parameters}
        return expanded

    return decorate


def _option(panel: str) -> Callable[[str, str, str], Any]:
    return lambda name, metavar, text: typer.Option(
        name, metavar=metavar, help=text, rich_help_panel=panel, show_default=False
    )


_goal, _space, _lab = _option("Goal"), _option("Space"), _option("Lab")


def _names_help(sign: int) -> str:
    *first, last = (each.name for each in QUANTITIES if each.sign == sign)
    return f"Any of {', '.join(first)} and {last}."


def _with_limits(group: Callable) -> Callable:
    """Put an option for each quantity in the place of `**limits`."""
    limits = [
        inspect.Parameter(
            each.limit,
            inspect.Parameter.POSITIONAL_OR_KEYWORD,
            default=None,
            annotation=Annotated[
                Number, _goal(flag(Option(each.limit)), each.unit, each.limit_help)
            ],
        )
        for each in QUANTITIES
    ]
    *others, _ = inspect.signature(group).parameters.values()
    group.__signature__ = inspect.Signature([*limits, *others])  # type: ignore[attr-defined]
    return group


@_with_limits
def goal_options(
    phase: Annotated[
        Texts,
        _goal("--phase", "PHASE", "FCC, BCC, FCC+BCC, FCC+IM, BCC+IM or other. May be repeated."),
    ] = None,
    confidence: Annotated[
        Number, _goal("--confidence", "P", "Lowest chance that a melt meets the whole goal.")
    ] = None,
    maximize: Annotated[Texts, _goal("--maximize", "NAMES", _names_help(1))] = None,
    minimize: Annotated[Texts, _goal("--minimize", "NAMES", _names_help(-1))] = None,
    test: TestOption = "tension",
    test_temp: TestTempOption = 25.0,
    **limits: Any,
) -> Goal:
    """The goal that the goal and test options state."""
    return Goal(
        **limits,
        phase=phase or (),
        confidence=confidence,
        maximize=maximize or (),
        minimize=minimize or (),
        test=test,
        test_temp_c=test_temp,
    )


def space_options(
    elements: Annotated[Texts, _space("--elements", "Al,Co,Cr", "Elements to choose from.")] = None,
    exclude: Annotated[Texts, _space("--exclude", "Co", "Elements to leave out.")] = None,
    require: Annotated[Texts, _space("--require", "Ni", "Elements that must be in.")] = None,
    ranges: Annotated[
        Texts,
        _space(
            "--range",
            "Al=0:10",
            "Bounds of an element, or of a sum such as Al+Ti, in at%. May be repeated.",
        ),
    ] = None,
    min_elements: Annotated[Count, _space("--min-elements", "N", "Fewest elements.")] = None,
    max_elements: Annotated[Count, _space("--max-elements", "N", "Most elements.")] = None,
    step: Annotated[Number, _space("--step", "at%", "Amounts are multiples of this.")] = None,
    max_temp: Annotated[Number, _lab("--max-temp", "°C", "Hottest furnace setting.")] = None,
    max_time: Annotated[Number, _lab("--max-time", "h", "Longest single hold.")] = None,
    max_roll: Annotated[Number, _lab("--max-roll", "%", "Largest reduction in one step.")] = None,
    steps: Annotated[
        Texts,
        _lab(
            "--steps",
            "STEPS",
            f"Steps that the lab can do, of {', '.join(StepKind)}.",
        ),
    ] = None,
    require_steps: Annotated[
        Texts, _lab("--require-steps", "STEPS", "Steps that every route has.")
    ] = None,
) -> DesignSpace:
    """The design space that the space and lab options state. `--route` is each command's own."""
    return DesignSpace(
        elements=elements or None,
        exclude=exclude or (),
        require=require or (),
        ranges=_ranges(ranges or []),
        min_elements=min_elements,
        max_elements=max_elements,
        step_at_pct=step,
        max_temp_c=max_temp,
        max_time_h=max_time,
        max_roll_pct=max_roll,
        steps=steps or None,
        require_steps=require_steps or (),
    )


FixedRoute = Annotated[
    str | None, _lab("--route", "ROUTE", "Fix the process, as in 'roll 80% > anneal 800C 1h'.")
]


def _ranges(texts: list[str]) -> dict[str, tuple[float, float]]:
    ranges = {}
    for text in (part for given in texts for part in given.split(",")):
        found = re.fullmatch(
            r"\s*(\w[\w+ ]*?)\s*=\s*(\d*\.?\d+)\s*(?:[:-]\s*(\d*\.?\d+)\s*)?", text
        )
        if found is None:
            raise InputError(f"--range is {text!r}: give an element and its at%, as in Al=0:10")
        symbol, low, high = found.groups()
        if symbol in ranges:
            raise InputError(f"--range gives {symbol} twice: keep one")
        ranges[symbol] = (float(low), float(high or low))
    return ranges
