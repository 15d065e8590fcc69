import json
import os
import shutil
import threading
import zipfile
from concurrent.futures import ThreadPoolExecutor
from itertools import count

import httpx
import pytest

from tests.made_up import answer_all, evaluated_workspace, files_in, new_study, picture, write
from tests.processes import PROCESSES
from tests.safekeeping.changes import killed_during
from tests.safekeeping.contents import contents
from vvb_core.errors import InputError, WorkspaceError
from vvb_core.importing.importer import import_files
from vvb_core.providers.drawing import Deliveries
from vvb_core.providers.wires.base import Delivery
from vvb_core.store.backup import back_up
from vvb_core.store.images import content_hash
from vvb_core.store.integrity import check_workspace
from vvb_core.store.restore import restore
from vvb_core.store.settings import new_key, write_setting
from vvb_core.store.systems import amend_system
from vvb_core.store.workspace import Workspace
from vvb_core.studies.record import load_study


def test_a_restored_workspace_holds_every_row_and_image(vvb, workspace, tmp_path):
    paid_for = workspace.images.add(picture(99))
    assert "5 images" in vvb("backup", "safe place/备份.zip").stdout
    vvb("restore", "safe place/备份.zip", "-w", "a new folder")
    restored = tmp_path / "a new folder"
    assert contents(restored) == contents(workspace.folder)
    assert files_in(restored / "image-store") == files_in(workspace.folder / "image-store")
    assert Workspace(restored).images.holds(paid_for)
    assert "no problem" in vvb("check", "-w", restored).stdout
    assert files_in(tmp_path / "safe place") == ["备份.zip"]
    if os.name == "posix":
        for secret in (tmp_path / "safe place/备份.zip", restored / "studies.sqlite"):
            assert secret.stat().st_mode & 0o077 == 0


def test_a_backup_during_answers_and_imports_is_consistent_and_links_still_work(
    vvb, workspace, serve, tmp_path
):
    reviewer = load_study(workspace, "pilot").reviewers[1]
    card = next(q for q in reviewer.images[0].questions if q.kind == "card")
    server, stop, saved = serve("serve", "-w", workspace.folder), threading.Event(), []

    def post(client):
        entry = {"id": new_key(), "question": card.id, "answer": "holds"}
        outbox = {"reviewer": reviewer.key, "entries": [entry]}
        receipt = client.post(f"/review/{reviewer.key}/judgments", json=outbox).json()
        assert receipt["stored"] == [entry["id"]]
        return entry["id"]

    def keep_answering():
        with httpx.Client(base_url=server.url, trust_env=False) as client:
            client.get(f"/r/{reviewer.token}")
            while not stop.wait(0.005):
                saved.append(post(client))

    def keep_importing():
        for number in count(10):
            if stop.wait(0.2):
                return
            image = write(tmp_path / f"other__s{number}__en_us__none.png", picture(number))
            import_files(workspace, [image])

    with ThreadPoolExecutor() as pool:
        work = [pool.submit(keep_answering), pool.submit(keep_importing)]
        try:
            while len(saved) < 20 and not work[0].done():
                stop.wait(0.01)
            before = len(saved)
            vvb("backup", "backup.zip")
        finally:
            stop.set()
    for each in work:
        each.result()

    vvb("restore", "backup.zip", "-w", "restored")
    restored = Workspace(tmp_path / "restored")
    judgments = contents(restored.folder)["studies.judgments"]
    kept = {row["entry_id"] for row in judgments if row["reviewer_id"] == reviewer.id}
    assert before < len(kept) < len(saved)
    assert kept == set(saved[: len(kept)])
    assert check_workspace(restored).problems == []
    again = serve("serve", "-w", restored.folder)
    assert again.link.split("/")[-1] == server.link.split("/")[-1]
    with httpx.Client(base_url=again.url, trust_env=False) as client:
        client.get(f"/r/{reviewer.token}")
        post(client)


def test_linked_images_are_listed_or_else_included(vvb, workspace, tmp_path):
    linked = write(tmp_path / "far" / "other__s1__en_us__none.png", picture(50))
    import_files(workspace, [linked], link=True)
    assert str(linked) in vvb("backup", "without.zip").stdout
    assert back_up(workspace, tmp_path / "with.zip", include_linked=True).linked_left_out == []
    linked.unlink()
    for name, lost in (("without", [str(linked)]), ("with", [])):
        restore(tmp_path / f"{name}.zip", restored := Workspace(tmp_path / name))
        assert [each.path for each in check_workspace(restored).problems] == lost


