import pytest

from tests.made_up import files_in, picture, write, write_lines
from tests.readers.oversized import OVERSIZED
from vvb_core.errors import InputError
from vvb_core.importing.importer import import_files
from vvb_core.jobs.imports import ImportJob, ImportRequest
from vvb_core.store.workspace import Workspace


@pytest.mark.parametrize("make", OVERSIZED, ids=lambda make: make.__name__)
def test_what_is_past_a_limit_is_refused_by_its_name(vvb, tmp_path, make):
    command, path, words = make(tmp_path)
    # An image that cannot be used leaves its sample without one, and the import goes on.
    refusal = vvb(command, path, expect=1 if path.suffix == ".png" else 2).stderr
    assert path.name in refusal
    assert words in refusal


@pytest.mark.parametrize("sample_id", ["../x__b__c__d", "a/b", "a\\b__c__d__e", "C:x", ".."])
def test_a_sample_id_cannot_be_a_path(tmp_path, sample_id):
    write(tmp_path / "a.png", picture())
    line = {"sample_id": sample_id, "scenario": "tea", "image": "a.png"}
    with pytest.raises(InputError, match="cannot be a sample id"):
        import_files(Workspace(tmp_path / "w"), [write_lines(tmp_path / "manifest.jsonl", [line])])
    assert files_in(tmp_path) == ["a.png", "manifest.jsonl"]


@pytest.mark.parametrize("name", ["../" * 4 + "x.png", "..\\" * 4 + "x.png", "{}/x.png", "C:x.png"])
def test_an_upload_stays_in_the_workspace_whatever_its_name(tmp_path, monkeypatch, name):
    monkeypatch.setattr(ImportJob, "start", lambda job, request: None)
    uploads = [(name.format(tmp_path), picture())]
    job = ImportJob.preview(Workspace(tmp_path / "w"), ImportRequest(()), uploads)
    assert list(tmp_path.rglob("*x.png")) == [job.uploads / "x.png"]
