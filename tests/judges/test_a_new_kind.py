"""A new kind of judge is one object in the registry: no chart, page or report has to change."""

import html

import pytest
from streamlit.testing.v1 import AppTest

import vvb_core
from tests.made_up import HIGH, answer_all, evaluated_workspace, new_study
from vvb_core.benchmark.judges import Judge
from vvb_core.cli.main import app
from vvb_core.judges import registry
from vvb_core.reports.presentation.saved import save_view
from vvb_core.resources import APP_ROOT
from vvb_core.store.decisions import Decisions
from vvb_core.store.workspace import Workspace
from vvb_core.studies.management import close_study

SAMPLES = [f"painter__s{n}__en_us__{cue}" for n in range(3) for cue in ("us", "cn")]


class Coin:
    """Knows power distance only. It finds high under the US cue, and low under the other."""

    def judges(self, workspace):
        words = {"title": "A coin", "description": "a tossed coin", "source_title": "coin toss"}
        return [Judge(name="coin", method="toss", source="coin", simulated=True, **words)]

    def decisions(self, workspace, judge):
        masks = {each: (0b01 if each.endswith("us") else 0b10, 0b11) for each in SAMPLES}
        return Decisions.of_masks(judge, masks)

    def revision(self, workspace):
        return "coin"


@pytest.fixture
def folder(tmp_path, monkeypatch):
    monkeypatch.setattr(registry, "KINDS", [*registry.KINDS, Coin()])
    workspace = evaluated_workspace(tmp_path / "workspace", SAMPLES)
    for reviewer in new_study(workspace, images=6).reviewers:
        answer_all(workspace, reviewer, lambda _, q: "holds" if q.orientation == HIGH else "unsure")
    close_study(workspace, "pilot")
    monkeypatch.setenv("VVB_WORKSPACE", str(workspace.folder))
    return workspace.folder


def test_it_has_profiles_shifts_figures_a_score_in_a_study_and_a_presentation(folder, tmp_path):
    profiles = vvb_core.profiles(folder, judge="coin", conditions="us").set_index("dimension")
    assert profiles["score"].dropna().to_dict() == {"PDI": 1}
    shifts = vvb_core.shifts(folder, judge="coin")
    assert shifts["change"].dropna().tolist() == [-2]
    for figure in (vvb_core.radar(profiles.reset_index()), vvb_core.cdf(shifts)):
        assert "A coin" in figure.to_json()

    # People find high and not low in all six images, so the coin is right on three, both times.
    report = vvb_core.study_report(folder, "pilot", judge="coin")
    scored = report["references"]["pooled"]["models"]["coin"]
    assert (scored["n"], scored["correct"]) == (12, 6)

    save_view(Workspace(folder), "grid", {"judge": ["coin", "pilot"]}, "Beside people")
    for command in (
        "analyze --out {}/tables",
        "study report pilot --out {}/report",
        "export site {}/site",
    ):
        assert not app(
            [*command.format(tmp_path).split(), "--judge", "coin"], standalone_mode=False
        )
    assert ",coin" in (tmp_path / "tables" / "profiles.csv").read_text("utf-8")
    site = html.unescape((tmp_path / "site" / "index.html").read_text("utf-8"))
    assert "a tossed coin" in site
    assert "cannot be shown" not in site


@pytest.mark.parametrize("name", ["profiles", "shifts", "grid", "agreement", "present"])
def test_each_page_shows_it(folder, name):
    page = AppTest.from_file(APP_ROOT / "pages" / f"{name}.py", default_timeout=120)
    page.query_params["judge"] = "coin"
    page.run()
    assert (list(page.exception), list(page.error)) == ([], [])
    assert "A coin" in "".join(str(each.proto) for each in page.get("bidi_component"))
