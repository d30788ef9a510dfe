"""The weekly loop of a lab: suggest, melt, record."""

import os
from collections.abc import Iterable, Mapping
from pathlib import Path
from typing import TYPE_CHECKING, Any

from hea_design.design.goal import Goal
from hea_design.design.space import DesignSpace
from hea_design.errors import MAX_SEED, InputError, Option, checked_count
from hea_design.models.storage.folder import SHIPPED_NAMES, model_files, model_folder, read_manifest
from hea_design.planning.planner.candidate_list import CandidateList, allowed_candidates
from hea_design.planning.settings import MAX_BATCH, Lab, Settings
from hea_design.planning.store.amending import amendment
from hea_design.planning.store.folder import changing, create_folder, reading, relative_to
from hea_design.planning.store.ledger import Ledger
from hea_design.planning.store.recording.recorder import Recorder
from hea_design.planning.store.recording.results_file import results_table
from hea_design.planning.store.settings_file import SETTINGS_FILE, in_file_terms, read_settings
from hea_design.tables.dataset import Dataset
from hea_design.tables.reading.reader import read_table
from hea_design.tables.reading.sheets.opening import Source
from hea_design.tables.tabular import Record

if TYPE_CHECKING:  # these load JAX, which waits until the input is checked
    from hea_design.design.optimise.engine import Progress
    from hea_design.models.surrogate import Surrogate
    from hea_design.planning.state import CampaignState
    from hea_design.planning.status import Status
    from hea_design.planning.suggestions import Recorded, Suggestions

Location = str | os.PathLike[str]


