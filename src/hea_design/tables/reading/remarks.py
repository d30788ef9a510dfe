"""Cells of the user's own columns that state a process or a test which their row does not have."""

import re
from collections.abc import Iterator, Sequence
from functools import cache, lru_cache, partial

from hea_design.alloys import Condition, Route, Step, StepKind
from hea_design.alloys.elements import ALLOYING_ELEMENTS
from hea_design.alloys.properties import ELONGATION
from hea_design.errors import Message
from hea_design.tables.reading.columns.column import IGNORE, Column
from hea_design.tables.reading.columns.lookalikes import is_about_its_row
from hea_design.tables.reading.columns.process import NOT_DONE
from hea_design.tables.reading.context import TEST_OR_ROUTE, Claim, claims_of
from hea_design.tables.reading.free_text import OF_THE_FURNACE, remarks_in, stated
from hea_design.tables.reading.glossary import in_english
from hea_design.tables.reading.row import Row

_CODES = {"CR": "rolled", "CW": "rolled", "HR": "hot rolled", "HW": "hot worked"}
_LONGEST = 200
_TIME = re.compile(r"\d\s*(h|min)")
_NUMBERS = re.compile(r"(?<![NE\d])(?!6892)\d+")  # but not those of LN2 and of standards
_SHARE = r"\d[\d.]* ?(?:at|wt|mol)?\.? ?%"
_ADDITION = re.compile(
    rf"{_SHARE} ?(?:of )?([A-Z][a-z]?)\b(?!-)|^([A-Z][a-z]?)[ :=]*{_SHARE}$"
    r"|\b([A-Z][a-z]?)[ -](?:doped|added)|(?:doped|alloyed) with ([A-Z][a-z]?)\b"
)
_STOPPED = re.compile(
    r"(?i)\b(no (fracture|failure|break)\b(?! surface)|(not|n't) (fracture|break|broken|fail)"
    r"|un(broken|fractured)|test (was )?(stopped|interrupted|aborted)|^stopped"
    r"|(broke|failed|fractured) (outside|(at|in) (the )?(grip|shoulder)))"
)
_BROKEN = re.compile(r"(?i)(specimen )?(fractured|broken?)\W*(y\w*/n\w*\W*)?")
_OF_ADDITIONS = re.compile(r"dop(ant|ing|ed)|additions?\b|additives?$|interstitial", re.IGNORECASE)


