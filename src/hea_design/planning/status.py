"""Where a campaign stands: its measured front, its progress and its outlook."""

from collections import Counter
from dataclasses import dataclass

from hea_design.design.goal import Goal
from hea_design.errors import InputError
from hea_design.models.lab.conditioning import lab_offsets
from hea_design.models.surrogate import Surrogate
from hea_design.planning.hypervolume import merits, on_front, volume
from hea_design.planning.records import PREDICTED, quantities_of
from hea_design.planning.settings import Settings
from hea_design.planning.state import CampaignState
from hea_design.planning.store.result import PARTIAL, PENDING, STATUSES
from hea_design.planning.store.round_sheets import sheets_of
from hea_design.planning.suggestions import Recorded
from hea_design.tables.tabular import Record, Tabular


@dataclass(frozen=True, eq=False, repr=False)
class Status(Tabular):
    """One record an experiment, with what follows from them.

    `rounds` has one record a round; round 0 holds what was recorded before the first. `outlook`
    says what one more round would bring, and `sheets` are those of the latest round.
    """

    report = "campaign"

    name: str
    goal: Goal
    model: Surrogate
    experiments: list[Record]
    rounds: list[Record]
    lab_offsets: dict[str, float]
    outlook: Record | None
    sheets: Record | None
    notes: tuple[str, ...] = ()

    @property
    def front(self) -> list[Record]:
        """The measured alloys that break no limit, and that no other beats in every objective."""
        first = self.goal.objectives[0]
        best = (record for record in self.experiments if record["on_front"])
        return sorted(best, key=lambda record: -first.sign * record[first.column])

    @property
    def not_counted(self) -> list[Record]:
        """The measured alloys that break no limit of the goal, but lie outside the space."""
        return [record for record in self.experiments if record["not_counted"]]

    @property
    def pending(self) -> list[Record]:
        """The suggested alloys that still await results."""
        return [r for r in self.experiments if r["why"] and r["status"] in (PENDING, PARTIAL)]

    def records(self) -> list[Record]:
        return self.experiments

    def to_dict(self) -> Record:
        return {
            "name": self.name,
            "model": self.model.identity,
            "goal": self.goal.to_dict(),
            "goal_text": str(self.goal),
            "objectives": [quantity.column for quantity in self.goal.objectives],
            "front": [record["id"] for record in self.front],
            "pending": [record["id"] for record in self.pending],
            "rounds": self.rounds,
            "lab_offsets": self.lab_offsets,
            "outlook": self.outlook,
            "alloys": self.experiments,
            "sheets": self.sheets,
            "notes": list(self.notes),
        }

    def __repr__(self) -> str:
        return f"<Status of {self.name}: {len(self.experiments)} alloys>"


def status_of(name: str, state: CampaignState, outlook: Record | None, notes: list[str]) -> Status:
    """The status of a campaign."""
    settings, ledger = state.settings, state.ledger
    rounds = _progress(state.records, settings)
    front = set(rounds[-1]["front"] if rounds else ())
    latest = ledger.issued_in(ledger.rounds)
    return Status(
        name,
        settings.goal,
        state.model,
        [record | {"on_front": record["id"] in front} for record in state.records],
        rounds,
        lab_offsets(state.model),
        outlook,
        {"round": ledger.rounds} | sheets_of(latest) if latest else None,
        (*state.notes, *notes),
    )


def recorded(state: CampaignState, unchanged: int, notes: list[str]) -> Recorded:
    """What the ledger's unsaved events changed. Refuses results that the model cannot take."""
    ledger, condition = state.ledger, state.settings.goal.condition
    changed = {each.id: each for each in ledger.changed}
    refused = {
        f"  {id}: {reason}": None
        for id, each in changed.items()
        for row in each.training_rows(condition)
        if (reason := state.refusal(row.alloy, row.condition))
    }
    if refused:
        heading = (
            f"nothing was recorded, as the model cannot learn from {len(refused)} of the results:"
        )
        raise InputError("\n".join([heading, *list(refused)[:20]]))
    front = set(_front_of(state.records, state.settings)[0])
    records = {
        r["id"]: r | {"on_front": r["id"] in front} for r in state.records if r["id"] in changed
    }
    if known := {id: each.made() for id, each in changed.items() if not state.refusal(each.made())}:
        now = state.predict(known.values()).columns()
        for row, id in enumerate(known):
            records[id] |= {f"updated_{name}": now[name][row] for name in PREDICTED if name in now}
    return Recorded(
        list(records.values()), unchanged, lab_offsets(state.model), (*state.notes, *notes)
    )


def _front_of(records: list[Record], settings: Settings) -> tuple[list[str], float]:
    """The ids on the measured front of these experiments, and its hypervolume."""
    counted = [
        record
        for record in records
        if record["meets_goal"] is not False
        and all(record[quantity.column] is not None for quantity in settings.goal.objectives)
    ]
    points = merits(quantities_of(counted), settings)
    best = on_front(points)
    return [r["id"] for r, kept in zip(counted, best, strict=True) if kept], volume(points[best])


def _progress(records: list[Record], settings: Settings) -> list[Record]:
    """For each round, how its alloys fared, and the front of all alloys up to it."""
    rounds = []
    for round in sorted({record["round"] for record in records}):
        own = [record for record in records if record["round"] == round]
        counts = Counter(record["status"] for record in own)
        front, hypervolume = _front_of([r for r in records if r["round"] <= round], settings)
        rounds.append(
            {"round": round, "made": len(own)}
            | {status: counts[status] for status in (*STATUSES, PENDING)}
            | {"met": sum(record["meets_goal"] is True for record in own)}
            | {"front": front, "hypervolume": float(f"{hypervolume:.6g}")}
        )
    return rounds