def test_an_altered_image_is_reported_and_never_replaces_a_good_copy(vvb, workspace, tmp_path):
    back_up(workspace, tmp_path / "good.zip")
    back_up(workspace, tmp_path / "good.zip")
    good = (tmp_path / "good.zip").read_bytes()
    workspace.images.path(content_hash(picture(3))).write_bytes(picture(77))
    with pytest.raises(WorkspaceError, match="may hold the last good copies"):
        back_up(workspace, tmp_path / "good.zip")
    assert (tmp_path / "good.zip").read_bytes() == good
    done = vvb("backup", "new.zip", "--json", expect=1)
    assert json.loads(done.stdout)["images"] == 3
    assert "painter__s003__en_us__none" in done.stderr


def test_nothing_but_a_backup_is_ever_overwritten(workspace, tmp_path):
    before = contents(workspace.folder)
    with pytest.raises(InputError, match="belongs to the workspace"):
        back_up(workspace, workspace.folder / "studies.sqlite", force=True)
    with pytest.raises(InputError, match="exists, and is not a backup"):
        back_up(workspace, write(tmp_path / "thesis.zip", b"mine"))
    with pytest.raises(InputError, match=r"End its name in \.zip"):
        back_up(workspace, tmp_path / "backup.tar.gz")
    back_up(workspace, tmp_path / "backup.zip")
    with pytest.raises(InputError, match="is not empty"):
        restore(tmp_path / "backup.zip", workspace)
    assert contents(workspace.folder) == before
    with pytest.raises(WorkspaceError, match="There is no workspace"):
        back_up(Workspace(tmp_path / "misspelt"), tmp_path / "backup.zip")


def repacked(path, change):
    with zipfile.ZipFile(path) as backup:
        files = {name: backup.read(name) for name in backup.namelist()}
    change(files)
    with zipfile.ZipFile(path, "w") as backup:
        for name, data in files.items():
            backup.writestr(name, data)


def flip_a_byte(path):
    data = bytearray(path.read_bytes())
    data[data.index(picture(2)) + 60] ^= 1
    path.write_bytes(data)


@pytest.mark.parametrize(
    ("spoil", "message"),
    [
        (flip_a_byte, "is damaged"),
        (lambda path: path.write_bytes(path.read_bytes()[:-900]), "is damaged"),
        (lambda path: repacked(path, lambda f: f.pop("studies.sqlite")), "files that it lists"),
        (lambda path: repacked(path, lambda f: f.pop("vvb-backup.json")), "not made by"),
        (
            lambda path: repacked(
                path, lambda f: f.update({"vvb-backup.json": '{"format_version": 9}'})
            ),
            "has format version 9",
        ),
    ],
)
def test_a_spoilt_backup_is_refused_and_leaves_no_folder(workspace, tmp_path, spoil, message):
    back_up(workspace, backup := tmp_path / "out" / "backup.zip")
    spoil(backup)
    with pytest.raises(InputError, match=message):
        restore(backup, Workspace(tmp_path / "out" / "restored"))
    assert [each.name for each in backup.parent.iterdir()] == ["backup.zip"]


def test_no_entry_of_a_backup_is_written_outside_the_folder(workspace, tmp_path):
    back_up(workspace, backup := tmp_path / "backup.zip")
    shutil.rmtree(workspace.folder)
    strays = ("../stray", "../../stray", "image-store/../../stray", str(tmp_path / "stray"))
    repacked(backup, lambda files: files.update(dict.fromkeys(strays, b"x")))
    restore(backup, workspace)
    assert not list(tmp_path.rglob("stray"))


def test_a_paid_image_that_is_not_yet_stored_is_backed_up_and_restored(workspace, tmp_path):
    call, delivery = content_hash(b"a call"), Delivery(data=picture(99))
    Deliveries(workspace.folder).keep(call, delivery)
    write(workspace.folder / "inbox" / f".{call}.1234.partial", b"half")
    back_up(workspace, tmp_path / "backup.zip")
    restore(tmp_path / "backup.zip", restored := Workspace(tmp_path / "restored"))
    assert Deliveries(restored.folder).kept(call) == delivery
    assert files_in(restored.folder / "inbox") == [call]


