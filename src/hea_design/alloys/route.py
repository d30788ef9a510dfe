"""How an alloy is processed."""

import re
from collections.abc import Iterable, Iterator
from dataclasses import dataclass
from enum import StrEnum
from functools import cached_property, lru_cache
from itertools import dropwhile

from hea_design.alloys.step import COLD_WORK, STEP_NAME, Step, StepKind
from hea_design.alloys.typography import normalized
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


_ORIGIN_NAMES = {  # without spaces and punctuation
    Origin.CAST: r"(as|suction|drop|die)?cast(ing)?|ac|va[mr]|vim"
    r"|(as|vacuum)?(arc|induction|levitation)melt(ed|ing)",
    Origin.WROUGHT: r"wrought",
    Origin.POWDER: r"powder(metallurgy)?|pm|sps|vhp|(as|sparkplasma)?sinter(ed|ing)",
    Origin.FILM: r"(thin)?film|(magnetron)?sputter(ed|ing)",
    Origin.UNKNOWN: r"unknown|other",
}
_step = lru_cache(maxsize=16384)(Step.parse)
_ARROW = re.compile(r"[-=]*>|[→⇒]")
_CONJUNCTION = re.compile(r"([,;+]|\b(?:and then|then|and|followed by)\b)", re.IGNORECASE)
_HEAT_AND_TIME = re.compile(r"\s*A?\s*(\d+\s*°?\s*[CK]\b\D*\d[\d.]*\s*(?:h|min|s).*)")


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

    def covers(self, other: Route) -> bool:
        """Whether all that `other` says of each of its steps is also said here."""
        return all(any(own.covers(step) for own in self) for step in other)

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
    plain = re.sub(r"(?<!\w)STA\s*$", "anneal > age", normalized(text))
    parts = [part for between in _ARROW.split(plain) for part in _phrases(between)]
    if start := _origin_named(parts[0]):
        origin, parts = start, list(dropwhile(lambda part: _origin_named(part) == start, parts))
    try:
        if not all(part.strip() for part in parts):
            raise InputError("a > has no step beside it")
        return tuple(map(_step, parts)), origin
    except InputError as error:
        raise InputError(f"route {text!r}: {error}") from None


def _origin_named(text: str) -> Origin | None:
    name = re.sub(r"[\W_]", "", text.lower())
    return next((o for o, names in _ORIGIN_NAMES.items() if re.fullmatch(names, name)), None)


def _phrases(text: str) -> list[str]:
    """Text split at each comma, plus or `then` that the name of a further step follows."""
    first, *rest = _CONJUNCTION.split(text)
    phrases = [first]
    for conjunction, phrase in zip(rest[::2], rest[1::2], strict=True):
        is_start = _origin_named(phrases[-1])
        if (heat := _unnamed_heat(phrase)) and (
            _is_cold_rolling(phrases[-1]) or _unnamed_heat(phrases[-1].removeprefix("anneal "))
        ):
            phrases.append(heat)
        elif _is_cold_rolling(phrase) and (heat := _unnamed_heat(phrases[-1])):
            phrases[-1:] = [heat, phrase]
        elif is_start or (STEP_NAME.search(phrase) and STEP_NAME.search(phrases[-1])):
            phrases.append(phrase)
        else:
            phrases[-1] += conjunction + phrase
    sides = re.split(r"\b(?:after|following)\b", text, flags=re.IGNORECASE)
    is_reversed = len(phrases) == 1 and len(sides) == 2 and all(map(STEP_NAME.search, sides))
    return sides[::-1] if is_reversed else phrases


def _unnamed_heat(phrase: str) -> str | None:
    """The step that a bare `800C/1h` stands for beside cold rolling."""
    heat = None if STEP_NAME.search(phrase) else _HEAT_AND_TIME.fullmatch(phrase)
    return f"anneal {heat[1]}" if heat else None


def _is_cold_rolling(phrase: str) -> bool:
    """A bare `rolled` may be hot, and then a temperature after it is its own."""
    name = STEP_NAME.search(phrase)
    return bool(name and name[0][0] in "cC" and StepKind.parse(name[0]) in COLD_WORK)


UNKNOWN_ROUTE = Route(origin=Origin.UNKNOWN)