class Campaign:
    """The campaign in a folder. Every method reads it afresh, so commands may be mixed in."""

    def __init__(self, folder: Location) -> None:
        self.folder = Path(folder)
        read_settings(self.folder)

    @classmethod
    def init(
        cls,
        folder: Location,
        goal: Goal | None = None,
        space: DesignSpace | None = None,
        lab: Lab | None = None,
        *,
        model: Location = "default",
        evidence: Iterable[Location] = (),
        seed: int = 0,
        batch_size: int = 8,
        effort: float = 1.0,
        extrapolate: bool = False,
        reference: Mapping[str, float] | None = None,
    ) -> Campaign:
        """Start a campaign: write `campaign.toml` into `folder`."""
        from hea_design.design.grid.compositions import CompositionGrid

        path, files = Path(folder), list(evidence)
        settings = Settings(
            goal or Goal(),
            space or DesignSpace(),
            lab or Lab(),
            str(model) if model in SHIPPED_NAMES else relative_to(path, model),
            tuple(relative_to(path, file) for file in files),
            seed,
            batch_size,
            effort,
            extrapolate,
            reference or {},
        )
        CompositionGrid.of(settings.space)
        for file in files:
            read_table(file)
        _check_model(model, settings)
        create_folder(path, settings, read_manifest(model)["sha256"])
        return cls(path)

    @property
    def settings(self) -> Settings:
        """What `campaign.toml` says now."""
        return read_settings(self.folder)

    @property
    def input_files(self) -> list[Path]:
        """The files of its model and its evidence."""
        settings = self.settings
        evidence = (self.folder / file for file in settings.evidence)
        return [*model_files(self._model_name(settings)), *evidence]

    @property
    def model(self) -> Surrogate:
        """The model given the results so far, for `predict`, `search` and `tune`, or to `save`."""
        return self._state(self.settings, reading(self.folder)).model

    def suggest(
        self,
        n: int | None = None,
        candidates: CandidateList | None = None,
        *,
        seed: int | None = None,
        progress: Progress | None = None,
    ) -> Suggestions:
        """Issue a round of `n` alloys, from a search or from `candidates`, with its sheets."""
        settings = self.settings
        count = checked_count(Option("n"), settings.batch_size if n is None else n, 1, MAX_BATCH)
        seed = checked_count("the seed", settings.seed if seed is None else seed, 0, MAX_SEED)
        allowed, notes = self._allowed(candidates, settings)
        with changing(self.folder) as ledger:
            state = self._state(settings, ledger)
            from hea_design.planning.planner.rounds import next_round

            return next_round(state, count, allowed, seed, notes, progress)

    def record(
        self,
        results: Source,
        *,
        columns: Mapping[str, str] | None = None,
        skip_bad_rows: bool = False,
        sheet: str | None = None,
    ) -> Recorded:
        """Take in a table of results: all of it or, if a row is bad, none. Safe to repeat."""
        settings = self.settings
        options = {"columns": columns, "skip_bad_rows": skip_bad_rows, "sheet": sheet}
        elements = read_manifest(self._model_name(settings))["elements"]
        table = results_table(results, **options)
        with changing(self.folder) as ledger:
            recorder = Recorder(ledger, settings, elements, table)
            recorder.take()
            notes = [*(table.notes if table.path else table.row_notes), *recorder.notes]
            state = self._state(settings, ledger)
            from hea_design.planning.status import recorded

            return recorded(state, recorder.unchanged, notes)

    def status(
        self,
        candidates: CandidateList | None = None,
        *,
        outlook: bool = True,
        progress: Progress | None = None,
    ) -> Status:
        """Where the campaign stands. The `outlook` plans one more round, without issuing it."""
        settings = self.settings
        allowed, notes = self._allowed(candidates, settings) if outlook else (None, [])
        state = self._state(settings, reading(self.folder))
        from hea_design.planning.planner.rounds import outlook_of
        from hea_design.planning.status import status_of

        ahead = outlook_of(state, allowed, progress) if outlook else None
        return status_of(self.folder.resolve().name, state, ahead, notes)

    def amend(
        self,
        id: str,
        changes: Mapping[str, Any] | None = None,
        *,
        specimen: str | None = None,
        withdraw: bool = False,
        restore: bool = False,
        reason: str | None = None,
    ) -> list[Record]:
        """Correct a result's fields (None clears one), withdraw it or restore it.

        Gives the alloy's whole history, which no amendment shortens.
        """
        settings = self.settings
        with changing(self.folder) as ledger:
            if event := amendment(
                ledger[id], settings.goal, changes or {}, specimen, withdraw, restore
            ):
                ledger.apply(event | ({"reason": reason} if reason else {}))
        return reading(self.folder)[id].history

    def _allowed(
        self, candidates: CandidateList | None, settings: Settings
    ) -> tuple[Any, list[str]]:
        if candidates is not None:
            return allowed_candidates(candidates, settings)
        from hea_design.design.grid.compositions import CompositionGrid

        try:
            CompositionGrid.of(settings.space)
        except InputError as error:
            raise InputError(f"{self.folder / SETTINGS_FILE}: {in_file_terms(error)}") from None
        return None, []

    def _model_name(self, settings: Settings) -> Location:
        return settings.model if settings.model in SHIPPED_NAMES else self.folder / settings.model

    def _state(self, settings: Settings, ledger: Ledger) -> CampaignState:
        name = self._model_name(settings)
        sha256 = read_manifest(name)["sha256"]
        evidence = sum((read_table(self.folder / file) for file in settings.evidence), Dataset())
        from hea_design.models.surrogate import Surrogate
        from hea_design.planning.state import CampaignState

        model = Surrogate.load(name)
        prior = model.with_evidence(evidence) if evidence else model
        return CampaignState(settings, ledger, prior, sha256)

    def __repr__(self) -> str:
        return f"Campaign({str(self.folder)!r})"


def _check_model(model: Location, settings: Settings) -> None:
    """Refuse at the start a model that is not there, or that cannot serve this goal."""
    model_folder(model)
    if model != "default":
        from hea_design.design.scoring import Limits
        from hea_design.models.surrogate import Surrogate

        Limits.of(settings.goal, Surrogate.load(model))
