"""The formula that a mistyped one was probably meant to be."""

import re
from functools import lru_cache

from hea_design.alloys.elements import ALLOYING_ELEMENTS, DEFAULT_ELEMENTS

# What parses, but is hardly ever meant: CO for Co, NB for Nb, and the letter O for a zero.
MISCASED = re.compile(
    rf"(?:{'|'.join(sorted(s.upper() for s in ALLOYING_ELEMENTS if len(s) == 2))})(?![a-z])|O\.\d"
)
_LOOKALIKES = {"ai": "Al", "a1": "Al"}


def likely_formula(text: str) -> str:
    """`text` with its letters read as the likeliest elements, and an O before a point as zero."""
    text = re.sub(r"(?<=[A-Za-z])(?<![CcMm])[Oo](?=\.\d)|(?<=[CcMm][Oo])[Oo](?=\.\d)", "0", text)
    return re.sub(r"A1(?=0\.|[A-Z])|[A-Za-z]+", lambda run: _spelt(run[0])[1] or run[0], text)


@lru_cache(maxsize=1024)
def _spelt(letters: str) -> tuple[float, str]:
    """The cheapest way to spell these letters in symbols: usual elements cost least."""
    best = [(0.0, "")] + [(float("inf"), "")] * len(letters)
    for end in range(1, len(letters) + 1):
        for start in range(max(end - 2, 0), end):
            typed = letters[start:end]
            symbol = _LOOKALIKES.get(typed.lower(), typed.capitalize())
            if symbol in ALLOYING_ELEMENTS:
                cost = (1 if symbol in DEFAULT_ELEMENTS else 3) + 0.5 * (symbol != typed)
                best[end] = min(best[end], (best[start][0] + cost, best[start][1] + symbol))
    return best[-1] if best[-1][0] < float("inf") else (best[-1][0], "")
