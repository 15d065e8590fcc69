"""Where runs that call models meet the rest of the workspace."""

import hashlib

import pytest

from tests import model_fixtures
from tests.evaluation.bench import Bench
from tests.generation.studio import TWO, Studio
from tests.made_up import HIGH, files_in, picture, write
from vvb_core import InputError, import_files
from vvb_core.construction.starter import load_starter_set
from vvb_core.store.images import ImageStore
from vvb_core.store.workspace import Workspace

server = model_fixtures.server


def test_an_evaluation_cannot_take_the_name_of_the_users_judge(server, tmp_path):
    bench = Bench(server, tmp_path)
    rows = f"sample_id,orientation,supported\nsystem0__scene_pdi_0000__en_us__none,{HIGH},yes\n"
    import_files(bench.workspace.folder, bench.manifest)
    import_files(bench.workspace.folder, write(tmp_path / "mine.csv", rows), judge="mine")
    with pytest.raises(InputError, match="mine is the name of a judge"):
        bench.run(evaluation="mine")
    assert server.requests == []


def test_generating_clears_the_half_written_files_of_a_killed_run(server, tmp_path, monkeypatch):
    load_starter_set(workspace := Workspace(tmp_path / "workspace"))
    studio, one = Studio(server, workspace), {"only": TWO[:1], "conditions": "en_us__none"}
    server.draw = lambda request: picture()

    def die(store, data):
        raise OSError("As if killed")

    with monkeypatch.context() as patch:
        patch.setattr(ImageStore, "add", die)
        with pytest.raises(OSError, match="As if killed"):
            studio.run(**one)
    (delivery,) = (workspace.folder / "inbox").iterdir()
    for whole in (delivery, workspace.images.path(hashlib.sha256(picture()).hexdigest())):
        write(whole.with_name(f".{whole.name}.0a1b2c3d.partial"), b"half")

    assert (studio.run(**one).images, len(studio.sent)) == (1, 1)
    assert [name for name in files_in(workspace.folder) if "partial" in name] == []
