"""Phase classes, and the class that a list of observed phases falls in."""

import re
from enum import StrEnum

from hea_design.alloys.typography import normalized
from hea_design.errors import InputError

_FCC = re.compile(r"fcc[ #_-]?\d?|a1|γ|gamma|austenite|face[ -]cent(e?red) cubic")
_BCC = re.compile(r"bcc[ #_-]?\d?|a2|ferrite|body[ -]cent(e?red) cubic")
_COMPOUND = re.compile(
    r"im|intermetallics?|sec\.?|b2|l[12][012]|d0\d\d?|c\d\d|laves.*|sigma|σ|mu|μ|chi|χ|eta|η|r"
    r"|omega|ω|γ'|carbides?|(m|cr)\d+c\d|(m|nb|ti|v|ta|zr|hf)c|other|hcp|a3|am|amorphous"
    r"|γ''|gamma prime|e21|κ|kappa|δ|delta|ε|heusler|oxides?|silicides?|borides?|nitrides?"
    r"|precipitates?|second(ary)?|ordered (fcc|bcc)|hcp\d|c\d\d laves"
    r"|([a-z]{1,2}\d+[a-z]{1,2}\d*|nial)"
)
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
    def parse(cls, text: str) -> "Phase":
        """The class of text such as `fcc`, `FCC+L12` or `BCC + BCC + Laves`."""
        plain = normalized(str(text)).lower().replace("′", "'").replace("’", "'")
        plain = (
            re.sub(r"(?<=l[12])_(?=\d)", "", plain).replace("_im", "+im").replace("c_bcc", "c+bcc")
        )
        plain = re.sub(r"[_ ]ss\b", "", plain.replace("_plus_", "+"))
        plain = re.sub(r"\b2 ?x? ?([fb]cc)", r"\1+\1", plain)
        names = [_main_name(name) for name in _JOINS.split(plain)]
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


def _main_name(text: str) -> str:
    """A phase without its qualifiers. In `BCC (B2)`, the bracket names the structure."""
    words = _QUALIFIERS.sub("", text)
    name, *asides = (part.strip(" -") for part in re.split(r"[()]", words))
    if any(lattice.fullmatch(name) for lattice in (_FCC, _BCC)):
        same = _FCC if _FCC.fullmatch(name) else _BCC
        others = [aside for aside in asides if aside and not same.fullmatch(aside)]
        return name if not others else others[0] if _ORDERED.fullmatch(others[0]) else text
    return name


PHASES = tuple(Phase)
