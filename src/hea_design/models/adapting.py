"""`train`: a model adapted to a lab's measurements, or new networks trained on them."""

import os
from collections import defaultdict
from collections.abc import Callable
from dataclasses import replace
from pathlib import Path
from typing import TYPE_CHECKING, Any

from hea_design.errors import InputError
from hea_design.models.evaluation import Evaluation
from hea_design.models.lab.conditioning import conditioned, held_out, unconditioned
from hea_design.models.network.new_elements import with_elements
from hea_design.models.surrogate import Surrogate
from hea_design.tables.dataset import Dataset
from hea_design.tables.measured_rows import measured_rows
from hea_design.tables.phrases import measured_alloy
from hea_design.tables.reading.sheets.opening import Source
from hea_design.tables.revisions import updated

if TYPE_CHECKING:
    from hea_design.tables.published.sets import PublishedSets

LEAST_ROWS = 5
MOST_ROWS = 100_000


def train(
    data: Source,
    base: Surrogate | str | os.PathLike[str] | None = "default",
    *,
    name: str = "trained",
    seed: int = 0,
    progress: Callable[[int, int], None] | None = None,
) -> Surrogate:
    """Adapt `base` to the measurements in `data`, or with `base=None` train from nothing.

    The base's networks stay as they are, and a Gaussian process learns how the lab differs from
    them, so nothing is forgotten. `about["held_out"]` gives the errors on rows held out in turn.
    Where `data` is an earlier table again, its corrections replace the rows that `base` learned,
    and `about["corrections"]` lists them.
    """
    rows = Dataset(row if row.source else replace(row, source=name) for row in measured_rows(data))
    plain, learned = (None, Dataset()) if base is None else unconditioned(Surrogate.load(base))
    has_rows = learned or (plain and any(not row.collection for row in plain.evidence))
    if not (least := 1 if has_rows else LEAST_ROWS) <= len(rows) <= MOST_ROWS:
        raise InputError(
            f"training takes {least} to {MOST_ROWS:,} measured rows, not {len(rows):,}"
        )
    symbols = sorted({symbol for alloy in rows.alloys for symbol in alloy.composition})
    if plain is None:
        from hea_design.models.training.ensemble import train_ensemble

        return Surrogate.load(
            train_ensemble(
                rows, elements=symbols, evidence=rows, name=name, seed=seed, progress=progress
            )
        )
    kept, rows, replaced = updated(_with_own_columns(learned, plain.evidence), rows)
    blank = with_elements(replace(plain, evidence=plain.evidence.without(learned)), symbols)
    start = conditioned(blank, kept) if kept else blank
    before = start.predict(rows)
    after = replace(before, outputs=held_out(start, rows))
    model = conditioned(blank, kept + rows)
    scores = {
        "before": Evaluation(rows, before).summary,
        "after": Evaluation(rows, after).summary,
    }
    corrections = [
        f"{measured_alloy(old.record(), False)} is now {measured_alloy(new.record(), False)}"
        for old, new in replaced
    ]
    about = model.about | {"held_out": scores, "corrections": corrections}
    return replace(model, name=name, about=about)


def _with_own_columns(learned: Dataset, evidence: Dataset) -> Dataset:
    """The learned rows with their ids and sources, which only the evidence keeps."""
    whole = defaultdict(list)
    for row in reversed(evidence):
        whole[row.bare()].append(row)
    return Dataset(whole[row].pop() if whole[row] else row for row in learned)


def train_published(sets: PublishedSets, labels: Path | None, **settings: Any) -> Surrogate:
    """Train from nothing on the published sets and the labels, as the default model is."""
    from hea_design.models.training.ensemble import train_ensemble
    from hea_design.models.training.teachers import Teachers
    from hea_design.tables.published.sets import shippable_evidence

    teachers, evidence = Teachers.of(sets, labels), shippable_evidence()
    model = train_ensemble(sets.dataset(), evidence=evidence, teachers=teachers, **settings)
    return Surrogate.load(model)
