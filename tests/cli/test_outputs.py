"""No command destroys a file that holds someone's work, and no result is lost to a busy file."""

import errno
import json
import os
import shutil
from pathlib import Path

import openpyxl
import pytest

import hea_design as hd
from hea_design.models.storage.folder import SHIPPED
from hea_design.tables import writing


@pytest.fixture(autouse=True)
def _in_an_empty_folder(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)


def table(name, yields, first=1):
    rows = [f"Al0.{x}CoCrFeNi,as-cast,{value}" for x, value in enumerate(yields, first)]
    Path(name).write_text("\n".join(["formula,route,yield_mpa", *rows]))
    return name


def learned(folder):
    return sorted(row["yield_mpa"] for row in hd.Surrogate.load(folder).about["posterior"]["rows"])


@pytest.mark.parametrize("name", ["out.csv", "out.xlsx", "out.json", "out.html"])
def test_a_rerun_replaces_its_own_output_until_someone_changes_it(cli, name):
    path = Path(name)
    assert cli("predict", "CoCrNi", "--output", name).status == 0
    first = path.read_bytes()
    assert cli("predict", "CoCrFeNi", "--output", name).status == 0
    assert path.read_bytes() != first
    path.write_bytes(edited := path.read_bytes() + b"\n")
    run = cli("predict", "CoCrNi", "--output", name)
    assert (run.status, run.out, path.read_bytes()) == (2, "", edited)
    assert "--force" in run.err
    assert cli("predict", "CoCrNi", "--output", name, "--force").status == 0
    assert path.read_bytes() != edited


def test_a_copy_of_an_output_is_the_users_own(cli):
    cli("weigh", "CoCrNi", "--output", "out.csv")
    shutil.copy("out.csv", "keep.csv")
    assert "--force" in cli("weigh", "CoFeNi", "--output", "keep.csv").err
    assert cli("weigh", "CoFeNi", "--output", Path("out.csv").resolve()).status == 0


@pytest.mark.parametrize(
    "command",
    [
        "search", "predict CoCrNi", "tune CoCrNi", "explain CoCrNi", "weigh CoCrNi", "evaluate",
        "reproduce", "campaign suggest c", "campaign status c", "campaign report c",
        "campaign record c lab.csv",
    ],
)  # fmt: skip
def test_no_command_replaces_a_users_workbook(cli, command):
    hd.Campaign.init("c")
    openpyxl.Workbook().save("lab.xlsx")
    before = Path("lab.xlsx").read_bytes()
    run = cli(*command.split(), "--output", "lab.xlsx")
    assert run.status == 2 and "--force" in run.err
    assert Path("lab.xlsx").read_bytes() == before
    assert not Path("c/journal.jsonl").exists()


@pytest.mark.parametrize(
    "command",
    [
        "predict CoCrNi --model m --output m/manifest.json",
        "search --evidence old.csv --output old.csv",
        "evaluate --data old.csv --output old.csv",
        "campaign status c --output old.csv",
        "campaign status c --output m/evidence.json",
    ],
)
def test_an_input_is_not_replaced_even_by_force(cli, command):
    shutil.copytree(SHIPPED / "default", "m")
    hd.Campaign.init("c", model="m", evidence=[table("old.csv", [200])])
    before = (target := Path(command.split()[-1])).read_bytes()
    run = cli(*command.split(), "--force")
    assert run.status == 2 and "is an input" in run.err
    assert target.read_bytes() == before


def denied(*arguments, **options):
    raise PermissionError(errno.EACCES, "Permission denied")


def test_a_file_that_excel_holds_is_found_before_the_work(cli, monkeypatch):
    cli("weigh", "CoCrNi", "--output", "out.xlsx")
    monkeypatch.setattr(Path, "open", denied)
    run = cli("search", "--output", "out.xlsx")
    assert (run.status, run.out) == (2, "")
    assert "close it" in run.err and "Goal:" not in run.err


def test_a_result_that_cannot_be_written_is_printed(cli, monkeypatch):
    monkeypatch.setattr(writing.os, "replace", denied)
    run = cli("predict", "CoCrNi", "--output", "out.csv", "--format", "json")
    assert run.status == 2 and "out.csv cannot be written" in run.err
    assert json.loads(run.out)["alloys"][0]["formula"] == "CoCrNi"
    assert not list(Path().iterdir())


def test_a_model_of_other_rows_is_replaced_only_by_force(cli):
    first, other = [201, 202, 203, 204, 205], [301, 302, 303, 304, 305]
    for yields in (first, first, [*first, 206]):
        assert cli("train", "--data", table("lab.csv", yields), "--output", "m").status == 0
    Path("m/.DS_Store").write_text("")
    run = cli("train", "--data", table("other.csv", other), "--output", "m")
    assert run.status == 2 and "6 other rows" in run.err
    with pytest.raises(hd.InputError, match="other rows"):
        hd.Surrogate.load().save("m")
    assert cli("train", "--data", "other.csv", "--model", "m", "--output", "m").status == 0
    assert learned("m") == [*first, 206, *other]
    assert cli("train", "--data", "other.csv", "--output", "m", "--force").status == 0
    assert learned("m") == other


@pytest.mark.parametrize("options", [["--model", "m", "--output", "m"], ["--output", "m"]])
def test_a_corrected_file_leaves_only_the_new_value(cli, options):
    cli("train", "--data", table("lab.csv", [2100, 202, 203, 204, 205]), "--output", "m")
    run = cli("train", "--data", table("lab.csv", [210, 202, 203, 204, 205]), *options)
    assert learned("m") == [202, 203, 204, 205, 210]
    assert 2100 not in [r.yield_mpa for r in hd.Surrogate.load("m").evidence if not r.collection]
    assert ("2100 MPa is now" in " ".join(run.err.split())) == ("--model" in options)


def test_a_model_takes_one_more_row_and_tells_an_equal_repeat_by_its_id(cli):
    rows = [f"M{x},Al0.{x}CoCrFeNi,as-cast,20{x}" for x in range(1, 6)]
    for some, base in ((rows, "default"), (rows[:1], "m"), ([rows[0].replace("M1", "M9")], "m")):
        Path("lab.csv").write_text("\n".join(["id,formula,route,yield_mpa", *some]))
        assert cli("train", "--data", "lab.csv", "--model", base, "--output", "m").status == 0
    assert learned("m") == [201, 201, 202, 203, 204, 205]
    assert "takes 5 to" in cli("train", "--data", "lab.csv", "--output", "other").err


def test_a_model_is_saved_in_the_working_folder_without_replacing_it(cli, monkeypatch):
    table("lab.csv", [201, 202, 203, 204, 205])
    Path("here").mkdir()
    monkeypatch.chdir("here")
    assert cli("train", "--data", "../lab.csv", "--output", ".").status == 0
    assert sorted(p.name for p in Path().iterdir()) == [
        "evidence.json",
        "manifest.json",
        "weights.npz",
    ]


def test_evidence_and_a_model_may_lie_on_another_drive(monkeypatch):
    def across_drives(path, start):
        raise ValueError("path is on mount 'D:', start on mount 'C:'")

    shutil.copytree(SHIPPED / "default", "m")
    with monkeypatch.context() as patch:
        patch.setattr(os.path, "relpath", across_drives)
        campaign = hd.Campaign.init("c", model="m", evidence=[table("old.csv", [201])])
    assert campaign.model.evidence[0].yield_mpa == 201
