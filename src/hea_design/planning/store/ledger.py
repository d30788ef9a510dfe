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

from hea_design.alloys import Alloy, Condition, Route
from hea_design.errors import InputError
from hea_design.planning.store import merging
from hea_design.planning.store.experiment import Experiment, alloy_of
from hea_design.planning.store.journal import read_events, reading_line
from hea_design.planning.store.merging import TWO_COPIES
from hea_design.planning.store.migrations import values_in
from hea_design.planning.store.result import TEST, Result, numbers_in
from hea_design.tables.dataset import Dataset
from hea_design.tables.sameness import MOST_COMPARED, as_shown, is_vaguer, name_key
from hea_design.tables.tabular import Record

OUTSIDE_ID = re.compile(r"X\d+")  # given to an alloy from outside that has no id of its own
# A spreadsheet turns a name such as 1-2 into a date.
_DATE = re.compile(r"\d+[-/.]\d+[-/.]\d+|\d+[-. ]+[a-z]{3}\w*|[a-z]{3}[- ]\d+", re.IGNORECASE)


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
    Where the checksum is not known, `first_rows` holds what it had learned for the first round.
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
        self._line = 0  # of the journal, while it is being read
        self.rounds = 0
        self.model: Record = {}
        self.first_rows = Dataset()
        self.unsaved: list[Record] = []
        self.changed: dict[Experiment, None] = {}

    @classmethod
    def read(cls, folder: Path) -> Ledger:
        """Replay the journal in `folder`."""
        ledger = cls()
        for ledger._line, event in read_events(folder):
            with reading_line(folder, ledger._line):
                if "format" not in event:
                    ledger.apply(event)
                elif "model_sha256" in event and not ledger.model:
                    ledger.model = {"sha256": str(event["model_sha256"])}
        ledger._line = 0
        ledger.unsaved.clear()
        ledger.changed.clear()
        return ledger

    def __iter__(self) -> Iterator[Experiment]:
        return (each for each in self._experiments if each.results or each.issued)

    def __contains__(self, id: str) -> bool:
        return bool(self.with_id(id))

    def __getitem__(self, id: str) -> Experiment:
        found = [e for e in self.with_id(id) if e.results or e.issued] or self.with_id(id)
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

    def twins(self, experiment: Experiment, name: str, values: Record) -> list[Specimen]:
        """The results with these figures, and with no id or name that tells them from this one."""
        row, named = Result.holding(values), experiment if experiment.is_named else None
        route, found = experiment.made(row).route, dict[Result, Specimen]()
        for figure in as_shown(numbers_in(values)):
            sharing = self._by_figure.get((experiment.planned.composition, figure), {})
            for result in islice(reversed(sharing), MOST_COMPARED):
                is_equal = result.is_stated_by(values) or row.is_stated_by(result.values)
                if is_equal and self._places[result].may_be(named, name, route):
                    found[result] = self._places[result]
        return sorted(found.values(), key=lambda twin: twin.result.number)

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
                f"{self._first_lines[namesakes[0]]}. {TWO_COPIES}. Keep the round that was "
                "melted, and delete the other's `suggested` lines. Then move the folder "
                f"rounds/{int(event['round']):02d} away: its sheets mix both, and are written anew"
            )
        alike = self._by_recipe[alloy]
        respelt = self._by_key.get(name_key(id), []) if "unnamed" in event else []
        named = [each for each in (*namesakes, *respelt) if each.planned == alloy]
        same = alike if event.get("unnamed") else named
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
        if is_issued and not self.model and "model_sha256" not in event:
            self.first_rows = self.training_rows(Condition(*(event[name] for name in TEST)))
        if is_issued:
            self.model = {"name": str(event.get("model", "")).rpartition("-")[0]}
            self.model |= {"sha256": str(event["model_sha256"])} if "model_sha256" in event else {}
        return experiment

    def _experiment(self, event: Record) -> Experiment:
        """An event with no recipe is about the alloy that was last given its id."""
        id = event["id"]
        if "recipe" not in event:
            return (self.with_id(id) or [self[id]])[-1]
        alloy = alloy_of(*event["recipe"])
        for experiment in self.with_id(id) or self.with_id(id.rpartition("-")[0]):
            if experiment.planned == alloy:
                return experiment
        raise InputError(
            f"it is about {alloy}, which no line above gives the id {id}. Move the line out of the "
            "journal, and record its values again with that formula and route and no id"
        )

    def _specimen(self, event: Record) -> tuple[Experiment, str, Specimen | None]:
        experiment, name = self._experiment(event), event["specimen"].strip()
        # A journal of the first version may hold `01` and `1` as two specimens.
        is_known = "recipe" in event or (experiment, name) in self._slots
        found = self.specimen(experiment, name) if is_known else None
        first = event.get("first")
        if first and (found is None or found.result.unknown(first)):  # numbered in another copy
            found = next(iter(self.twins(experiment, "", first)), found)
        return experiment, name, found

    def _of_another_copy(self, experiment: Experiment, name: str, event: Record) -> Specimen | None:
        """The twin of a new result that its copy did not know of, under the names of both."""
        is_named, slot = bool(name) and not event.get("unnamed"), self.specimen(experiment, name)
        if slot and (is_named or merging.is_same_row(slot.result.history[0], event)):
            return slot
        twins, known = self.twins(experiment, name * is_named, values_in(event)), event["twins"]
        if len(twins) <= known and slot in twins:
            raise InputError(
                f"it is a repeat, but has the number of {slot} on line "
                f'{min(slot.result.lines.values())}. {TWO_COPIES}. Give it a new "specimen"'
            )
        if len(twins) <= known or slot in twins[known:]:
            return slot
        twin = twins[known]
        target = twin.experiment if twin.experiment.is_named else experiment
        new_name = twin.name if twin.result.is_named else name
        if (is_named or target.is_named) and not self.specimen(target, new_name):
            twin = self._move(twin, target, new_name, is_named)
        if not slot:
            self._alias(experiment, name, twin.result)
        self._keep_route(twin, experiment.planned.route)
        return twin

    def _keep_route(self, specimen: Specimen, route: Route) -> None:
        """A result that goes by two ids has the fuller of their routes."""
        result, made = specimen.result, specimen.experiment.made(specimen.result).route
        if made != route and is_vaguer(made, route):
            result.values["route"], result.lines["route"] = str(route), self._line
            result.earlier.setdefault("route", []).append(str(route))

    def _alias(self, experiment: Experiment, name: str, result: Result) -> None:
        self._slots[experiment, name] = result
        self._slots_by_key.setdefault((experiment, name_key(name)), result)

    def _place(self, experiment: Experiment, name: str, result: Result) -> Specimen:
        experiment.results[name] = result
        self._alias(experiment, name, result)
        self._places[result] = Specimen(experiment, name, result)
        return self._places[result]

    def _change(self, event: Record) -> Experiment:
        kind, values = event["event"], values_in(event)
        experiment, name, found = self._specimen(event)
        if self._line and "twins" in event:
            found = self._of_another_copy(experiment, name, event)
        if found is None:
            is_numbered = event.get("unnamed") or (
                "recipe" not in event and name.isdigit() and not experiment.is_named
            )
            result = Result(is_named=bool(name) and not is_numbered, file=event.get("file", ""))
            result.number = len(self._places)
            if kind in ("withdrawn", "restored"):
                raise InputError(
                    f"{experiment.id} has no such result to be {kind}: delete the line"
                )
        else:
            experiment, name, result = found
        label = str(Specimen(experiment, name, result))
        if self._line and "twins" in event and (route := experiment.other_state(result, values)):
            raise InputError(
                f"{label} has results as {route} on line {min(result.lines.values())}, and these "
                f'are for other steps. {TWO_COPIES}. Give one a new "specimen" in its lines'
            )
        is_afresh = event.get("afresh") and result.is_void and result.unknown(values)
        if kind == "amended":
            merging.check_amendment(label, result, event)
        elif kind == "recorded" and not is_afresh:
            values = merging.addition(label, result, event)
        merged = values if is_afresh else result.values | values
        merged = {key: value for key, value in merged.items() if value is not None}
        experiment.measurement(Result(merged), Condition())
        if found is None:
            self._place(experiment, name, result)
        unused, result.values = set() if is_afresh else result.unused, merged
        result.history.append(event)
        experiment.is_analysed |= "formula" in merged
        if kind in ("withdrawn", "restored") or is_afresh:
            result.withdrawn, result.lines["withdrawn"] = kind == "withdrawn", self._line
        for key, value in values.items():
            result.earlier.setdefault(key, []).append(value)
            result.lines[key] = self._line
        for figure in as_shown(numbers_in(values)):
            self._by_figure[experiment.planned.composition, figure][result] = None
        if newly_unused := result.unused - unused:
            if self._line:
                merging.check_is_meant_to_be_unused(label, result, newly_unused, event)
            else:
                event["unused"] = sorted(newly_unused)
        return experiment

    def _rename(self, event: Record) -> Experiment:
        *_, found = self._specimen(event)
        target, name, taken = self._specimen(event["to"])
        if found is None:
            raise InputError(f"{event['id']} has no such result to be renamed: delete the line")
        if taken and taken.result is not found.result:
            raise InputError(
                f"it renames {found} to {taken}, which is another result on line "
                f'{min(taken.result.lines.values())}. {TWO_COPIES}. Give it a new "specimen" '
                'under "to" in this line'
            )
        if not taken:
            found = self._move(found, target, name, bool(name) and not event.get("unnamed"))
        return found.experiment

    def _move(self, found: Specimen, target: Experiment, name: str, is_named: bool) -> Specimen:
        del found.experiment.results[found.name]
        if found.experiment is not target:
            target.is_analysed |= found.experiment.is_analysed
            target.history += found.result.history
        found.result.is_named |= is_named
        moved = self._place(target, name, found.result)
        self._keep_route(moved, found.experiment.made(found.result).route)
        return moved


def reference(experiment: Experiment, specimen: str) -> Record:
    """The fields by which an event names a result. Its first figures outlast a clash of numbers."""
    recipe = [experiment.planned.formula, str(experiment.planned.route)]
    first = dict(reversed(experiment.results.get(specimen, Result()).figures))
    names = {"id": experiment.id, "specimen": specimen, "recipe": recipe}
    return names | ({"first": first} if first else {})


def _issued(event: Record) -> Record:
    """What a suggestion held beside its recipe, each part of the right type."""
    condition = Condition(*(event[name] for name in TEST))
    return {name: getattr(condition, name) for name in TEST} | {
        "why": str(event["why"]),
        "masses_g": {symbol: float(grams) for symbol, grams in event["masses_g"].items()},
        "predicted": {k: v if k == "phase" else float(v) for k, v in event["predicted"].items()},
    }
