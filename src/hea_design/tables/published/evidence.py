"""The downloaded measurements as evidence. They stay in the user's folder, never in a model."""

import json
from dataclasses import replace
from pathlib import Path

from hea_design.alloys import Alloy, Route
from hea_design.errors import InputError
from hea_design.tables.dataset import Dataset, Measurement
from hea_design.tables.published.downloading import usual_folder


def evidence_file() -> Path:
    """Reading the sets takes seconds, so `data download` leaves their rows here."""
    return usual_folder() / "evidence.json"


def keep_as_evidence(published: Dataset) -> int:
    """Store the rows that have a measured property, and say how many they are."""
    rows = [row for row in published if row.has_properties]
    records = [_plain(row).record() for row in rows]
    evidence_file().parent.mkdir(parents=True, exist_ok=True)
    (unfinished := evidence_file().with_suffix(".part")).write_text(json.dumps(records))
    unfinished.replace(evidence_file())
    return len(rows)


def _plain(row: Measurement) -> Measurement:
    """Without its set's own columns, and with temperatures that were in kelvin rounded."""
    route = row.alloy.route
    steps = [replace(step, temp_c=step.temp_c and round(step.temp_c)) for step in route]
    return replace(row, alloy=Alloy(row.alloy.composition, Route(steps, route.origin)), extra={})


def with_downloaded(evidence: Dataset) -> Dataset:
    """A model's evidence, with the downloaded rows in place of its own from those sets."""
    if not (file := evidence_file()).exists():
        return evidence
    try:
        downloaded = Dataset(map(Measurement.from_record, json.loads(file.read_bytes())))
    except OSError, ValueError, KeyError, TypeError:
        raise InputError(f"{file} cannot be read: run `hea-design data download` again") from None
    replaced = {row.collection for row in downloaded}
    return Dataset(row for row in evidence if row.collection not in replaced) + downloaded
