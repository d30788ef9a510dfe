"""A campaign's experiments, rebuilt from its journal.

Two copies of a journal may be merged in git. What both did is taken once, what they did apart is
kept apart, and where they disagree the journal is refused.
"""

import hashlib
import re
from collections import defaultdict
from collections.abc import Iterator
from difflib import get_close_matches
from itertools import islice
from pathlib import Path
from typing import NamedTuple

from hea_design.alloys import Alloy, Composition, Condition, Route
from hea_design.errors import InputError
from hea_design.planning.store.experiment import Experiment, alloy_of
from hea_design.planning.store.journal import read_events, reading_line
from hea_design.planning.store.migrations import values_in
from hea_design.planning.store.result import COMPLETE, MEASURED, TEST, Result, name_key, numbers_in
from hea_design.tables.dataset import Dataset
from hea_design.tables.tabular import Record

OUTSIDE_ID = re.compile(r"X\d+")  # given to an alloy from outside that has no id of its own
# A spreadsheet turns a name such as 1-2 into a date.
_DATE = re.compile(r"\d+[-/.]\d+[-/.]\d+|\d+[-. ]+[a-z]{3}\w*|[a-z]{3}[- ]\d+", re.IGNORECASE)
_MOST_COMPARED = 20  # of the results that share one figure
_MERGE_ADVICE = (
    "These lines come from two copies of the campaign. Delete the one that is wrong; if both are "
    "right, record the deleted one again under a new specimen name"
)


class Specimen(NamedTuple):
    """A result, with its place in the ledger."""

    experiment: Experiment
    name: str
    result: Result

    def may_be(self, experiment: Experiment | None, name: str, route: Route) -> bool:
        """Whether a row with this id, name and route, any of them left out, may be about it."""
        if experiment and experiment.key != self.experiment.key and self.experiment.is_named:
            return False
        is_renamed = _DATE.fullmatch(name) or name_key(name) in ("", name_key(self.name))
        if self.result.is_named and not is_renamed:
            return False
        return self.experiment.may_be_on(route, self.result)

    def __str__(self) -> str:
        return f"{self.experiment.id} {self.name}".strip()


