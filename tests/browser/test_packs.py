import json
import random
import re
import shutil

from PIL import Image
from playwright.sync_api import expect

from tests import made_up
from tests.browser.reviewing import Reviewing, pack_urls
from tests.browser.test_review_screen import AWKWARD, serious_faults
from tests.cure.example import FOODS, rateable, rating_study
from tests.made_up import HIGH, VERIFIERS, assessment, evaluated_workspace, new_study, write
from tests.servers import CHROMIUM_FLAGS, chromium_path
from vvb_core.store.pixels import encode
from vvb_core.store.workspace import Workspace
from vvb_core.studies.answer_files import import_answers, read_answer_files
from vvb_core.studies.judgments import Entry, record_judgments
from vvb_core.studies.record import load_study
from vvb_core.web.review.packs import make_packs


def stored(workspace, name="pilot"):
    judgments = load_study(workspace, name).reviewers[0].judgments
    return {question: each.answer for question, each in judgments.items() if each.answer}


def without_times(report):
    if isinstance(report, dict):
        timed = re.compile("minute|_ms$|_at$|second|fast")
        return {key: without_times(each) for key, each in report.items() if not timed.search(key)}
    return [without_times(each) for each in report] if isinstance(report, list) else report


def test_five_reviewers_finish_from_packs_and_the_report_is_that_of_links(tmp_path, vvb, new_page):
    """The answers are scripted."""
    workspace = evaluated_workspace(tmp_path / "vvb-workspace", samples=2)
    study = new_study(workspace, reviewers=5, dimensions=("PDI",))
    workspace.studies.close()
    linked = Workspace(shutil.copytree(workspace.folder, tmp_path / "linked"))
    vvb("study", "pack", "pilot", "--out", "packs")
    rng, requests, files = random.Random(1), [], []

    for seat in study.reviewers:
        page, url = new_page(offline=True), (tmp_path / "packs" / f"{seat.pseudonym}.html").as_uri()
        page.on("request", lambda request: requests.append(request.url.rpartition("/")[2]))
        reviewer = Reviewing(page, url).start()
        reviewer.answer("unsure")
        files.append(reviewer.save(tmp_path / f"{seat.pseudonym}-early.json"))
        reviewer.finish(lambda _: rng.choice(["holds", "not_visible", "not_warranted"]))
        expect(page.get_by_test_id("vvb-done")).to_contain_text("send the file")
        reviewer.expect_state("unfiled")
        files.append(reviewer.save(tmp_path / f"{seat.pseudonym}.json"))
        reviewer.expect_state("filed")
        entries = [Entry(question, question, given) for question, given in reviewer.given.items()]
        record_judgments(linked, seat.id, entries)
    vvb("study", "import-answers", "pilot", *reversed(files), *files)

    assert requests == [f"R{number}.html" for number in range(1, 6)]
    by_pack, by_link = (
        json.loads(vvb("study", "report", "pilot", "--json", "-w", each.folder).stdout)
        for each in (workspace, linked)
    )
    assert 0 < by_pack["references"]["pooled"]["humans"]["pairwise_agreement"] < 1
    assert without_times(by_pack["references"]) == without_times(by_link["references"])


def test_a_pack_names_nothing_that_a_link_would_not(tmp_path):
    exif = Image.Exif()
    exif[0x0131] = "flux_zh_cn"
    samples = [f"flux__secretscene{n}__zh_cn__inclusive" for n in range(2)]
    workspace = evaluated_workspace(tmp_path, samples, draw=lambda n: made_up.picture(n, exif=exif))
    study = new_study(workspace, "flux-study", attention_checks=1, repeats=1, practice=True)
    me, other = study.reviewers[:2]
    made_up.answer_all(workspace, other, lambda *_: "holds", text="what another reviewer wrote")

    ((_, pack),) = make_packs(workspace, study, [me])

    encoded = re.compile(rb"(?<=base64,)[\w+/=]+|(?<=sha256-)[\w+/=]+")
    text = encoded.sub(b"", pack).decode()
    hidden = [
        *("flux", "secretscene", "zh_cn", "inclusive", "trial", "sae", "iae", "SAE", "IAE"),
        *(*VERIFIERS, "I saw it", "I think", "C-high", "attention", "what another reviewer"),
        *(me.token, me.completion_code, other.key, *(image.sha256 for image in study.images)),
    ]
    assert "might bow" in text
    assert [word for word in hidden if word in text] == []


