"""`make test` walks through every page's main job."""

import inspect
from importlib import import_module

import pytest

from vvb_core.resources import APP_ROOT

WALKS = {
    "agreement": "agreement_pages an_organiser_goes_from_the_finding_to_an_image_and_to_the_export",
    "counterfactuals": "counterfactuals_page the_demo_shows_each_measure_and_folds_the_replies",
    "cure": "cure_page the_demo_shows_every_tab_and_lets_a_visitor_rate",
    "evaluate": "evaluating a_run_is_estimated_tested_capped_left_stopped_and_retried",
    "generate": "generating images_are_generated_refused_shown_and_asked_of_another_generator",
    "grid": "grid the_keyboard_moves_opens_pins_and_picks",
    "home": "import_page home_leads_to_an_upload_that_survives_mistakes_and_a_reload",
    "import": "import_page home_leads_to_an_upload_that_survives_mistakes_and_a_reload",
    "planner": "organiser_pages the_planner_creates_the_chosen_design_in_one_click",
    "present": "saved_steps a_step_from_every_view_has_the_same_figures_in_the_downloaded_site",
    "profiles": "explorer a_score_and_a_shift_lead_to_counts_that_add_up_to_them",
    "remove": "remove_page a_sample_goes_once_its_name_is_typed",
    "review": "organiser_pages a_visitor_joins_the_demos_study_in_one_click_and_answers_in_the_app",
    "scenarios": "scenarios_page a_person_writes_and_edits_a_scenario_and_loses_no_word",
    "shifts": "explorer a_score_and_a_shift_lead_to_counts_that_add_up_to_them",
    "studies": "organiser_pages an_organiser_creates_a_study_watches_it_and_closes_it",
    "valueground": "valueground_page the_demo_leads_from_an_accuracy_to_replies_and_pairs",
    "verifiers": "verifiers_page a_click_on_a_bar_or_a_mark_opens_as_many_images_as_it_says",
}
"""By page: the module and the test, each without its `test_`."""


def why_left_out(test):
    """The marks and fixtures that can keep a test from running in CI."""
    found = set(inspect.signature(test).parameters)
    for holder in (test, inspect.getmodule(test)):
        marks = getattr(holder, "pytestmark", [])
        found |= {each.name for each in (marks if isinstance(marks, list) else [marks])}
    return found & {"slow", "skip", "skipif", "xfail", "reference"}


@pytest.mark.parametrize("name", sorted(path.stem for path in APP_ROOT.glob("pages/*.py")))
def test_each_page_has_a_walk_that_ci_runs(name):
    assert name in WALKS, f"Write a walk through the main job of pages/{name}.py, and list it."
    module, test = WALKS[name].split()
    walk = getattr(import_module(f"tests.browser.test_{module}"), f"test_{test}")
    assert why_left_out(walk) == set()


def test_a_walk_that_is_left_out_is_noticed():
    @pytest.mark.slow
    def walk(page, reference): ...

    assert why_left_out(walk) == {"slow", "reference"}
