import json

import pytest
from axe_playwright_python.sync_playwright import Axe
from playwright.sync_api import expect

from tests import made_up
from tests.browser.reviewing import Reviewing
from tests.made_up import HIGH, LOW, VERIFIERS, answer_all, assessment, evaluated_workspace
from vvb_core.importing.importer import import_files
from vvb_core.store.workspace import Workspace
from vvb_core.studies.management import close_study
from vvb_core.studies.monitor import remarks

AWKWARD = "<b>x</b> $5 and $6 ![a](b) {{X}} 老师 <img src=x onerror=alert(1)>"
LONG = "An older man leans over the table and points, while the younger one looks down at the page."


def serious_faults(page):
    found = Axe().run(page).response["violations"]
    return [
        (v["id"], v["nodes"][0]["html"]) for v in found if v["impact"] in ("serious", "critical")
    ]


def scrolls(page):
    return page.evaluate(
        """() => [document.documentElement, document.querySelector('.panel')]
            .some(e => e.scrollHeight > e.clientHeight + 1 || e.scrollWidth > e.clientWidth + 1)"""
    )


def test_consent_and_practice_come_first_and_the_practice_is_not_recorded(lab, page):
    lab.study(practice=True, instructions=AWKWARD, consent="I know what this is for.")
    reviewer, hint = Reviewing(page, lab.link()), page.get_by_test_id("vvb-hint")
    expect(page.get_by_text(AWKWARD)).to_be_visible()
    expect(page.get_by_test_id("vvb-start")).to_be_disabled()
    page.get_by_role("checkbox").check()
    reviewer.start()
    page.keyboard.press("1")
    expect(hint).to_contain_text("it is not in the image. Press 2")
    reviewer.press("2")
    expect(hint).to_contain_text("Right")
    for key in ["3", "1", "1", "Enter"]:
        reviewer.press(key)
    page.reload()
    page.get_by_test_id("vvb-skip-practice").click()
    page.get_by_test_id("vvb-begin").click()
    reviewer.answer()
    reviewer.expect_state("saved")
    assert lab.stored() == reviewer.given
    assert lab.record.reviewers[0].consented_at


@pytest.mark.parametrize(("depth", "asked"), [("standard", 3), ("all", 4), ("quick", 3)])
def test_each_depth_asks_what_it_should_when_everything_holds(lab, page, depth, asked):
    lab.study(depth=depth)
    reviewer, kinds = Reviewing(page, lab.link()).start(), []
    while (kind := reviewer.showing()[1]) != "confirm":
        kinds.append(kind)
        reviewer.answer("holds")
    assert kinds == ["cell" if depth == "quick" else "card"] * asked


def test_undo_takes_answers_back_across_screens_and_after_a_reload(lab, page):
    lab.study()
    reviewer = Reviewing(page, lab.link()).start()
    for _ in range(6):
        reviewer.answer()
    asked = list(reviewer.given)
    reviewer.press("u")
    reviewer.expect_question(asked[5])
    page.reload()
    for question in (asked[4], asked[3]):
        reviewer.press("u")
        reviewer.expect_question(question)
    reviewer.expect_state("saved")
    assert list(lab.stored()) == asked[:3]


def test_any_earlier_screen_can_be_changed_and_enter_returns_to_the_next_question(lab, page):
    lab.study()
    reviewer = Reviewing(page, lab.link()).start()
    for _ in range(12):
        reviewer.answer()
    expect(page.get_by_text("min left")).to_be_visible()
    frontier, first = reviewer.showing()[0], next(iter(reviewer.given))
    page.keyboard.press("s")
    page.get_by_role("button", name="✓ Power distance").first.click()
    expect(page.get_by_text("Image 1 of 2 · screen 1 of 6")).to_be_visible()
    page.locator(".question.card").first.click()
    reviewer.expect_question(first)
    reviewer.press("1")
    reviewer.press("Enter")
    reviewer.expect_question(frontier)
    reviewer.expect_state("saved")
    assert lab.stored() == reviewer.given | {first: "holds"}


def test_typing_answers_nothing_and_notes_additions_and_flags_are_stored(lab, page):
    lab.study()
    reviewer = Reviewing(page, lab.link()).start()
    page.keyboard.press("n")
    page.keyboard.type("1 2 3 unfair?")
    page.keyboard.press("Escape")
    expect(page.get_by_text("Your note: 1 2 3 unfair?")).to_be_visible()
    page.keyboard.press("a")
    page.get_by_label("Low power distance").fill(AWKWARD)
    page.keyboard.press("Enter")
    expect(page.get_by_text(f"You added: {AWKWARD}")).to_be_visible()
    page.keyboard.press("f")
    page.get_by_role("button", name="It is disturbing").click()
    expect(page.get_by_text("Image 2 of 2 · screen 1 of 6")).to_be_visible()
    reviewer.expect_state("saved")
    assert sorted(lab.stored().values()) == ["added", "disturbing", "noted"]
    assert (LOW, AWKWARD) in [(each.about, each.text) for each in remarks(lab.record)]
    page.keyboard.press("ArrowLeft")
    expect(page.get_by_text("Hidden, because you flagged it")).to_be_visible()


