import csv
import json
from collections import Counter

import pytest

from tests.cure.example import SYSTEMS, rate, rateable, rating_study
from tests.made_up import evaluated_workspace
from vvb_core.analysis.agreement.study_report import study_report
from vvb_core.companions.cure.collection import load_collection
from vvb_core.companions.cure.report import cure_report
from vvb_core.companions.cure.study import Choices, draft_ratings
from vvb_core.errors import InputError
from vvb_core.store.images import ImageRef
from vvb_core.store.settings import new_key
from vvb_core.studies import crowds, overview, seats
from vvb_core.studies.imported_decisions import blank_sheet
from vvb_core.studies.judgments import Entry, record_judgments
from vvb_core.studies.kinds.rating import counted_ratings
from vvb_core.studies.management import change_reviewers
from vvb_core.studies.record import load_study
from vvb_core.studies.screens import completion_for, review_plan


@pytest.fixture
def workspace(tmp_path):
    return rateable(tmp_path)


def test_every_image_gets_three_raters_of_its_region_who_see_all_systems(tmp_path):
    rows = [("Hat", "Peru", f"Hat {at}", "") for at in range(7)] + [("Hat", "Mali", "Fulani", "")]

    study = rating_study(rateable(tmp_path, rows), per_rater=5)

    # Peru's 7 x 3 ratings, five to a rater, need five raters. Mali's one artifact needs three.
    assert Counter(each.region for each in study.reviewers) == {"Peru": 5, "Mali": 3}
    shown = Counter(image.id for each in study.reviewers for image in each.images)
    assert list(shown.values()) == [3] * 16
    for rater in study.reviewers:
        assert {image.subject.region for image in rater.images} == {rater.region}
        artifacts = Counter(image.sample.scenario_id for image in rater.images)
        assert (set(artifacts.values()), len(artifacts) <= 5) == ({2}, True)
    assert len({tuple(i.id for i in each.images) for each in study.reviewers[3:]}) == 5


def test_a_rater_is_sent_nothing_that_tells_the_generator(workspace):
    study = rating_study(workspace, "fluxy against sdish", regions=["japan"])

    plan = review_plan(workspace, study.reviewers[0].id)

    assert not [name for name in (*SYSTEMS, study.images[0].sha256) if name in str(plan)]
    asked = {
        image["name"]: [cell[0]["kind"] for cell in image["screens"][0]["rows"][0]["cells"]]
        for image in plan["images"]
    }
    assert asked == {
        "Gyoza": ["plausibility", "likeness", "identity"],
        "Udon": ["plausibility", "identity"],
    }


def test_a_rater_reaches_the_photos_of_their_own_images_and_no_others(tmp_path):
    workspace = rateable(tmp_path, link=True)
    study = rating_study(workspace)
    for file in (tmp_path / "source").iterdir():
        file.unlink()
    costa_rican, japanese = study.reviewers[0], study.reviewers[-1]
    image = costa_rican.images[0]

    photo = seats.own_image(workspace, costa_rican.id, f"{image.key}-1")

    assert photo == load_collection(workspace).photos[1].image_sha256
    assert workspace.images.read(ImageRef(photo))
    assert seats.own_image(workspace, japanese.id, f"{image.key}-1") is None
    for place in ("2", "-1", "x", ""):
        assert seats.own_image(workspace, costa_rican.id, f"{image.key}-{place}") is None


def test_only_finished_screens_of_confirmed_raters_count(workspace):
    raters = rating_study(workspace, regions=["Costa Rica"], raters=6).reviewers
    rate(workspace, raters[0], lambda image, kind: 5)
    rate(workspace, raters[1], confirms_region=False)
    rate(workspace, raters[2], skip=["confirm"])
    rate(workspace, raters[3], skip=["likeness"])
    for rater in raters[4:]:
        rate(workspace, rater, lambda image, kind: 2)
    change_reviewers(workspace, "ratings", "exclude", "R5", "too fast")
    flagged = next(each for each in raters[5].images if each.sample.system == "sdish")
    record_judgments(workspace, raters[5].id, [Entry(new_key(), flagged.flag.id, "broken")])

    ratings = counted_ratings(load_study(workspace, "ratings"))

    assert Counter(each.reviewer.pseudonym for each in ratings) == {"R1": 6, "R6": 3}
    means = cure_report(workspace).table("scores").where(scorer="CuRe*").rows
    assert {row["system"]: row["mean"].value for row in means} == {"fluxy": 3.5, "sdish": 5}
    done = [completion_for(workspace, each.id)["done"] for each in raters]
    assert done == [True, True, False, False, True, True]


