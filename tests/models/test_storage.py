import json
import shutil

import numpy as np
import pytest

from hea_design import Alloy, InputError, Surrogate
from hea_design.models.storage.folder import FILES, SHIPPED


@pytest.fixture
def folder(tmp_path):
    return shutil.copytree(SHIPPED / "default", tmp_path / "model")


def edit_manifest(folder, **changes):
    path = folder / "manifest.json"
    path.write_text(json.dumps(json.loads(path.read_text()) | changes))


def test_a_saved_model_loads_whole(model, folder):
    model.save(folder)
    loaded, alloy = Surrogate.load(folder), Alloy("CoCrNi", "roll 50%")
    assert (loaded.identity, loaded.about) == (model.identity, model.about)
    assert loaded.predict(alloy).records() == model.predict(alloy).records()
    assert [path.name for path in folder.parent.iterdir()] == ["model"]


@pytest.mark.parametrize("name", FILES)
@pytest.mark.parametrize("damage", ["delete", "cut", "empty", "list", "flip"])
def test_a_damaged_file_is_refused(folder, name, damage):
    path = folder / name
    data = bytearray(path.read_bytes())
    data[len(data) // 2] ^= 0x80
    path.write_bytes({"cut": data[:200], "empty": b"", "list": b"[1]"}.get(damage, data))
    if damage == "delete":
        path.unlink()
    with pytest.raises(InputError, match=r"damaged|no model at"):
        Surrogate.load(folder)


def test_changed_weights_or_elements_are_refused(model, folder):
    edit_manifest(folder, elements=model.elements[::-1])
    with pytest.raises(InputError, match="damaged"):
        Surrogate.load(folder)
    edit_manifest(folder, elements=model.elements)
    with np.load(folder / "weights.npz") as arrays:
        changed = dict(arrays) | {"error_loadings": np.zeros(4, "f4")}
    np.savez(folder / "weights.npz", **changed)
    with pytest.raises(InputError, match="checksum"):
        Surrogate.load(folder)


def test_a_later_format_asks_for_an_upgrade(folder):
    edit_manifest(folder, format=2)
    with pytest.raises(InputError, match="upgrade"):
        Surrogate.load(folder)


def test_saving_never_replaces_what_is_not_a_model(model, folder):
    (folder / "notes.txt").write_text("mine")
    model.save(folder)
    assert (folder / "notes.txt").read_text() == "mine"
    for name in FILES:
        (folder / name).unlink()
    with pytest.raises(InputError, match=r"holds notes\.txt, and is not a model folder"):
        model.save(folder)


def test_a_failed_save_leaves_the_old_model(model, folder, monkeypatch):
    def full_disk(*arguments, **keywords):
        raise OSError("No space left on device")

    monkeypatch.setattr(np, "savez", full_disk)
    with pytest.raises(OSError, match="No space"):
        model.save(folder)
    assert Surrogate.load(folder).identity == model.identity