def test_a_backup_is_not_replaced_by_one_with_fewer_answers(workspace, tmp_path):
    back_up(workspace, backup := tmp_path / "backup.zip")
    good = backup.read_bytes()
    with pytest.raises(WorkspaceError, match=r"answers.* so it was kept"):
        back_up(evaluated_workspace(tmp_path / "unreviewed"), backup)
    assert backup.read_bytes() == good


def test_a_backup_is_not_replaced_by_one_that_lacks_some_of_its_images(workspace, tmp_path):
    linked = write(tmp_path / "far" / "other__s1__en_us__none.png", picture(50))
    import_files(workspace, [linked], link=True)
    back_up(workspace, backup := tmp_path / "backup.zip", include_linked=True)
    with pytest.raises(WorkspaceError, match="holds 1 image that this backup would not"):
        back_up(workspace, backup)


def test_the_folder_that_one_stands_in_is_not_swapped_for_another(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    with pytest.raises(InputError, match="is the current folder"):
        restore(tmp_path.parent / "backup.zip", Workspace("."))


def test_another_workspaces_backup_is_kept_though_it_holds_no_more(vvb, workspace, tmp_path):
    other = evaluated_workspace(tmp_path / "other")
    answer_all(other, new_study(other).reviewers[0])
    back_up(other, backup := tmp_path / "backup.zip")
    theirs = backup.read_bytes()
    assert "another workspace" in vvb("backup", backup, expect=2).stderr
    assert backup.read_bytes() == theirs
    vvb("backup", backup, "--force")
    restore(backup, restored := Workspace(tmp_path / "restored"))
    assert contents(restored.folder) == contents(workspace.folder)


@pytest.mark.parametrize("differing", ["answers", "results"])
def test_a_diverged_copys_backup_is_kept(workspace, tmp_path, differing):
    back_up(workspace, backup := tmp_path / "backup.zip")
    copy = Workspace(shutil.copytree(workspace.folder, tmp_path / "copy"))
    for each in (workspace, copy):
        if differing == "answers":
            answer_all(each, load_study(each, "pilot").reviewers[1])
        else:
            amend_system(each, "painter", name=each.folder.name)
    back_up(workspace, backup)
    with pytest.raises(WorkspaceError, match="or of a copy of this one"):
        back_up(copy, backup)


def test_a_later_state_replaces_a_backup_even_where_rows_were_edited(workspace, tmp_path):
    write_setting(workspace, "base_url", "first")
    for name in ("monday.zip", "tuesday.zip"):
        back_up(workspace, tmp_path / name)
    restore(tmp_path / "tuesday.zip", restored := Workspace(tmp_path / "restored"))
    write_setting(restored, "base_url", "second")
    for name in ("monday.zip", "tuesday.zip"):
        back_up(restored, tmp_path / name)
        restore(tmp_path / name, again := Workspace(tmp_path / name.removesuffix(".zip")))
        assert contents(again.folder) == contents(restored.folder)


def test_a_backup_of_unknown_descent_is_replaced_if_nothing_in_it_is_lost(workspace, tmp_path):
    back_up(workspace, backup := tmp_path / "backup.zip")
    (workspace.folder / "backups.made").unlink()
    answer_all(workspace, load_study(workspace, "pilot").reviewers[1])
    back_up(workspace, backup)
    with zipfile.ZipFile(backup) as packed:
        assert json.loads(packed.read("vvb-backup.json"))["answers"] == 40


@pytest.mark.parametrize("step", ["Copying images", "Restoring"])
def test_the_next_run_clears_what_a_killed_one_left(workspace, tmp_path, step):
    back_up(workspace, tmp_path / "first.zip")
    (out := tmp_path / "out").mkdir()
    if step == "Restoring":
        work, arguments = restore, (tmp_path / "first.zip", Workspace(out / "made"))
    else:
        work, arguments = back_up, (Workspace(workspace.folder), out / "made")
    process = PROCESSES.Process(target=killed_during, args=(step, work, arguments))
    process.start()
    process.join()
    assert list(out.rglob("studies.sqlite"))
    work(*arguments)
    assert [each.name for each in out.iterdir()] == ["made"]