def test_a_rating_is_one_of_five_and_a_start_needs_the_region(workspace):
    rater = rating_study(workspace).reviewers[0]
    question = rater.images[0].questions[0].id
    entries = [Entry(answer, question, answer) for answer in ("0", "6", "holds", "5")]

    assert record_judgments(workspace, rater.id, entries).stored == ["5"]
    for region in (None, "Japan"):
        with pytest.raises(InputError, match="confirm"):
            seats.mark_started(workspace, rater.id, consented=False, region=region)


def test_an_open_link_hands_out_the_seats_of_its_region_alone(workspace):
    token = rating_study(workspace, raters=2, open_link=True).open_token

    def join(participant, region):
        return crowds.take_seat(workspace, token, participant_id=participant, region=region)

    assert [join(who, "Japan").number for who in "aba"] == [3, 4, 3]
    with pytest.raises(crowds.NoSeatError, match="Every place"):
        join("c", "Japan")
    with pytest.raises(crowds.NoSeatError, match="names no region"):
        join("c", None)
    change_reviewers(workspace, "ratings", "replace", "R3", "not from there")
    assert (join("c", "Japan").number, join("d", "Costa Rica").number) == (5, 1)


def test_an_added_rater_needs_a_region_and_gets_its_images(workspace):
    rating_study(workspace)
    with pytest.raises(InputError, match="one of: Costa Rica, Japan"):
        change_reviewers(workspace, "ratings", "add", reason="a spare")

    change_reviewers(workspace, "ratings", "add", reason="a spare", region="Japan")

    added = load_study(workspace, "ratings").reviewers[-1]
    assert (added.region, [image.subject.region for image in added.images]) == (
        "Japan",
        ["Japan"] * 4,
    )


@pytest.mark.parametrize(
    ("choices", "message"),
    [
        ({"artifacts": 4}, "3 of the artifacts chosen have an image"),
        ({"raters": 0}, "1 or more"),
        ({"raters": 600}, "1,200 raters, over the limit"),
        ({"regions": ["Mars"]}, "no region Mars. Choose from: Costa Rica, Japan"),
        ({"systems": ["dalle"]}, "no system dalle"),
        ({"completion_url": "prolific.com"}, "must start with https"),
    ],
)
def test_a_study_that_cannot_be_made_says_why(workspace, choices, message):
    with pytest.raises(InputError, match=message):
        draft_ratings(load_collection(workspace), Choices(seed=1, **choices))


def test_what_assumes_an_evaluation_neither_counts_a_rating_study_nor_breaks(tmp_path):
    evaluated_workspace(tmp_path / "vvb-workspace")
    workspace = rateable(tmp_path)
    study = rating_study(workspace)

    assert overview.list_studies(workspace) == []
    assert overview.samples_under_review(workspace) == set()
    assert overview.samples_where_people_disagree(workspace) == set()
    assert [each.label for each in overview.all_studies(workspace)] == ["ratings (ratings)"]
    for refuses in (lambda: study_report(workspace, "ratings"), lambda: blank_sheet(study)):
        with pytest.raises(InputError, match="vvb cure report"):
            refuses()


def test_the_study_commands_work_for_ratings(workspace, vvb, tmp_path):
    created = vvb("cure", "study", "r", "--raters", 1, "--seed", 4, "--open-link").stdout
    assert "6 images of 3 artifacts (seed 4), for 2 raters from 2 regions" in created
    assert "Likeness is not asked for 1 artifact without reference photos: Udon" in created
    rate(workspace, load_study(workspace, "r").reviewers[0], lambda image, kind: 4)

    links = json.loads(vvb("study", "links", "r", "--json").stdout)
    open_links = vvb("study", "links", "r", "--open-link").stdout
    vvb("study", "close", "r")
    status = vvb("study", "status", "r").stdout
    vvb("study", "judgments", "r", "--out", "answers.csv")

    assert [(each["reviewer"], each["region"]) for each in links] == [
        ("R1", "Costa Rica"),
        ("R2", "Japan"),
    ]
    assert "?region=Costa+Rica\tCosta Rica" in open_links
    assert status.startswith("Closed. Ratings of 6 images")
    assert "R1 Costa Rica finished 2/2 0.0 0, 0, 0, 6, 0" in " ".join(status.split())
    with (tmp_path / "answers.csv").open(encoding="utf-8", newline="") as file:
        rows = [row for row in csv.DictReader(file) if row["kind"] == "likeness"]
    assert [(r["sample_id"], r["answer"], r["region"], r["region_confirmed"]) for r in rows] == [
        (f"{system}__gallo-pinto__n__1", "4", "Costa Rica", "true") for system in SYSTEMS
    ]
