import json
import sqlite3
from contextlib import closing

import duckdb
import pytest

from tests.made_up import picture, write
from vvb_core.errors import WorkspaceError
from vvb_core.importing.importer import import_files
from vvb_core.store.backup import back_up
from vvb_core.store.images import content_hash
from vvb_core.store.integrity import check_workspace
from vvb_core.store.workspace import Workspace
from vvb_core.studies.record import load_study


def test_missing_and_altered_images_are_named_and_importing_mends_them(vvb, workspace, tmp_path):
    drawn = load_study(workspace, "pilot").images[0].sample.sample_id
    lost = int(drawn.split("__")[1][1:])
    altered = (lost + 1) % 4
    workspace.images.path(content_hash(picture(lost))).unlink()
    workspace.images.path(content_hash(picture(altered))).write_bytes(picture(77))
    problems = json.loads(vvb("check", "--json", expect=1).stdout)["problems"]
    found = {each["fault"]: each["used_by"] for each in problems}
    assert found["is missing"] == [drawn, "study pilot"]
    assert found["has changed since it was imported"][0] == f"painter__s{altered:03}__en_us__none"
    for number in (lost, altered):
        write(tmp_path / "again" / f"painter__s{number:03}__en_us__none.png", picture(number))
    import_files(workspace, [tmp_path / "again"])
    assert "4 images: no problem" in vvb("check").stdout


def scribble(path, near):
    data = path.read_bytes()
    start = data.rindex(near) // 4096 * 4096
    path.write_bytes(data[:start] + b"\xa5" * 4096 + data[start + 4096 :])


def orphan(path):
    with closing(sqlite3.connect(path)) as studies, studies:
        studies.execute("DELETE FROM reviewers")


@pytest.mark.parametrize(
    ("name", "damage", "fault"),
    [
        ("results.duckdb", lambda path: scribble(path, b"might kneel"), "is damaged"),
        ("results.duckdb", lambda path: path.write_bytes(path.read_bytes()[:20_000]), "is damaged"),
        ("results.duckdb", lambda path: path.write_bytes(b""), "is damaged"),
        ("results.duckdb", lambda path: path.unlink(), "is missing"),
        ("studies.sqlite", lambda path: scribble(path, b"not_visible"), "is damaged"),
        ("studies.sqlite", lambda path: path.write_bytes(b""), "is empty"),
        ("studies.sqlite", lambda path: path.unlink(), "is missing"),
        ("studies.sqlite", orphan, "has lost its row"),
        ("calls.sqlite", lambda path: path.write_bytes(b"no database" * 99), "is damaged"),
    ],
)
def test_a_damaged_database_is_found_and_not_backed_up(workspace, tmp_path, name, damage, fault):
    damage(workspace.folder / name)
    (problem,) = check_workspace(workspace).problems
    assert problem.path.endswith(name)
    assert fault in problem.fault
    with pytest.raises(WorkspaceError, match="No backup was made"):
        back_up(workspace, tmp_path / "backup.zip")


def test_any_command_that_meets_damaged_results_says_so(vvb, workspace):
    data = workspace.results.path.read_bytes()
    workspace.results.path.write_bytes(data[:13_000] + b"\xa5" * 8 + data[13_008:])
    assert "results.duckdb is damaged" in vvb("status", expect=2).stderr


def test_an_emptied_studies_file_is_not_taken_for_a_new_one(workspace):
    workspace.studies.path.write_bytes(b"")
    with pytest.raises(WorkspaceError, match="is empty"):
        Workspace(workspace.folder).check()


def test_a_notebook_that_holds_the_results_is_not_called_damage(vvb, workspace):
    with duckdb.connect(workspace.results.path):
        assert "held open by another program" in vvb("check", expect=2).stderr


def test_rows_that_name_nothing_or_stand_twice_are_found(vvb, workspace):
    with duckdb.connect(workspace.results.path) as results:
        row = "('mine', 'painter__s000__en_us__none', 'restraint', true, NULL)"
        results.execute(f"INSERT INTO judge_decisions VALUES {row}, {row}")
    problems = json.loads(vvb("check", "--json", expect=1).stdout)["problems"]
    assert [each["fault"] for each in problems] == [
        "has 2 rows of judge_decisions whose judge is not in judges",
        "has 1 row of judge_decisions more than once",
    ]
