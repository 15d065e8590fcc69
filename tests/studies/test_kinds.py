"""Studies without an evaluation, on chosen dimensions, and focused on two judges' differences."""

import csv
import re
from collections import Counter

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from tests import made_up
from tests.made_up import HIGH, LOW, answer_all, evaluated_workspace, new_study
from vvb_core.benchmark.dimensions import ORIENTATIONS
from vvb_core.construction.editing import withdraw
from vvb_core.errors import InputError
from vvb_core.resources import APP_ROOT
from vvb_core.studies.completion import is_done, screens_assigned
from vvb_core.studies.decisions import majority_masks
from vvb_core.studies.focus import asking_chances
from vvb_core.studies.kinds import KINDS
from vvb_core.studies.management import set_reviewer
from vvb_core.studies.record import load_study
from vvb_core.studies.screens import review_plan

FOCUS = ("trial/sae", "trial/iae")


@pytest.fixture
def images_only(tmp_path):
    """Four images and no evaluation. The ids of two tell the dimension they were written for."""
    scenarios = ("mine_pdi_1", "mine_ivr_1", "park", "shop")
    return made_up.unevaluated_workspace(
        tmp_path / "vvb-workspace", [f"g__{each}__en_us__none" for each in scenarios]
    )


def add_table_judge(workspace, name, decisions):
    with workspace.results.write() as connection:
        connection.execute(
            "INSERT INTO judges (judge, source, simulated, added_at) "
            "VALUES (?, 't.csv', true, now())",
            [name],
        )
        connection.executemany(
            "INSERT INTO judge_decisions (judge, sample_id, orientation, supported) "
            "VALUES (?, ?, ?, ?)",
            [(name, *each) for each in decisions],
        )


def test_no_code_outside_the_kinds_asks_which_kind_a_study_is():
    names = "|".join(KINDS)
    asking = re.compile(rf"""(?<!question\.)kind\)? (==|!=|in|not in) [({{\[]?["']({names})["']""")
    assert asking.search('if record.kind == "rating":')
    sources = [*APP_ROOT.glob("vvb_core/**/*.py"), *APP_ROOT.glob("pages/*.py")]
    outside = (path for path in sources if path.parent.name != "kinds")
    assert [path for path in outside if asking.search(path.read_text("utf-8"))] == []


def test_studies_name_no_companion():
    sources = APP_ROOT.glob("vvb_core/studies/**/*.py")
    assert [p for p in sources if re.search(r"\bcure\b", p.read_text("utf-8"), re.I)] == []


def test_with_no_evaluation_a_study_is_direct_and_fits_a_small_workspace(images_only, vvb):
    assert "4 images, drawn at random" in vvb("study", "create", "pilot").stdout
    study = load_study(images_only, "pilot")
    assert (study.kind, study.evaluation, study.methods) == ("direct", None, ())
    assert [len(image.asked) for image in study.images] == [12] * 4
    assert "at most 4" in vvb("study", "create", "big", "--images", 20, expect=2).stderr
    assert "takes an evaluation" in vvb("study", "create", "b", "--disagreements", expect=2).stderr


def test_direct_draws_from_all_images_unless_an_evaluation_is_named(tmp_path, vvb):
    workspace = evaluated_workspace(
        tmp_path / "vvb-workspace", 5, lambda n: made_up.usual_assessments(n) if n < 2 else {}
    )
    vvb("study", "create", "all", "--direct")
    said = vvb("study", "create", "evaluated", "--direct", "--evaluation", "trial").stdout
    assert "trial has resolved 2 of the workspace's 5 images" in said
    found = [load_study(workspace, name) for name in ("all", "evaluated")]
    assert [(each.kind, len(each.images), each.methods) for each in found] == [
        ("direct", 5, ()),
        ("direct", 2, ("sae", "iae")),
    ]


def test_only_chosen_dimensions_are_shown_counted_listed_and_known(images_only, vvb, tmp_path):
    vvb("study", "create", "pilot", "--dimensions", "idv, PDI", "--reviewers", 3, "--simulated")
    study = load_study(images_only, "pilot")
    first = study.reviewers[0]
    shown = review_plan(images_only, first.id)["images"][0]["screens"]
    assert ([each["dimension"] for each in shown], study.simulated) == (["PDI", "IDV"], True)
    assert screens_assigned(study, first) == 8
    vvb("study", "import-decisions", "pilot", "sheet.csv", "--template")
    rows = list(csv.DictReader((tmp_path / "sheet.csv").read_text().splitlines()))
    listed = Counter(row["orientation"] for row in rows)
    assert listed == dict.fromkeys((HIGH, LOW, "individualism", "collectivism"), 12)

    # The first two agree on the rest, and differ on collectivism, which the third leaves a tie.
    answer_all(images_only, first, lambda _, q: "yes" if q.orientation != LOW else "no")
    yes = (HIGH, "individualism")
    answer_all(
        images_only, study.reviewers[1], lambda _, q: "yes" if q.orientation in yes else "no"
    )
    set_reviewer(images_only, "pilot", "R1", group="North")
    study = load_study(images_only, "pilot")
    assert is_done(study, study.reviewers[0])
    assert set(majority_masks(study).values()) == {(0b0101, 0b0111)}
    assert set(majority_masks(study, "North").values()) == {(0b1101, 0b1111)}


