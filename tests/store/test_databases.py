import shutil
import sqlite3
import subprocess
import sys
from concurrent.futures import ThreadPoolExecutor
from contextlib import closing
from importlib import import_module

import duckdb
import pytest
import sqlalchemy
from sqlmodel import SQLModel

from tests.made_up import HIGH, LOW, answer_all, evaluated_workspace, new_study
from vvb_core.benchmark.dimensions import ORIENTATIONS
from vvb_core.errors import WorkspaceError
from vvb_core.resources import APP_ROOT
from vvb_core.store.migrations import SCHEMA, Migrations
from vvb_core.store.results import ResultsDatabase
from vvb_core.store.study_database import StudyDatabase
from vvb_core.store.workspace import Workspace
from vvb_core.studies.record import load_study


@pytest.fixture
def workspace(tmp_path):
    made = evaluated_workspace(tmp_path / "a workspace")
    answer_all(made, new_study(made).reviewers[0])
    made.studies.close()
    return made


def one_more_version(tmp_path, database, script):
    folder = shutil.copytree(SCHEMA / database, tmp_path / database)
    (folder / f"{Migrations(folder).latest + 1:03}_next.sql").write_text(script)
    return Migrations(folder)


def count_samples(results):
    with results.read() as connection:
        return connection.execute("SELECT count(*) FROM samples").fetchone()[0]


def test_reading_creates_nothing(tmp_path):
    Workspace(tmp_path / "absent").check()
    assert not (tmp_path / "absent").exists()


def test_older_results_are_backed_up_then_migrated_and_older_code_refuses_them(workspace, tmp_path):
    newer = one_more_version(tmp_path, "results", "ALTER TABLE samples ADD COLUMN x INT DEFAULT 7;")
    with ResultsDatabase(workspace.folder, newer).read() as connection:
        assert connection.execute("SELECT sum(x) FROM samples").fetchone() == (28,)
    (backup,) = (workspace.folder / "before-migration").iterdir()
    with duckdb.connect(backup, read_only=True) as before:
        assert "x" not in before.table("samples").columns
        assert len(before.table("samples")) == 4
    with pytest.raises(WorkspaceError, match=rf"results\.duckdb has format version {newer.latest}"):
        count_samples(workspace.results)


def test_older_studies_are_backed_up_then_migrated_and_older_code_refuses_them(workspace, tmp_path):
    newer = one_more_version(tmp_path, "studies", "ALTER TABLE studies ADD x INT DEFAULT 7;")
    with StudyDatabase(workspace.folder, newer).read() as session:
        assert session.connection().exec_driver_sql("SELECT x FROM studies").one() == (7,)
    (backup,) = (workspace.folder / "before-migration").glob("*.sqlite")
    with closing(sqlite3.connect(backup)) as before:
        assert before.execute("SELECT count(*) FROM judgments").fetchone() == (20,)
    with pytest.raises(WorkspaceError, match=rf"studies\.sqlite has format version {newer.latest}"):
        load_study(Workspace(workspace.folder), "pilot")


def test_a_migration_that_fails_halfway_changes_nothing(workspace, tmp_path):
    broken = "DELETE FROM {}; SELECT no_such_column;"
    results = one_more_version(tmp_path, "results", broken.format("samples"))
    studies = one_more_version(tmp_path, "studies", broken.format("assignments"))
    with pytest.raises(duckdb.Error):
        count_samples(ResultsDatabase(workspace.folder, results))
    with pytest.raises(WorkspaceError), StudyDatabase(workspace.folder, studies).read():
        pass
    assert count_samples(workspace.results) == 4
    assert len(load_study(workspace, "pilot").reviewers[0].images) == 2


def test_the_models_describe_the_tables_that_the_scripts_make(workspace):
    for path in APP_ROOT.glob("vvb_core/**/*.py"):
        if "table=True" in path.read_text(encoding="utf-8"):
            import_module(".".join(path.relative_to(APP_ROOT).with_suffix("").parts))
    with workspace.studies.read() as session:
        stored = sqlalchemy.inspect(session.connection())
        for name in stored.get_table_names():
            columns = {each["name"]: each["nullable"] for each in stored.get_columns(name)}
            assert columns == {c.name: c.nullable for c in SQLModel.metadata.tables[name].columns}


@pytest.mark.parametrize("statement", ["DELETE FROM judgments", "UPDATE judgments SET answer = ''"])
def test_the_database_itself_keeps_judgments_append_only(workspace, statement):
    with (
        closing(sqlite3.connect(workspace.studies.path)) as connection,
        pytest.raises(sqlite3.IntegrityError, match="append-only"),
    ):
        connection.execute(statement)


def test_a_moved_workspace_opens_whole(workspace, tmp_path):
    moved = Workspace(workspace.folder.rename(tmp_path / "别处"))
    record = load_study(moved, "pilot")
    assert count_samples(moved.results) == 4
    assert len(record.reviewers[0].judgments) == 20
    assert all(moved.images.holds(image.sha256) for image in record.images)


def test_the_views_answer_plain_duckdb(workspace):
    with duckdb.connect(workspace.results.path, read_only=True) as notebook:
        listed = notebook.sql("SELECT bit, dimension, orientation FROM orientations").fetchall()
        assert listed == [(end.index, end.dimension, end.key) for end in ORIENTATIONS]
        votes = notebook.sql("SELECT count(*), sum(supported::INT) FROM votes")
        assert votes.fetchall() == [(288, 12)]
        yes = notebook.sql("SELECT DISTINCT method, orientation FROM decisions WHERE supported")
        assert yes.fetchall() == [("sae", HIGH)]
        states = "SELECT method, state, count(*) FROM states WHERE dimension = 'PDI' GROUP BY ALL"
        assert sorted(notebook.sql(states).fetchall()) == [
            ("iae", "neither", 4),
            ("sae", "first_only", 4),
        ]
        cards = notebook.sql(f"SELECT count(*) FROM candidates WHERE orientation = '{LOW}'")
        assert cards.fetchall() == [(4,)]


def test_a_notebook_that_holds_the_file_is_named_as_the_cause(workspace):
    hold = "import duckdb, sys; c = duckdb.connect(sys.argv[1]); print(flush=True); input()"
    pipes = {"stdin": subprocess.PIPE, "stdout": subprocess.PIPE}
    with subprocess.Popen([sys.executable, "-c", hold, workspace.results.path], **pipes) as holder:
        holder.stdout.readline()
        with pytest.raises(WorkspaceError, match="held open by another program"):
            count_samples(workspace.results)
        holder.communicate(b"\n")


def test_readers_and_writers_in_many_threads_take_turns(workspace):
    def work(number):
        if number % 4:
            return count_samples(workspace.results)
        with workspace.results.write() as connection:
            connection.execute("INSERT INTO systems VALUES ('s', 's', false, NULL)")
        return 4

    before = workspace.results.revision
    with ThreadPoolExecutor(8) as pool:
        assert set(pool.map(work, range(32))) == {4}
    with workspace.results.read() as connection:
        assert len(connection.table("systems")) == 8
    assert workspace.results.revision != before


@pytest.mark.parametrize("name", ["results.duckdb", "studies.sqlite"])
def test_a_damaged_database_is_named(workspace, name):
    (workspace.folder / name).write_bytes(b"not a database" * 1000)
    with pytest.raises(WorkspaceError, match=name):
        Workspace(workspace.folder).check()
