"""A workspace in each released format opens whole, and the released scripts are as they were."""

import gzip
import json
import sqlite3
import zipfile
from collections import Counter
from contextlib import closing
from pathlib import Path

import duckdb
import httpx
import pytest

import vvb_core
from tests.safekeeping.contents import contents
from vvb_core.cli.main import app
from vvb_core.store.integrity import check_workspace
from vvb_core.store.migrations import SCHEMA, Migrations
from vvb_core.store.restore import restore
from vvb_core.store.workspace import Workspace

BACKUPS = sorted(Path(__file__).with_name("released").glob("*.zip"))


@pytest.fixture(scope="module", params=BACKUPS, ids=lambda path: path.stem)
def backup(request):
    return request.param


@pytest.fixture(scope="module")
def stored(backup):
    return json.loads(gzip.decompress(backup.with_suffix(".json.gz").read_bytes()))


@pytest.fixture
def workspace(backup, tmp_path):
    restore(backup, restored := Workspace(tmp_path / "restored"))
    return restored


def test_todays_formats_have_a_workspace():
    versions = (f"{each.name}{Migrations(each).latest}" for each in sorted(SCHEMA.iterdir()))
    assert "-".join(versions) in [each.stem for each in BACKUPS]


def test_every_row_and_image_is_still_there(workspace, stored):
    found = json.loads(json.dumps(contents(workspace.folder), default=str))
    # Version 1 wrote "" where a study has no evaluation.
    for study in (*stored["studies.studies"], *found["studies.studies"]):
        study["evaluation"] = study["evaluation"] or None
    for table in stored.keys() - {"results.meta"}:
        then, now = (
            Counter(repr([row[column] for column in stored[table][0]]) for row in each[table])
            for each in (stored, found)
        )
        assert then == now, table
    checkup = check_workspace(workspace)
    assert (checkup.images, checkup.problems) == (len(stored["results.images"]), [])


def test_reports_read_it(workspace, capsys):
    # Two images x 12 orientations. The majority and SAE say high power distance; IAE says nothing.
    models = vvb_core.study_report(workspace.folder, "pilot")["references"]["pooled"]["models"]
    assert (models["sae"]["accuracy"], models["iae"]["accuracy"]) == (1, pytest.approx(22 / 24))
    for command in ("status", "scenarios list", "valueground report", "cure report"):
        assert not app([*command.split(), "-w", str(workspace.folder)], standalone_mode=False)
    app(["counterfactuals", "report", "--json", "-w", str(workspace.folder)], standalone_mode=False)
    assert '"simulated": true' in capsys.readouterr().out


def test_its_links_still_work(workspace, stored, serve):
    server = serve("serve", "-w", workspace.folder)
    settings = {row["key"]: row["value"] for row in stored["studies.settings"]}
    assert server.link.endswith(settings["organiser_token"])
    for reviewer in (stored["studies.reviewers"][0], stored["studies.reviewers"][-1]):
        with httpx.Client(base_url=server.url, trust_env=False, follow_redirects=True) as client:
            assert client.get(f"/r/{reviewer['token']}").status_code == 200


@pytest.mark.parametrize("name", ["results.duckdb", "studies.sqlite", "calls.sqlite"])
def test_no_released_script_has_changed(backup, tmp_path, name):
    with zipfile.ZipFile(backup) as packed:
        path = packed.extract(name, tmp_path)
    database = name.split(".")[0]
    version = int(backup.stem.split(database)[1].split("-")[0])
    scripts = [p for p in sorted((SCHEMA / database).glob("*.sql")) if int(p.name[:3]) <= version]
    script = "\n".join(each.read_text(encoding="utf-8") for each in scripts)
    if database == "results":
        connect, run = duckdb.connect, "execute"
        layout = "SELECT table_name, column_name, data_type FROM information_schema.columns"
    else:
        connect, run = sqlite3.connect, "executescript"
        layout = "SELECT name, sql FROM sqlite_schema"
    with closing(connect(path)) as then, closing(connect(":memory:")) as now:
        getattr(now, run)(script)
        assert set(now.execute(layout).fetchall()) == set(then.execute(layout).fetchall())
