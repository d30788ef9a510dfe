"""The versions of what users have stored, and the way from each to the next."""

from collections.abc import Callable, Collection, Iterable
from dataclasses import dataclass
from typing import Any

from hea_design.errors import InputError

Stored = dict[str, Any]
_NEW_FIELDS = "new_fields"


@dataclass(frozen=True)
class Format:
    """`migrations[i]` turns what was stored in format i + 1 into format i + 2.

    Results are stored beside their user's own columns. `first_fields` are the names that are fields
    in format 1, and never change. A later field counts as one only where it is declared.
    """

    migrations: tuple[Callable[[Stored], Stored], ...] = ()
    first_fields: frozenset[str] = frozenset()

    @property
    def version(self) -> int:
        """The format that is written now."""
        return 1 + len(self.migrations)

    def checked(self, version: object) -> int:
        """Refuse what a later release wrote."""
        if type(version) is not int or not 1 <= version <= self.version:
            raise InputError(
                f"its format is {version!r}, and this version reads format {self.version}: "
                "upgrade hea-design"
            )
        return version

    def migrated(self, stored: Stored, version: object) -> Stored:
        """What was stored in this version, as it would be stored now."""
        for migration in self.migrations[self.checked(version) - 1 :]:
            stored = migration(stored)
        return stored

    def declaration(self, fields: Iterable[str]) -> Stored:
        """What to store beside values of these fields."""
        later = sorted(set(fields) - self.first_fields)
        return {_NEW_FIELDS: later} if later else {}

    def fields_in(self, stored: Stored) -> Collection[str]:
        """The names that are fields in what was stored. Any other is a user's own column."""
        return self.first_fields.union(stored.get(_NEW_FIELDS, ()))
