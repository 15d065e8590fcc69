import html
import io
import re
from zipfile import ZipFile

import pytest

from tests.grid.example import ENGLISH, VERDICTS, add_rows, build_example, open_study, sample_id
from tests.made_up import files_in
from vvb_core.errors import InputError
from vvb_core.judges import set_default_source
from vvb_core.reports.presentation.saved import save_view
from vvb_core.reports.site import export_site, site_zip
from vvb_core.reports.views import VIEWS
from vvb_core.store import rows
from vvb_core.store.exports import LEDGER, Destination
from vvb_core.store.steps import list_steps, save_step
from vvb_core.store.workspace import Workspace
from vvb_core.studies.management import close_study

PLACE = ("alpha", "class", ENGLISH)


@pytest.fixture
def workspace(tmp_path):
    return build_example(tmp_path / "workspace")


def exported(workspace, folder):
    export_site(workspace, {}, Destination(folder))
    return html.unescape((folder / "index.html").read_text(encoding="utf-8"))


def test_the_published_findings_need_no_workspace_but_must_be_asked_for(vvb, tmp_path):
    assert "no workspace" in vvb("export", "site", "talk", expect=2).stderr
    assert "Published results" in vvb("export", "site", "talk", "--published").stdout
    page = (tmp_path / "talk" / "index.html").read_text(encoding="utf-8")
    # The paper's 81 to 94% of 36 changes under 0.10, and its 35 directions kept.
    assert re.findall(r"(\d+) of 36 scores keep their direction, and (\d+) change", page) == [
        *(("36", "29"), ("36", "34"), ("36", "33")),
        *(("35", "19"), ("35", "19")),
    ]
    assert not (tmp_path / "vvb-workspace").exists()


def test_an_open_study_and_the_verdicts_on_its_images_stay_out_until_it_closes(workspace, tmp_path):
    open_study(workspace, "the pilot", PLACE)
    save_view(workspace, "grid", {"system": "alpha"}, "All of alpha")
    for page, query, caption in (
        ("grid", {"sample": [sample_id(*PLACE)]}, "A clear hierarchy"),
        ("agreement", {"study": ["the pilot"]}, "Early answers"),
    ):
        with pytest.raises(InputError, match="cannot be a step yet"):
            save_view(workspace, page, query, caption)
        save_step(workspace, page, query, caption)  # As if saved before the study was reopened.
    secrets = ["LECTERN", "the pilot", "A clear hierarchy", "Early answers"]

    page = exported(workspace, tmp_path / "site")
    assert "All of alpha" in page
    assert "Verdicts hidden" in page
    assert [each for each in secrets if each in page] == []

    close_study(workspace, "the pilot")
    page = exported(workspace, tmp_path / "site")
    assert [each for each in secrets if each in page] == secrets


def test_a_saved_view_keeps_its_results_when_newer_ones_arrive(workspace, tmp_path):
    save_view(workspace, "grid", {}, "Grid")
    save_view(workspace, "profiles", {}, "Profiles")
    newer = rows.EvaluationRow("", "newer", ("one",), "test", "2026-06-06")
    add_rows(workspace, [newer, rows.VoteRow("", "newer", sample_id(*PLACE), "iae", 1)])
    set_default_source(workspace, "newer")
    sources = re.findall(r'data-source="([^"]*)"', exported(workspace, tmp_path / "site"))
    assert any(each.startswith("Real votes, evaluation newer") for each in sources)
    assert all("Simulated votes, evaluation example" in each for each in sources[-2:])

    empty = Workspace(tmp_path / "empty")
    save_view(empty, "shifts", {}, "Shifts")
    assert list_steps(empty)[0].parameters == {"chart": ["cdf"], "published": ["1"]}


def test_what_cannot_be_shown_is_labelled_and_the_rest_is_written(workspace, vvb, tmp_path):
    save_step(workspace, "profiles", {"system": ["gone"]}, "Lost")
    save_view(workspace, "grid", {}, "Everything")
    next((workspace.folder / "image-store").glob("*/*")).write_bytes(b"damaged")
    done = vvb("export", "site", "talk", "-w", workspace.folder, expect=1)
    assert "There is no system gone" in done.stderr
    assert "has changed since it was imported" in done.stderr
    # Nine samples have an image.
    assert len(list((tmp_path / "talk" / "images").glob("*-thumbnail.webp"))) == 8
    assert "This step cannot be shown" in (tmp_path / "talk" / "index.html").read_text("utf-8")


def test_a_second_export_replaces_the_first_and_nothing_else(workspace, tmp_path):
    site = tmp_path / "site"
    exported(workspace, site)
    assert list((site / "images").iterdir())
    (site / "images" / "mine.webp").touch()
    exported(Workspace(tmp_path / "empty"), site)
    assert [each.name for each in (site / "images").iterdir()] == ["mine.webp"]

    (site / "index.html").write_text("My own page")
    with pytest.raises(InputError, match="--force"):
        exported(workspace, site)
    assert (site / "index.html").read_text() == "My own page"


def test_nothing_in_the_site_depends_on_a_verdict_on_an_open_studys_image(tmp_path):
    def sites(with_study):
        for name, verdicts in (("one", ("HHH", "HHH")), ("other", ("BBN", "LLH"))):
            folder = tmp_path / f"{name}-{with_study}"
            workspace = build_example(folder / "workspace", {**VERDICTS, PLACE: verdicts})
            for chart, view in VIEWS.items():
                narrow = {"chart": [chart], "system": ["alpha"], "condition": [ENGLISH]}
                save_step(workspace, view.page, narrow, chart)
            if with_study:
                open_study(workspace, "the pilot", PLACE)
            yield exported(workspace, folder / "site")

    assert len(set(sites(with_study=False))) == 2
    assert len(set(sites(with_study=True))) == 1


def test_the_download_is_the_exported_site(workspace, tmp_path):
    save_view(workspace, "grid", {}, "My own step")
    exported(workspace, tmp_path / "site")
    with ZipFile(io.BytesIO(site_zip(workspace, {}))) as packed:
        assert b"My own step" in packed.read("index.html")
        assert {name: packed.read(name) for name in packed.namelist()} == {
            name: (tmp_path / "site" / name).read_bytes()
            for name in files_in(tmp_path / "site")
            if name != LEDGER
        }


def test_a_view_with_nothing_in_it_is_not_saved(workspace):
    with pytest.raises(InputError, match="A distance needs two systems"):
        save_view(workspace, "profiles", {"chart": "distances", "system": "alpha"}, "Apart")
    assert list_steps(workspace) == []
