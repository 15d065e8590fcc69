import json
from collections import Counter

import pytest

from tests import made_up
from tests.made_up import HIGH, answer_all, new_study
from vvb_core.errors import InputError
from vvb_core.importing.importer import import_files
from vvb_core.store.images import ImageRef
from vvb_core.store.workspace import Workspace
from vvb_core.studies.crowds import NoSeatError, take_seat
from vvb_core.studies.design import Design
from vvb_core.studies.drafting import draft_study
from vvb_core.studies.management import change_reviewers, close_study, set_reviewer
from vvb_core.studies.record import load_study
from vvb_core.studies.screens import completion_for, review_plan
from vvb_core.studies.seats import mark_seated, reviewer_with_token


@pytest.fixture
def votes_only(tmp_path):
    """Three linked images with votes and no evidence text. The methods disagree on the first."""
    ids = [f"g__s{number}__en_us__none" for number in range(3)]
    votes = {each: ([HIGH], [] if each == ids[0] else [HIGH]) for each in ids}
    made_up.write_votes(tmp_path / "in" / "votes.json.gz", votes)
    for number, each in enumerate(ids):
        made_up.write(tmp_path / "in" / f"{each}.png", made_up.picture(number))
    workspace = Workspace(tmp_path / "vvb-workspace")
    import_files(workspace, [tmp_path / "in"], link=True)
    return workspace


def test_votes_without_text_make_a_direct_study_and_the_command_says_so(votes_only, vvb):
    said = vvb("study", "create", "pilot", "--images", 2).stdout
    assert "asked directly" in said
    assert "about 36 questions" in said  # 2 images x (12 orientations + 6 confirmations)
    assert load_study(votes_only, "pilot").kind == "direct"


def test_missing_and_altered_images_are_never_drawn(tmp_path, votes_only):
    (tmp_path / "in" / "g__s0__en_us__none.png").unlink()
    (tmp_path / "in" / "g__s1__en_us__none.png").write_bytes(made_up.picture(9))
    for seed in range(5):
        (drawn,) = draft_study(votes_only, Design(seed=seed, images=1)).images
        assert drawn.sample.scenario_id == "s2"
    with pytest.raises(InputError, match="only 1 readable image"):
        new_study(votes_only, images=2)


def test_a_study_outlives_its_linked_files_and_the_results(tmp_path, votes_only):
    study = new_study(votes_only, images=3)
    plan = review_plan(votes_only, study.reviewers[0].id)
    (tmp_path / "in").rename(tmp_path / "gone")
    votes_only.results.path.unlink()
    assert review_plan(votes_only, study.reviewers[0].id) == plan
    assert all(votes_only.images.rendition(ImageRef(i.sha256), "screen") for i in study.images)


def test_disagreements_and_picks_narrow_the_sample(votes_only, vvb):
    vvb("study", "create", "a", "--disagreements", "--images", 1)
    vvb("study", "create", "b", "--pick", "g__s2__en_us__none")
    (disputed,), (picked,) = (load_study(votes_only, name).images for name in "ab")
    assert (disputed.sample.scenario_id, disputed.inclusion_probability) == ("s0", 1)
    assert (picked.sample.scenario_id, picked.inclusion_probability) == ("s2", None)
    assert "nowhere" in vvb("study", "create", "c", "--pick", "nowhere", expect=2).stderr


@pytest.mark.parametrize(
    ("choices", "message"),
    [
        ({"images": 0}, "at least one image"),
        ({"reviewers": 0}, "1 to 1,000 reviewers"),
        ({"per_image": 4}, "1 to 3 reviewers"),
        ({"per_image": 1}, "would get no image"),
        ({"repeats": 3}, "Repeats must be between 0 and 2"),
        ({"completion_url": "javascript:alert(1)"}, "must start with https"),
        ({"name": "a/b"}, "no slash"),
        ({"name": "taken"}, "already a study named taken"),
    ],
)
def test_a_design_that_cannot_work_is_refused(workspace, choices, message):
    new_study(workspace, "taken")
    with pytest.raises(InputError, match=message):
        new_study(workspace, **choices)


def test_sides_cards_and_images_are_shuffled_for_each_reviewer_from_the_seed(workspace):
    def layouts(name):
        study = new_study(workspace, name, images=6, reviewers=5)
        return [
            [
                [[q["cards"][0]["observation"] for q in cell] for cell in row["cells"]]
                for image in review_plan(workspace, reviewer.id)["images"]
                for row in image["screens"][0]["rows"][:1]
            ]
            for reviewer in study.reviewers
        ]

    first = layouts("first")
    shown = [sets for reviewer in first for sets in reviewer]
    assert first == layouts("same seed")
    assert len({tuple(sets[0][0][-1] for sets in reviewer) for reviewer in first}) > 1
    assert {len(sets[0]) for sets in shown} == {1, 2}
    assert {max(sets, key=len)[0].split()[1] for sets in shown} == {"bow", "kneel"}


