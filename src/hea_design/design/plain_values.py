"""Reading the plain values that goals and design spaces are given as."""

import re
from collections.abc import Iterable, Mapping
from dataclasses import fields
from typing import Any

from hea_design.alloys.elements import checked_symbol
from hea_design.errors import InputError, Option


def names_in(option: str, given: object) -> tuple[str, ...]:
    """The distinct names in `"Al,Co"`, `["Al", "Co"]` or `["Al,Co", "Cr"]`."""
    if given is None:
        return ()
    texts = list(given) if isinstance(given, Iterable) and not isinstance(given, str) else [given]
    if not all(isinstance(text, str) for text in texts):
        raise InputError(Option(option), f" is {given!r}: give a name or a list of names")
    names = (name.strip() for text in texts for name in re.split("[,;]", str(text)))
    return tuple(dict.fromkeys(name for name in names if name))


def symbols_in(option: str, given: object) -> tuple[str, ...]:
    """The distinct element symbols in what `names_in` takes. Spaces part them too."""
    words = (word for text in names_in(option, given) for word in text.split())
    return tuple(dict.fromkeys(map(checked_symbol, words)))


def from_plain(cls: Any, values: Mapping[str, Any], what: str) -> Any:
    """The dataclass `cls` with these values, refusing keys that it does not have."""
    known = [field.name for field in fields(cls) if field.init]
    if not isinstance(values, Mapping):
        raise InputError(f"{what} is {values!r}: give a table with keys from {', '.join(known)}")
    if unknown := [key for key in values if key not in known]:
        raise InputError(f"{what} has no key {unknown[0]!r}: use {', '.join(known)}")
    return cls(**values)
