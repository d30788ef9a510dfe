"""Phase classes, and the class that a list of observed phases falls in."""

import re
from enum import StrEnum

from hea_design.errors import InputError

_FCC = re.compile(r"fcc\d?|a1|γ|gamma|austenite")
_BCC = re.compile(r"bcc\d?|a2|ferrite")
_COMPOUND = re.compile(
    r"im|intermetallics?|sec\.?|b2|l[12][012]|d0\d\d?|c\d\d|laves.*|sigma|σ|mu|μ|chi|χ|eta|η|r"
    r"|omega|ω|γ'|carbides?|(m|cr)\d+c\d|(m|nb|ti|v|ta|zr|hf)c|other|hcp|a3|am|amorphous"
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
    def parse(cls, text: str) -> "Phase":
        """The class of text such as `fcc`, `FCC+L12` or `BCC + BCC + Laves`."""
        names = [name.strip() for name in str(text).lower().split("+")]
        for name in names:
            if not any(known.fullmatch(name) for known in (_FCC, _BCC, _COMPOUND)):
                raise InputError(f"{text!r} is no phase that is known: use {', '.join(cls)}")
        return cls.of(names)

    @classmethod
    def of(cls, names: list[str]) -> "Phase":
        """The class of these phases; whatever is not FCC or BCC counts as a compound."""
        fcc = any(_FCC.fullmatch(name.strip().lower()) for name in names)
        bcc = any(_BCC.fullmatch(name.strip().lower()) for name in names)
        if fcc == bcc:
            return cls.FCC_BCC if fcc else cls.OTHER
        if len(names) == 1:
            return cls.FCC if fcc else cls.BCC
        return cls.FCC_IM if fcc else cls.BCC_IM


PHASES = tuple(Phase)