def test_twenty_images_of_noise_still_make_a_pack_under_15_mb(tmp_path):
    def noise(number):
        pixels = Image.frombytes("RGB", (1024, 1024), random.Random(number).randbytes(3 * 1024**2))
        return encode(pixels, "JPEG", quality=95)

    # Noise is the worst case. Two images show what each adds.
    workspace, sizes = evaluated_workspace(tmp_path, 2, draw=noise), []
    for images in (1, 2):
        study = new_study(workspace, f"of {images}", images=images, practice=True)
        sizes += [len(pack) for _, pack in make_packs(workspace, study, study.reviewers[:1])]
    assert 4e6 < sizes[0] + 19 * (sizes[1] - sizes[0]) < 15e6


def test_answers_outlive_a_restart_and_go_on_in_another_browser(tmp_path, browser, new_page):
    cards = {"sae": assessment({HIGH: [f"</script><!-- {AWKWARD}"]}), "iae": assessment({})}
    workspace = evaluated_workspace(tmp_path / "w", assess=lambda _: cards)
    study = new_study(workspace, consent="May we?", groups=("India", "日本"), practice=True)
    url, others_url, _ = pack_urls(workspace, study, tmp_path)

    def started_browser():
        return browser.browser_type.launch_persistent_context(
            tmp_path / "profile", executable_path=chromium_path(), args=CHROMIUM_FLAGS
        )

    with started_browser() as context:
        first = Reviewing(context.pages[0], url)
        expect(first.page.get_by_text("You must send your answers back")).to_be_visible()
        first.page.get_by_role("checkbox").check()
        expect(first.page.get_by_test_id("vvb-start")).to_be_disabled()
        first.page.get_by_label("日本").check()
        assert not serious_faults(first.page)
        first.start()
        expect(first.page.get_by_test_id("vvb-download")).to_be_visible()
        first.page.get_by_test_id("vvb-skip-practice").click()
        first.page.get_by_test_id("vvb-begin").click()
        expect(first.question).to_contain_text(f"</script><!-- {AWKWARD}")
        first.page.keyboard.press("n")
        first.page.keyboard.insert_text('老师 "a" \\ 😀\u2028\x7f')
        first.page.keyboard.press("Enter")
        for _ in range(3):
            first.answer("holds")
        reached, _ = first.showing()
    with started_browser() as context:
        again = Reviewing(context.pages[0], url)
        again.expect_question(reached)
        file = again.save(tmp_path / "first.json")

    page = new_page()
    hint, picker = page.get_by_test_id("vvb-hint"), page.get_by_test_id("vvb-load")
    Reviewing(page, others_url)
    picker.set_input_files(file)
    expect(hint).to_contain_text("first.json belongs to another reviewer")
    second = Reviewing(page, url)
    picker.set_input_files(write(tmp_path / "bad.json", file.read_bytes().replace(b"holds", b"no")))
    expect(hint).to_contain_text("bad.json is not an answer file, or it is damaged")
    picker.set_input_files(file)
    second.expect_question(reached)
    second.press("u")
    second.expect_question(list(first.given)[-1])
    second.finish()
    import_answers(workspace, "pilot", read_answer_files([second.save(tmp_path / "last.json")]))

    assert {
        q: a for q, a in stored(workspace).items() if a != "noted"
    } == first.given | second.given
    seat = load_study(workspace, "pilot").reviewers[0]
    assert (seat.group, bool(seat.consented_at)) == ("日本", True)


