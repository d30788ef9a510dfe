"""The loaders of sets that are not shipped, on made-up files of the same form."""

import json
import zipfile

import pandas as pd
import pytest

from hea_design import Alloy, Dataset, Measurement
from hea_design.tables.published.machaka import read_machaka, with_routes_from
from hea_design.tables.published.reported import is_in_standing_test_set, reported_phases
from hea_design.tables.published.sisyphus import read_sisyphus
from hea_design.tables.published.solidus_tables import read_solidus_c
from hea_design.tables.published.superalloys import read_conduit

KEPT, HELD_BACK = (
    next(doi for n in range(99) if is_in_standing_test_set(doi := f"10.1/{n}") == is_held)
    for is_held in (False, True)
)
MELT, ROLL = "arc melting: atmosphere: Ar", "cold rolled: reduction: 80%, temperature: 25 °C"
ANNEAL = "annealed: temperature: 1073 K, duration: 30 min, atmosphere: Ar"
RECORD = {
    "composition": "CoCrNi", "composition_type": "atomic", "phase": ["fcc", "σ phase"], "ys": 500,
    "uts": 900, "strain": 40, "processes": [MELT, ROLL, ANNEAL, "quenching: medium: water"],
    "test_type": "tensile", "test_temperature": "77 K", "doi": KEPT,
}  # fmt: skip
AT_ROOM = {"test_temperature": "25 °C"}


@pytest.fixture
def sisyphus(tmp_path):
    def read(changes):
        (tmp_path / "heas.json").write_text(json.dumps([{"header": 1}, RECORD | changes]))
        return read_sisyphus(tmp_path / "heas.json")

    return read


def test_a_record_gives_its_route_test_and_named_phases(sisyphus):
    (row,) = sisyphus({})
    assert str(row.alloy.route) == "roll 80% > anneal 799.85C 30min WQ"
    assert (row.condition.test_temp_c, str(row.phases)) == (-196, "FCC+sigma")
    (row,) = sisyphus({"phase": [], "processes": [MELT, "aged: temperature: 600-800 °C"]})
    assert (str(row.alloy.route), row.phase) == ("age", None)


@pytest.mark.parametrize(
    "changes",
    [
        {"doi": f" {HELD_BACK.upper()}"},
        AT_ROOM | {"processes": [MELT, ROLL], "ys": 304, "strain": 69},
        AT_ROOM | {"processes": [MELT], "phase": ["FCC"], "ys": 1300, "uts": 1400},
        {"composition": "FeCoNiCrTi2Al4"},
        {"composition": "CoCrNiC2"},
        {"test_temperature": "400-800 °C"},
        {"processes": [MELT, "homogenized: temperature: 1473 °C"]},
        {"processes": ["selective laser melting"]},
        {"processes": [MELT, "high pressure torsion"]},
    ],
)
def test_a_misread_or_held_back_record_is_left_out(sisyphus, changes):
    assert not sisyphus(changes)


@pytest.mark.parametrize(
    ("texts", "meant"),
    [
        (["Cu-rich FCC", "f.c.c."], "FCC+other"),
        (["γ", "ultrafine L12 precipitates", "M23C6"], "FCC+L12+carbide"),
        (["BCC/B2", "Fe2Nb-type Laves phase"], "BCC+B2+Laves"),
        (["FCC", "fully recrystallized"], "FCC"),
        (["BCC", "Cr-rich"], "BCC+IM"),
        (["α", "β"], "None"),
    ],
)
def test_a_papers_words_give_named_phases(texts, meant):
    assert str(reported_phases(texts)) == meant


def test_machaka_gives_phases_and_lends_a_route(tmp_path):
    record = {
        "Alloy": "CoCrNi", "Co": 0.33, "Cr": 0.33, "Ni": 0.33, "Tm": 1700, "Sythesis_Route": "AC",
        "Hot-Cold_Working": "CW", "Homogenization_Temp": "", "Homogenization_Time": "",
        "Annealing_Temp": "600?", "Annealing_Time_(min)": 90, "Quenching": "10°C/min", "HPR": "",
        "Microstructure_": "FCC + Im", "IM_Structure": "Sigma", "References": KEPT,
    }  # fmt: skip
    pd.DataFrame([record]).to_csv(tmp_path / "HEA.csv", encoding="cp1252")
    rows = read_machaka(tmp_path / "HEA.csv")
    assert rows[0].alloy == Alloy("CoCrNi", "roll > anneal 600C 1.5h FC")
    assert str(rows[0].phases) == "FCC+sigma"
    wrought = Measurement(Alloy("CoCrNi", "wrought"), yield_mpa=900, source=KEPT)
    assert with_routes_from(rows, Dataset([wrought])).alloys == rows.alloys
    assert with_routes_from(rows, Dataset([wrought] * 2)).alloys == [wrought.alloy] * 2


def test_a_superalloys_records_join_into_one_test_by_atom(tmp_path):
    def record(**results):
        steps = {"Heat treatment 1 Temperature": 760, "Heat treatment 1 Time": 16}
        values = results | steps | {"Test Temperature": 650, "Powder processed": "No"}
        weights = {"Ni": 79.99, "Cr": 15, "Al": 5, "B": 0.01, "Re": 0}
        return {
            "names": ["A1"],
            "properties": [{"name": k, "scalars": [{"value": str(v)}]} for k, v in values.items()],
            "composition": [
                {"element": s, "idealWeightPercent": {"value": str(x)}} for s, x in weights.items()
            ],
        }

    first = {"Yield Strength": 700, "Strengthening Precipitate Phase": "GammaPrime"}
    records = [record(**first), record(**{"Ultimate Tensile Strength": 900, "Elongation": 0})]
    with zipfile.ZipFile(tmp_path / "set.zip", "w") as archive:
        archive.writestr("ni_superalloys_3.json", json.dumps(records))
    (row,) = read_conduit(tmp_path / "set.zip")
    assert (row.yield_mpa, row.uts_mpa, row.elongation_pct) == (700, 900, None)
    assert dict(row.alloy.composition) == pytest.approx(
        {"Al": 10.1, "Cr": 15.7, "Ni": 74.2}, abs=0.1
    )
    assert (str(row.alloy.route), str(row.phases)) == ("unknown > age 760C 16h", "FCC+L12+IM")


def test_the_solidus_tables_keep_the_standing_test_set_back(tmp_path):
    rows = [(KEPT, 0.5, 0.5, 0, 1400), (HELD_BACK, 0.2, 0.8, 0, 1410), (KEPT, 0.5, 0.4, 0.1, 1200)]
    pd.DataFrame(rows, columns=["doi", "Co", "Ni", "Si", "Solidus_C_TC"]).to_csv(tmp_path / "a.csv")
    assert read_solidus_c([tmp_path / "a.csv"]) == {Alloy("CoNi").composition: 1400}
