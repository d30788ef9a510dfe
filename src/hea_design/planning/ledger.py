"""A campaign's experiments, rebuilt from its journal."""

from collections.abc import Iterator
from difflib import get_close_matches
from pathlib import Path

from hea_design.alloys import Alloy, Condition
from hea_design.errors import InputError
from hea_design.planning.experiment import TEST, Experiment, Result
from hea_design.planning.journal import read_events, reading_line
from hea_design.tables.dataset import Dataset
from hea_design.tables.tabular import Record


class Ledger:
    """The experiments in order of arrival. `unsaved` holds the events not yet committed."""

    def __init__(self) -> None:
        self._experiments: dict[str, Experiment] = {}
        self.rounds = 0
        self.unsaved: list[Record] = []

    @classmethod
    def read(cls, folder: Path) -> "Ledger":
        """Replay the journal in `folder`."""
        ledger = cls()
        for number, event in read_events(folder):
            with reading_line(folder, number):
                ledger.apply(event)
        ledger.unsaved.clear()
        return ledger

    def __iter__(self) -> Iterator[Experiment]:
        return iter(self._experiments.values())

    def __contains__(self, id: str) -> bool:
        return id.casefold() in self._experiments

    def __getitem__(self, id: str) -> Experiment:
        if id not in self:
            close = get_close_matches(id.casefold(), self._experiments, 1)
            hint = f"did you mean {self[close[0]].id}?" if close else "`campaign status` lists them"
            raise InputError(f"there is no alloy with the id {id!r}: {hint}")
        return self._experiments[id.casefold()]

    def issued_in(self, round: int) -> list[Experiment]:
        """The alloys that were suggested in this round."""
        return [each for each in self if each.round == round and each.issued]

    def lessons(self, condition: Condition) -> Dataset:
        """Every measurement that the model may learn from."""
        return Dataset(row for each in self for row in each.lessons(condition))

    def apply(self, event: Record) -> Experiment:
        """Check one event and take it in."""
        kind, id = event["event"], event["id"]
        if kind in ("suggested", "added"):
            if id in self:
                raise InputError(f"the id {id} is given out twice: keep one of the two")
            alloy = Alloy(event["formula"], event["route"])
            issued = _issued(event) if kind == "suggested" else {}
            self._experiments[id.casefold()] = Experiment(id, int(event["round"]), alloy, issued)
            self.rounds = max(self.rounds, int(event["round"]))
        elif kind in ("recorded", "amended", "withdrawn", "restored"):
            result = self[id].results.setdefault(event["specimen"].strip(), Result())
            values = event.get("values", {})
            merged = values if event.get("afresh") else result.values | values
            changed = Result({name: value for name, value in merged.items() if value is not None})
            self[id].measurement(changed, Condition())
            result.values, result.withdrawn = changed.values, kind == "withdrawn"
            result.earlier.update(values.items())
        else:
            raise InputError(f"the event {kind!r} is unknown: upgrade hea-design, or mend the line")
        self[id].history.append(event)
        self.unsaved.append(event)
        return self[id]


def _issued(event: Record) -> Record:
    """What a suggestion held beside its recipe, each part of the right type."""
    condition = Condition(*(event[name] for name in TEST))
    return {name: getattr(condition, name) for name in TEST} | {
        "why": str(event["why"]),
        "masses_g": {symbol: float(grams) for symbol, grams in event["masses_g"].items()},
        "predicted": {k: v if k == "phase" else float(v) for k, v in event["predicted"].items()},
    }
