"""Planning the next round, and entering it in the ledger."""

from collections.abc import Mapping

import numpy as np

from hea_design.alloys import Alloy
from hea_design.alloys.alloy import is_room_temperature
from hea_design.alloys.properties import APART_FROM_TEST, bound_names
from hea_design.alloys.weighing import weigh
from hea_design.design.checks import check
from hea_design.design.optimise.engine import Progress
from hea_design.design.scoring import Guards
from hea_design.design.search.search import search
from hea_design.errors import InputError
from hea_design.models.predictions import Predictions
from hea_design.planning.planner.acquisition import searched_pool
from hea_design.planning.planner.batch import Batch, choose_batch
from hea_design.planning.planner.reasons import outlook, reasons
from hea_design.planning.records import PREDICTED
from hea_design.planning.settings import Lab
from hea_design.planning.state import CampaignState
from hea_design.planning.store.result import PENDING, TEST
from hea_design.planning.store.round_sheets import sheets_of
from hea_design.planning.store.settings_file import in_file_terms
from hea_design.planning.suggestions import NothingToSuggest, Suggestions
from hea_design.tables.own_columns import free_name
from hea_design.tables.tabular import Record


def next_round(
    state: CampaignState,
    count: int,
    candidates: Mapping[Alloy, dict] | None,
    seed: int,
    notes: list[str],
    progress: Progress | None,
) -> Suggestions:
    """Plan a round and enter it in the ledger."""
    notes = [*state.notes, *notes]
    if refused := [reason for alloy in candidates or () if (reason := state.refusal(alloy))]:
        if len(refused) == len(candidates or ()):
            raise InputError(f"no candidate can be predicted: {refused[0]}")
        notes.append(f"The model cannot predict {len(refused)} of the candidates: {refused[0]}.")
    batch = _plan(state, count, candidates, seed, progress)
    settings, ledger = state.settings, state.ledger
    source = "the space" if candidates is None else "the candidates"
    runs = settings.lab.furnace_runs
    causes = (
        f"all that is left in {source} repeats an experiment, breaks a limit or cannot be made"
        + f" in {runs} furnace runs" * (runs is not None)
    )
    if not batch.picks:
        advice = "Loosen campaign.toml." if candidates else _blockers(state)
        raise NothingToSuggest(f"There is no alloy to suggest: {causes}. {advice}")
    if len(batch.picks) < count:
        notes.append(f"Only {len(batch.picks)} of {count} alloys were found: {causes}.")
    if candidates is None and all(pick.support < 0 for pick in batch.picks):
        notes.append("The data support none of these alloys, so this round is a survey.")
    if waiting := sum(record["status"] == PENDING for record in state.records):
        notes.append(f"The round allows for the {waiting} alloys that are still pending.")
    predictions = _issue(state, batch, candidates, seed)
    sheets = sheets_of(ledger.issued_in(ledger.rounds))
    return Suggestions(ledger.rounds, settings.goal, seed, predictions, sheets, tuple(notes))


def outlook_of(
    state: CampaignState,
    candidates: Mapping[Alloy, dict] | None,
    progress: Progress | None,
) -> Record:
    """What the next round would bring."""
    settings = state.settings
    batch = _plan(state, settings.batch_size, candidates, settings.seed, progress)
    return outlook(batch, state)


def _plan(
    state: CampaignState,
    count: int,
    candidates: Mapping[Alloy, dict] | None,
    seed: int,
    progress: Progress | None,
) -> Batch:
    """The best batch, from a search or from the candidates. Each round has its own random draws."""
    seed = int(np.random.default_rng([seed, state.ledger.rounds]).integers(2**31))
    pool = searched_pool(state, count, seed, progress) if candidates is None else candidates
    lab = state.settings.lab
    usable = [alloy for alloy in pool if not state.refusal(alloy) and _masses(alloy, lab)]
    return choose_batch(state, usable, count, candidates is not None, seed)


def _blockers(state: CampaignState) -> str:
    """What a search says stands in the way."""
    goal, space = state.settings.goal, state.settings.space
    result = search(goal, space, state.prior, n=1, effort=0.3, extrapolate=True)
    texts = [in_file_terms(blocker["text"]) for blocker in result.blockers]
    return " ".join(texts) or "Widen the space in campaign.toml."


def _issue(
    state: CampaignState, batch: Batch, candidates: Mapping[Alloy, dict] | None, seed: int
) -> Predictions:
    """Give each pick an id, and enter it with its predictions as they stand now."""
    ledger, settings, picks = state.ledger, state.settings, batch.picks
    alloys, round = [pick.alloy for pick in picks], ledger.rounds + 1
    checked = check(state.model, alloys, settings.goal, settings.space, Guards(min_support=None))
    predictions = checked.shown.with_columns(
        id=[f"R{round}-{number:02d}" for number in range(1, len(picks) + 1)],
        goal_probability=[float(f"{pick.probability:.4f}") for pick in picks],
        meets_goal=[pick.meets_goal for pick in picks],
        why=reasons(batch, checked.figures, state),
        masses_g=[_masses(pick.alloy, settings.lab) for pick in picks],
    )
    own = [(candidates or {}).get(pick.alloy, {}) for pick in picks]
    taken = predictions.columns().keys()
    predictions = predictions.with_columns(
        **{
            free_name(name, taken): [columns.get(name) for columns in own]
            for name in dict.fromkeys(name for columns in own for name in columns)
        }
    )
    # All is predicted at the test's temperature, but hardness is measured cold unless asked for.
    is_hot = not is_room_temperature(settings.goal.test_temp_c)
    cold = [name for name in APART_FROM_TEST if is_hot and name not in settings.wanted]
    unlike = {field for name in cold for field in (name, *bound_names(name))}
    kept = [name for name in (*PREDICTED, "goal_probability") if name not in unlike]
    for record in predictions.records():
        ledger.apply(
            {"event": "suggested", "id": record["id"], "round": round}
            | {name: record[name] for name in ("formula", "route", *TEST, "why", "masses_g")}
            | {"predicted": {name: record[name] for name in kept if name in record}}
            | {"model": predictions.model.identity, "seed": seed}
            | {"model_sha256": state.prior_sha256}
        )
    return predictions


def _masses(alloy: Alloy, lab: Lab) -> dict[str, float] | None:
    """None for an alloy that holds less of an element than the balance can weigh."""
    try:
        return weigh(alloy, lab.button_mass_g, lab.excess_pct, lab.resolution_g)
    except InputError:
        return None
