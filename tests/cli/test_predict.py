import csv
import json
import os
import subprocess
import sys

import pytest

from hea_design import Alloy, read_table
from hea_design.cli.commands import predict as command
from hea_design.design import predicted_rows

ROUTE = "homogenize 1200C 24h WQ > hot-roll 1000C 50% > roll 80% > anneal 800C 1h > age 700C 4h"
LAB = (
    "Sample,formula,route,yield_mpa,elongation_pct,density_g_cm3\n"
    "A1,CoCrNi,roll 90% > anneal 650C 1h,1100,>20,8.3\n"
    "=A2,Al0.3CoCrFeNi,as-cast,,,\n"
    "A3,CoCrFeMnNi,,210,50,\n"
)


@pytest.fixture
def lab(tmp_path):
    (tmp_path / "lab.csv").write_text(LAB)
    return tmp_path / "lab.csv"


def alloys(run):
    assert run.status == 0, run.err
    return json.loads(run.out)["alloys"]


def test_one_alloy_gives_what_the_api_gives(cli, model):
    run = cli("predict", "CoCrNi", "--route", ROUTE, "--test-temp", -196, "--format", "json")
    (record,) = model.predict(Alloy("CoCrNi", ROUTE), test_temp_c=-196).records()
    assert alloys(run) == [record | {"warning": ""}]
    assert json.loads(run.out)["model"] == model.identity


def test_the_table_fits_80_columns_and_can_be_pasted_back(cli):
    formula = "Al2.5Co12.5Cr12.5Cu2.5Fe12.5Mn12.5Mo2.5Nb2.5Ni32.5Ti2.5V2.5W2.5"
    lines = cli("predict", formula, "--route", ROUTE, "--min-yield", 500).out.splitlines()
    assert max(map(len, lines)) <= 80
    assert Alloy(lines[2].split()[1], "\n".join(lines[3:5])) == Alloy(formula, ROUTE)
    assert "goal" in lines[0]


def test_own_columns_and_measurements_come_through(cli, lab):
    first, second, third = alloys(cli("predict", "--input", lab, "--format", "json"))
    assert (first["Sample"], first["measured_yield_mpa"]) == ("A1", 1100)
    assert (first["input_density_g_cm3"], first["lower_bounds"]) == ("8.3", ["elongation_pct"])
    assert first["yield_low_mpa"] < first["yield_mpa"] < first["yield_high_mpa"]
    assert (second["measured_yield_mpa"], third["route"]) == (None, "unknown")


def test_a_campaigns_old_odds_are_never_shown_as_new_ones(cli, tmp_path):
    table = tmp_path / "round.csv"
    table.write_text("formula,route,goal_probability,masses_g\nCoCrNi,as-cast,0.85,Co 10 g")
    run = cli("predict", "--input", table)
    assert run.status == 0 and "goal" not in run.out.splitlines()[0]
    assert cli("predict", "--input", table, "--output", tmp_path / "page.html").status == 0
    (row,) = alloys(cli("predict", "--input", table, "--format", "json"))
    assert row["input_goal_probability"] == "0.85"


def test_options_stand_in_only_where_a_row_is_silent(cli, lab):
    run = cli(
        "predict", "--input", lab, "--route", "forge", "--test", "compression", "--format", "csv"
    )
    rows = list(csv.DictReader(run.out.splitlines()))
    assert [row["route"] for row in rows][1:] == ["as-cast", "forge"]
    assert {row["test"] for row in rows} == {"compression"}


@pytest.mark.parametrize("name", ["out.csv", "out.xlsx"])
def test_output_reads_back_and_predictions_are_not_taken_for_measurements(cli, lab, name):
    output = lab.with_name(name)
    first = cli("predict", "--input", lab, "--output", output, "--format", "json")
    assert alloys(cli("predict", "--input", output, "--format", "json")) == alloys(first)
    assert [(row.yield_mpa, row.phase) for row in read_table(output)] == [
        (1100, None),
        (None, None),
        (210, None),
    ]


