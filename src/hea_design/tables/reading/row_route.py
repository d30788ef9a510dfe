"""A row's route, joined from all the columns that hold a part of it."""

import re
from collections.abc import Sequence
from dataclasses import replace
from functools import lru_cache

from hea_design.alloys import Cooling, Origin, Route, Step, StepKind
from hea_design.alloys.step import HEAT_TREATMENTS
from hea_design.errors import InputError
from hea_design.tables.reading.cells import Cell, is_missing
from hea_design.tables.reading.columns.column import Column
from hea_design.tables.reading.columns.headers import SYNTHESIS
from hea_design.tables.reading.columns.process import (
    NOT_DONE,
    STAGES,
    WORKING,
    route_parser,
    staged_route,
)
from hea_design.tables.reading.free_text import stated

_ORDER = list(dict.fromkeys(kind for kind in STAGES.values() if kind))
_AS_CAST = re.compile(r"as[\s_-]*cast", re.IGNORECASE)


class RouteReader:
    """Reads the columns of route text and of settings."""

    def __init__(self, columns: Sequence[Column]) -> None:
        self._texts = {c: route_parser(c) for c in columns if c.field == "route"}
        self._staged = [column for column in columns if column.is_process]
        self._working = [
            c.index for c in self._staged if STAGES.get(c.field.partition(".")[0]) in WORKING
        ]
        self._indices = [column.index for column in (*self._texts, *self._staged)]
        self._read = lru_cache(maxsize=16384)(self._route_of)  # rows repeat their routes

    def read(self, cells: list[Cell]) -> Route | None:
        """None if the row says nothing of its process."""
        try:
            return self._read(tuple([cells[index] for index in self._indices]))
        except InputError as error:
            ways_out = [column.way_out for column in self._texts if cells[column.index] != ""]
            raise InputError(error, *ways_out, field=error.field) from None

    def _route_of(self, cells: tuple[Cell, ...]) -> Route | None:
        written: Route | None = None
        unread, is_as_cast, last = [], False, -1
        texts = list(zip(self._texts.items(), cells, strict=False))
        actual = [(each, c) for each, c in texts if _is_actual(each[0]) and not is_missing(c)]
        for (column, parse), cell in actual or texts:
            text, is_whole = str(cell), column.header.lower() == "route"
            if is_missing(cell) and (
                is_whole or not (column.is_adopted or NOT_DONE.fullmatch(text)) or text in ("", "?")
            ):
                continue
            try:
                part = Route() if NOT_DONE.fullmatch(text) or is_missing(cell) else parse(text)
            except InputError as error:
                unread.append((column, text, error))
                continue
            is_state = not (column.is_adopted or re.search(SYNTHESIS, column.header.lower()))
            is_as_cast |= is_state and bool(_AS_CAST.fullmatch(text))
            written, last = _joined(written, part, is_later=True), column.index
        staged, cooling = staged_route(self._staged, cells[len(self._texts) :], written)
        is_later = any(index > last for index in self._working)
        route = _joined(written, staged, is_later) if staged else written
        if route and is_as_cast and (route.steps or route.origin != Origin.CAST):
            raise InputError(f"its route is as-cast, but its process columns say {route}")
        for column, text, refusal in unread:
            if column.header.lower() == "route" or not (
                route and route.steps and _only_names(text, route)
            ):
                raise refusal
        return (route and cooling and _cooled(route, cooling)) or route


def _is_actual(column: Column) -> bool:
    """Whether it holds what was really done, in place of a plan."""
    return column.header.lower().startswith("actual")


def _only_names(text: str, route: Route) -> bool:
    """Whether text that is no route is a name, such as `A800`, or says no more than the route."""
    statement = stated(text)
    settings = {item for step in route for item in step.settings.items()}
    is_covered = route.covers(Route(statement.steps)) and settings.issuperset(statement.loose)
    return is_covered and not (statement.unreadable or statement.names_test)


def _joined(first: Route | None, second: Route, is_later: bool) -> Route:
    """The steps of both, in the usual order. `is_later` if the second's column is further right."""
    if first is None:
        return second
    origin = second.origin if first.origin == Origin.CAST else first.origin
    if first.covers(second) or second.covers(first):
        return Route((first if first.covers(second) else second).steps, origin)
    steps, matched = list(first.steps), set[int]()
    for step in second:
        alike = [own for own in steps if own.kind == step.kind and id(own) not in matched]
        agreeing = [own for own in alike if _agree(own, step)]
        if alike and len(agreeing) != 1:
            raise InputError(f"its route is {first}, but its process columns say {second}")
        if agreeing:
            at = steps.index(agreeing[0])
            steps[at] = replace(agreeing[0], **step.settings)
        else:
            rank = _ORDER.index(step.kind)
            at = max(
                (i + 1 for i, own in enumerate(steps) if _ORDER.index(own.kind) <= rank), default=0
            )
            if (
                is_later
                and step.kind in WORKING
                and any(s.kind == StepKind.ANNEAL and s in first.steps for s in steps[at:])
            ):
                raise InputError(
                    f"it is not clear whether {step} came before or after {first}: write the "
                    "steps in one route, in their order"
                )
            steps.insert(at, step)
        matched.add(id(steps[at]))
    return Route(steps, origin)


def _agree(first: Step, second: Step) -> bool:
    return all(first.settings.get(name, value) == value for name, value in second.settings.items())


def _cooled(route: Route, cooling: Cooling) -> Route:
    """The route, with this end to its last heat treatment unless that has its own."""
    steps = list(route.steps)
    if heated := [index for index, step in enumerate(steps) if step.kind in HEAT_TREATMENTS]:
        steps[heated[-1]] = replace(steps[heated[-1]], cooling=steps[heated[-1]].cooling or cooling)
    return Route(steps, route.origin)
