"""Text as papers and spreadsheets set it, made plain."""

import re
import unicodedata

# A raised figure is a footnote's, unless it is a power of ten or of a unit.
_FOOTNOTE = re.compile(r"(?<![⁰¹²³⁴-⁹⁻])(?<!\b10)(?<!\b[cmµμn]m)(?<!\bm)[⁰¹²³⁴-⁹]+⁾?|[ᵃᵇᶜᵈᵉ†‡]+⁾?")
_LATEX = {r"\pm": "±", r"^\circ": "°", r"\mu": "μ", r"\sigma": "σ", r"\gamma": "γ", r"\sim": "~"}


def normalized(text: str) -> str:
    """`text` without footnote marks, LaTeX, subscripts and the other variant forms of Unicode."""
    if "\\" in text:
        for command, sign in _LATEX.items():
            text = text.replace(command, sign)
        text = text.replace("$", "")
    return text if text.isascii() else unicodedata.normalize("NFKC", _FOOTNOTE.sub("", text))


def uncited(text: str) -> str:
    """`text` without a closing citation, such as ` [12]` or ` [3, 5-7]`."""
    return re.sub(r"(?<=\S) \[[1-9]\d{0,2}(?:[,–-] ?[1-9]\d{0,2})*\]$", "", text)
