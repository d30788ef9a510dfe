"""Phases by name, the list of them that was seen in an alloy, and the class that it falls in."""

import re
from collections.abc import Iterable
from dataclasses import dataclass
from enum import StrEnum
from functools import lru_cache

from hea_design.alloys.typography import normalized
from hea_design.errors import InputError


class NamedPhase(StrEnum):
    """Sigma stands for mu and their kin too. A second FCC or BCC lattice is `other`."""

    FCC = "FCC"
    BCC = "BCC"
    HCP = "HCP"
    L12 = "L12"
    B2 = "B2"
    SIGMA = "sigma"
    LAVES = "Laves"
    CARBIDE = "carbide"
    OTHER = "other"

    @property
    def label(self) -> str:
        """As it is printed for people."""
        return "L1₂" if self == NamedPhase.L12 else self.value


NAMED_PHASES = tuple(NamedPhase)
MATRICES, SECOND_PHASES = NAMED_PHASES[:2], NAMED_PHASES[2:]
UNNAMED = "IM"

# In lower case, and in order of precedence. None is a further phase that is not named.
SPELLINGS: dict[NamedPhase | None, str] = {
    NamedPhase.L12: r"l1 ?2|γ'(?!')|gamma[ -]?prime|gamma'(?!')|ordered fcc|(ni|co)3al",
    NamedPhase.B2: r"b2|ordered bcc|nial",
    NamedPhase.LAVES: r"(c\d\d )?laves.*|c1[45]|c36|(cr|fe|co)2(nb|ta|zr|hf|ti)|v2(zr|hf)",
    NamedPhase.SIGMA: r"sigma|σ|mu|μ|chi|χ|r|d8[5b]",
    NamedPhase.CARBIDE: r"carbides?|(m|cr)\d+c\d?|(m|nb|ti|v|ta|zr|hf)c|e21|κ|kappa",
    NamedPhase.HCP: r"hcp\d?|a3|ε",
    NamedPhase.FCC: r"fcc[ #_-]?\d?|a1|γ|gamma|austenite|face[ -]cent(e?red) cubic",
    NamedPhase.BCC: r"bcc[ #_-]?\d?|a2|ferrite|body[ -]cent(e?red) cubic",
    None: r"im|intermetallics?|sec\.?|precipitates?|second(ary)?",
    NamedPhase.OTHER: r"other|l[12][012]|d0\d\d?|c\d\d|eta|η|omega|ω|am|amorphous|γ''|δ|delta"
    r"|heusler|oxides?|silicides?|borides?|nitrides?|[a-z]{1,2}\d+[a-z]{1,2}\d*",
}
_ORDERED = re.compile(r"b2|l[12][012]|d0\d\d?")
_JOINS = re.compile(r"[+,;/&]|\b(?:and|with)\b")
_QUALIFIERS = re.compile(
    r"\b(single|dual|phases?|matrix|minor|major|traces?|disordered|solid solution|only|type)\b"
)


class Phase(StrEnum):
    """FCC and BCC are single phases; IM is an intermetallic, a carbide or a second lattice."""

    FCC = "FCC"
    BCC = "BCC"
    FCC_BCC = "FCC+BCC"
    FCC_IM = "FCC+IM"
    BCC_IM = "BCC+IM"
    OTHER = "other"

    @classmethod
    def parse(cls, text: str) -> Phase:
        """The class of text such as `fcc`, `FCC+L12` or `BCC + BCC + Laves`."""
        return Phases.parse(str(text)).phase


PHASES = tuple(Phase)


@dataclass(frozen=True)
class Phases:
    """What was seen in one alloy. With `has_unnamed`, a phase that is not listed may be there too.

    >>> seen = Phases.parse("γ + γ′ + σ")
    >>> str(seen), seen.phase.value
    ('FCC+L12+sigma', 'FCC+IM')
    """

    names: frozenset[NamedPhase]
    has_unnamed: bool = False

    @staticmethod
    @lru_cache(maxsize=1024)
    def parse(text: str) -> Phases:
        """Read phases as users write them. A class's name reads as what it leaves open."""
        found = []
        for name in map(_main_name, _JOINS.split(plain_spelling(text))):
            spelt = [phase for phase, pattern in SPELLINGS.items() if re.fullmatch(pattern, name)]
            if not spelt:
                known = f"{', '.join(NamedPhase)} or {UNNAMED}, joined by +"
                raise InputError(f"{text!r} is no phase that is known: use {known}")
            found.append(spelt[0])
        return Phases.of([None] if found == [NamedPhase.OTHER] else found)

    @classmethod
    def of(cls, found: Iterable[NamedPhase | None]) -> Phases:
        """From one entry a phase, with None for one that has no name."""
        found = list(found)
        twice = [NamedPhase.OTHER for matrix in MATRICES if found.count(matrix) > 1]
        return cls(frozenset(filter(None, found + twice)), None in found)

    @property
    def phase(self) -> Phase:
        """The class."""
        fcc, bcc = (matrix in self.names for matrix in MATRICES)
        if fcc == bcc:
            return Phase.FCC_BCC if fcc else Phase.OTHER
        if len(self.names) == 1 and not self.has_unnamed:
            return Phase.FCC if fcc else Phase.BCC
        return Phase.FCC_IM if fcc else Phase.BCC_IM

    def refines(self, other: Phases) -> bool:
        """Whether `other` is no more than this one's class, or this with some names left open."""
        is_open = other.has_unnamed or other.phase == Phase.FCC_BCC == str(other)
        is_within = self.phase == other.phase and other.names <= self.names
        is_within &= other.names < self.names or not self.has_unnamed
        return self != other and is_open and is_within

    def named_by(self, other: Phases) -> Phases:
        """`other` if it says the same in more detail, and else this."""
        return other if other.refines(self) else self

    def __str__(self) -> str:
        names = [name.value for name in NamedPhase if name in self.names]
        return "+".join(names + [UNNAMED] * self.has_unnamed) if names else Phase.OTHER.value


def plain_spelling(text: str) -> str:
    """In lower case, with primes, subscripts and joins as `SPELLINGS` has them."""
    plain = normalized(text).lower().replace("′", "'").replace("’", "'")
    plain = re.sub(r"(?<=l[12])_(?=\d)", "", plain).replace("_im", "+im").replace("c_bcc", "c+bcc")
    plain = re.sub(r"[_ ]ss\b", "", plain.replace("_plus_", "+"))
    return re.sub(r"\b2 ?x? ?([fb]cc)", r"\1+\1", plain)


def _main_name(text: str) -> str:
    """A phase without its qualifiers. In `BCC (B2)`, the bracket names the structure."""
    words = _QUALIFIERS.sub("", text)
    name, *asides = (part.strip(" -") for part in re.split(r"[()]", words))
    for same in (SPELLINGS[matrix] for matrix in MATRICES):
        if re.fullmatch(same, name):
            others = [aside for aside in asides if aside and not re.fullmatch(same, aside)]
            return name if not others else others[0] if _ORDERED.fullmatch(others[0]) else text
    return name