def test_a_long_table_is_streamed_to_the_same_result(cli, lab, monkeypatch):
    whole = cli("predict", "--input", lab, "--format", "json")
    monkeypatch.setattr(command, "_HELD_ROWS", 1)
    monkeypatch.setattr(predicted_rows, "_CHUNK_ROWS", 2)
    assert cli("predict", "--input", lab, "--format", "json") == whole


def test_limits_add_the_chance_of_meeting_them(cli):
    def judged(*limits):
        result = json.loads(cli("predict", "CoCrNi", *limits, "--format", "json").out)
        return result["status"], result["alloys"][0]["goal_probability"]

    easy, hard = judged("--min-yield", 50), judged("--min-yield", 2000)
    assert (easy[0], hard[0]) == ("met", "unmet")
    assert easy[1] > 0.9 > 0.1 > hard[1]
    assert judged("--min-yield", 50, "--max-density", 5) == ("unmet", 0)


@pytest.mark.parametrize(
    ("formula", "route", "warning"),
    [("MoNbTaW", "roll 90%", "may crack"), ("CoCrCuFeNi", "homogenize 1300C 2h", "start to melt")],
)
def test_a_route_that_cannot_be_made_is_pointed_out(cli, formula, route, warning):
    assert warning in cli("predict", formula, "--route", route).out


def test_an_element_that_the_model_lacks_is_refused_by_name(cli, lab):
    assert "no Pd" in cli("predict", "CoCrFeNiPd").err
    lab.write_text(LAB + "A4,CoCrFeNiPd\n")
    refused = cli("predict", "--input", lab)
    assert (refused.status, refused.out) == (2, "")
    assert "row 5 (Sample A4): " in refused.err
    assert len(alloys(cli("predict", "--input", lab, "--skip-bad-rows", "--format", "json"))) == 3


def test_evidence_can_be_the_nearest_alloy(cli, lab):
    run = cli(
        "predict",
        "CoCrNi",
        "--route",
        "roll 90% > anneal 650C 1h",
        "--evidence",
        lab,
        "--format",
        "json",
    )
    assert alloys(run)[0]["nearest"][0]["yield_mpa"] == 1100


@pytest.mark.parametrize(
    ("arguments", "message"),
    [
        ([], "give one formula"),
        (["CoCrNi", "--input", "lab.csv"], "give one formula"),
        (["CoCrNi", "--test-temp", "nan"], "nan"),
        (["CoCrNi", "--min-yield", "inf"], "inf"),
        (["CoCrNi", "--output", "out.pdf"], ".csv or .xlsx"),
        (["CoCrNi", "--output", "none/out.csv"], "no folder"),
        (["--input", "lab.csv", "--output", "./lab.csv"], "is an input"),
        (["--input", "lab.csv", "--column", "Sample"], "HEADER=FIELD"),
        (["--input", "gone.csv"], "no such file"),
    ],
)
def test_bad_input_exits_2_and_changes_nothing(cli, lab, monkeypatch, arguments, message):
    monkeypatch.chdir(lab.parent)
    run = cli("predict", *arguments)
    assert (run.status, run.out) == (2, "")
    assert message in run.err
    assert [path.read_text() for path in lab.parent.iterdir()] == [LAB]


def python(code, *arguments, **settings):
    return subprocess.run(
        [sys.executable, "-c", code, *map(str, arguments)], check=False, **settings
    )


def test_a_bad_table_is_refused_without_loading_jax(lab):
    lab.write_text(LAB + "A4,cocrni\n")
    code = "import sys; sys.modules['jax'] = None; from hea_design.cli.app import main; main()"
    run = python(code, "predict", "--input", lab, capture_output=True, text=True)
    assert run.returncode == 2
    assert "did you mean CoCrNi?" in run.stderr


def test_a_closed_pipe_and_a_plain_terminal_are_harmless():
    code = "from hea_design.cli.output import *; show('σ ≥ 1'); show('more'); note('≥ done')"
    reading, writing = os.pipe()
    os.close(reading)
    plain = os.environ | {"PYTHONIOENCODING": "ascii"}
    run = python(code, stdout=writing, stderr=subprocess.PIPE, env=plain)
    os.close(writing)
    assert (run.returncode, run.stderr.split()) == (0, [b">=", b"done"])
