"""After kill -9 or a full disk, a workspace is as it was before a change or after it."""

import random
import shutil
import subprocess
import time

import pytest

from tests.processes import PROCESSES
from tests.safekeeping.changes import CHANGES, outline, run_when_ready, write_inputs
from vvb_core.errors import VvbError
from vvb_core.store.backup import back_up
from vvb_core.store.integrity import damaged_databases, named_images
from vvb_core.store.restore import restore
from vvb_core.store.workspace import Workspace

KILLS = 10
each_change = pytest.mark.parametrize("change", CHANGES, ids=lambda change: change.__name__)


@pytest.fixture(scope="module")
def inputs(tmp_path_factory):
    write_inputs(folder := tmp_path_factory.mktemp("inputs"))
    return folder


def finish(change, folder, inputs, before, after):
    """Whether the change had happened. If not, it can be made now."""
    found = outline(folder)
    assert found in (before, after)
    if found == before:
        workspace = Workspace(folder)
        assert not list(damaged_databases(workspace))
        change(folder, inputs)
        assert outline(folder) == after
    if "migrating" not in change.__name__:
        workspace = Workspace(folder)
        assert all(workspace.images.holds(image.sha256) for image in named_images(workspace))
    return found == after


@each_change
def test_a_kill_at_any_point_leaves_before_or_after(change, workspace, inputs, tmp_path):
    def run(name, seconds):
        folder, started = shutil.copytree(workspace.folder, tmp_path / name), PROCESSES.Event()
        process = PROCESSES.Process(target=run_when_ready, args=(change, folder, inputs, started))
        process.start()
        assert started.wait(120)
        start = time.monotonic()
        process.join(seconds)
        process.kill()
        process.join()
        return folder, time.monotonic() - start

    unbroken, seconds = run("unbroken", 120)
    before, after = outline(workspace.folder), outline(unbroken)
    assert before != after
    rng = random.Random(1)
    moments = [seconds * (number + rng.random()) / KILLS for number in range(KILLS)]
    happened = [finish(change, run(f"{at}", at)[0], inputs, before, after) for at in moments]
    assert not all(happened)


@pytest.fixture
def disk(tmp_path):
    """A small file system of its own, and a way to leave so many bytes free on it."""
    (folder := tmp_path / "disk").mkdir()
    mount = ["mount", "-t", "tmpfs", "-o", "size=24m", "tmpfs", folder]
    if not shutil.which("mount") or subprocess.run(mount, capture_output=True).returncode:
        pytest.skip("a tmpfs cannot be mounted here")

    def leave(free):
        (folder / "ballast").write_bytes(bytes(shutil.disk_usage(folder).free - free))

    yield folder, leave
    subprocess.run(["umount", "--lazy", folder], check=True)


@each_change
def test_a_full_disk_leaves_before_or_after(change, workspace, inputs, disk, tmp_path):
    change(unbroken := shutil.copytree(workspace.folder, tmp_path / "unbroken"), inputs)
    before, after = outline(workspace.folder), outline(unbroken)
    (root, leave), happened = disk, []
    for kibibytes in (0, 40, 130, 300, 700, 1500, 3000, 9000):
        folder = shutil.copytree(workspace.folder, root / f"{kibibytes}")
        leave(1024 * kibibytes)
        try:
            change(folder, inputs)
        except (VvbError, OSError) as error:  # The two that commands show as one message.
            said = str(error)
        else:
            said = None
        (root / "ballast").unlink()
        happened.append(finish(change, folder, inputs, before, after))
        assert happened[-1] if said is None else "space" in said
        shutil.rmtree(folder)
    assert (happened[0], happened[-1]) == (False, True)


def test_a_full_disk_keeps_the_earlier_backup_and_restores_nothing(workspace, disk):
    root, leave = disk
    back_up(workspace, root / "backup.zip")
    earlier = (root / "backup.zip").read_bytes()
    leave(200_000)
    with pytest.raises((VvbError, OSError), match="space"):
        back_up(workspace, root / "backup.zip")
    with pytest.raises(VvbError, match="more than is free"):
        restore(root / "backup.zip", Workspace(root / "restored"))
    assert sorted(each.name for each in root.iterdir()) == ["backup.zip", "ballast"]
    assert (root / "backup.zip").read_bytes() == earlier
