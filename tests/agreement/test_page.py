"""The Agreement page in process, and the slides that are saved from it."""

import re
from pathlib import Path

import pytest
from streamlit.testing.v1 import AppTest

from tests.agreement.example import add_study
from tests.agreement.scripted import HIGH, add_judge, direct_study, plain_workspace, set_groups
from vvb_core.reports.agreement.tabs import slide
from vvb_core.store.workspace import Workspace
from vvb_core.studies.management import close_study

PAGE = Path(__file__).parents[2] / "pages" / "agreement.py"


@pytest.fixture(scope="module")
def pilot(tmp_path_factory):
    workspace = add_study(Workspace(tmp_path_factory.mktemp("pilot")))
    close_study(workspace, "pilot")
    return workspace


@pytest.fixture(scope="module")
def people(tmp_path_factory):
    """North finds hierarchy in image 0 only, and South in images 0 to 2."""
    workspace = plain_workspace(tmp_path_factory.mktemp("people"), 4)
    direct_study(
        workspace,
        lambda reviewer, image, end: end == HIGH and image < (1 if reviewer < 3 else 3),
        images=4,
        reviewers=5,
        dimensions=("PDI",),
    )
    set_groups(workspace, "North", "North", "South", "South", "South")
    close_study(workspace, "people")
    add_judge(workspace, "mine", {(number, HIGH): number < 2 for number in range(4)})
    return workspace


@pytest.fixture
def opened(monkeypatch):
    def run(workspace, **query):
        monkeypatch.setenv("VVB_WORKSPACE", str(workspace.folder))
        app = AppTest.from_file(str(PAGE), default_timeout=60)
        app.query_params.update(query)
        assert not app.run().exception
        return app

    return run


def html_of(app):
    return " ".join(each.proto.body for each in app.get("html"))


def no_url(sha256, size):
    return sha256


def test_the_page_opens_on_the_verdict_and_images_on_which_the_judges_part(opened, pilot):
    app = opened(pilot)
    shown = html_of(app)
    assert "IAE is 5.6 points closer to the reviewers than SAE, but that may be chance." in shown
    assert "Where SAE and IAE part" in shown
    assert not re.search(r">\s*(pooled|sae|iae)\s*<|reference: ", shown)
    app.button(key="cases_of_judge").click().run()
    assert app.selectbox(key="agreement_compare").value == "judge:sae~judge:iae"
    app.button(key="cell_1_0").click().run()
    assert {"tab", "compare", "cell"} <= app.query_params.keys()
    assert "Low power distance." in html_of(app)


def test_the_first_slide_has_the_ceiling_the_baseline_alpha_and_kappa(pilot):
    found = slide(pilot, {"study": "pilot"}, no_url)
    assert [(row[0], round(row[1], 3)) for row in found.chart.rows] == [
        ("SAE", 0.917),
        ("IAE", 0.972),
        # R1 and R2 match the others on all 34 items without a tie, and R3 on 34 of 36.
        ("One reviewer, against the others", 0.981),
        ("Always saying 'no'", 0.917),
    ]
    assert re.search(r"alpha is 0\.697.*Fleiss' kappa 0\.694", found.sentences[1])


@pytest.mark.parametrize(
    ("query", "shown"),
    [
        ({"tab": "judges", "reference": "iae"}, "majority (on IAE&#39;s evidence)"),
        ({"tab": "stand-in"}, "Alternative Annotator Test"),
        ({"tab": "breakdowns", "by": "system"}, "The judges compared, by system"),
        ({"tab": "cards"}, "Seeing or interpreting"),
        ({"tab": "corrected scores"}, "the sample is too small"),
        ({"tab": "methods"}, "3 reviewers judged 3 images"),
        (
            {"tab": "disagreements", "compare": "reviewers~judge:sae", "cell": "0,1"},
            "Low power distance",
        ),
        ({"tab": "disagreements", "states": "1", "dimension": "PDI"}, "Power distance"),
    ],
    ids=str,
)
def test_a_link_shows_the_same_view_on_the_page_and_on_a_slide(opened, pilot, query, shown):
    assert shown in html_of(opened(pilot, **query))
    assert shown in slide(pilot, {"study": "pilot", **query}, no_url).body


def test_a_link_with_values_that_do_not_apply_shows_the_defaults(opened, people):
    app = opened(people, tab="disagreements", reference="iae", compare="x", cell="9,9", epsilon="z")
    assert app.selectbox(key="agreement_compare").value == "group:North~group:South"


def test_people_alone_have_no_tab_about_judges_until_one_is_chosen(opened, people):
    app = opened(people)
    tabs = ["Overview", "Reviewers", "Groups", "Breakdowns", "Disagreements", "Methods"]
    assert [tab.label for tab in app.tabs] == tabs
    assert "Where reviewers are split" in html_of(app)
    (judges,) = app.multiselect
    assert judges.options == ["mine, simulated"]
    judges.select("mine").run()
    assert "mine agrees with the reviewers&#39; majority on 75% of items." in html_of(app)


def test_an_unknown_judge_is_a_message(opened, people):
    assert "no judge named other" in opened(people, judge="other").error[0].value


def test_the_groups_tab_says_what_it_cannot_tell_and_leads_to_images_and_radars(opened, people):
    app = opened(people, tab="groups")
    assert "too small to tell apart" in html_of(app)
    assert "Where North and South part" in html_of(app)
    assert "profiles?judge=people%2FNorth&judge=people%2FSouth" in app.markdown[-1].value
