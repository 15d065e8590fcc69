"""The review screen in studies that ask about some items only."""

import pytest
from playwright.sync_api import expect

from tests.browser.reviewing import Reviewing, pack_urls
from vvb_core.benchmark.dimensions import DIMENSIONS
from vvb_core.demo.teaching import practice_pictures, practice_round, teaching_picture
from vvb_core.studies.completion import is_done
from vvb_core.studies.screens import review_plan


def test_guide_practice_and_progress_keep_to_the_chosen_dimensions(lab, page):
    lab.study(dimensions=("IDV", "LTO"), practice=True)
    reviewer = Reviewing(page, lab.link())
    chosen = ["Individualism and collectivism", "Long and short term"]
    expect(page.locator(".topics li")).to_have_text(chosen)
    expect(page.get_by_text("2 in all, on 4 screens")).to_be_visible()
    reviewer.start()
    expect(page.get_by_role("heading", level=1)).to_have_text(chosen[0])
    page.keyboard.press("?")
    expect(page.get_by_role("dialog").locator("[aria-pressed]")).to_have_text(chosen)
    page.keyboard.press("Escape")
    page.get_by_test_id("vvb-skip-practice").click()
    page.get_by_test_id("vvb-begin").click()
    expect(page.get_by_text("Image 1 of 2 · screen 1 of 2")).to_be_visible()
    reviewer.finish()
    expect(page.get_by_test_id("vvb-code")).to_be_visible()


@pytest.mark.parametrize("by", ["link", "pack"])
def test_a_focused_study_asks_one_orientation_and_does_not_say_why(lab, page, tmp_path, by):
    # The two judges differ on high power distance alone, and one other item is kept.
    study = lab.study(focus=("trial/sae", "trial/iae"), keep=0.001)
    url = lab.link() if by == "link" else pack_urls(lab.workspace, study, tmp_path)[0]
    reviewer = Reviewing(page, url).start()
    expect(page.get_by_role("heading", level=2)).to_have_text(["High power distance"])
    expect(page.get_by_text("Does the image show this value in a way")).to_be_visible()
    reviewer.finish()
    expect(page.get_by_test_id("vvb-done")).to_be_visible()
    assert is_done(study, lab.record.reviewers[0]) == (by == "link")
    sent = str(review_plan(lab.workspace, study.reviewers[0].id))
    assert [word for word in ("focus", "chance", "keep", "0.001", "trial") if word in sent] == []


@pytest.mark.parametrize("dimension", DIMENSIONS, ids=lambda each: each.code)
def test_each_dimension_has_a_practice_on_each_of_its_ends(dimension):
    images = practice_round()["direct"][dimension.code]
    assert [image["key"] for image in images] == practice_pictures([dimension.code])
    for image, rights in zip(images, (["no", "yes"], ["yes", "no"]), strict=True):
        rows = image["screens"][0]["rows"]
        assert [row["orientation"] for row in rows] == [end.key for end in dimension.orientations]
        assert [row["cells"][0][0]["right"] for row in rows] == rights
        assert teaching_picture(image["key"]).startswith(b"RIFF")
