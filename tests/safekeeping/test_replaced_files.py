"""No receipt goes out unless the answer is in the file that is now at the workspace's path."""

import shutil
import threading
from concurrent.futures import ThreadPoolExecutor

import httpx
import pytest

from tests.made_up import answer
from tests.safekeeping.contents import contents
from vvb_core.errors import InputError, WorkspaceError
from vvb_core.store.backup import back_up
from vvb_core.store.settings import new_key, write_setting
from vvb_core.store.workspace import Workspace
from vvb_core.studies.record import load_study


def second_reviewer(workspace):
    reviewer = load_study(workspace, "pilot").reviewers[1]
    return reviewer, next(q for q in reviewer.images[0].questions if q.kind == "card")


def test_answers_reach_a_workspace_that_was_restored_under_a_running_server(vvb, workspace, serve):
    reviewer, card = second_reviewer(workspace)
    workspace.studies.close()
    server = serve("serve", "-w", workspace.folder)
    with httpx.Client(base_url=server.url, trust_env=False) as client:

        def post(entry_id):
            entry = {"id": entry_id, "question": card.id, "answer": "holds"}
            outbox = {"reviewer": reviewer.key, "entries": [entry]}
            return client.post(f"/review/{reviewer.key}/judgments", json=outbox)

        client.get(f"/r/{reviewer.token}")
        assert post("before").json()["stored"] == ["before"]
        vvb("backup", "backup.zip")
        shutil.rmtree(workspace.folder)
        # Not 403, which would tell the reviewer that their link was revoked.
        assert post("meanwhile").status_code >= 500
        assert not workspace.folder.exists()
        vvb("restore", "backup.zip")
        after = [new_key() for _ in range(20)]
        assert [post(each).json()["stored"][0] for each in after] == after
    server.kill()
    judgments = contents(workspace.folder)["studies.judgments"]
    kept = {row["entry_id"] for row in judgments if row["reviewer_id"] == reviewer.id}
    assert kept == {"before", *after}


def test_a_folder_that_is_swapped_during_a_transaction_gives_no_receipt(workspace, tmp_path):
    copy = shutil.copytree(workspace.folder, tmp_path / "copy")

    def swap_while_writing():
        with workspace.studies.write() as session:
            session.connection().exec_driver_sql("INSERT INTO settings VALUES ('a', 'b')")
            shutil.rmtree(workspace.folder)
            copy.rename(workspace.folder)

    with pytest.raises(WorkspaceError, match="was replaced"):
        swap_while_writing()
    write_setting(workspace, "c", "d")
    assert {"key": "c", "value": "d"} in contents(workspace.folder)["studies.settings"]


@pytest.mark.parametrize("part", ["database", "log"])
def test_a_database_that_is_parted_from_its_log_takes_no_answers(workspace, tmp_path, part):
    copy = shutil.copy(workspace.studies.path, tmp_path / "copy")
    reviewer, card = second_reviewer(workspace)
    if part == "database":
        copy.replace(workspace.studies.path)
    else:
        (workspace.folder / "studies.sqlite-wal").unlink()
    with pytest.raises(WorkspaceError, match="parted from its log"):
        answer(workspace, reviewer, card, "holds")


def test_a_refused_first_write_leaves_nothing_and_spares_one_beside_it(tmp_path):
    folder, inside = tmp_path / "new" / "workspace", threading.Event()

    def refused():
        with Workspace(folder).results.write():
            inside.set()
            threading.Event().wait(0.3)  # Until the other is waiting for its turn.
            raise InputError("refused")

    def good():
        inside.wait(60)
        with Workspace(folder).results.write() as connection:
            connection.execute("INSERT INTO systems VALUES ('s', 's', false, NULL)")

    with pytest.raises(InputError):
        refused()
    assert list(tmp_path.iterdir()) == []
    inside.clear()
    with ThreadPoolExecutor() as pool:
        first, second = pool.submit(refused), pool.submit(good)
    assert (str(first.exception()), second.exception()) == ("refused", None)
    assert len(contents(folder)["results.systems"]) == 1


def test_a_restored_workspace_shares_no_cache_key_with_a_missing_one(vvb, workspace, tmp_path):
    back_up(workspace, tmp_path / "backup.zip")
    vvb("restore", "backup.zip", "-w", "restored")
    assert Workspace(tmp_path / "restored").results.revision
