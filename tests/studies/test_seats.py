import json
from datetime import timedelta

import pytest

from tests.made_up import answer, answer_all, evaluated_workspace, new_study
from vvb_core.errors import InputError
from vvb_core.store.study_tables import now
from vvb_core.studies import crowds
from vvb_core.studies.crowds import NoSeatError, decline, holders, set_crowd_terms, take_seat
from vvb_core.studies.judgments import Entry, record_judgments
from vvb_core.studies.links import choose_base_url, last_base_url, remember_base_url
from vvb_core.studies.management import set_open_link
from vvb_core.studies.monitor import progress_of
from vvb_core.studies.record import load_study
from vvb_core.studies.screens import completion_for, review_plan
from vvb_core.studies.seats import mark_seated, mark_started, signed_in_reviewer
from vvb_core.web.review.packs import make_packs


@pytest.fixture
def wait(monkeypatch):
    return lambda minutes: monkeypatch.setattr(
        crowds, "now", lambda: now() + timedelta(minutes=minutes)
    )


def reviewers(workspace):
    return load_study(workspace, "pilot").reviewers


def test_a_seat_with_no_answer_goes_to_the_next_person_after_the_time_that_was_set(workspace, wait):
    study = new_study(workspace, reviewers=2, open_link=True, seat_minutes=10, groups=("A", "B"))
    worker, leaver = (take_seat(workspace, study.open_token, participant_id=p) for p in "ab")
    answer(workspace, worker, study.images[0].questions[0], "holds")
    mark_started(workspace, leaver.id, consented=True, group="A")
    wait(9)
    with pytest.raises(NoSeatError, match="Every place"):
        take_seat(workspace, study.open_token, participant_id="c")
    wait(11)
    assert [each.seat for each in holders(workspace, "pilot")] == ["open link", "free again"]

    newcomer = take_seat(workspace, study.open_token, participant_id="c")

    assert (newcomer.number, newcomer.consented_at, newcomer.group_name) == (2, None, None)
    assert newcomer.key != leaver.key
    assert signed_in_reviewer(workspace, leaver.key, leaver.token) is None
    late = [Entry("late", study.images[0].questions[0].id, "holds")]
    receipt = record_judgments(workspace, leaver.id, late, token=leaver.token)
    assert (receipt.refused, reviewers(workspace)[1].judgments) == ({"late": "revoked"}, {})
    with pytest.raises(NoSeatError, match="Every place"):
        take_seat(workspace, study.open_token, participant_id="b")


def test_a_slow_worker_keeps_their_seat_while_another_is_free(workspace, wait):
    token = new_study(workspace, open_link=True).open_token
    slow = take_seat(workspace, token, participant_id="a")
    wait(600)
    assert take_seat(workspace, token, participant_id="b").number == 2
    assert take_seat(workspace, token, participant_id="a").token == slow.token


def test_a_personal_link_or_a_pack_never_lapses(workspace, wait):
    study = new_study(workspace, reviewers=2, open_link=True)
    mark_seated(workspace, study.reviewers[0].id)
    list(make_packs(workspace, study, study.reviewers[1:]))
    wait(600)
    with pytest.raises(NoSeatError, match="Every place"):
        take_seat(workspace, study.open_token)
    assert [each.seat for each in holders(workspace, "pilot")] == ["personal link", "pack"]


def test_declining_frees_a_crowd_seat_at_once_but_leaves_a_personal_link_working(workspace):
    study = new_study(workspace, reviewers=2, open_link=True, consent="May we?")
    invited = study.reviewers[0]
    mark_seated(workspace, invited.id)
    for token in (invited.token, take_seat(workspace, study.open_token, participant_id="a").token):
        decline(workspace, token)
    assert take_seat(workspace, study.open_token, participant_id="b").number == 2
    decline(workspace, token)  # Sent again, it must not unseat the next person.
    assert [each.participant_id for each in reviewers(workspace)] == [None, "b"]
    assert progress_of(study, reviewers(workspace)[0]).state == "declined consent"
    mark_started(workspace, invited.id, consented=True)
    assert progress_of(study, reviewers(workspace)[0]).state == "under way"


@pytest.mark.parametrize("unfilled", ["{{%PROLIFIC_PID%}}", "%7B%7B", "${workerId}", " ", "null"])
def test_an_unfilled_placeholder_is_no_participant_id(workspace, unfilled):
    token = new_study(workspace, open_link=True).open_token
    seats = [take_seat(workspace, token, participant_id=unfilled) for _ in range(2)]
    assert [(each.number, each.participant_id) for each in seats] == [(1, None), (2, None)]


def test_a_request_whose_reply_was_lost_gets_the_same_seat(workspace):
    token = new_study(workspace, open_link=True).open_token
    assert [take_seat(workspace, token, attempt=each).number for each in "aab"] == [1, 1, 2]


