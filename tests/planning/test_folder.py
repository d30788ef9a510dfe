"""The folder stays whole through kills, a full disk, two commands at once and later versions."""

import errno
import os
import shutil
import signal
import subprocess
import sys
from concurrent.futures import ThreadPoolExecutor
from dataclasses import replace
from itertools import count
from pathlib import Path

import pytest

import hea_design as hd
from hea_design.formats import Format
from hea_design.planning.store import journal as journal_file
from hea_design.planning.store import migrations
from hea_design.planning.store.folder import reading

RESULTS = [{"id": f"R1-0{n}", "yield_mpa": 500 + n, "elongation_pct": 30} for n in (1, 2, 3)]
WRITES = ("mkdir", "fsync", "replace", "rename", "unlink")
POSIX_ONLY = pytest.mark.skipif(os.name != "posix", reason="needs POSIX signals and limits")


@pytest.fixture(params=["suggest", "record", "amend"])
def command(request, candidates):
    return {
        "suggest": lambda campaign: campaign.suggest(2, candidates),
        "record": lambda campaign: campaign.record(RESULTS),
        "amend": lambda campaign: campaign.amend("R1-01", {"status": "lost"}),
    }[request.param]


def events(folder):
    histories = (each.history for each in reading(folder))
    return [{k: v for k, v in event.items() if k != "at"} for h in histories for event in h]


def before_each_write(patch, action, names=WRITES):
    busy = []

    def watched(write):
        def call(*arguments, **options):
            if not busy:
                busy.append(True)
                try:
                    action()
                finally:
                    busy.clear()
            return write(*arguments, **options)

        return call

    for name in names:
        patch.setattr(os, name, watched(getattr(os, name)))


def test_a_kill_at_any_write_leaves_all_or_nothing(campaign, command, tmp_path, files_of):
    """A copy of the folder taken at a write is what a kill at that moment would leave."""
    before, copies = events(campaign.folder), []
    with pytest.MonkeyPatch.context() as patch:
        before_each_write(
            patch,
            lambda: copies.append(shutil.copytree(campaign.folder, tmp_path / str(len(copies)))),
        )
        command(campaign)
    after, outcomes = events(campaign.folder), set()
    for copy in copies:
        outcomes.add(is_done := events(copy) == after)
        if not is_done:
            assert events(copy) == before
            command(hd.Campaign(copy))
        assert events(copy) == after
        assert files_of(copy / "rounds") == files_of(campaign.folder / "rounds")
        assert not list(copy.glob(".*.tmp"))
    assert outcomes == {False, True}


def test_a_full_disk_at_any_write_changes_nothing(campaign, command, files_of):
    before = files_of(campaign.folder)
    for writes_left in count():
        left = iter(range(writes_left))

        def fill(left=left):
            if next(left, None) is None:
                raise OSError(errno.ENOSPC, os.strerror(errno.ENOSPC))

        with pytest.MonkeyPatch.context() as patch:
            before_each_write(patch, fill, ["fsync"])
            try:
                command(campaign)
                break
            except OSError:
                assert files_of(campaign.folder) == before
    assert writes_left > 0 and files_of(campaign.folder) != before


def amend(campaign, id, prelude=""):
    code = f"import os, sys\nfrom hea_design.cli.app import main\n{prelude}\nmain()"
    arguments = ["campaign", "amend", campaign.folder, id, "--set", "hardness_hv=200"]
    return subprocess.Popen(
        [sys.executable, "-B", "-c", code, *arguments], stderr=subprocess.PIPE, text=True
    )


@POSIX_ONLY
def test_a_killed_process_leaves_no_lock_behind(campaign):
    killed = amend(campaign, "R1-01", "os.fsync = lambda _: os.kill(os.getpid(), 9)")
    assert killed.communicate() and killed.returncode == -signal.SIGKILL
    assert len(campaign.amend("R1-01", {"hardness_hv": 300})) == 2


@POSIX_ONLY
def test_a_write_that_the_system_cuts_short_is_reported(campaign, files_of):
    before = files_of(campaign.folder)
    process = amend(
        campaign, "R1-01", "import resource as r; r.setrlimit(r.RLIMIT_FSIZE, (999, 999))"
    )
    assert process.communicate()[1].startswith("Error:") and process.returncode == 2
    assert files_of(campaign.folder) == before


def test_commands_at_once_all_take_effect(campaign, candidates, alloys_of):
    slow = "import time; sync = os.fsync; os.fsync = lambda file: time.sleep(0.2) or sync(file)"
    processes = [amend(campaign, id, slow) for id in ("R1-03", "R1-04")]
    with ThreadPoolExecutor() as threads:
        rounds = [threads.submit(campaign.suggest, 2, candidates) for _ in range(2)]
        campaign.record(RESULTS[:2])
    assert [process.communicate()[1] for process in processes] == ["", ""]
    assert sorted(done.result().round for done in rounds) == [2, 3]
    found = alloys_of(campaign).values()
    assert [r["yield_mpa"] or r["hardness_hv"] for r in found][:4] == [501, 502, 200, 200]
    assert len({(r["formula"], r["route"]) for r in found}) == 8


