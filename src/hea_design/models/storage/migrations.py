"""Opening a model whose networks this version no longer has. Only its rows carry over.

When `forward` changes, give the architecture a new name and add the old one to `RETIRED_NETWORKS`.
"""

import hashlib
import json
import warnings
from collections.abc import Callable
from contextlib import suppress
from dataclasses import replace

import platformdirs

from hea_design.errors import InputError, Notice
from hea_design.models.lab.conditioning import POSTERIOR, conditioned
from hea_design.models.model import Model
from hea_design.models.network.new_elements import with_elements
from hea_design.models.storage.folder import (
    PUBLISHED_COLLECTION,
    Location,
    is_shipped,
    opening,
    read_manifest,
)
from hea_design.models.storage.saving import save_model
from hea_design.tables.dataset import Dataset, Measurement

RETIRED_NETWORKS: tuple[str, ...] = ("physics", "named phases", "strength by phase")


def on_todays_network(
    folder: Location, manifest: dict, evidence: Dataset, load: Callable[[Location], Model]
) -> Model:
    """The model made anew from what its folder holds. The folder is left as it is.

    The result is kept in the user's cache, so the work is done once.
    """
    source = json.dumps([manifest, evidence.records(), read_manifest("default")["sha256"]])
    digest = hashlib.sha256(source.encode()).hexdigest()
    kept = platformdirs.user_cache_path("hea-design") / "models" / digest
    try:
        model = load(kept)
    except InputError:
        with opening(folder):
            model = _made_anew(manifest, evidence, load("default"))
        with suppress(InputError, OSError):
            save_model(model, kept, force=True)
    text = f"The model {folder} was saved with an earlier network. {model.about['migration']}"
    warnings.warn(text, Notice, stacklevel=2)
    return model


def _made_anew(manifest: dict, evidence: Dataset, default: Model) -> Model:
    about, elements = manifest["about"], manifest["elements"]
    lab_rows = Dataset(map(Measurement.from_record, about.get(POSTERIOR, {}).get("rows", ())))
    is_published = PUBLISHED_COLLECTION in about.get("rows", {})
    training_rows = Dataset() if is_published else evidence.without(lab_rows)
    if training_rows:
        from hea_design.models.training.ensemble import train_ensemble

        base = train_ensemble(training_rows, elements=elements, seed=about.get("seed", 0))
        account = f"It is trained again on its {len(training_rows):,} rows."
    else:
        base = with_elements(default, elements)
        account = "It opens as today's default model."
        # The published rows come anew with the default.
        learned = set(lab_rows)
        evidence = Dataset(row for row in evidence if not is_shipped(row) or row.bare() in learned)
    model = replace(base, name=manifest["name"], evidence=evidence + base.evidence)
    if lab_rows:
        model = conditioned(model, lab_rows)
        account += f" It learns its lab's {len(lab_rows):,} rows again."
    return replace(model, about=model.about | {"migration": account})