@pytest.mark.parametrize("turned_on_again", [False, True])
def test_a_link_that_was_turned_off_admits_only_those_whom_it_seated(workspace, turned_on_again):
    token = new_study(workspace, open_link=True).open_token
    named, nameless = take_seat(workspace, token, participant_id="a"), take_seat(workspace, token)
    set_open_link(workspace, "pilot", enabled=False)
    set_open_link(workspace, "pilot", enabled=turned_on_again)
    assert take_seat(workspace, token, participant_id="a").id == named.id
    assert take_seat(workspace, token, held_tokens={nameless.token}).id == nameless.id
    with pytest.raises(NoSeatError, match="not valid"):
        take_seat(workspace, token, participant_id="new")


def test_the_studys_own_code_is_shown_in_place_of_the_reviewers(workspace):
    reviewer = new_study(workspace).reviewers[0]
    answer_all(workspace, reviewer)
    url = "https://app.prolific.com/submissions/complete?cc=C1A2B3"
    set_crowd_terms(workspace, "pilot", completion_url=url)
    assert completion_for(workspace, reviewer.id) == {"done": True, "code": "C1A2B3", "url": url}
    set_crowd_terms(workspace, "pilot", completion_code=" THANKS ")
    assert completion_for(workspace, reviewer.id)["code"] == "THANKS"
    assert "THANKS" not in str(review_plan(workspace, reviewer.id))
    with pytest.raises(InputError, match="minutes"):
        set_crowd_terms(workspace, "pilot", completion_code="OTHER", seat_minutes=0)
    assert completion_for(workspace, reviewer.id)["code"] == "THANKS"


@pytest.mark.parametrize(("flagged", "earns"), [(2, True), (3, False), (4, False)])
def test_flagging_most_images_earns_no_code(workspace, flagged, earns):
    study = new_study(workspace, images=4, completion_url="https://example.org/done")
    reviewer = study.reviewers[0]
    answer_all(workspace, reviewer)
    for image in reviewer.images[:flagged]:
        answer(workspace, reviewer, image.flag, "broken")
    completion = completion_for(workspace, reviewer.id)
    assert (bool(completion["code"]), bool(completion["url"])) == (earns, earns)
    state = progress_of(study, reviewers(workspace)[0]).state
    assert state == ("finished" if earns else "flagged most images")


def test_the_consent_on_record_is_that_of_whoever_went_on_to_answer(workspace):
    study = new_study(workspace, consent="May we?", groups=("A", "B"))
    reviewer, times = study.reviewers[0], []
    for group in "AB":
        mark_started(workspace, reviewer.id, consented=True, group=group)
        times.append(reviewers(workspace)[0].consented_at)
    answer(workspace, reviewer, study.images[0].questions[0], "holds")
    mark_started(workspace, reviewer.id, consented=True, group="B")
    assert times[0] < times[1] == reviewers(workspace)[0].consented_at
    assert reviewers(workspace)[0].group == "B"
    with pytest.raises(InputError, match="no group named"):
        mark_started(workspace, reviewer.id, consented=True, group="C")


def test_a_typed_address_lasts_until_the_server_is_given_one(workspace):
    choose_base_url(workspace, "https://lab.example.org/vvb/")
    remember_base_url(workspace, "http://127.0.0.1:8501", given=False)
    assert last_base_url(workspace) == "https://lab.example.org/vvb"
    remember_base_url(workspace, "http://192.168.1.20:8501", given=True)
    assert last_base_url(workspace) == "http://192.168.1.20:8501"


def test_the_commands_set_up_a_crowd_and_show_who_holds_each_seat(tmp_path, vvb):
    workspace = evaluated_workspace(tmp_path / "vvb-workspace")
    new_study(workspace, groups=("A", "B"))
    terms = ("--open-link", "--seat-minutes", 5, "--completion-code", "C1A2B3")
    said = vvb("study", "crowd", "pilot", *terms).stdout
    token = load_study(workspace, "pilot").open_token
    assert f"/join/{token}" in said
    take_seat(workspace, token, participant_id="5f3c9")
    vvb("study", "reviewer", "pilot", "set", "R2", "--group", "A")

    first, second, _ = json.loads(vvb("study", "status", "pilot", "--json").stdout)["reviewers"]

    assert (first["participant_id"], first["completion_code"]) == ("5f3c9", "C1A2B3")
    assert (first["seat"][:21], second["seat"]) == ("open link, held until", "free")
    assert "5f3c9" in vvb("study", "status", "pilot").stdout
    asked = [review_plan(workspace, each.id)["groups"] for each in reviewers(workspace)[:2]]
    assert asked == [("A", "B"), ()]
