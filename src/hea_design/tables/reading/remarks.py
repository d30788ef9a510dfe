"""Cells of the user's own columns that state a process or a test which their row does not have."""

import re
from collections.abc import Sequence
from functools import cache, lru_cache

from hea_design.alloys import Condition, Route
from hea_design.errors import Message
from hea_design.tables.reading.cells import Cell
from hea_design.tables.reading.columns.column import IGNORE, Column
from hea_design.tables.reading.columns.lookalikes import is_about_its_row
from hea_design.tables.reading.context import TEST_OR_ROUTE, Claim, claims_of
from hea_design.tables.reading.statements import remarks_in

_CODES = {"CR": "rolled", "CW": "rolled", "HR": "hot rolled", "HW": "hot worked"}
_TIME = re.compile(r"\d\s*(h|min)")
_NUMBERS = re.compile(r"\d+")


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

    def check(self, number: int, cells: list[Cell], route: Route, condition: Condition) -> None:
        """Note what this row's cells say that its route and test do not."""
        for column in self._watched:
            text = cells[column.index]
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
            problems.append(
                Message(
                    f"column {column.name!r} says {text[:60]!r} in row {number}, which that row's "
                    f"route, test and units do not: ",
                    advice,
                )
            )
        return problems

    def _is_meant(self, claim: Claim, text: str, column: Column) -> bool:
        """A temperature alone says something only in a column of them."""
        return claim.field != TEST_OR_ROUTE or bool(_TIME.search(text)) or self._is_uniform(column)

    def _holds_only_remarks(self, column: Column) -> bool:
        return all(self._claims(str(cell)) for cell in column.sample)

    def _claims_in(self, text: str) -> list[Claim]:
        remarks = remarks_in(_CODES.get(text, text))
        return [claim for statement in remarks for claim in claims_of(statement, self._columns)]
