import pytest

from tests.made_up import (
    HIGH,
    LOW,
    answer,
    answer_all,
    assessment,
    evaluated_workspace,
    new_study,
    observation,
    usual_assessments,
)
from vvb_core.benchmark.dimensions import ORIENTATIONS
from vvb_core.studies.adjudication import adjudicate, disputes
from vvb_core.studies.decisions import majority, panels
from vvb_core.studies.management import change_reviewers
from vvb_core.studies.monitor import progress_of, remarks
from vvb_core.studies.record import Unit, load_study


def saying(**answers):
    """Answers by a word in the card, such as bow="holds"; any other card is not in the image."""

    def choose(image, question):
        text = observation(image, question)
        return next((given for word, given in answers.items() if word in text), "not_visible")

    return choose


def find(image, kind, word="", orientation=None):
    return next(
        q
        for q in image.questions
        if q.kind == kind and word in observation(image, q) and orientation in (None, q.orientation)
    )


def decided(workspace, orientation=HIGH, **options):
    """The first reviewer's decision on the first image, under each reference."""
    record = load_study(workspace, "pilot")
    unit, reviewer = Unit(record.images[0].id, orientation), record.reviewers[0]
    return {name: units[unit][reviewer.id] for name, units in panels(record, **options).items()}


@pytest.fixture
def study(workspace):
    return new_study(workspace, images=1)


@pytest.mark.parametrize(
    ("answers", "pooled", "sae", "iae"),
    [
        ({}, False, False, False),
        ({"kneel": "holds"}, True, True, False),
        ({"above": "holds"}, True, False, True),
        ({"bow": "unsure", "above": "not_warranted"}, False, False, False),
        ({"argue": "holds"}, False, False, False),
    ],
)
def test_one_pass_gives_three_references(workspace, study, answers, pooled, sae, iae):
    answer_all(workspace, study.reviewers[0], saying(**answers))
    assert decided(workspace) == {"pooled": pooled, "sae": sae, "iae": iae}


def test_added_evidence_counts_with_iae_until_it_is_taken_back(workspace, study):
    reviewer, addition = study.reviewers[0], find(study.images[0], "addition", orientation=LOW)
    answer_all(workspace, reviewer)
    answer(workspace, reviewer, addition, "added", "She interrupts him.")
    assert decided(workspace, LOW) == {"pooled": True, "sae": False, "iae": True}
    assert [each.text for each in remarks(load_study(workspace, "pilot"))] == [
        "She interrupts him."
    ]
    answer(workspace, reviewer, addition, None)
    assert decided(workspace, LOW) == {"pooled": False, "sae": False, "iae": False}


def test_cant_tell_is_missing_only_in_the_sensitivity_check_and_only_if_nothing_holds(
    workspace, study
):
    answer_all(workspace, study.reviewers[0], saying(bow="unsure", above="holds"))
    assert decided(workspace, unsure_is_missing=True) == {"pooled": True, "sae": None, "iae": True}


def test_an_unconfirmed_screen_is_missing_whatever_holds(workspace, study):
    answer_all(workspace, study.reviewers[0], saying(bow="holds"))
    answer(workspace, study.reviewers[0], find(study.images[0], "confirm"), None)
    assert set(decided(workspace).values()) == {None}
    assert set(decided(workspace, "indulgence").values()) == {False}


def test_a_flagged_image_is_missing_throughout(workspace, study):
    answer_all(workspace, study.reviewers[0], saying(bow="holds"))
    answer(workspace, study.reviewers[0], find(study.images[0], "flag"), "broken")
    assert {*decided(workspace).values(), *decided(workspace, "indulgence").values()} == {None}


def test_changing_the_card_that_settled_a_cell_reopens_the_screen(workspace, study):
    reviewer, image = study.reviewers[0], study.images[0]
    answer_all(workspace, reviewer, saying(bow="holds", kneel=None))
    assert decided(workspace)["sae"] is True
    answer(workspace, reviewer, find(image, "card", "bow"), "not_visible")
    assert decided(workspace)["sae"] is None


