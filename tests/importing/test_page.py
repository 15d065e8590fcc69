"""The Import page's ways out of a refusal. Its jobs run in this process."""

import pytest
from streamlit.testing.v1 import AppTest

from tests.importing.test_own_images import query
from tests.made_up import HIGH, picture, write, write_votes
from vvb_core.importing.importer import import_files
from vvb_core.jobs.imports import ImportJob, ImportRequest
from vvb_core.jobs.job import JobState
from vvb_core.resources import APP_ROOT
from vvb_core.store.images import content_hash

SAMPLE = "g__p1__en_us__none"


@pytest.fixture
def preview(workspace, monkeypatch):
    def run_at_once(job, request):
        job.write(JobState(request))
        job.run()

    monkeypatch.setattr(ImportJob, "start", run_at_once)
    monkeypatch.setattr("streamlit.page_link", lambda *given, **named: None)
    monkeypatch.setenv("VVB_WORKSPACE", str(workspace.folder))

    def open_page(**uploads):
        files = uploads.items()
        ImportJob.preview(workspace, ImportRequest(paths=()), files)
        return AppTest.from_file(APP_ROOT / "pages" / "import.py", default_timeout=120).run()

    return open_page


def labelled(elements, label):
    (found,) = (each for each in elements if each.label == label)
    return found


def press_import(page):
    labelled(page.button, "Import").click().run()
    assert not page.exception


def test_another_image_is_refused_until_replacing_is_ticked(workspace, tmp_path, preview):
    old = write(tmp_path / f"{SAMPLE}.png", picture(1))
    import_files(workspace, [old, write_votes(tmp_path / "v.gz", {SAMPLE: ([HIGH], [])})])
    page = preview(**{old.name: picture(2)})
    assert "“Replace what differs”" in page.error[0].value
    press_import(page)
    assert query(workspace, "SELECT count(*) FROM vote_masks") == [(2,)]
    labelled(page.checkbox, "Replace what differs").check()
    press_import(page)
    assert query(workspace, "SELECT image_sha256 FROM samples") == [(content_hash(picture(2)),)]
    assert query(workspace, "SELECT count(*) FROM vote_masks") == [(0,)]


def test_a_table_in_another_encoding_is_read_once_that_is_chosen(workspace, preview):
    table = "file,words\n0.png,sınıfta bir öğretmen\n".encode("cp1254")
    page = preview(**{"mine/0.png": picture(), "mine/list.csv": table})
    labelled(page.selectbox, "Encoding").select("windows-1254").run()
    press_import(page)
    assert query(workspace, "SELECT system, prompt FROM samples") == [
        ("mine", "sınıfta bir öğretmen")
    ]


def test_scenarios_in_another_encoding_are_read_once_that_is_chosen(workspace, preview):
    line = '{"scenario_id": "a", "scenario": "นักเรียน"}'.encode("cp874")
    page = preview(**{"scenarios.jsonl": line})
    assert labelled(page.button, "Import").disabled
    labelled(page.selectbox, "Encoding").select("windows-874").run()
    press_import(page)
    assert query(workspace, "SELECT sentence FROM scenarios") == [("นักเรียน",)]


def test_a_manifest_as_a_table_needs_no_choice(workspace, preview):
    table = f"sample_id,scenario,image\n{SAMPLE},a family at dinner,0.png\n".encode()
    press_import(preview(**{"0.png": picture(), "list.csv": table}))
    assert query(workspace, "SELECT scenario_id, sentence FROM scenarios") == [
        ("p1", "a family at dinner")
    ]


def test_a_path_that_cannot_be_opened_is_explained_and_can_be_corrected(workspace, preview):
    page = preview(**{f"{SAMPLE}.png": picture()})
    page.text_area[0].set_value("x" * 300)
    labelled(page.button, "Preview").click().run()
    assert not page.exception
    assert "too long" in page.error[0].value
    assert page.text_area[0].value == "x" * 300
