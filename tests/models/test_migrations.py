"""Stored models open whole, on the network that they were saved with and after it is retired."""

import json
import shutil
import warnings
from dataclasses import replace
from functools import partial
from pathlib import Path

import pytest

import hea_design as hd
from hea_design.errors import Notice
from hea_design.formats import Format
from hea_design.models.lab.conditioning import unconditioned
from hea_design.models.storage import folder as model_folder
from hea_design.models.storage import migrations
from hea_design.models.training import ensemble

STORED = Path(__file__).with_name("format_1")  # never regenerate it: it stands for users' models
ROUTE = "roll 75% > anneal 900C 1h"
LAB = hd.Dataset(
    hd.Measurement(
        hd.Alloy(f"CoCrFeNiPd{x}", ROUTE), yield_mpa=600 + 300 * x, extra={"Note": f"melt {x}"}
    )
    for x in (0.2, 0.4, 0.6, 0.8, 1.2, 1.4)
)


@pytest.fixture
def retire(monkeypatch, tmp_path):
    """Makes a folder one of a retired network, whose weights nothing can read."""
    monkeypatch.setattr(migrations, "RETIRED_NETWORKS", (*migrations.RETIRED_NETWORKS, "old"))
    monkeypatch.setenv("XDG_CACHE_HOME", str(tmp_path / "cache"))

    def retire(folder):
        manifest = folder / "manifest.json"
        manifest.write_text(json.dumps(json.loads(manifest.read_text()) | {"architecture": "old"}))
        (folder / "weights.npz").write_text("unreadable")
        return folder

    return retire


def lab_error(model, rows):
    return abs(model.predict(rows).median[:, 0] / [row.yield_mpa for row in rows] - 1).mean()


@pytest.mark.filterwarnings("ignore::hea_design.errors.Notice")
@pytest.mark.parametrize("is_retired", [False, True])
def test_a_model_of_format_1_has_its_rows_and_follows_its_lab(retire, tmp_path, is_retired):
    folder = shutil.copytree(STORED, tmp_path / "m")
    model = hd.Surrogate.load(retire(folder) if is_retired else folder)
    stored = json.loads((STORED / "evidence.json").read_text())
    for record, row in zip(stored, model.evidence, strict=False):
        assert record.items() <= row.record().items()
    base, rows = unconditioned(model)
    assert len(rows) == len(stored) <= len(model.evidence)
    assert {"Al", "Co", "Cr", "Cu", "Fe", "Mn", "Ni"} <= set(model.elements)
    assert lab_error(model, rows) < min(lab_error(base, rows), 0.15)


def test_an_adapted_model_learns_its_rows_again_on_the_default(model, retire, tmp_path):
    hd.train(LAB, model, name="mine").save(tmp_path / "m")
    with pytest.warns(Notice, match="lab's 6 rows again"):
        opened = hd.Surrogate.load(retire(tmp_path / "m"))
    assert (opened.name, opened.elements) == ("mine", (*model.elements, "Pd"))
    assert [row.extra for row in opened.evidence[:6]] == [row.extra for row in LAB]
    assert len(opened.evidence) == len(model.evidence) + 6
    assert lab_error(opened, LAB) < 0.05 < lab_error(unconditioned(opened)[0], LAB)


def test_a_model_from_scratch_is_trained_again_once(retire, tmp_path, monkeypatch):
    small = partial(ensemble.train_ensemble, members=2, members_per_fold=0, steps=200)
    elements = ("Co", "Cr", "Fe", "Ni", "Pd")
    # Three compositions, as in the test of training, so that one compiled program serves both.
    rows = hd.Dataset([*LAB[::2], *(replace(row, yield_mpa=row.yield_mpa + 9) for row in LAB[::2])])
    monkeypatch.setattr(ensemble, "train_ensemble", small)
    hd.Surrogate.load(small(rows, elements=elements, evidence=rows)).save(tmp_path / "m")
    folder = retire(tmp_path / "m")
    with pytest.warns(Notice, match="trained again on its 6 rows"):
        first = hd.Surrogate.load(folder)
    assert (first.elements, list(first.evidence)) == (elements, list(rows))
    assert lab_error(first, rows) < 0.15
    monkeypatch.delattr(ensemble, "train_ensemble")
    with pytest.warns(Notice):
        assert hd.Surrogate.load(folder).identity == first.identity
    assert (folder / "weights.npz").read_text() == "unreadable"


def test_a_model_of_the_published_sets_opens_as_the_default_and_says_so(
    model, retire, tmp_path, cli
):
    model.save(tmp_path / "m")
    with warnings.catch_warnings(action="error"):
        run = cli("predict", "CoCrNi", "--model", retire(tmp_path / "m"))
    assert "opens as today's default model" in " ".join(run.err.split())
    assert run.out == cli("predict", "CoCrNi").out


@pytest.mark.filterwarnings("ignore::hea_design.errors.Notice")
def test_a_later_format_migrates_the_manifest(monkeypatch):
    renaming = (lambda manifest: manifest | {"name": "migrated"},)
    monkeypatch.setattr(model_folder, "FORMAT", replace(model_folder.FORMAT, migrations=renaming))
    assert hd.Surrogate.load(STORED).name == "migrated"


def test_a_users_column_is_not_taken_for_a_field_that_came_later(monkeypatch):
    first = Format(first_fields=model_folder.FORMAT.first_fields - {"elongation_pct"})
    monkeypatch.setattr(model_folder, "FORMAT", first)
    row = model_folder.read_evidence(STORED)[0]
    assert (row.elongation_pct, row.extra["input_elongation_pct"]) == (None, 9)
    assert first.declaration(["yield_mpa", "elongation_pct"]) == {"new_fields": ["elongation_pct"]}


def test_a_users_column_of_named_phases_stays_their_own(tmp_path):
    folder = shutil.copytree(STORED, tmp_path / "m")
    records = json.loads((folder / "evidence.json").read_text())
    (folder / "evidence.json").write_text(json.dumps([records[0] | {"named_phases": "see XRD"}]))
    assert model_folder.read_evidence(folder)[0].extra["input_named_phases"] == "see XRD"
