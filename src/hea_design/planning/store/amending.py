"""Correcting, withdrawing and restoring a result. The journal keeps what it was."""

from collections.abc import Mapping
from typing import Any

from hea_design.alloys.properties import TESTED
from hea_design.design.goal import Goal
from hea_design.errors import InputError
from hea_design.planning.store.experiment import Experiment
from hea_design.planning.store.ledger import reference
from hea_design.planning.store.migrations import stored_values
from hea_design.planning.store.recording.results_file import AS_MADE, results_table, stated_values
from hea_design.planning.store.result import APART_TEMP, FIELDS, Result
from hea_design.tables.sameness import name_key
from hea_design.tables.tabular import Record

_SHEET_NAMES = {column: name for name, column in AS_MADE.items()}


def amendment(
    experiment: Experiment,
    goal: Goal,
    changes: Mapping[str, Any],
    specimen: str | None,
    withdraw: bool,
    restore: bool,
) -> Record | None:
    """The event that makes this change, or None if there is nothing to change."""
    if bool(changes) + withdraw + restore > 1:
        raise InputError("do one at a time: set values, withdraw or restore")
    if not (changes or withdraw or restore):
        return None
    name = _specimen(experiment, specimen)
    event, result = reference(experiment, name), experiment.results.get(name)
    if not changes:
        if result is None:
            raise InputError(
                f"{experiment.id} has no result. If it will not be made, set its status to lost"
            )
        kind = "withdrawn" if withdraw else "restored"
        return None if result.withdrawn == withdraw else {"event": kind} | event
    if result and result.withdrawn:
        raise InputError(f"that result of {experiment.id} is withdrawn: restore it first")
    was, values = (result or Result()).values, _parsed(changes)
    if any(values.get(key) is not None for key in TESTED):
        usual = experiment.usual_test(goal.condition)
        values = {key: was.get(key, value) for key, value in usual.items()} | values
    values = {key: value for key, value in values.items() if value != was.get(key)}
    before = {key: was.get(key) for key in values}
    return (
        {"event": "amended"} | event | stored_values(values) | {"was": before} if values else None
    )


def _specimen(experiment: Experiment, name: str | None) -> str:
    names = list(experiment.results) or [""]
    if name is None and len(names) == 1:
        return names[0]
    if name is not None and name not in names:
        name = next((each for each in names if name_key(each) == name_key(name)), None)
    if name is None:
        listed = ", ".join(f'"{each}"' for each in names)
        raise InputError(f"say which specimen of {experiment.id} is meant: it has {listed}")
    return name


def _parsed(changes: Mapping[str, Any]) -> Record:
    """Each value as the reader takes it in a results file. An empty one clears its field."""
    values: Record = {}
    for given, value in changes.items():
        name = _SHEET_NAMES.get(given, given)
        if name not in FIELDS:
            raise InputError(f"there is no field {given!r} to set: use {', '.join(FIELDS)}")
        column = "test_temp_c" if name == APART_TEMP else name
        if value is None or value == "":
            values[name] = None
            continue
        try:
            row = results_table([{"id": "any", column: value}], columns={column: column}).only_row()
        except InputError as error:
            raise InputError(f"{given}={value}: ", error) from None
        values[name] = stated_values(row).get(column)
    return values