class Remarks:
    """Holds each row against its own notes, and keeps the first that disagrees in each column."""

    def __init__(self, columns: Sequence[Column]) -> None:
        self._columns = columns
        self._watched = [
            column
            for column in columns
            if (column.is_unknown and is_about_its_row(column)) or column.field == "own:note"
        ]
        self._claims = lru_cache(maxsize=4096)(self._claims_in)
        self._is_uniform = cache(self._holds_only_remarks)
        self._first: dict[Column, tuple[int, str, Claim]] = {}
        self._of_all = [
            (column, str(cell), claim)
            for column in self._watched
            for cell in column.sample
            if stated(str(cell)).is_of_all_rows
            for claim in self._claims(str(cell))
        ]
        self._seen: set[tuple[Route, Condition]] = set()

    def check(self, row: Row, route: Route, condition: Condition) -> None:
        """Note what this row's cells say that its alloy, route and test do not."""
        number, cells, composition = row.number, row.cells, row.composition
        if self._of_all and (route, condition) not in self._seen:
            self._seen.add((route, condition))
            for column, note, claim in self._of_all:
                if not claim.holds(route, condition):
                    remedy = claim.remedy or "move that to a line above the header"
                    self._first.setdefault(column, (number, note, claim._replace(remedy=remedy)))
        for column in self._watched:
            text = cells[column.index]
            for symbol in _additions(column.header, text) if isinstance(text, str) else ():
                if composition and symbol not in composition:
                    remedy = f"put the {symbol} in the composition"
                    claim = Claim(symbol, "formula", lambda *_: False, remedy)
                    self._first.setdefault(column, (number, str(text), claim))
            if _says_stopped(column.header, str(text)) and _has_exact_strain(row):
                remedy = "write its elongation as a lower bound, such as >50,"
                claim = Claim(str(text), ELONGATION.column, lambda *_: False, remedy)
                self._first.setdefault(column, (number, str(text), claim))
            # Names that differ only in their numbers are judged once.
            if isinstance(text, str) and self._claims(_NUMBERS.sub("150", text)):
                for claim in self._claims(text):
                    if not claim.holds(route, condition) and self._is_meant(claim, text, column):
                        self._first.setdefault(column, (number, text, claim))

    def problems(self) -> list[str]:
        """One for each column with such a cell."""
        problems: list[str] = []
        for column, (number, text, claim) in self._first.items():
            fields = claim.field.replace("origin", "route").split(" or ")
            is_uniform = self._is_uniform(column) and fields != ["unit"]
            if len(fields) > 1:  # a temperature alone, or a treatment with no name
                fields = ["anneal"] if _TIME.search(text) else [fields[0], "anneal_temp_c"]
            advice = (
                Message("give ", column.mapped_to(*fields, IGNORE))
                if is_uniform
                else Message(
                    f"state that under {fields[0]} too or, if it is not meant so, give ",
                    column.mapped_to(IGNORE),
                )
            )
            if fields == ["anneal"] and any(step.kind == StepKind.ANNEAL for step in self._steps()):
                advice = Message("add that step to the route, or give ", column.mapped_to(IGNORE))
            if claim.field == "scale":
                advice = Message(claim.remedy)
            elif claim.remedy:
                advice = Message(
                    f"{claim.remedy} or, if it is not meant so, give ", column.mapped_to(IGNORE)
                )
            where = (
                ", but row {} does not"
                if stated(text).is_of_all_rows
                else (" in row {}, which that row's alloy, route, test and units do not")
            )
            problems.append(
                Message(
                    f"column {column.name!r} says {text[:60]!r}{where.format(number)}: ",
                    advice,
                )
            )
        return problems

    def _steps(self) -> Iterator[Step]:
        cells = (cell for c in self._columns if c.field == "route" for cell in c.sample)
        return (step for cell in cells for step in stated(str(cell)).steps)

    def _is_meant(self, claim: Claim, text: str, column: Column) -> bool:
        """A temperature such as `100C` may be a name, except in a column of them."""
        is_sure = claim.field != TEST_OR_ROUTE or claim.text.startswith("-") or _TIME.search(text)
        return bool(is_sure or OF_THE_FURNACE.search(text)) or self._is_uniform(column)

    def _holds_only_remarks(self, column: Column) -> bool:
        return all(self._claims(str(c)) or stated(str(c)).is_all for c in column.sample)

    def _claims_in(self, text: str) -> list[Claim]:
        remarks = remarks_in(_CODES.get(text, text))
        claims = [claim for statement in remarks for claim in claims_of(statement, self._columns)]
        remedy = "give that row the route that was followed"
        omitted = {kind for statement in remarks for kind in statement.omitted}
        return claims + [Claim(text, "route", partial(_lacks, omitted), remedy)] * bool(omitted)


def _has_exact_strain(row: Row) -> bool:
    return ELONGATION.column in row.values.keys() - row.lower_bounds


def _lacks(kinds: set[StepKind], route: Route, condition: Condition) -> bool:
    return kinds.isdisjoint(step.kind for step in route)


@lru_cache(maxsize=4096)
def _says_stopped(header: str, text: str) -> bool:
    is_stopped = _STOPPED.search(in_english(text))
    return bool(is_stopped or (_BROKEN.fullmatch(header) and NOT_DONE.fullmatch(text)))


@lru_cache(maxsize=4096)
def _additions(header: str, text: str) -> list[str]:
    """The elements that a cell such as `0.5 at% C` adds to its alloy."""
    if _OF_ADDITIONS.search(header):
        found = re.findall(r"(?<![A-Za-z])[A-Z][a-z]?(?![A-Za-z])", text)
    else:
        found = ["".join(groups) for groups in _ADDITION.findall(text[:_LONGEST])]
        found = [symbol for symbol in found if symbol != "O"]  # an impurity, unless headed so
    return [symbol for symbol in found if symbol in ALLOYING_ELEMENTS]