def test_each_scenario_can_be_asked_about_its_own_dimension(images_only, vvb):
    vvb("study", "create", "pilot", "--dimensions", "source")
    asked = {i.sample.scenario_id: i.dimensions for i in load_study(images_only, "pilot").images}
    assert asked == {"mine_pdi_1": ["PDI"], "mine_ivr_1": ["IVR"]}
    assert "PDI,IDV" in vvb("study", "create", "b", "--dimensions", "power", expect=2).stderr


def test_checks_and_disagreements_keep_to_the_chosen_dimensions(workspace):
    study = new_study(workspace, dimensions=("PDI",), depth="all", attention_checks=1, repeats=1)
    shown = (q for image in study.reviewers[0].images for q in image.questions)
    assert {question.dimension for question in shown} == {"PDI", None}
    with pytest.raises(InputError, match="no readable image on which SAE and IAE disagree"):
        new_study(workspace, "other", dimensions=("IDV",), sampling="disagreement")


def test_a_removed_scenario_is_drawn_only_when_asked_for(images_only, vvb):
    withdraw(images_only, "park", withdrawn=True)
    vvb("study", "create", "plain")
    vvb("study", "create", "asked", "--include-retired")
    drawn = [
        {image.sample.scenario_id for image in load_study(images_only, name).images}
        for name in ("plain", "asked")
    ]
    assert drawn[1] - drawn[0] == {"park"}


def test_a_study_cannot_take_a_judges_name(images_only):
    add_table_judge(images_only, "mine", [("g__park__en_us__none", HIGH, True)])
    with pytest.raises(InputError, match="A judge is already named mine"):
        new_study(images_only, "mine")


def test_a_focused_study_asks_every_difference_and_records_the_chance_of_the_rest(workspace):
    # SAE and IAE differ on HIGH alone, so 6 items are disputed and 11 of the other 66 are kept.
    study = new_study(workspace, images=6, focus=FOCUS, keep=1 / 6)
    assert all(image.asked[HIGH] == 1 for image in study.images)
    others = [c for image in study.images for key, c in image.asked.items() if key != HIGH]
    assert others == [pytest.approx(1 / 6)] * 11
    plan = review_plan(workspace, study.reviewers[0].id)
    rows = [row for image in plan["images"] for s in image["screens"] for row in s["rows"]]
    assert len(rows) == 17
    assert not re.search("chance|focus|keep|trial|sae|iae", str(plan))


def test_keeping_everything_gives_the_full_study(workspace):
    def shown(study):
        return [
            (i.sample, i.inclusion_probability, [q[1:] for q in i.questions]) for i in study.images
        ]

    focused = new_study(workspace, "focused", images=4, focus=FOCUS, keep=1)
    assert shown(focused) == shown(new_study(workspace, "full", images=4))


def test_any_two_judges_can_be_the_focus(images_only, vvb):
    park, shop = "g__park__en_us__none", "g__shop__en_us__none"
    add_table_judge(images_only, "a", [(park, HIGH, True), (park, LOW, True), (shop, LOW, True)])
    add_table_judge(images_only, "b", [(park, HIGH, True), (park, LOW, False)])
    assert "exactly two" in vvb("study", "create", "p", "--focus", "--judge", "a", expect=2).stderr
    assert "Add --focus" in vvb("study", "create", "p", "--keep", 0.5, expect=2).stderr
    vvb("study", "create", "p", "--focus", "--judge", "a", "--judge", "b", "--keep", 0.2)
    study = load_study(images_only, "p")
    (image,) = study.images  # Only one judge knows the shop.
    assert (study.kind, study.design.focus, image.asked[LOW]) == ("direct", ("a", "b"), 1)
    assert sum(1 / chance for chance in image.asked.values()) == pytest.approx(12)


@given(st.integers(1, 30), st.floats(0.01, 1), st.integers(0, 999))
def test_inverse_chances_add_up_to_the_items_of_each_stratum(images, keep, seed):
    rng = np.random.default_rng(seed)
    eligible, disputed = rng.random((2, images, len(ORIENTATIONS))) < [[[0.7]], [[0.2]]]
    chances = asking_chances(eligible, disputed, keep, rng)
    assert not chances[~eligible].any()
    assert (chances[eligible & disputed] == 1).all()
    assert (1 / chances[chances > 0]).sum() == pytest.approx(eligible.sum())


def test_each_item_is_kept_as_often_as_its_recorded_chance_says():
    rng, eligible = np.random.default_rng(1), np.ones((3, 12), bool)
    disputed = np.arange(12) < [[0], [4], [9]]  # 23 others, of which 3 are kept.
    kept = np.mean([asking_chances(eligible, disputed, 0.15, rng) > 0 for _ in range(3000)], axis=0)
    assert kept[~disputed] == pytest.approx(3 / 23, abs=0.025)