class Ledger:
    """The experiments in order of arrival.

    `unsaved` holds the events not yet committed, and `changed` the experiments that they are about.
    `model` is the name and checksum, as far as known, of the model that was last planned with.
    """

    def __init__(self) -> None:
        self._experiments: list[Experiment] = []
        self._by_id: dict[str, list[Experiment]] = {}
        self._by_key: dict[str, list[Experiment]] = {}
        self._by_recipe: dict[Alloy, list[Experiment]] = defaultdict(list)
        self._places: dict[Result, Specimen] = {}
        self._slots: dict[tuple[Experiment, str], Result] = {}  # every name that a result has had
        self._slots_by_key: dict[tuple[Experiment, str], Result] = {}
        self._by_figure: dict[tuple, dict[Result, None]] = defaultdict(dict)
        self._first_lines: dict[Experiment, int] = {}
        self._line = 0
        self.rounds = 0
        self.model: Record = {}
        self.unsaved: list[Record] = []
        self.changed: dict[Experiment, None] = {}

    @classmethod
    def read(cls, folder: Path) -> "Ledger":
        """Replay the journal in `folder`."""
        ledger = cls()
        for ledger._line, event in read_events(folder):
            with reading_line(folder, ledger._line):
                if "format" not in event:
                    ledger.apply(event)
                elif "model_sha256" in event and not ledger.model:
                    ledger.model = {"sha256": str(event["model_sha256"])}
        ledger.unsaved.clear()
        ledger.changed.clear()
        return ledger

    def __iter__(self) -> Iterator[Experiment]:
        return (each for each in self._experiments if each.results or not each.is_renamed)

    def __contains__(self, id: str) -> bool:
        return bool(self.with_id(id))

    def __getitem__(self, id: str) -> Experiment:
        found = self.with_id(id)
        if len(found) > 1:
            each = " or ".join(f"{each.id} for {each.planned}" for each in found)
            raise InputError(f"two copies of the campaign gave out the id {id}: use {each}")
        if not found:
            close = get_close_matches(id.casefold(), self._by_id, 1)
            hint = (
                f"did you mean {self._by_id[close[0]][0].id}?"
                if close
                else "`campaign status` lists them"
            )
            raise InputError(f"there is no alloy with the id {id!r}: {hint}")
        return found[0]

    def with_id(self, id: str) -> list[Experiment]:
        """The experiments that were given this id: one at most, but for a merge."""
        return self._by_id.get(id.casefold()) or self._by_key.get(name_key(id), [])

    def with_recipe(self, alloy: Alloy) -> list[Experiment]:
        """The experiments that were planned as this alloy."""
        return self._by_recipe.get(alloy, [])

    def specimen(self, experiment: Experiment, name: str) -> Specimen | None:
        """The result that has, or once had, this name."""
        result = self._slots.get((experiment, name)) or self._slots_by_key.get(
            (experiment, name_key(name))
        )
        return self._places[result] if result else None

    def place_of(self, result: Result) -> Specimen:
        """Where a result is now."""
        return self._places[result]

    def specimens(self) -> list[Specimen]:
        """Every result, withdrawn or not."""
        return list(self._places.values())

    def stating(self, composition: Composition, values: Record) -> Iterator[Specimen]:
        """The latest results on this composition that may be the same measurement as `values`."""
        for figure in numbers_in(values):
            for result in islice(
                reversed(self._by_figure.get((composition, figure), {})), _MOST_COMPARED
            ):
                if result.is_stated_by(values):
                    yield self._places[result]

    def twin(self, experiment: Experiment, name: str, values: Record) -> Specimen | None:
        """A result that a new specimen would repeat, with no id or name to tell the two apart."""
        route = experiment.made(Result(values)).route
        others = self.stating(experiment.planned.composition, values)
        named = experiment if experiment.is_named else None
        return next((other for other in others if other.may_be(named, name, route)), None)

    def issued_in(self, round: int) -> list[Experiment]:
        """The alloys that were suggested in this round."""
        return [each for each in self if each.round == round and each.issued]

    def training_rows(self, condition: Condition) -> Dataset:
        """Every measurement that the model may learn from."""
        return Dataset(row for each in self for row in each.training_rows(condition))

    def enter(self, kind: str, experiment: Experiment, specimen: str, details: Record) -> None:
        """Apply a new event about a result. It names the recipe, which outlasts a clash of ids."""
        self.apply({"event": kind} | reference(experiment, specimen) | details)

    def apply(self, event: Record) -> Experiment:
        """Check one event and take it in."""
        match event["event"]:
            case "suggested" | "added":
                experiment = self._add(event)
            case "recorded" | "amended" | "withdrawn" | "restored":
                experiment = self._change(event)
            case "renamed":
                experiment = self._rename(event)
            case kind:
                raise InputError(
                    f"the event {kind!r} is unknown: upgrade hea-design, or mend the line"
                )
        experiment.history.append(event)
        self.unsaved.append(event)
        self.changed[experiment] = None
        return experiment

    def _add(self, event: Record) -> Experiment:
        id, alloy, is_issued = (
            event["id"],
            alloy_of(event["formula"], event["route"]),
            event["event"] == "suggested",
        )
        namesakes = self._by_id.setdefault(id.casefold(), [])
        if namesakes and (is_issued or namesakes[0].issued):
            raise InputError(
                f"the id {id} is given out twice, here and on line "
                f"{self._first_lines[namesakes[0]]}. Keep the round that was melted, and delete "
                "the other's `suggested` lines"
            )
        alike = self._by_recipe[alloy]
        respelt = self._by_key.get(name_key(id), []) if "unnamed" in event else []
        same = [e for e in alike if e in namesakes or e in respelt or event.get("unnamed")]
        if same:
            namesakes[:] = [*(each for each in namesakes if each is not same[0]), same[0]]
            experiment = same[0]
        else:
            is_named = not event.get("unnamed") and not OUTSIDE_ID.fullmatch(id)
            experiment = Experiment(
                id, int(event["round"]), alloy, _issued(event) if is_issued else {}, is_named
            )
            for listing in (self._experiments, namesakes, alike):
                listing.append(experiment)
            self._first_lines[experiment] = self._line
        self._by_key.setdefault(name_key(id), namesakes)
        for each in namesakes if len(namesakes) > 1 else ():
            if each.id.casefold() == id.casefold():
                each.id += "-" + hashlib.sha256(str(each.planned).encode()).hexdigest()[:4]
                self._by_id[each.id.casefold()] = [each]
        self.rounds = max(self.rounds, int(event["round"]))
        if is_issued:
            self.model = {"name": str(event.get("model", "")).rpartition("-")[0]}
            self.model |= {"sha256": str(event["model_sha256"])} if "model_sha256" in event else {}
        return experiment

    def _experiment(self, event: Record) -> Experiment:
        """An event with no recipe is about the alloy that was last given its id."""
        id = event["id"]
        found = (
            self.with_id(id)
            or self.with_id(id.rpartition("-")[0]) * ("recipe" in event)
            or [self[id]]
        )
        if "recipe" not in event:
            return found[-1]
        alloy = alloy_of(*event["recipe"])
        for experiment in found:
            if experiment.planned == alloy:
                return experiment
        raise InputError(
            f"it is about {alloy}, but {id} is {found[0].planned}. Delete the line, and record "
            "that alloy again with its formula and route and no id"
        )

    def _specimen(self, event: Record) -> tuple[Experiment, str, Specimen | None]:
        experiment, name = self._experiment(event), event["specimen"].strip()
        # A journal of the first version may hold `01` and `1` as two specimens.
        is_known = "recipe" in event or (experiment, name) in self._slots
        return experiment, name, self.specimen(experiment, name) if is_known else None

    def _place(self, experiment: Experiment, name: str, result: Result) -> Specimen:
        experiment.results[name] = self._slots[experiment, name] = result
        self._slots_by_key.setdefault((experiment, name_key(name)), result)
        self._places[result] = Specimen(experiment, name, result)
        return self._places[result]

    def _change(self, event: Record) -> Experiment:
        kind, values = event["event"], values_in(event)
        experiment, name, found = self._specimen(event)
        if found is None:
            is_numbered = event.get("unnamed") or (
                "recipe" not in event and name.isdigit() and not experiment.is_named
            )
            result = Result(is_named=bool(name) and not is_numbered, file=event.get("file", ""))
            if kind in ("withdrawn", "restored"):
                raise InputError(
                    f"{experiment.id} has no such result to be {kind}: delete the line"
                )
            is_checked = kind == "recorded" and "recipe" in event and not event.get("repeat")
            if is_checked and (twin := self.twin(experiment, name * result.is_named, values)):
                line = min(twin.result.lines.values())
                raise InputError(f"it repeats the result of {twin} on line {line}. {_MERGE_ADVICE}")
        else:
            experiment, name, result = found
        label = str(Specimen(experiment, name, result))
        is_afresh = event.get("afresh") and result.is_void and result.unknown(values)
        if kind == "amended":
            _check_amendment(label, result, event)
        elif kind == "recorded" and not is_afresh:
            values = _addition(label, result, event)
        merged = values if is_afresh else result.values | values
        merged = {key: value for key, value in merged.items() if value is not None}
        experiment.measurement(Result(merged), Condition())
        if found is None:
            self._place(experiment, name, result)
        result.values = merged
        result.history.append(event)
        experiment.is_analysed |= "formula" in merged
        if kind in ("withdrawn", "restored") or is_afresh:
            result.withdrawn, result.lines["withdrawn"] = kind == "withdrawn", self._line
        for key, value in values.items():
            result.earlier.setdefault(key, []).append(value)
            result.lines[key] = self._line
        for figure in numbers_in(values):
            self._by_figure[experiment.planned.composition, figure][result] = None
        return experiment

    def _rename(self, event: Record) -> Experiment:
        *_, found = self._specimen(event)
        target, name, taken = self._specimen(event["to"])
        if found is None or (taken and taken.result is not found.result):
            line = f" on line {min(taken.result.lines.values())}" if taken else ""
            raise InputError(f"its renaming clashes with the result{line}. {_MERGE_ADVICE}")
        if not taken:
            source = found.experiment
            del source.results[found.name]
            if source is not target:
                source.is_renamed, target.is_analysed = (
                    True,
                    target.is_analysed or source.is_analysed,
                )
                target.history += found.result.history
            found.result.is_named |= bool(name) and not event.get("unnamed")
            self._place(target, name, found.result)
        return self._places[found.result].experiment


