import shutil

import pytest

import hea_design as hd

ROUTES = (
    "roll 80% > anneal 700C 1h",
    "roll 80% > anneal 900C 1h",
    "homogenize 1100C 6h > roll 50%",
)
FORMULAS = ("CoCrNi", "CoCrFeNi", "CoCrFeMnNi", "Al0.1CoCrFeNi", "CoFeNi", "CoFeMnNi", "CoNiV0.5")


@pytest.fixture(scope="session")
def candidates():
    return [hd.Alloy(formula, route) for formula in FORMULAS for route in ROUTES]


@pytest.fixture(scope="session")
def _issued(tmp_path_factory, candidates):
    folder = tmp_path_factory.mktemp("issued")
    hd.Campaign.init(folder, hd.Goal(phase="FCC")).suggest(4, candidates)
    return folder


@pytest.fixture
def campaign(_issued, tmp_path):
    """A campaign for FCC alloys whose first round, R1-01 to R1-04, is pending."""
    return hd.Campaign(shutil.copytree(_issued, tmp_path / "campaign"))


@pytest.fixture
def alloys_of():
    """A campaign's experiments by id."""
    return lambda campaign: {r["id"]: r for r in campaign.status(outlook=False).records()}


@pytest.fixture
def files_of():
    """The bytes of a folder's files, without those that git ignores."""
    return lambda folder: {
        str(path.relative_to(folder)): path.read_bytes()
        for path in folder.rglob("[!.]*")
        if path.is_file() and not path.parent.name.startswith(".")
    }
