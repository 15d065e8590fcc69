"""An import that is refused or killed leaves nothing behind."""

import os
import subprocess
import sys

import duckdb
import pytest

from tests.made_up import files_in, picture, write
from vvb_core.errors import WorkspaceError
from vvb_core.importing.importer import import_files
from vvb_core.store.images import content_hash

# Dies without any cleaning up, as kill -9 would, once the named function has done its work.
KILLED = """
import os, sys
from vvb_core.importing import arrivals, importer
from vvb_core.store.workspace import Workspace
step = getattr(arrivals, sys.argv[1])
setattr(arrivals, sys.argv[1], lambda *given: (step(*given), os._exit(9)))
importer.import_files(Workspace(sys.argv[2]), [sys.argv[3]])
"""


def image(tmp_path, number):
    return write(tmp_path / "in" / f"g__s{number}__en_us__none.png", picture(number))


def test_an_import_that_a_notebook_blocks_has_copied_no_image(tmp_path, workspace):
    import_files(workspace, [image(tmp_path, 1)])
    before = files_in(workspace.folder)
    held = []

    def open_notebook(step, done, total):
        if step == "Copying images":
            held.append(duckdb.connect(workspace.results.path, read_only=True))

    with pytest.raises(WorkspaceError, match="held open"):
        import_files(workspace, [image(tmp_path, 2)], progress=open_notebook)
    held[0].close()
    assert files_in(workspace.folder) == before


@pytest.mark.parametrize("step", ["_copy_aside", "_move_in"])
def test_the_next_import_clears_what_a_killed_one_left(tmp_path, workspace, monkeypatch, step):
    (temporary := tmp_path / "temporary").mkdir()
    monkeypatch.setattr("tempfile.tempdir", str(temporary))
    import_files(workspace, [image(tmp_path, 1)])
    command = [sys.executable, "-c", KILLED, step, workspace.folder, image(tmp_path, 2)]
    environment = os.environ | {"TMPDIR": str(temporary)}
    assert subprocess.run(command, env=environment, check=False).returncode == 9
    left = content_hash(picture(2))
    assert list(workspace.folder.rglob(left))
    import_files(workspace, [image(tmp_path, 3)])
    assert workspace.images.stored() == sorted(content_hash(picture(n)) for n in (1, 3))
    assert [
        *workspace.folder.rglob(left),
        *workspace.folder.rglob(".*"),
        *temporary.iterdir(),
    ] == []
