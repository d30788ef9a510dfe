"""Furnace runs: which steps can share one, and routes changed so that they do."""

from collections import Counter
from collections.abc import Collection, Iterator, Mapping
from dataclasses import replace
from functools import lru_cache
from itertools import islice, pairwise, product
from math import log
from typing import NamedTuple

from hea_design.alloys import Route, Step, StepKind
from hea_design.alloys.step import COLD_WORK
from hea_design.tables.tabular import Record

_NEAREST_RUNS = 2
_MOST_VARIANTS = 8


class Run(NamedTuple):
    """A load of the furnace. A route that takes the same step twice needs `visit` 1 and 2."""

    kind: StepKind
    temp_c: float | None
    time_h: float | None
    pressure_mpa: float | None
    visit: int


@lru_cache(maxsize=8192)
def runs_of(route: Route) -> dict[int, Run]:
    """The run of each step that needs a furnace, by the step's place in the route."""
    visits: Counter = Counter()
    runs = {}
    for place, step in enumerate(route):
        if step.kind not in COLD_WORK:
            setting = (step.kind, step.temp_c, step.time_h, step.pressure_mpa)
            visits[setting] += 1
            runs[place] = Run(*setting, visits[setting])
    return runs


def sharing_routes(route: Route, booked: Collection[Run]) -> Iterator[Route]:
    """Routes that need fewer new runs: each hot step moved to a booked run, or left out."""
    choices: list[list[Step | None]] = []
    hot = runs_of(route)
    for place, step in enumerate(route):
        if place not in hot or hot[place] in booked:
            choices.append([step])
            continue
        alike = sorted((r for r in booked if r.kind == step.kind), key=lambda r: _gap(r, step))
        moved = [
            replace(step, temp_c=run.temp_c, time_h=run.time_h, pressure_mpa=run.pressure_mpa)
            for run in alike[:_NEAREST_RUNS]
        ]
        choices.append([*moved, step] if moved else [None, step])
    for steps in islice(product(*choices), _MOST_VARIANTS):
        kept = [step for step in steps if step]
        # Two rollings with no anneal between them are one that is past the lab's limit.
        if not any(first.kind == second.kind for first, second in pairwise(kept)):
            yield Route(kept, route.origin)


def _gap(run: Run, step: Step) -> float:
    """In °C. Ten times the time does about what 70 °C does."""
    hotter = (run.temp_c or 0) - (step.temp_c or 0)
    return abs(hotter + 30 * log((run.time_h or 1) / (step.time_h or 1))) + abs(hotter) / 4


def schedule(routes: Mapping[str, Route]) -> list[Record]:
    """One record a run, in an order that every alloy can follow. `routes` is by id."""
    waiting = {id: list(runs_of(route).items()) for id, route in routes.items()}
    records: list[Record] = []
    while next_runs := [queue[0][1] for queue in waiting.values() if queue]:
        later = Counter(run for queue in waiting.values() for _, run in queue[1:])
        run = min(
            next_runs, key=lambda r: (later[r], r.kind != StepKind.HOMOGENIZE, -(r.temp_c or 0))
        )
        load = {id: q.pop(0)[0] for id, q in waiting.items() if q and q[0][1] == run}
        records.append(
            {
                "run": len(records) + 1,
                "step": run.kind.value,
                "temp_c": run.temp_c,
                "time_h": run.time_h and round(run.time_h, 4),
                "pressure_mpa": run.pressure_mpa,
                "ids": " ".join(load),
                "before": _grouped({id: _rolling_before(routes[id], p) for id, p in load.items()}),
                "after": _grouped({id: _work_after(routes[id], p) for id, p in load.items()}),
            }
        )
    return records


def _rolling_before(route: Route, place: int) -> str:
    """Cold rolling that no earlier run of the schedule has mentioned."""
    return " > ".join(map(str, route.steps[:place])) if place == min(runs_of(route)) else ""


def _work_after(route: Route, place: int) -> str:
    step = route.steps[place]
    end = min((later for later in runs_of(route) if later > place), default=len(route.steps))
    own = [step.reduction_pct and f"{step.kind} {step.reduction_pct:g}%", step.cooling]
    return " > ".join(map(str, filter(None, [*own, *route.steps[place + 1 : end]])))


def _grouped(work: Mapping[str, str]) -> str:
    texts = dict.fromkeys(filter(None, work.values()))
    return "; ".join(f"{text}: {' '.join(id for id in work if work[id] == text)}" for text in texts)