def test_a_replacement_takes_over_the_images_and_no_answer_is_deleted(workspace, vvb):
    old = new_study(workspace, images=6, per_image=2).reviewers[1]
    answer_all(workspace, old)
    assert "Give a reason" in vvb("study", "reviewer", "pilot", "replace", "R2", expect=2).stderr
    vvb("study", "reviewer", "pilot", "replace", "r2", "--reason", "moved away")
    with pytest.raises(InputError, match="already out"):
        change_reviewers(workspace, "pilot", "replace", "R2", "pressed twice")
    record = load_study(workspace, "pilot")
    replaced, new = record.reviewers[1], record.reviewers[3]
    assert (replaced.excluded_reason, len(replaced.judgments)) == ("moved away", 40)
    assert {image.id for image in new.images} == {image.id for image in old.images}
    assert (record.events[-1].action, record.events[-1].reason) == ("replaced by R4", "moved away")
    links = json.loads(
        vvb("study", "links", "pilot", "--json", "--base-url", "https://a.b/c/").stdout
    )
    assert [each["reviewer"] for each in links] == ["R1", "R3", "R4"]
    assert links[2]["url"] == f"https://a.b/c/r/{new.token}"
    status = json.loads(vvb("study", "status", "pilot", "--json").stdout)
    assert [each["state"] for each in status["reviewers"]][:2] == ["not started", "excluded"]


def test_an_added_reviewer_gets_the_images_that_are_short_of_one(workspace):
    new_study(workspace, images=6, per_image=2)
    change_reviewers(workspace, "pilot", "exclude", "R1", "never came")
    change_reviewers(workspace, "pilot", "add", reason="in their place")
    counting = [each for each in load_study(workspace, "pilot").reviewers if each.counts]
    assert set(Counter(image.id for each in counting for image in each.images).values()) == {2}


def test_the_open_link_gives_each_participant_one_seat_until_none_is_left(workspace):
    token = new_study(workspace, open_link=True).open_token
    set_reviewer(workspace, "pilot", "R1", real_name="kept for someone")
    first = take_seat(workspace, token, participant_id="p1")
    second = take_seat(workspace, token, participant_id="p2", held_tokens={first.token})
    assert (first.number, second.number) == (2, 3)
    assert take_seat(workspace, token, participant_id="p1").id == first.id
    assert take_seat(workspace, token, held_tokens={second.token}).id == second.id
    with pytest.raises(NoSeatError, match="Every place"):
        take_seat(workspace, token, participant_id="p3")
    change_reviewers(workspace, "pilot", "revoke", "R2")
    with pytest.raises(NoSeatError, match="withdrawn"):
        take_seat(workspace, token, participant_id="p1")
    close_study(workspace, "pilot")
    with pytest.raises(NoSeatError, match="closed"):
        take_seat(workspace, token)


def test_a_seat_is_never_shared_between_the_open_link_and_a_personal_one(workspace):
    study = new_study(workspace, open_link=True)
    mark_seated(workspace, study.reviewers[0].id)
    assert take_seat(workspace, study.open_token).number == 2
    assert reviewer_with_token(workspace, study.reviewers[1].token) is None


def test_a_mistyped_workspace_is_not_created(tmp_path, vvb):
    assert "no study named pilot" in vvb("study", "close", "pilot", "-w", "typo", expect=2).stderr
    assert not (tmp_path / "typo").exists()


def test_a_planted_card_is_alone_in_its_cell_and_a_repeat_shares_its_originals_flag(workspace):
    study = new_study(workspace, attention_checks=2, repeats=1)
    for image in study.images:
        cells = Counter((q.orientation, q.method) for q in image.questions if q.kind == "card")
        (planted,) = (q for q in image.questions if q.purpose == "attention")
        assert cells[planted.orientation, planted.method] == 1
    first, second, again = review_plan(workspace, study.reviewers[0].id)["images"]
    assert first["flag"] == again["flag"] != second["flag"]


def test_the_completion_code_comes_only_at_the_end(workspace):
    reviewer = new_study(workspace, completion_url="https://example.org/done").reviewers[0]
    sent = str([completion_for(workspace, reviewer.id), review_plan(workspace, reviewer.id)])
    assert reviewer.completion_code not in sent
    assert "example.org" not in sent
    answer_all(workspace, reviewer)
    assert completion_for(workspace, reviewer.id)["code"] == reviewer.completion_code
