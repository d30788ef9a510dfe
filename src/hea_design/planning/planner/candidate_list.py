"""A user's own list of alloys to pick from."""

import os
from collections import Counter
from collections.abc import Iterable

from hea_design.alloys import Alloy, Route
from hea_design.alloys.alloy import checked_alloy
from hea_design.alloys.route import UNKNOWN_ROUTE
from hea_design.errors import InputError
from hea_design.planning.settings import Settings
from hea_design.planning.store.settings_file import in_file_terms
from hea_design.tables.dataset import Dataset

MAX_CANDIDATES = 100_000
CandidateList = str | os.PathLike[str] | Dataset | Iterable[Alloy]


def allowed_candidates(
    candidates: CandidateList, settings: Settings
) -> tuple[dict[Alloy, dict], list[str]]:
    """The candidates within the stated space and lab limits, with their own columns; and notes."""
    if isinstance(candidates, str | os.PathLike) or hasattr(candidates, "itertuples"):
        from hea_design.tables.reading.reader import read_table

        candidates = read_table(candidates)
    if isinstance(candidates, Dataset):
        listed = [(row.alloy, dict(row.extra)) for row in candidates]
    else:
        listed = [(alloy, {}) for alloy in candidates]
    if not 0 < len(listed) <= MAX_CANDIDATES:
        raise InputError(f"there are {len(listed):,} candidates: give 1 to {MAX_CANDIDATES:,}")
    space, default = settings.space, settings.space.route or Route()
    allowed: dict[Alloy, dict] = {}
    refused: Counter[str] = Counter()
    notes: dict[str, None] = {}
    for given, columns in listed:
        checked_alloy(given)
        alloy = Alloy(given.composition, default if given.route == UNKNOWN_ROUTE else given.route)
        if given.route == UNKNOWN_ROUTE:
            notes[f"Candidates with no route are taken to be: {default}."] = None
        if reason := space.refusal(alloy):
            refused[reason] += 1
        else:
            allowed.setdefault(alloy, columns)
    if refused:
        causes = "; ".join(f"{in_file_terms(why)} ({n})" for why, n in refused.most_common(4))
        text = f"{refused.total()} of {len(listed)} candidates break a limit: {causes}"
        if not allowed:
            raise InputError(f"{text}. Add others, or loosen campaign.toml")
        notes[f"{text}."] = None
    return allowed, list(notes)