def reference(experiment: Experiment, specimen: str) -> Record:
    """The fields by which an event names a result."""
    recipe = [experiment.planned.formula, str(experiment.planned.route)]
    return {"id": experiment.id, "specimen": specimen, "recipe": recipe}


def _addition(label: str, result: Result, event: Record) -> Record:
    """What a `recorded` event adds. Only a merge can make it clash."""
    new = result.unknown(values_in(event))
    for key in result.clashes(new):
        raise InputError(
            f"{label} has {key} {new[key]} here, but {result.values[key]} on line "
            f"{result.lines[key]}. {_MERGE_ADVICE}"
        )
    is_lost = result.is_void and "recipe" in event and "status" not in event["values"]
    if (result.withdrawn or is_lost) and new.keys() & {*MEASURED}:
        line = result.lines["withdrawn" if result.withdrawn else "status"]
        raise InputError(
            f"{label} has a result here, but is lost or withdrawn on line {line}. {_MERGE_ADVICE}"
        )
    is_complete = result.values.get("status") == COMPLETE
    return {key: value for key, value in new.items() if not (is_complete and key == "status")}


def _check_amendment(label: str, result: Result, event: Record) -> None:
    for key, was in event.get("was", {}).items():
        now, new = result.values.get(key), event["values"].get(key)
        if now not in (was, new) and key in result.lines:
            raise InputError(
                f"{label} is amended to {key} {new} here, but has {now} on line "
                f"{result.lines[key]}. {_MERGE_ADVICE}"
            )


def _issued(event: Record) -> Record:
    """What a suggestion held beside its recipe, each part of the right type."""
    condition = Condition(*(event[name] for name in TEST))
    return {name: getattr(condition, name) for name in TEST} | {
        "why": str(event["why"]),
        "masses_g": {symbol: float(grams) for symbol, grams in event["masses_g"].items()},
        "predicted": {k: v if k == "phase" else float(v) for k, v in event["predicted"].items()},
    }