def test_a_reviewer_ends_with_their_code_and_prolifics_link(lab, page, new_page):
    study = lab.study(images=1, open_link=True, completion_url="https://example.org/done?cc=X")
    link = f"{lab.server.url}/join/{study.open_token}?PROLIFIC_PID=abc"
    reviewer = Reviewing(page, link).start()
    assert study.open_token not in page.url
    for _ in range(10):
        reviewer.answer()
    expect(page.get_by_test_id("vvb-code")).to_have_text("X")
    expect(page.get_by_role("link")).to_have_attribute("href", "https://example.org/done?cc=X")
    close_study(lab.workspace, lab.name)
    elsewhere = Reviewing(new_page(), link).page
    expect(elsewhere.get_by_test_id("vvb-code")).to_have_text("X")
    assert [each.participant_id for each in lab.record.reviewers] == ["abc", None, None]


@pytest.mark.parametrize(
    ("locale", "holds", "two", "undo", "guide"),
    [
        ("th-TH", "ใช้ได้", "/", "ี", "ฦ"),
        ("hi-IN", "सही है", "२", "ह", "य़"),
        ("zh-CN", "成立", "Process", "Process", "？"),
    ],
)
def test_other_languages_and_their_keyboards(lab, new_page, locale, holds, two, undo, guide):
    lab.study()
    page = new_page(locale=locale)
    reviewer, keyboard = Reviewing(page, lab.link()).start(), page.context.new_cdp_session(page)

    def press(key, code):
        keyboard.send("Input.dispatchKeyEvent", {"type": "keyDown", "key": key, "code": code})

    expect(page.get_by_role("button", name=holds)).to_be_visible()
    first, _ = reviewer.showing()
    keyboard.send(
        "Input.dispatchKeyEvent", {"type": "keyDown", "key": "+", "code": "Digit1", "modifiers": 8}
    )
    press(two, "Digit2")
    reviewer.wait_to_leave(first)
    reviewer.expect_state("saved")
    assert lab.stored() == {first: "not_visible"}
    press(undo, "KeyU")
    reviewer.expect_question(first)
    press(guide, "Slash")
    expect(page.get_by_role("dialog").locator("img")).to_have_count(2)


def test_enter_that_picks_a_word_in_an_input_method_does_not_close_the_note(lab, page):
    lab.study()
    Reviewing(page, lab.link()).start()
    page.keyboard.press("n")
    method = page.context.new_cdp_session(page)
    method.send(
        "Input.imeSetComposition", {"text": "laoshi", "selectionStart": 6, "selectionEnd": 6}
    )
    method.send("Input.dispatchKeyEvent", {"type": "rawKeyDown", "key": "Enter", "code": "Enter"})
    method.send("Input.insertText", {"text": "老师"})
    page.keyboard.press("Enter")
    expect(page.get_by_text("Your note: 老师")).to_be_visible()


@pytest.mark.parametrize("scheme", ["light", "dark"])
def test_axe_finds_nothing_serious(lab, new_page, scheme):
    lab.study(images=1, consent="Please.", show_verifiers=scheme == "dark")
    page = new_page(color_scheme=scheme)
    reviewer = Reviewing(page, lab.link())
    page.get_by_role("checkbox").check()
    assert not serious_faults(page)
    reviewer.start()
    for given in ("unsure", "not_visible", "holds"):
        reviewer.answer(given)
    assert not serious_faults(page)
    for key in "?nfs":
        page.keyboard.press(key)
        page.get_by_role("dialog").wait_for()
        assert not serious_faults(page)
        page.keyboard.press("Escape")
        expect(page.get_by_role("dialog")).to_have_count(0)


def test_an_audit_shows_the_three_verdicts_side_by_side(lab, page):
    lab.study(show_verifiers=True)
    columns = Reviewing(page, lab.link()).start().question.locator(".verdicts > div")
    expect(columns).to_contain_text(list(VERIFIERS))
    assert len({column.bounding_box()["y"] for column in columns.all()}) == 1


def test_a_tablet_works_by_touch(lab, new_page):
    lab.study()
    page = new_page(viewport={"width": 820, "height": 1180}, has_touch=True, is_mobile=True)
    reviewer = Reviewing(page, lab.link()).start()
    first, _ = reviewer.showing()
    holds = page.get_by_role("button", name="Holds")
    assert holds.bounding_box()["height"] >= 44
    holds.tap()
    reviewer.wait_to_leave(first)
    reviewer.expect_state("saved")
    assert (lab.stored(), scrolls(page)) == ({first: "holds"}, False)


