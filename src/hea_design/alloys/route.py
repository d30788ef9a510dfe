"""How an alloy is processed."""

import re
import unicodedata
from collections.abc import Iterable, Iterator
from dataclasses import dataclass
from enum import StrEnum
from functools import cached_property, lru_cache

from hea_design.alloys.step import STEP_NAME, Step
from hea_design.errors import InputError

MAX_STEPS = 16
MAX_ROUTE_LENGTH = 1000


class Origin(StrEnum):
    """The state that a route starts from. All but CAST stand for a history that is not known."""

    CAST = "as-cast"
    WROUGHT = "wrought"
    POWDER = "powder"
    FILM = "film"
    UNKNOWN = "unknown"


_ORIGINS = (
    {origin.value.replace("-", ""): origin for origin in Origin}
    | dict.fromkeys(("cast", "casting", "arcmelted", "arcmelting"), Origin.CAST)
    | {"other": Origin.UNKNOWN}
)
_step = lru_cache(maxsize=16384)(Step.parse)
_ARROW = re.compile(r"[-=]*>|[→⇒]")
_CONJUNCTION = re.compile(r"([,;+]|\b(?:and then|then|and|followed by)\b)", re.IGNORECASE)


@dataclass(frozen=True, init=False, repr=False)
class Route:
    """Ordered steps after casting, from text or from `Step`s.

    >>> str(Route("Roll 80 % > anneal 1073.15K 60min"))
    'roll 80% > anneal 800C 1h'
    """

    steps: tuple[Step, ...]
    origin: Origin

    def __init__(self, steps: str | Iterable[Step] = (), origin: Origin = Origin.CAST) -> None:
        if isinstance(steps, Route):
            origin = steps.origin
        elif isinstance(steps, str):
            steps, origin = _parse(steps, origin)
        checked = tuple(steps) if isinstance(steps, Iterable) else (steps,)
        if not all(isinstance(step, Step) for step in checked):
            raise InputError(f"a route is text or a sequence of Step, not {steps!r}")
        if len(checked) > MAX_STEPS:
            raise InputError(f"a route has at most {MAX_STEPS} steps, not {len(checked)}")
        object.__setattr__(self, "steps", checked)
        object.__setattr__(self, "origin", origin)

    def __iter__(self) -> Iterator[Step]:
        return iter(self.steps)

    def __str__(self) -> str:
        return self._text

    @cached_property
    def _text(self) -> str:
        start = [] if self.steps and self.origin == Origin.CAST else [self.origin]
        return " > ".join(map(str, [*start, *self.steps]))

    def __repr__(self) -> str:
        return f"Route({str(self)!r})"


@lru_cache(maxsize=4096)
def _parse(text: str, origin: Origin) -> tuple[tuple[Step, ...], Origin]:
    if len(text) > MAX_ROUTE_LENGTH:
        raise InputError(f"a route has at most {MAX_ROUTE_LENGTH} characters, not {len(text)}")
    if not text.strip():
        return (), origin
    parts = [
        part
        for between in _ARROW.split(unicodedata.normalize("NFKC", text))
        for part in _phrases(between)
    ]
    if (start := re.sub(r"[\W_]", "", parts[0].lower())) in _ORIGINS:
        origin, parts = _ORIGINS[start], parts[1:]
    try:
        if not all(part.strip() for part in parts):
            raise InputError("a > has no step beside it")
        return tuple(map(_step, parts)), origin
    except InputError as error:
        raise InputError(f"route {text!r}: {error}") from None


def _phrases(text: str) -> list[str]:
    """Text split at each comma, plus or `then` that the name of a further step follows."""
    first, *rest = _CONJUNCTION.split(text)
    phrases = [first]
    for conjunction, phrase in zip(rest[::2], rest[1::2], strict=True):
        is_start = re.sub(r"[\W_]", "", phrases[-1].lower()) in _ORIGINS
        if STEP_NAME.search(phrase) and (is_start or STEP_NAME.search(phrases[-1])):
            phrases.append(phrase)
        else:
            phrases[-1] += conjunction + phrase
    return phrases