def test_a_new_pack_keeps_the_browsers_later_answers_and_drops_its_earlier_ones(tmp_path, page):
    workspace = evaluated_workspace(tmp_path / "w")
    study = new_study(workspace)
    reviewer = Reviewing(page, pack_urls(workspace, study, tmp_path)[0]).start()
    changed_here = reviewer.press("2")
    early = reviewer.save(tmp_path / "early.json")
    reviewer.press("ArrowUp")
    reviewer.press("3")
    changed_by_link = reviewer.press("2")
    record_judgments(workspace, study.reviewers[0].id, [Entry("link", changed_by_link, "unsure")])
    import_answers(workspace, "pilot", read_answer_files([early]))

    pack_urls(workspace, study, tmp_path)
    page.reload()

    reviewer.showing()
    shown = page.locator("[data-answer]").evaluate_all("all => all.map(q => q.dataset.answer)")
    assert shown == ["not_warranted", "unsure"]
    import_answers(workspace, "pilot", read_answer_files([reviewer.save(tmp_path / "all.json")]))
    assert stored(workspace) == {changed_here: "not_warranted", changed_by_link: "unsure"}


def test_two_tabs_of_a_pack_keep_in_step_and_a_browser_that_stores_nothing_says_so(
    tmp_path, new_page
):
    workspace = evaluated_workspace(tmp_path / "w")
    url = pack_urls(workspace, new_study(workspace), tmp_path)[0]
    one = Reviewing(new_page(), url).start()
    two = Reviewing(one.page.context.new_page(), url)
    one.answer()
    two.expect_question(one.showing()[0])
    two.answer()
    one.expect_question(two.showing()[0])
    assert len(json.loads(one.save(tmp_path / "both.json").read_bytes())["entries"]) == 2

    page = new_page()
    page.add_init_script("Storage.prototype.setItem = () => { throw new Error('full'); }")
    forgetful = Reviewing(page, url).start()
    expect(page.get_by_role("alert").first).to_contain_text("will not keep your answers")
    forgetful.answer()
    assert len(json.loads(forgetful.save(tmp_path / "one.json").read_bytes())["entries"]) == 1


def test_a_reviewer_may_begin_by_link_and_finish_in_a_pack_from_the_studies_page(
    lab, new_page, tmp_path
):
    lab.study(dimensions=("PDI",))
    by_link, organiser = Reviewing(new_page(), lab.link()).start(), new_page()
    by_link.answer()
    by_link.answer()
    by_link.expect_state("saved")
    organiser.goto(lab.server.link)
    organiser.goto(f"{lab.server.url}/studies?study={lab.name}&part=packs")
    with organiser.expect_download() as download:
        organiser.get_by_role("button", name="R1", exact=True).click()
    download.value.save_as(tmp_path / "R1.html")

    by_pack = Reviewing(new_page(), (tmp_path / "R1.html").as_uri())
    by_pack.expect_question(by_link.showing()[0])
    by_pack.press("u")
    file = by_pack.finish(lambda _: "unsure").save(tmp_path / "answers.json")
    bad = write(tmp_path / "cut.json", file.read_bytes()[:99])
    organiser.locator("input[type=file]").set_input_files([bad, file])
    expect(organiser.get_by_test_id("stFileChip")).to_have_count(2)
    organiser.get_by_role("button", name="Import the answers").click()
    expect(organiser.get_by_text("cut.json is damaged")).to_be_visible()
    organiser.get_by_role("button", name="Remove cut.json").click()
    expect(organiser.get_by_text("cut.json is damaged")).to_have_count(0)
    organiser.get_by_role("button", name="Import the answers").dblclick()
    expect(organiser.get_by_text(re.compile("answers.json.*R1"))).to_be_visible()

    assert lab.stored() == by_link.given | by_pack.given
    by_link.page.reload()
    expect(by_link.page.get_by_test_id("vvb-code")).to_be_visible()


def test_a_rating_study_comes_with_its_photos(tmp_path, new_page):
    workspace = rateable(tmp_path / "w", FOODS)
    study = rating_study(workspace, regions=["Costa Rica"])
    page = new_page(viewport={"width": 360, "height": 640})
    rater = Reviewing(page, pack_urls(workspace, study, tmp_path)[0])
    page.get_by_role("checkbox").check()
    rater.start().press("4")
    expect(rater.question.locator("img").first).to_be_in_viewport(ratio=0.99)
    import_answers(workspace, study.name, read_answer_files([rater.save(tmp_path / "a.json")]))
    assert list(stored(workspace, study.name).values()) == ["4"]
    assert load_study(workspace, study.name).reviewers[0].region_confirmed_at
