"""Reading a model's folder."""

import io

import numpy as np
from flax.traverse_util import unflatten_dict

from hea_design.models.lab.conditioning import POSTERIOR, with_posterior
from hea_design.models.model import Model
from hea_design.models.network import ensemble
from hea_design.models.paper import model as paper
from hea_design.models.storage import migrations
from hea_design.models.storage.folder import (
    MANIFEST,
    WEIGHTS,
    Location,
    opening,
    read_evidence,
    read_manifest,
)
from hea_design.models.storage.saving import checksum

ARCHITECTURES = {each.name: each for each in (ensemble.ARCHITECTURE, paper.ARCHITECTURE)}


def load_model(model: Location) -> Model:
    """Read a shipped model by its name, or any model by its folder, and check it."""
    manifest, evidence = read_manifest(model), read_evidence(model)
    if manifest["architecture"] in migrations.RETIRED_NETWORKS:
        return migrations.on_todays_network(model, manifest, evidence, load_model)
    with opening(model) as folder:
        with np.load(io.BytesIO((folder / WEIGHTS).read_bytes()), allow_pickle=False) as arrays:
            weights = unflatten_dict(dict(arrays), sep="/")
        if checksum(manifest["elements"], weights) != manifest["sha256"]:
            raise ValueError(f"{WEIGHTS} does not match the checksum in {MANIFEST}")
        architecture = ARCHITECTURES[manifest["architecture"]]
    return Model(
        name=manifest["name"],
        architecture=with_posterior(architecture) if POSTERIOR in weights else architecture,
        elements=tuple(manifest["elements"]),
        weights=weights,
        evidence=evidence,
        about=manifest["about"],
    )