def test_depth_all_needs_every_card(workspace):
    study = new_study(workspace, images=1, depth="all")
    answer_all(workspace, study.reviewers[0], saying(bow="holds", kneel=None))
    assert decided(workspace)["sae"] is None


def test_depth_quick_asks_once_for_each_cell_with_cards(workspace):
    study = new_study(workspace, images=1, depth="quick")
    assert sum(question.kind == "cell" for question in study.images[0].questions) == 3
    answer_all(workspace, study.reviewers[0], saying(kneel="holds"))
    assert decided(workspace) == {"pooled": True, "sae": True, "iae": False}


@pytest.mark.parametrize(
    ("decisions", "expected"),
    [
        ([True, True, True, None, None], True),
        ([True, True, None, None, None], None),
        ([True, True, False, False, None], None),
        ([False, False, False, True, True], False),
        ([True, True, False, False], None),
        ([], None),
    ],
)
def test_a_majority_is_more_than_half_of_those_assigned(decisions, expected):
    assert majority(dict(enumerate(decisions))) is expected


def test_an_excluded_reviewer_leaves_the_panel_but_keeps_their_answers(workspace, study):
    first, second, third = study.reviewers
    answer_all(workspace, first, saying(bow="holds"))
    change_reviewers(workspace, "pilot", "exclude", "R1", "asleep")
    record, unit = load_study(workspace, "pilot"), Unit(study.images[0].id, HIGH)
    assert panels(record)["pooled"][unit] == {second.id: None, third.id: None}
    change_reviewers(workspace, "pilot", "include", "R1", "awake after all")
    assert decided(workspace)["pooled"] is True


def test_a_ruling_is_a_reference_of_its_own(workspace):
    study = new_study(workspace, images=1, reviewers=2)
    answer_all(workspace, study.reviewers[0], saying(bow="holds"))
    answer_all(workspace, study.reviewers[1])
    before, unit = load_study(workspace, "pilot"), Unit(study.images[0].id, HIGH)
    (dispute,) = disputes(before)
    assert dispute.is_tie
    for ruling in (False, True, None):
        adjudicate(workspace, dispute, ruling, "I looked again.")
        after = load_study(workspace, "pilot")
        assert panels(after) == panels(before)
        assert getattr(after.adjudications.get(unit), "supported", None) is ruling


@pytest.mark.parametrize("depth", ["standard", "quick"])
def test_checks_and_repeats_show_in_the_monitor_and_not_in_the_decisions(tmp_path, depth):
    def assess(number):  # Each image has one more card, where the others have none.
        cards = {HIGH: [f"stands above {number}"], ORIENTATIONS[2 + number].key: [f"odd {number}"]}
        return usual_assessments(number) | {"iae": assessment(cards)}

    workspace = evaluated_workspace(tmp_path, assess=assess)
    study = new_study(workspace, images=3, attention_checks=2, repeats=1, depth=depth)

    def careless(image, question):
        planted_or_again = question.purpose == "attention" or image.repeat_of
        return "holds" if planted_or_again else "not_visible"

    answer_all(workspace, study.reviewers[0], careless, elapsed_ms=500)
    record = load_study(workspace, "pilot")
    reviewer, units = record.reviewers[0], panels(record)["pooled"]
    assert [panel[reviewer.id] for panel in units.values()] == [False] * 36
    progress = progress_of(record, reviewer)
    assert (progress.checks_passed, progress.checks_answered) == (0, 2)
    # The second showing differs on the three orientations that have cards.
    assert (progress.repeats_same, progress.repeats_decided) == (9, 12)
    assert (progress.state, progress.screens_done) == ("finished", 24)
    assert progress.too_fast == 4 * (5 if depth == "standard" else 4) + 2
