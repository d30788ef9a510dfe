"""`data download`, against a server of our own."""

import hashlib
import json
import threading
from functools import partial
from http.server import HTTPServer, SimpleHTTPRequestHandler

import pytest

import hea_design as hd
from hea_design.cli.commands import data
from hea_design.models.nearest import NearestMeasured
from hea_design.tables.published.downloading import PublishedFile
from hea_design.tables.published.evidence import evidence_file
from hea_design.tables.published.sets import PublishedSets

ALLOY = hd.Alloy("CoCrNi", "roll 85% > anneal 650C 1h")


@pytest.fixture
def original(tmp_path):
    (path := tmp_path / "site/lab/data/abc/a set.csv").parent.mkdir(parents=True)
    path.write_text(f"formula,route,yield_mpa,collection\nCoCrNi,{ALLOY.route},1111,Wang 2023\n")
    return path


@pytest.fixture
def server(original, tmp_path, monkeypatch):
    """It holds the one published file."""
    digest = hashlib.sha256(original.read_bytes()).hexdigest()
    listed = [PublishedFile("set/a.csv", "lab/data", "abc", "a set.csv", digest, "CC0-1.0")]
    monkeypatch.setattr(data, "published_files", lambda: listed)
    monkeypatch.setattr(PublishedSets, "rows", lambda s: hd.read_table(s.folder / "set/a.csv"))
    monkeypatch.setenv("no_proxy", "127.0.0.1")
    monkeypatch.setenv("XDG_DATA_HOME", str(tmp_path / "home"))
    handler = partial(SimpleHTTPRequestHandler, directory=tmp_path / "site")
    with HTTPServer(("127.0.0.1", 0), handler) as server:
        threading.Thread(target=server.serve_forever, args=(0.01,)).start()
        yield server
        server.shutdown()
    NearestMeasured.of.cache_clear()


@pytest.fixture
def download(cli, server):
    return partial(cli, "data", "download", "--mirror", f"http://127.0.0.1:{server.server_port}")


def test_it_fetches_what_is_missing_shows_licences_and_replaces_nothing(cli, download, original):
    assert "missing" in cli("data", "list").out
    run = download()
    assert run.status == 0 and "CC0-1.0" in run.out
    assert "whole" in cli("data", "list").out
    (kept := evidence_file().parent / "set/a.csv").write_text(mine := original.read_text() + "\n")
    assert "left as they are" in download().err
    assert kept.read_text() == mine


def test_its_rows_serve_as_evidence_and_stay_out_of_models(cli, download, tmp_path):
    def nearest():
        run = cli("predict", ALLOY.formula, "--route", ALLOY.route, "--format", "json")
        return [row["yield_mpa"] for row in json.loads(run.out)["alloys"][0]["nearest"]]

    assert 1111 not in nearest()
    download()
    assert nearest()[0] == 1111
    hd.Surrogate.load().save(tmp_path / "model")
    assert "Wang 2023" not in (tmp_path / "model/evidence.json").read_text("utf-8")
    evidence_file().write_text("[{")
    assert "data download" in cli("predict", "CoCrNi").err


@pytest.mark.parametrize("cause", ["match its checksum", "not be fetched", "you are online"])
def test_a_failed_download_says_why_and_keeps_nothing(download, server, original, tmp_path, cause):
    original.write_text("other rows") if "checksum" in cause else original.unlink()
    if "online" in cause:
        server.shutdown()
        server.server_close()
    run = download()
    assert run.status == 2 and cause in run.err
    assert not [path for path in (tmp_path / "home").rglob("*") if path.is_file()]
