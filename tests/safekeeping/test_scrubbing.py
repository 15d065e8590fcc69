import shutil
import sqlite3
from contextlib import closing

import pytest
from sqlmodel import text

from tests.made_up import answer
from vvb_core.errors import InputError
from vvb_core.store import scrubbing
from vvb_core.store.integrity import check_workspace
from vvb_core.store.removal_log import logged_removals
from vvb_core.store.scrubbing import erasing, finish_erasing
from vvb_core.studies.record import load_study

SECRET = "Wilhelmina-was-ill"


def holders(workspace):
    files = (path for path in workspace.folder.rglob("*") if path.is_file())
    return sorted(path.name for path in files if SECRET.encode() in path.read_bytes())


@pytest.fixture
def told(workspace):
    """The secret is in an answer, in the database's log, and in a copy from before a migration."""
    reviewer = load_study(workspace, "pilot").reviewers[1]
    card = next(q for q in reviewer.images[0].questions if q.kind == "card")
    answer(workspace, reviewer, card, "holds", SECRET)
    (copies := workspace.folder / "before-migration").mkdir()
    workspace.studies.file.copy_into(copies)
    shutil.move(copies / "studies.sqlite", copies / "studies-v1-20260101T000000.sqlite")
    assert holders(workspace) == ["studies-v1-20260101T000000.sqlite", "studies.sqlite-wal"]
    return workspace


def erase(workspace):
    with erasing(workspace, "reviewer", "pilot R2", summary="1 answer") as session:
        session.exec(text("DELETE FROM judgments WHERE text IS NOT NULL"))


def test_erased_text_is_in_no_file_and_answers_are_append_only_again(told):
    erase(told)
    assert holders(told) == []
    assert len(load_study(told, "pilot").reviewers[0].judgments) == 20
    assert [(r.name, bool(r.finished_at)) for r in logged_removals(told)] == [("pilot R2", True)]
    with closing(sqlite3.connect(told.studies.path)) as other, pytest.raises(sqlite3.Error):
        other.execute("DELETE FROM judgments")


def test_an_erasure_that_is_refused_changes_nothing(told):
    def refuse():
        with erasing(told, "reviewer", "pilot R2", summary="") as session:
            session.exec(text("DELETE FROM judgments"))
            raise InputError("no")

    with pytest.raises(InputError):
        refuse()
    assert told.studies.value("SELECT count(*) FROM judgments") == 21
    assert told.studies.value("SELECT count(*) FROM sqlite_schema WHERE type = 'trigger'") >= 4
    assert logged_removals(told) == []


def test_an_erasure_cut_short_after_its_commit_is_finished_later(told, monkeypatch):
    with monkeypatch.context() as patch:
        patch.setattr(scrubbing, "finish_erasing", lambda workspace: [])
        erase(told)
    assert holders(told)
    assert check_workspace(told).problems == []
    assert finish_erasing(told) == [("reviewer", "pilot R2")]
    assert (holders(told), finish_erasing(told)) == ([], [])
