import json

import pytest
from playwright.sync_api import expect

from tests import made_up
from tests.browser.reviewing import Reviewing, pack_urls
from tests.browser.test_review_screen import LONG, serious_faults
from tests.made_up import HIGH, LOW, assessment, evaluated_workspace, new_study
from vvb_core.benchmark.guide import load_guide
from vvb_core.web.review.words import messages

PHONES = [(360, 640), (390, 664), (844, 340)]

# What is wrong with the screen, as a list of complaints.
FAULTS = """(value) => {
  const faults = [], all = (selector) => [...document.querySelectorAll(selector)];
  const isWhole = (element) => {
    const { left, right, top, bottom, width, height } = element.getBoundingClientRect();
    const corners = [[left + 5, top + 5], [right - 5, bottom - 5]];
    const isOnTop = corners.every((at) => element.contains(document.elementFromPoint(...at)));
    const isInside = left >= 0 && top >= 0 && right <= innerWidth && bottom <= innerHeight;
    return width * height > 0 && isInside && isOnTop && element.scrollHeight <= height + 3;
  };
  const [frame] = all('[data-testid=vvb-picture]'), picture = frame.querySelector('img');
  const { naturalWidth: w, naturalHeight: h } = picture;
  const side = Math.max(w, h) * Math.min(frame.clientWidth / w, frame.clientHeight / h);
  if (side < 220 || !isWhole(frame)) faults.push(`image of ${side} px`);
  if (!all('.panel :is(h2, .values)').some((e) => e.textContent.includes(value) && isWhole(e)))
    faults.push('no value');
  if (!isWhole(all('[data-testid=vvb-question]')[0])) faults.push('card cut off');
  for (const button of all('.choices button, header button')) {
    const { top, width, height } = button.getBoundingClientRect();
    const isTooHigh = button.matches('.answer') && top < 0.7 * innerHeight;
    const isTooSmall = Math.min(width, height) < 44;
    if (!isWhole(button) || isTooSmall || isTooHigh) faults.push(button.innerText);
  }
  return faults;
}"""


def packed(folder, cards, **choices):
    both = {"sae": assessment(cards), "iae": assessment({})}
    upright = (300, 400)
    workspace = evaluated_workspace(
        folder, 2, lambda _: both, lambda n: made_up.picture(n, upright)
    )
    return pack_urls(workspace, new_study(workspace, reviewers=1, **choices), folder)[0]


@pytest.fixture(scope="module")
def pack(tmp_path_factory):
    cards = {HIGH: [f"{LONG} " * 4], LOW: [LONG]}
    return packed(tmp_path_factory.mktemp("phones"), cards, practice=True)


@pytest.fixture
def phone(new_page):
    def open_page(**options):
        viewport = {"width": 360, "height": 640}
        return new_page(viewport=viewport, has_touch=True, is_mobile=True, **options)

    return open_page


def turn(page, width, height):
    page.set_viewport_size({"width": width, "height": height})
    page.evaluate("new Promise(done => requestAnimationFrame(() => requestAnimationFrame(done)))")


def tap(page, label):
    page.wait_for_timeout(350)  # Sooner, it would be the second half of a double tap.
    page.get_by_role("button", name=label, exact=True).tap()


@pytest.mark.parametrize("language", ["en", "zh", "hi", "th"])
def test_image_value_card_and_answers_are_all_in_view(pack, phone, language):
    page, words = phone(locale=language), messages()[language]
    ends = load_guide(language).dimensions["PDI"].orientations

    def check(end):
        for size in PHONES:
            turn(page, *size)
            assert page.evaluate(FAULTS, ends[end].name) == [], size

    reviewer = Reviewing(page, pack).start()
    tap(page, words["answer_holds"])
    remedy = words["practice_remedy_touch"].format(answer=words["answer_not_visible"])
    expect(page.get_by_test_id("vvb-hint")).to_contain_text(remedy)
    check(HIGH)
    page.get_by_test_id("vvb-menu").tap()
    page.get_by_test_id("vvb-skip-practice").tap()
    page.get_by_test_id("vvb-begin").tap()
    for end in (HIGH, LOW):
        question, _ = reviewer.showing()
        check(end)
        tap(page, words["answer_unsure"])
        reviewer.wait_to_leave(question)
    assert reviewer.showing()[1] == "confirm"
    check(LOW)
    expect(page.locator("kbd:visible")).to_have_count(0)


def test_a_tap_fills_the_screen_with_the_image_and_the_rest_is_in_the_menu(tmp_path, phone):
    page = phone()
    reviewer = Reviewing(page, packed(tmp_path, {HIGH: [LONG]})).start()
    page.get_by_test_id("vvb-picture").tap()
    assert page.get_by_test_id("vvb-full-picture").bounding_box()["height"] == 640
    page.get_by_role("button", name="Close").tap()
    assert not serious_faults(page)
    page.get_by_test_id("vvb-menu").tap()
    page.get_by_role("button", name="Guide").tap()
    expect(page.get_by_role("dialog", name="Guide")).not_to_contain_text("Keys")
    page.get_by_role("button", name="Close").tap()
    page.get_by_test_id("vvb-menu").tap()
    page.get_by_role("button", name="Flag image").tap()
    page.get_by_role("button", name="It is broken").tap()
    expect(page.get_by_text("Image 2 of 2")).to_be_visible()
    entries = json.loads(reviewer.save(tmp_path / "a.json").read_bytes())["entries"]
    assert [each["answer"] for each in entries] == ["broken"]


def test_no_answer_is_taken_until_the_image_and_the_end_of_the_card_are_in_view(tmp_path, phone):
    page = phone()
    reviewer = Reviewing(page, packed(tmp_path, {HIGH: [f"{LONG} " * 12]})).start()
    hint, (card, _) = page.get_by_test_id("vvb-hint"), reviewer.showing()
    page.keyboard.press("2")
    expect(hint).to_contain_text("Read the rest")
    page.locator(".panel").evaluate("panel => panel.scrollTo(0, 9999)")
    turn(page, 360, 150)
    page.keyboard.press("2")
    expect(hint).to_contain_text("bring the image into view")
    reviewer.expect_question(card)
    turn(page, 360, 640)
    page.locator(".panel").evaluate("panel => panel.scrollTo(0, 9999)")
    reviewer.answer()


def test_no_size_of_window_shuts_a_reviewer_out(tmp_path, page):
    reviewer = Reviewing(page, packed(tmp_path, {HIGH: [LONG]})).start()
    for width, height in [
        *((320, 454), (320, 256), (568, 260), (641, 481), (800, 500), (641, 761), (860, 761)),
        *((861, 481), (1280, 481), (1024, 600)),
    ]:
        turn(page, width, height)
        question, _ = reviewer.showing()
        page.locator(".panel").evaluate("panel => panel.scrollTo(0, 9999)")
        page.locator(".choices .answer").first.click()
        assert reviewer.showing()[0] != question, (width, height)
        reviewer.press("u")