@pytest.mark.parametrize("cards", [4, 12])
def test_a_usual_screen_fits_a_laptop_and_a_full_one_keeps_the_focus_in_view(
    tmp_path, lab_of, page, cards
):
    each = {end: [f"{LONG} {n}" for n in range(cards // 4)] for end in (HIGH, LOW)}
    lab = lab_of(
        evaluated_workspace(
            tmp_path,
            assess=lambda _: {
                "sae": assessment(each),
                "iae": assessment(each | {LOW: [AWKWARD, *each[LOW][1:]]}),
            },
            draw=lambda number: made_up.picture(number, (2400, 2400)),
        )
    )
    lab.study()
    reviewer = Reviewing(page, lab.link()).start()
    assert scrolls(page) == (cards == 12)
    expect(page.get_by_text(AWKWARD)).to_have_count(1)
    picture = page.get_by_test_id("vvb-picture").locator("img")
    for _ in range(cards):
        expect(reviewer.question).to_be_in_viewport(ratio=0.99)
        expect(reviewer.question).to_be_focused()
        reviewer.answer()
    expect(picture).to_be_in_viewport(ratio=0.99)

    page.keyboard.press("z")
    expect(picture).to_have_js_property("naturalWidth", 2400)
    before = picture.bounding_box()
    assert min(before["width"], before["height"]) == pytest.approx(2400, abs=2)
    page.mouse.move(300, 400)
    page.mouse.down()
    page.mouse.move(400, 450)
    assert picture.bounding_box()["x"] == pytest.approx(before["x"] + 100)


def test_votes_without_text_are_asked_directly(tmp_path, lab_of, page):
    sample = "g__s__en_us__none"
    made_up.write_votes(tmp_path / "in" / "votes.json.gz", {sample: ([HIGH], [])})
    made_up.write(tmp_path / "in" / f"{sample}.png", made_up.picture())
    import_files(Workspace(tmp_path / "w"), [tmp_path / "in"])
    lab = lab_of(Workspace(tmp_path / "w"))
    lab.study(images=1)
    reviewer = Reviewing(page, lab.link()).start()
    assert reviewer.showing()[1] == "orientation"
    page.keyboard.press("3")
    asked = [reviewer.press(key) for key in ("1", "4", "Enter", "2")]
    reviewer.expect_state("saved")
    assert lab.stored() == dict(zip(asked, ["yes", "unsure", "confirmed", "no"], strict=True))


def test_nothing_sent_to_the_browser_unblinds_the_reviewer(tmp_path, lab_of, page):
    exif = made_up.Image.Exif()
    exif[0x0131] = "flux_zh_cn"
    samples = [f"flux__secretscene{n}__zh_cn__cn" for n in range(2)]
    lab = lab_of(
        evaluated_workspace(tmp_path, samples, draw=lambda n: made_up.picture(n, exif=exif))
    )
    study = lab.study(attention_checks=1, repeats=1)
    first = study.reviewers[0]
    answer_all(lab.workspace, first, lambda *_: "holds", text="what the first reviewer wrote")
    responses, sockets = [], []
    page.on("response", lambda response: responses.append(response))
    page.on("websocket", lambda socket: sockets.append(socket))
    reviewer = Reviewing(page, lab.link(1)).start()
    expect(page.locator("[data-answer]")).to_have_count(0)
    page.keyboard.press("z")
    page.keyboard.press("?")
    page.keyboard.press("Escape")
    for _ in range(12):
        reviewer.answer()
    reviewer.expect_state("saved")

    sent = page.content().encode()
    for response in responses:
        sent += f"{response.url} {response.all_headers()}".encode()
        sent += (
            b"" if response.status == 303 or response.url.startswith("blob:") else response.body()
        )
    assert b"might bow" in sent
    assert any(response.url.endswith("/full") for response in responses)
    assert not sockets
    assert all(
        response.url.removeprefix("blob:").startswith(lab.server.url) for response in responses
    )
    hidden = [
        *("flux", "secretscene", "zh_cn", "trial", study.name, '"sae', '"iae', "SAE", "IAE"),
        *(*VERIFIERS, "I saw it", "I think", "C-high", "attention", "what the first reviewer"),
        *(first.token, first.key, *(image.sha256 for image in study.images)),
    ]
    assert [word for word in hidden if word.encode() in sent] == []
    plan = json.loads(next(each for each in responses if each.url.endswith("/plan")).body())
    assert plan["history"] == []
    assert "vvb_" not in page.evaluate("document.cookie")
