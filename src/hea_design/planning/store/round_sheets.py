"""A round's weigh sheet, furnace schedule and results sheet. All follow from the journal."""

from collections.abc import Sequence
from pathlib import Path

from hea_design.alloys.properties import PROPERTIES
from hea_design.errors import InputError
from hea_design.planning.furnace import schedule
from hea_design.planning.store.experiment import Experiment
from hea_design.planning.store.journal import commit
from hea_design.planning.store.ledger import Ledger
from hea_design.planning.store.result import TEST
from hea_design.tables.tabular import Record
from hea_design.tables.writing import write_table

ROUNDS_FOLDER = "rounds"
_TO_FILL = (
    "specimen", "status", *PROPERTIES, "phase", "measured_formula", "actual_route", "note",
)  # fmt: skip


def round_folder(folder: Path, round: int) -> Path:
    """Where a round's sheets are."""
    return folder / ROUNDS_FOLDER / f"{round:02d}"


def sheets_of(batch: Sequence[Experiment]) -> dict[str, list[Record]]:
    """The rows of the three sheets, by name."""
    symbols = sorted({symbol for each in batch for symbol in each.planned.composition})
    weigh, results = [], []
    for each in batch:
        recipe = {"id": each.id, "formula": each.planned.formula}
        masses_g = each.issued["masses_g"]
        total = {"total_g": round(sum(masses_g.values()), 9)}
        weigh.append(recipe | {f"{symbol}_g": masses_g.get(symbol) for symbol in symbols} | total)
        test = {name: each.issued[name] for name in TEST}
        results.append(recipe | {"route": str(each.planned.route)} | test | dict.fromkeys(_TO_FILL))
    furnace = schedule({each.id: each.planned.route for each in batch})
    return {"weigh": weigh, "furnace": furnace, "results": results}


def missing_rounds(folder: Path, ledger: Ledger) -> list[int]:
    """The rounds whose folder of sheets is not there."""
    return [n for n in range(1, ledger.rounds + 1) if not round_folder(folder, n).exists()]


def check_rounds(folder: Path, ledger: Ledger) -> None:
    """Refuse to go on if there are sheets whose ids the journal would give out again."""
    if (stray := round_folder(folder, ledger.rounds + 1)).exists():
        raise InputError(
            f"{stray} exists, but the journal has no such round: restore journal.jsonl from git or "
            "a backup, or move that folder away"
        )


def save(folder: Path, ledger: Ledger) -> None:
    """Commit the ledger's new events, and write the sheets of each round that has none.

    The sheets are drafted first, so a full disk stops the command with nothing changed. If it is
    killed after the commit, the next command writes them. Sheets that exist are never touched.
    """
    drafts = {n: folder / f".round-{n}.tmp" for n in missing_rounds(folder, ledger)}
    for round, draft in drafts.items():
        draft.mkdir()
        (folder / ROUNDS_FOLDER).mkdir(exist_ok=True)
        for name, rows in sheets_of(ledger.issued_in(round)).items():
            write_table(rows or [{"run": None, "step": "none"}], draft / f"{name}.csv")
    commit(folder, ledger.unsaved)
    ledger.unsaved.clear()
    for round, draft in drafts.items():
        draft.rename(round_folder(folder, round))
