"""Labels from a database: making them, and what of them is believed."""

import numpy as np
import pandas as pd
import pytest

from hea_design.alloys.phase import NAMED_PHASES
from hea_design.models.thermodynamics import labelling
from hea_design.models.thermodynamics.databases import DATABASES, NICKEL
from hea_design.models.thermodynamics.sampling import Block, Job, job_numbered
from hea_design.models.thermodynamics.teaching import read_equilibria

# Made up: Nb and Zr part below 1200 K, and melt at 2000 K.
TDB = """
ELEMENT VA VACUUM 0 0 0 !
ELEMENT NB BCC_A2 93 0 0 !
ELEMENT ZR BCC_A2 91 0 0 !
TYPE_DEFINITION % SEQ * !
PHASE BCC_A2 % 1 1 !
CONSTITUENT BCC_A2 :NB,ZR: !
PARAMETER G(BCC_A2,NB,ZR;0) 1 20000; 6000 N !
PHASE LIQUID % 1 1 !
CONSTITUENT LIQUID :NB,ZR: !
PARAMETER G(LIQUID,NB;0) 1 20000-10*T; 6000 N !
PARAMETER G(LIQUID,ZR;0) 1 20000-10*T; 6000 N !
PARAMETER G(LIQUID,NB,ZR;0) 1 20000; 6000 N !
"""


def test_an_equilibrium_names_a_second_lattice_and_the_liquid(tmp_path):
    pytest.importorskip("pycalphad")
    from hea_design.models.thermodynamics.equilibria import equilibria

    (tmp_path / DATABASES["refractory"].file).write_text(TDB)
    job = Job("refractory", ["Nb", "Zr"], [Block({"Zr": [40]}, np.array([500, 1300, 1900]))])
    split, single, molten = equilibria(job, tmp_path)
    assert split["formula"] == "Nb60.00Zr40.00" and 0.3 < split["other"] < split["BCC"]
    assert (single["BCC"], single["temp_c"], molten["liquid"]) == (1, 1300, 1)


def test_labelling_goes_on_where_it_stopped(cli, tmp_path):
    pytest.importorskip("pycalphad")
    run = cli("data", "label", "--sets", tmp_path)
    assert run.status == 2 and "data download" in run.err
    (tmp_path / "calphad").mkdir()
    for database in DATABASES.values():
        (tmp_path / "calphad" / database.file).write_text("no job is left to read this")
    (tmp_path / "labels").mkdir()
    (tmp_path / "labels/00000.csv").write_text("done")
    assert cli("data", "label", "--sets", tmp_path, "--systems", 1).status == 0
    assert (tmp_path / "labels/00000.csv").read_text() == "done"
    run = cli("data", "label", "--sets", tmp_path, "--systems", 2)
    assert run.status == 2 and NICKEL.file in run.err


def test_every_job_holds_whole_alloys():
    for job in map(job_numbered, range(labelling.JOBS)):
        for block in job.blocks:
            assert len(block.at_pct) == len(job.symbols) - 1
            assert 0 < sum(map(max, block.at_pct.values())) < 100


def test_the_nickel_database_is_mended_as_it_is_read(tmp_path):
    (tmp_path / NICKEL.file).write_text(
        "PARAMETER L(LIQUID,NI,V;1) 273.00 +5000; 6000.00 N !\n"
        "PARAMETER G(GAMMA_PRIME,AL:MO;0) 273.00 1; 6000.00 N !\n"
        "PARAMETER G(GAMMA_PRIME,MO:NI;0) 273.00 +GHSERMO#; 6000.00 N !\n"
    )
    text = NICKEL.text(tmp_path)
    assert "+1e-8;" in text and "AL:MO" not in text and "MO:NI" in text


def test_past_its_range_a_database_is_believed_only_of_compounds(tmp_path):
    blank = dict.fromkeys([*NAMED_PHASES, "liquid"], 0) | {"temp_c": 900, "database": "nickel"}
    rows = [
        {"formula": "Cr20Ni80", "FCC": 1},
        {"formula": "Fe60Ti40", "BCC": 1},
        {"formula": "Fe67Ti33", "Laves": 1},
        {"formula": "Cr20Ni80", "FCC": 0.8, "liquid": 0.2},
    ]
    pd.DataFrame([blank | row for row in rows]).to_csv(tmp_path / "0.csv", index=False)
    labels = read_equilibria(tmp_path)
    known = [
        {n: round(p) for n, p in zip(NAMED_PHASES, row, strict=True) if p == p}
        for row in labels.presence.tolist()
    ]
    assert known[0] == dict.fromkeys(NAMED_PHASES, 0) | {"FCC": 1}
    assert known[1:] == [{"FCC": 0}, {"FCC": 0, "BCC": 0, "Laves": 1}, {}]
    assert labels.is_molten == pytest.approx([0, np.nan, np.nan, 1], nan_ok=True)