def test_sheets_are_rebuilt_but_never_overwritten(campaign, cli, candidates, files_of):
    sheets = campaign.folder / "rounds"
    issued = files_of(sheets)
    shutil.rmtree(sheets)
    campaign.status(outlook=False)
    assert files_of(sheets) == issued
    (results := sheets / "01/results.csv").write_text("half filled in")
    campaign.suggest(1, candidates)
    assert cli("campaign", "status", campaign.folder, "--output", results).status == 2
    assert results.read_text() == "half filled in"


@pytest.mark.parametrize(
    ("damage", "message"),
    [
        (lambda text: text[:-40], "line 5 is damaged"),
        (lambda text: "", "line 1 is damaged"),
        (lambda text: text + "<<<<<<< HEAD\n", "line 6 is damaged"),
        (lambda text: text + text.splitlines()[-1], "given out twice"),
        (lambda text: text.replace('"masses_g"', '"masses"'), "line 2 is damaged"),
        (lambda text: text.replace('"format": 1', '"format": 2'), "upgrade hea-design"),
        (lambda text: text.splitlines()[0], "the journal has no such round"),
    ],
)
def test_a_damaged_journal_is_named_and_left_alone(campaign, cli, damage, message):
    journal = campaign.folder / "journal.jsonl"
    journal.write_text(text := damage(journal.read_text("utf-8")), "utf-8")
    for arguments in (["status"], ["amend", "R1-01", "--set", "status=lost"]):
        run = cli("campaign", arguments[0], campaign.folder, *arguments[1:])
        assert run.status == 2 and message in run.err
    assert journal.read_text("utf-8") == text


def test_a_folder_of_format_1_opens_and_goes_on(tmp_path, candidates, alloys_of):
    """Never regenerate the stored folder: it stands for campaigns that users have."""
    campaign = hd.Campaign(shutil.copytree(Path(__file__).with_name("format_1"), tmp_path / "old"))
    found = alloys_of(campaign)
    assert {id: record["status"] for id, record in found.items()} == {
        "R1-01": "complete", "R1-02": "partial", "R1-03": "failed", "R1-04": "lost",
        "X1": "complete", "R2-01": "pending", "R2-02": "pending",
    }  # fmt: skip
    assert (found["R1-01"]["yield_mpa"], found["R1-01"]["specimens"]) == (630, 2)
    assert found["X1"]["lower_bounds"] == ["elongation_pct"]
    assert campaign.settings.lab == hd.Lab(20, 0.001, {"Mn": 3}, 4)
    assert campaign.suggest(1, candidates).alloys[0].id == "R3-01"


def test_a_users_column_is_not_taken_for_a_field_that_came_later(campaign, alloys_of, monkeypatch):
    """Here `uts_mpa` plays a field that format 1 lacks."""
    campaign.record([{"id": "R1-01", "uts_mpa": 900}])
    first_fields = migrations.JOURNAL_FORMAT.first_fields - {"uts_mpa"}
    monkeypatch.setattr(migrations, "JOURNAL_FORMAT", Format(first_fields=first_fields))
    campaign.record([{"id": "R1-02", "uts_mpa": 800}])
    found = alloys_of(campaign)
    assert (found["R1-01"]["uts_mpa"], found["R1-01"]["input_uts_mpa"]) == (None, 900)
    assert found["R1-02"]["uts_mpa"] == 800


def test_an_ignored_column_is_not_taken_for_the_field_of_its_name(campaign, alloys_of):
    campaign.record([{"id": "R1-01", "HV": 200, "status": "lost"}], columns={"status": "ignore"})
    assert alloys_of(campaign)["R1-01"]["status"] == "partial"


def test_a_journal_migrates_as_it_is_read_and_goes_on_in_the_new_format(campaign, monkeypatch):
    def with_reason(event):
        return event | {"reason": "migrated"}

    later = replace(migrations.JOURNAL_FORMAT, migrations=(with_reason,))
    monkeypatch.setattr(journal_file, "JOURNAL_FORMAT", later)
    before = (campaign.folder / "journal.jsonl").read_text("utf-8")
    history = campaign.amend("R1-01", {"hardness_hv": 200})
    assert [event.get("reason") for event in history] == ["migrated", None]
    after = (campaign.folder / "journal.jsonl").read_text("utf-8")
    assert after.startswith(before + '{"format": 2}\n')
