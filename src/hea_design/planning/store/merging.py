"""Where the lines of two copies of a journal disagree, and what to do about it."""

from hea_design.errors import InputError
from hea_design.planning.store.migrations import values_in
from hea_design.planning.store.result import COMPLETE, FAILED, LOST, Result
from hea_design.tables.tabular import Record

TWO_COPIES = "These lines come from two copies of the campaign"
_TWO_VALUES = (
    f"{TWO_COPIES}. Change the wrong value to the right one, and leave the rest of its line. If "
    'they are two specimens, give one of them a new "specimen" in its lines'
)


def is_same_row(first: Record, second: Record) -> bool:
    """Whether two copies recorded the same row of a table."""
    return all(first.get(key) == second[key] for key in ("values", "twins"))


def addition(label: str, result: Result, event: Record) -> Record:
    """What a `recorded` event adds. Only a merge can make it clash."""
    new = result.unknown(values_in(event))
    for key in result.clashes(new):
        raise InputError(
            f"{label} has {key} {new[key]} here, but {result.values[key]} on line "
            f"{result.lines[key]}. {_TWO_VALUES}"
        )
    is_complete = result.values.get("status") == COMPLETE
    return {key: value for key, value in new.items() if not (is_complete and key == "status")}


def check_is_meant_to_be_unused(label: str, result: Result, keys: set[str], event: Record) -> None:
    """One copy's status must not void what only the other copy knew."""
    values = event.get("values", {})
    meant = {*event.get("unused", ()), *(values if values.get("status") in (LOST, FAILED) else ())}
    if "recipe" not in event or not (key := min(keys - meant, default=None)):
        return
    if result.withdrawn:
        state, line, edit = "withdrawn", result.lines["withdrawn"], "Delete"
    else:
        state, line = result.values["status"], result.lines["status"]
        edit = f'Change "{state}" to "partial" on'
    raise InputError(
        f"{label} has {key} {result.values[key]} on line {result.lines[key]}, but is {state} on "
        f"line {line}. {TWO_COPIES}. {edit} line {line}; if it is {state} after all, say so again "
        "with `hea-design campaign amend`"
    )


def check_amendment(label: str, result: Result, event: Record) -> None:
    """Refuse an amendment of a value that the other copy has changed since."""
    for key, was in event.get("was", {}).items():
        now, new = result.values.get(key), event["values"].get(key)
        if now not in (was, new) and key in result.lines:
            raise InputError(
                f"{label} is amended to {key} {new} here, but has {now} on line "
                f"{result.lines[key]}. {_TWO_VALUES}"
            )
