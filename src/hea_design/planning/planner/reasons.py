"""Why each alloy is in a round, and whether the round is worth melting, in words."""

import numpy as np

from hea_design.alloys.properties import QUANTITIES
from hea_design.design.guards import GUARDS
from hea_design.planning.planner.batch import Batch
from hea_design.planning.state import CampaignState
from hea_design.planning.store.result import LOST
from hea_design.tables.phrases import per_cent
from hea_design.tables.tabular import Record

WORTHWHILE_GAIN = 0.05  # of the hypervolume


def reasons(batch: Batch, values: np.ndarray, state: CampaignState) -> list[str]:
    """One text for each pick. `values` holds their predicted QUANTITIES."""
    leads: list[list[str]] = [[] for _ in batch.picks]
    for quantity in state.settings.goal.objectives if len(batch.picks) > 1 else ():
        best = np.argmax(quantity.sign * values[:, QUANTITIES.index(quantity)])
        leads[best].append(f"{'highest' if quantity.sign > 0 else 'lowest'} {quantity.label}")
    chances = [pick.probability for pick in batch.picks]
    if max(chances) > min(chances) + 0.01:
        leads[int(np.argmax(chances))].append("best odds")
    tried = zip(state.ledger, state.records, strict=True)
    systems = {each.planned.composition.system for each, r in tried if r["status"] != LOST}
    total, texts = sum(pick.gain for pick in batch.picks), []
    for pick, lead in zip(batch.picks, leads, strict=True):
        parts = [f"the round's {' and '.join(lead)}"] if lead else []
        if pick.gain > 0:
            parts.append(
                f"{per_cent(pick.chance_of_gain)} likely to extend the front, with "
                f"{per_cent(pick.gain / total)} of the round's expected gain"
            )
        else:
            parts.append("a long shot, as nothing left is likely to extend the front")
        if (system := pick.alloy.composition.system) not in systems:
            systems.add(system)
            parts.append(f"first test of {system}")
        if pick.support < 0:
            parts.append("steps outside the data, to learn what lies there")
        if pick.survival < 0.8:
            parts.append("resembles a melt that failed")
        if pick.hazard:
            parts.append(f"take care: {GUARDS[pick.hazard].hazard}")
        texts.append("; ".join(parts))
    return texts


def outlook(batch: Batch, state: CampaignState) -> Record:
    """What the batch would add to the experiments so far, pending ones included."""
    gain, count = batch.after - batch.before, len(batch.picks)
    chance = float(np.mean(gain > WORTHWHILE_GAIN * batch.before))
    is_begun = any(record["meets_goal"] is not False for record in state.records)
    share = float(gain.mean() / batch.before.mean()) if batch.before.any() and is_begun else None
    if not count:
        text = "No alloy is left to suggest."
    elif share is None or share > 2:
        text = f"A round of {count} is {per_cent(chance)} likely to give a new best for the goal."
    else:
        text = (
            f"A round of {count} is expected to enlarge the front by {share:.0%}, "
            f"and is {per_cent(chance)} likely to add {WORTHWHILE_GAIN:.0%} or more."
        )
    pays = chance >= 0.5
    return {
        "expected_gain": share and round(share, 4),
        "chance_of_gain": round(chance, 3),
        "likely_to_pay": pays,
        "text": f"Another round is {'likely' if pays else 'unlikely'} to pay. {text}",
    }
